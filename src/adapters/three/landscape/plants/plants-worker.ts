// The script of the worker that generates plants. It holds its own copy of the parts of three.js that they are built with.
import { serve } from '../../../../base/threads/service.js';
import { plantsService } from './packed-layer.js';

serve(plantsService);

import { serve } from '../../base/threads/service.js';
import { voxelizerService } from './service.js';

serve(voxelizerService);

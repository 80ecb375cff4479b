// The script of the worker that draws textures.
import { serve } from '../../base/threads/service.js';
import { texturesService } from './service.js';

serve(texturesService);

// The script of the worker that decodes large images.
import { serve } from '../../base/threads/service.js';
import { imageService } from './decode.js';

serve(imageService);

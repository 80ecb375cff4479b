import { serve } from '../../base/threads/service.js';
import { imageService } from './decode.js';

serve(imageService);

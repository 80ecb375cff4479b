import { serve } from '../../../base/threads/service.js';
import { piecesService } from './piece-jobs.js';

serve(piecesService);

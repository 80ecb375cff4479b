// The script of the worker that does the geometry of pieces.

import { serve } from '../../../base/threads/service.js';
import { piecesService } from './piece-jobs.js';

serve(piecesService);

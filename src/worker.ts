// 'karst/worker': importing this turns a worker into one that a world, or its pieces, can use.
import { serve } from './base/threads/service.js';
import { BACKGROUND_JOBS } from './features/background-jobs.js';
import { piecesService } from './features/destruction/geometry/piece-jobs.js';
import { worldService } from './terrain/jobs/worker-jobs.js';

serve(worldService(BACKGROUND_JOBS), piecesService);

// 'karst/worker': importing this turns a worker into one of a world's. The built-in worker is this file, bundled.
import { serve } from './workers/connection.js';
import { createService } from './workers/service.js';

serve(createService);

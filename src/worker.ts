// 'karst/worker': importing this turns a worker into one of a world's. The built-in worker is this file, bundled.
import { serve } from './base/threads/connection.js';
import { createService } from './terrain/jobs/service.js';

serve(createService);

import { serve } from '../../base/threads/service.js';
import { cpuPassesService } from './cpu-passes.js';

serve(cpuPassesService);

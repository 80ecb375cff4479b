// The script of the worker that runs the CPU's passes for the GPU voxelizer.
import { serve } from '../../base/threads/service.js';
import { cpuPassesService } from './cpu-passes.js';

serve(cpuPassesService);

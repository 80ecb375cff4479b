// The script of the voxelizer's worker.
import { serve } from '../../base/threads/service.js';
import { voxelizerService } from './build-model.js';

serve(voxelizerService);

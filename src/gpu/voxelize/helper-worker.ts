import { serveTasks } from '../../import/voxelizer/service.js';
import { finish } from './finish.js';
import { repair } from './repair.js';

serveTasks({ repair, finish });

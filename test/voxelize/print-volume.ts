// Run as a program of its own, to show that nothing keeps Node open.
import { voxelize } from 'karst/voxelize';
import { box } from '../support/meshes.js';

const { volume } = await voxelize(box([0, 0, 0], [1, 2, 3]), { resolution: 12 });
console.log(volume.toFixed(2));

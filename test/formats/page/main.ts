import { loadMesh } from 'karst/voxelize';

window.loadMesh = loadMesh;

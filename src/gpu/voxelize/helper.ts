// Runs the CPU passes that a job on the GPU may need.

import { spawnWorker } from '../../base/threads/platform.js';
import { Runner } from '../../import/voxelizer/runner.js';
import { finish } from './finish.js';
import workerScript from './helper-worker.ts?inline-worker';
import { repair } from './repair.js';

const TASKS = { repair, finish };

export type Helper = Runner<typeof TASKS>;

export const createHelper = (): Helper => new Runner(TASKS, () => spawnWorker(workerScript));

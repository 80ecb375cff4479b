// Decoding a large image takes seconds and cannot be sliced, so a worker does it. This file is loaded only then.
import { spawnWorker } from '../../base/threads/platform.js';
import { TaskWorker } from '../../base/threads/task-worker.js';
import { imageService } from './decode.js';
import script from './decode-worker.ts?inline-worker';

export const imageWorker = new TaskWorker(
  imageService,
  async () => null,
  () => spawnWorker(script),
);

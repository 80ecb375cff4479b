// Starts the built-in worker. Its script has this file to itself, so that the build can choose its place in a bundle.
import { spawnWorker, type WorkerLike } from '../base/threads/platform.js';
import workerScript from '../built-in-worker.ts?inline-worker';

export const spawnBuiltInWorker = (): WorkerLike => spawnWorker(workerScript);

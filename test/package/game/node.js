// It must end by itself, though the job leaves its second world open.
import { Worker } from 'node:worker_threads';
import { mainJob } from './job.js';

let answeringWorkers = 0;
process.on('worker', (worker) => worker.once('message', () => answeringWorkers++));

const createWorker = () => new Worker(new URL('./worker.js', import.meta.url));
const outcome = await mainJob('public/', process.argv.includes('--own-worker') ? { createWorker } : {});
console.log(JSON.stringify({ ...outcome, answeringWorkers }));

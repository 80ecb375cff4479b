// The worker that a world starts unless it is given `createWorker`. It is bundled into a string.
import { parentPort } from './base/threads/platform.js';
import { answerCalls } from './base/threads/service.js';
import { worldService } from './terrain/jobs/world-service.js';

answerCalls(parentPort(), [worldService]);

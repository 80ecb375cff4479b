import { buildModel } from './build-model.js';
import { serveTasks } from './service.js';

serveTasks({ buildModel });

// The jobs that features may give to a world's workers. A new one is added here.
import { daylightJob } from './daylight/daylight.js';
import { scatterJob } from './scatter/sower.js';

export const BACKGROUND_JOBS = [daylightJob, scatterJob];

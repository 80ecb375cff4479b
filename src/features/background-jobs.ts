// The jobs that features may give to a world's workers. A new one is added here.
import { daylightJob } from './daylight/propagation.js';
import { scatterJob } from './scatter/placement.js';

export const BACKGROUND_JOBS = [daylightJob, scatterJob];

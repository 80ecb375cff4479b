// The script of the worker that runs daylight's background job.
import { serve } from '../../base/threads/service.js';
import { serviceOf } from '../../terrain/jobs/background-job.js';
import { daylightJob } from './propagation.js';

serve(serviceOf(daylightJob));

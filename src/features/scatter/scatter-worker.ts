// The script of the worker that runs scatter's background job.
import { serve } from '../../base/threads/service.js';
import { serviceOf } from '../../terrain/jobs/background-job.js';
import { scatterJob } from './placement.js';

serve(serviceOf(scatterJob));

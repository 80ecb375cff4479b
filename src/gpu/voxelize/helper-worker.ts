import { serve } from '../../workers/connection.js';
import { createHelperService } from './helper-service.js';

serve(createHelperService);

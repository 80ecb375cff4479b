import { serve } from '../workers/connection.js';
import { createService } from './service.js';

serve(createService);

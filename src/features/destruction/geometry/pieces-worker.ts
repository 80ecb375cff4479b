import { serve } from '../../../base/threads/connection.js';
import { createService } from './service.js';

serve(createService);

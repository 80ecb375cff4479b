import '../../../src/worker.js';

import 'karst/worker';

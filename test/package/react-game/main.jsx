import { StrictMode, Suspense } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app.jsx';
import { held } from './probe.js';

const root = createRoot(document.getElementById('root'));
window.game = {
  show: (props) =>
    root.render(
      <StrictMode>
        <Suspense fallback={<p>Loading</p>}>{props && <App {...props} />}</Suspense>
      </StrictMode>,
    ),
  holdings: async () => ({
    workers: held.workers.size,
    databases: held.databases.size,
    locks: (await navigator.locks.query()).held.length,
  }),
};

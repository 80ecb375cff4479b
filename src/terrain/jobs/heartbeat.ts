const HEARTBEAT_MILLISECONDS = 1000;

/** `working` may be called as often as is handy: it signals at most once a second, counted from any `restart`. */
export function heartbeat(signalParent: () => void): Record<'working' | 'restart', () => void> {
  let lastBeat = 0;
  const restart = (): void => {
    lastBeat = performance.now();
  };
  const working = (): void => {
    if (performance.now() - lastBeat < HEARTBEAT_MILLISECONDS) return;
    restart();
    signalParent();
  };
  return { working, restart };
}

/** A promise that a test resolves with `open`, to put steps in order without a sleep. */
export function createGate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = () => resolve();
  });
  return { open, opened };
}

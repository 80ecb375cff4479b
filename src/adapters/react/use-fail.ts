import { useCallback, useState } from 'react';

/** Returns a function that sends an error from outside rendering to the nearest error boundary. */
export function useFail(): (error: unknown) => void {
  const [failure, setFailure] = useState<{ error: unknown } | null>(null);
  if (failure) throw failure.error;
  return useCallback((error) => setFailure({ error }), []);
}

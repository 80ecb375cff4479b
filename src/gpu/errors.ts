const FILTERS: readonly GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];

/**
 * Runs `commands`, and rejects if the device refuses any that it issued before its first `await`. WebGPU would
 * otherwise skip them and leave stale results. The scopes close at once, so they catch nothing of a renderer's.
 */
export async function checked<Result>(device: GPUDevice, commands: () => Promise<Result>): Promise<Result> {
  for (const filter of FILTERS) device.pushErrorScope(filter);
  const result = (async () => commands())();
  const scopes = Promise.all(FILTERS.map(() => device.popErrorScope()));
  await Promise.allSettled([result, scopes]);
  const refusal = (await scopes).find((error) => error !== null);
  if (refusal) throw new Error(refusal.message);
  return result;
}

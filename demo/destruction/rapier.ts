// Downloads Rapier on demand.
import type RAPIER from '@dimforge/rapier3d-compat';
import url from '@dimforge/rapier3d-compat?url';

export type Rapier = typeof RAPIER;

let loaded: Rapier | undefined;

/** Fetches the script and then imports the copy, because a browser never retries an `import` that has failed. */
export async function loadRapier(): Promise<Rapier> {
  if (loaded) return loaded;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}.`);
  const script = URL.createObjectURL(new Blob([await response.blob()], { type: 'text/javascript' }));
  try {
    const rapier: Rapier = (await import(/* @vite-ignore */ script)).default;
    await rapier.init();
    loaded = rapier;
    return rapier;
  } finally {
    URL.revokeObjectURL(script);
  }
}

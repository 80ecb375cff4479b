import { dirname, resolve } from 'node:path';
import { type OutputChunk, rolldown } from 'rolldown';

/** Bundles a worker's entry into one classic script. */
export async function bundleScript(input: string, isMapped = false): Promise<OutputChunk> {
  const build = await rolldown({
    input,
    platform: 'neutral',
    resolve: { mainFields: ['module', 'main'] },
  });
  // The licences go into THIRD-PARTY-NOTICES.md, so the script needs no comments.
  const [chunk] = (
    await build.generate({
      format: 'iife',
      minify: true,
      comments: false,
      sourcemap: isMapped && 'hidden',
      sourcemapPathTransform: (source, map) => resolve(dirname(map), source),
    })
  ).output;
  await build.close();
  return chunk;
}

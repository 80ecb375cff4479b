import { type OutputChunk, type Plugin, rolldown } from 'rolldown';

/** Bundles a worker's entry into one classic script. */
export async function bundleScript(input: string, plugins: Plugin[]): Promise<OutputChunk> {
  const build = await rolldown({
    input,
    platform: 'neutral',
    resolve: { mainFields: ['module', 'main'] },
    plugins,
    checks: { bundlerTimings: false },
  });
  // The licences go into THIRD-PARTY-NOTICES.md, so the script needs no comments.
  const [chunk] = (await build.generate({ format: 'iife', minify: true, comments: false })).output;
  await build.close();
  return chunk;
}

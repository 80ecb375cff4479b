import { resolve } from 'node:path';
import { type InputOptions, type OutputChunk, type OutputOptions, rolldown } from 'rolldown';

async function bundle(input: InputOptions, output: OutputOptions): Promise<OutputChunk> {
  const build = await rolldown({ platform: 'neutral', resolve: { mainFields: ['module', 'main'] }, ...input });
  const [chunk] = (await build.generate(output)).output;
  await build.close();
  return chunk;
}

/** Bundles a worker's entry into one classic script. Its source map names modules by their ids. */
export const bundleScript = (input: string): Promise<OutputChunk> =>
  bundle(
    { input },
    {
      format: 'iife',
      minify: true,
      // The licences go into THIRD-PARTY-NOTICES.md.
      comments: false,
      sourcemap: 'hidden',
      sourcemapPathTransform: (source, map) => resolve(map, '..', source),
    },
  );

/** The ids of the modules that an entry loads, in order. */
export const modulesOf = async (input: string): Promise<string[]> =>
  (await bundle({ input, external: /\?inline-/ }, {})).moduleIds;

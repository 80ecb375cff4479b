// The benchmarks' command line. Files from outside the repository come in only through it.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export interface CommandLine {
  names: string[];
  /** Whether this is the process of one benchmark, which the main process started. */
  isChild: boolean;
  /** Mesh files to use in place of the stand-ins from npm. */
  meshFiles: Record<'bunny' | 'teapot', string | undefined>;
  /** The `dist/index.js` of an older build, to be measured in turn with this one. */
  olderBuild: string | undefined;
}

/** npm runs a script in the repository's root, and keeps the folder that the command was typed in as INIT_CWD. */
const pathOf = (file: string | undefined): string | undefined => file && resolve(process.env.INIT_CWD ?? '', file);

export function commandLine(): CommandLine {
  const { values, positionals } = parseArgs({
    options: {
      bunny: { type: 'string' },
      teapot: { type: 'string' },
      older: { type: 'string' },
      child: { type: 'boolean' },
    },
    allowPositionals: true,
  });
  const meshFiles = { bunny: pathOf(values.bunny), teapot: pathOf(values.teapot) };
  return { names: positionals, isChild: values.child ?? false, meshFiles, olderBuild: pathOf(values.older) };
}

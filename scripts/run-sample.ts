// Runs a sample of the manual as it is written, so that its picture is its own.
import { readFileSync } from 'node:fs';
import ts from 'typescript';

interface SampleContext {
  /** What the sample may import, and what it uses without declaring it. */
  readonly modules: Record<string, unknown>;
  readonly globals: object;
  /** Names that the sample declares, to be exported too. */
  readonly exported?: readonly string[];
}

/** Runs the first sample of a page that contains `text`, and returns its exports. */
export async function runSample<Exports>(
  page: string,
  text: string,
  { modules, globals, exported = [] }: SampleContext,
): Promise<Exports> {
  const samples = [...readFileSync(page, 'utf8').matchAll(/^```ts\n([\s\S]*?)^```/gm)];
  const code = samples.find(([sample]) => sample.includes(text))?.[1];
  if (!code) throw new Error(`No sample in ${page} contains "${text}".`);
  const script = ts.transpile(`${code}\nexport { ${exported.join()} };`, {
    module: ts.ModuleKind.CommonJS,
    target: ts.ScriptTarget.ES2022,
    esModuleInterop: false,
  });
  const scope = { ...globals, exports: {}, require: (name: string) => modules[name] };
  await new Function(...Object.keys(scope), `return (async () => {${script}})();`)(...Object.values(scope));
  return scope.exports as Exports;
}

// Type-checks the manual's samples, and the declarations that they reach, against the installed package.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import ts from 'typescript';
import { beforeAll, expect, test } from 'vitest';
import { game, install, link, manifest, root } from './installed.js';
import { PAGES, samplesOf } from './samples.js';

/** All that a sample may use without declaring it. */
const AMBIENT = `
  declare const world: import('karst').World;
  declare const view: import('karst/three').TerrainView;
  declare const scene: import('three').Scene;
  declare const camera: import('three').PerspectiveCamera;
  declare const renderer: import('three').WebGLRenderer;`;

const MISTAKES = `A page with mistakes.
\`\`\`ts
import { createWorld } from 'karst';
import { createTerrainMaterial } from 'karst/three/tsl';
import { voxelize } from 'karst/voxelize';
createWorld({ seed: 'one' });
createTerrainMaterial(1);
voxelize('statue.obj');
\`\`\`

\`\`\`ts
world.explode();
createWorld();
\`\`\``;

const folder = join(game, 'samples');
const OPTIONS = {
  strict: true,
  noEmit: true,
  module: 'nodenext',
  moduleDetection: 'force',
  target: 'es2023',
  types: ['node'],
  typeRoots: ['node_modules/@types'],
};

const errors = { manual: [], mistakes: [], declarations: [] };

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

beforeAll(async () => {
  await install();
  mkdirSync(folder);
  // Samples may import any library of the checkout's. karst is not there, and its own types cannot see this folder.
  link(join(root, 'node_modules'), join(folder, 'node_modules'));
  const samples = [...PAGES.flatMap((page) => samplesOf(page)), ...samplesOf('mistakes.md', MISTAKES)];
  // Blank lines put each line of code where it is on its page.
  const paths = samples.map(({ line, code }, index) => write(`${index}.ts`, '\n'.repeat(line) + code));
  const entries = Object.keys(manifest.exports).map((entry) => join('karst', entry));
  const imports = entries.filter((entry) => !entry.endsWith('.json')).map((entry) => `import '${entry}';`);
  const others = [write('ambient.d.ts', AMBIENT), write('entries.ts', imports.join('\n'))];
  const program = ts.createProgram([...paths, ...others], ts.convertCompilerOptionsFromJson(OPTIONS, folder).options);

  const errorsIn = (file, name) =>
    [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
      ({ start, messageText }) =>
        `${name}:${file.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
  for (const [index, { page }] of samples.entries()) {
    errors[PAGES.includes(page) ? 'manual' : 'mistakes'].push(...errorsIn(program.getSourceFile(paths[index]), page));
  }
  errors.declarations = program
    .getSourceFiles()
    .filter(({ fileName }) => fileName.includes('/game/node_modules/karst/') || others.includes(fileName))
    .flatMap((file) => errorsIn(file, relative(game, file.fileName)));
});

test("the manual's samples have no type errors", () => {
  expect(errors.manual.join('\n')).toBe('');
});

test("the package's declarations need no skipLibCheck", () => {
  expect(errors.declarations).toEqual([]);
});

test('mistakes are found, by page and line', () => {
  const places = errors.mistakes.map((error) => error.split(': ')[0]);
  expect(places).toEqual([6, 7, 8, 12, 13].map((line) => `mistakes.md:${line}`));
});

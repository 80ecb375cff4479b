// Type-checks the manual's samples, the TSDoc examples, and the declarations that they reach, against the installed package.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import ts from 'typescript';
import { beforeAll, expect, test } from 'vitest';
import { game, install, link, manifest, root } from './installed.js';
import { examplesOf, PAGES, SOURCES, samplesOf } from './samples.js';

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

const MISTAKEN_SOURCE = `
  /**
   * @example
   * \`\`\`ts
   * world.undo();
   *
   * world.explode();
   * \`\`\`
   */
  export function wrong() {}
  /** No example. */
  export const bare = () => {};
  /** @example unfenced() */
  export function unfenced() {}
  export class Bare {}
  export const group = { member() {}, size: 1 };`;

const folder = join(game, 'samples');
const OPTIONS = {
  strict: true,
  noEmit: true,
  jsx: 'react-jsx',
  module: 'nodenext',
  moduleDetection: 'force',
  target: 'es2023',
  types: ['node'],
  typeRoots: ['node_modules/@types'],
};

const errors = { manual: [], examples: [], mistakes: [], declarations: [] };
/** Whether each has an example, by name: the package's functions, and those of MISTAKEN_SOURCE. */
const hasExample = { package: new Map(), mistakes: new Map() };

/** A module's functions and classes, and the functions in its objects such as `field`. */
function noteExamples(checker, module, prefix, found) {
  const isCallable = (symbol) =>
    symbol.flags & ts.SymbolFlags.Class || checker.getTypeOfSymbol(symbol).getCallSignatures().length > 0;
  const isExample = ({ name, text }) => name === 'example' && ts.displayPartsToString(text).includes('```ts');
  const note = (name, symbol) => {
    // A member that is declared as `typeof` a function has that function's comment.
    const documented = [symbol, checker.getTypeOfSymbol(symbol).symbol];
    found.set(
      name,
      documented.some((each) => each?.getJsDocTags(checker).some(isExample)),
    );
  };
  for (const exported of checker.getExportsOfModule(module)) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const isTypeOnly = exported.declarations.some(ts.isTypeOnlyExportDeclaration);
    if (isTypeOnly || !(symbol.flags & ts.SymbolFlags.Value)) continue;
    const type = checker.getTypeOfSymbol(symbol);
    if (isCallable(symbol)) note(prefix + exported.name, symbol);
    else if (type.flags & ts.TypeFlags.Object && !checker.isArrayLikeType(type)) {
      for (const member of type.getProperties().filter(isCallable))
        note(`${prefix}${exported.name}.${member.name}`, member);
    }
  }
}

const lackingExamples = (found) => [...found].filter(([, has]) => !has).map(([name]) => name);

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

beforeAll(async () => {
  await install();
  mkdirSync(folder);
  // Samples may import any library of the checkout's. karst is not there, and its own types cannot see this folder.
  link(join(root, 'node_modules'), join(folder, 'node_modules'));
  const samples = [
    ...PAGES.flatMap((page) => samplesOf(page)),
    ...SOURCES.flatMap((file) => examplesOf(file)),
    ...samplesOf('mistakes.md', MISTAKES),
    ...examplesOf('mistakes.ts', MISTAKEN_SOURCE),
  ];
  // Blank lines put each line of code where it is on its page.
  const paths = samples.map(({ line, extension, code }, index) =>
    write(`${index}.${extension}`, '\n'.repeat(line) + code),
  );
  const entries = Object.keys(manifest.exports).map((entry) => join('karst', entry));
  const imports = entries.filter((entry) => !entry.endsWith('.json')).map((entry) => `import {} from '${entry}';`);
  const others = [
    write('ambient.d.ts', AMBIENT),
    write('entries.ts', imports.join('\n')),
    write('mistakes.ts', MISTAKEN_SOURCE),
  ];
  const program = ts.createProgram([...paths, ...others], ts.convertCompilerOptionsFromJson(OPTIONS, folder).options);

  const errorsIn = (file, name) =>
    [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
      ({ start, messageText }) =>
        `${name}:${file.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
  for (const [index, { page }] of samples.entries()) {
    const kind = PAGES.includes(page) ? 'manual' : SOURCES.includes(page) ? 'examples' : 'mistakes';
    errors[kind].push(...errorsIn(program.getSourceFile(paths[index]), page));
  }
  errors.declarations = program
    .getSourceFiles()
    .filter(({ fileName }) => fileName.includes('/game/node_modules/karst/') || others.includes(fileName))
    .flatMap((file) => errorsIn(file, relative(game, file.fileName)));

  const checker = program.getTypeChecker();
  const [, entriesFile, mistakesFile] = others.map((path) => program.getSourceFile(path));
  for (const { moduleSpecifier } of entriesFile.statements) {
    noteExamples(
      checker,
      checker.getSymbolAtLocation(moduleSpecifier),
      `${moduleSpecifier.text}: `,
      hasExample.package,
    );
  }
  noteExamples(checker, checker.getSymbolAtLocation(mistakesFile), '', hasExample.mistakes);
});

test("the manual's samples have no type errors", () => {
  expect(errors.manual.join('\n')).toBe('');
});

test('the TSDoc examples have no type errors', () => {
  expect(errors.examples.join('\n')).toBe('');
});

test('every function and class of every entry point has a TSDoc example', () => {
  const known = ['karst: createWorld', 'karst: field.warp', 'karst: terrains.alpine', 'karst/three: TerrainView'];
  expect([...hasExample.package.keys()]).toEqual(expect.arrayContaining(known));
  expect(lackingExamples(hasExample.package)).toEqual([]);
});

test("the package's declarations need no skipLibCheck", () => {
  expect(errors.declarations).toEqual([]);
});

test('mistakes are found, by page and line', () => {
  const places = errors.mistakes.map((error) => error.split(': ')[0]);
  expect(places).toEqual([...[6, 7, 8, 12, 13].map((line) => `mistakes.md:${line}`), 'mistakes.ts:7']);
});

test('missing examples are found, by name', () => {
  expect(lackingExamples(hasExample.mistakes).sort()).toEqual(['Bare', 'bare', 'group.member', 'unfenced']);
});

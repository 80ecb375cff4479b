import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { loadMesh, loadModel } from 'karst/voxelize';
import { expect, onTestFinished, test } from 'vitest';
import { parseCommand } from '../../src/adapters/cli/arguments.js';
import { voxelizeCommand } from '../../src/adapters/cli/voxelize-command.js';
import { temporaryDirectory } from '../saves/support.js';
import { expectRefusal } from '../support/refusal.js';
import { boxOfVoxels, voxFile } from '../support/vox.js';
import { gltf } from './gltf-files.js';
import { brick, CORNERS, ply, pngOf, XYZ } from './support.js';

const withBuffer = (uri) => gltf(({ json }) => Object.assign(json.buffers[0], { uri }));
const HOW = 'name a wider folder as `root` (--root on the command line)';

/** A folder with public/models/, and private/ beside public/. */
function site() {
  const top = temporaryDirectory();
  const put = (path, content) => {
    mkdirSync(dirname(join(top, path)), { recursive: true });
    writeFileSync(join(top, path), content);
    return join(top, path);
  };
  put('private/data.bin', Buffer.from(brick.positions.buffer));
  put('private/a.png', pngOf());
  put('private/a.mtl', 'newmtl m\nKd 1 0 0');
  return { top, put, model: (uri) => put('public/models/a.gltf', withBuffer(uri)) };
}

/** A careless server, which decodes a path twice and takes backslashes for slashes. */
async function serve(top) {
  const server = createServer(({ url }, response) => {
    try {
      response.end(readFileSync(join(top, decodeURIComponent(decodeURIComponent(url)).replaceAll('\\', '/'))));
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test.each([
  '../../private/data.bin',
  '..\\..\\private\\data.bin',
  'x/../../../private/data.bin',
  '%2e%2e/%2E%2E/private/data.bin',
  '..%2f..%2fprivate%2fdata.bin',
  '..%5c..%5cprivate%5cdata.bin',
  '%252e%252e/%252e%252e/private/data.bin',
])('the buffer %s is refused on disk, over HTTP and through `resolve`', async (uri) => {
  const { top, model } = site();
  const path = model(uri);
  const url = `${await serve(top)}/public/models/a.gltf`;
  const resolve = async (name) => {
    const response = await fetch(new URL(name, url));
    if (!response.ok) throw new Error('not found');
    return response.arrayBuffer();
  };
  for (const root of [undefined, '..']) {
    await expectRefusal(() => loadMesh(path, { root }), 'unreadable', HOW);
    await expectRefusal(() => loadModel(url, { root }), 'unreadable', HOW);
    await expectRefusal(() => loadMesh(readFileSync(path), { root, resolve }), 'unreadable', HOW);
  }
});

test('a path stays inside also where a backslash is a letter', async () => {
  const { model } = site();
  const path = model('a\\b\\c/../../../private/data.bin');
  const resolve = async (name) => readFileSync(join(dirname(path), name));
  await expectRefusal(() => loadMesh(path, { resolve }), 'unreadable', 'data.bin');
});

test('a wider root lets it in, in each form', async () => {
  const { top, model } = site();
  const path = model('../../private/data.bin');
  const host = await serve(top);
  const resolve = async (name) => readFileSync(join(dirname(path), name));
  for (const [source, options] of [
    ...['../..', top, pathToFileURL(top)].map((root) => [relative('.', path), { root }]),
    ...['../../', '/', host, new URL(host)].map((root) => [`${host}/public/models/a.gltf`, { root }]),
    ...['../..', '/'].map((root) => [readFileSync(path), { root, resolve }]),
  ]) {
    expect(await loadMesh(source, options)).toEqual(brick);
  }
  for (const source of [path, `${host}/public/models/a.gltf`, readFileSync(path)]) {
    for (const root of ['public', join(top, 'private'), `${host}/pub`, 'http://']) {
      await expectRefusal(() => loadMesh(source, { root }), 'invalid-argument', "does not hold the model's folder");
    }
  }
  await expectRefusal(() => loadMesh(path, { root: 1 }), 'invalid-argument', 'options.root');
});

test('symbolic links are followed only within the root', async () => {
  const { top, put, model } = site();
  put('public/models/own.bin', Buffer.from(brick.positions.buffer));
  put('public/models-old/data.bin', Buffer.from(brick.positions.buffer));
  const link = (path, target) => symlinkSync(join(top, target), join(top, path));
  link('public/models/file.bin', 'private/data.bin');
  link('public/models/folder', 'private');
  link('public/models/old', 'public/models-old');
  link('public/models/inner.bin', 'public/models/own.bin');
  link('shortcut', 'public/models');
  for (const uri of ['file.bin', 'folder/data.bin', 'old/data.bin']) {
    await expectRefusal(() => loadMesh(model(uri)), 'unreadable', HOW);
    expect(await loadMesh(model(uri), { root: top })).toEqual(brick);
  }
  await expectRefusal(() => loadMesh(model('folder/missing.bin')), 'unreadable', HOW);
  model('inner.bin');
  expect(await loadMesh(join(top, 'shortcut/a.gltf'))).toEqual(brick);
});

test('libraries and textures stay inside too', async () => {
  const { top, put } = site();
  const obj = (library) => `mtllib ${library}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1`;
  put('models/own.mtl', 'newmtl m\nmap_Kd ../private/a.png');
  const points = [0, 1, 2].map((i) => [i & 1, i >> 1, 0, 0, 0]);
  const elements = [
    ['vertex', [...XYZ, 'float s', 'float t'], points],
    ['face', [CORNERS], [[[0, 1, 2]]]],
  ];
  const textured = gltf(({ json }) => {
    Object.assign(json, { images: [{ uri: '../private/a.png' }], textures: [{ source: 0 }] });
    json.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
    const [primitive] = json.meshes[0].primitives;
    primitive.material = 0;
    primitive.attributes.TEXCOORD_0 = json.accessors.push({ ...json.accessors[0], type: 'VEC2' }) - 1;
  });
  for (const path of [
    put('models/library.obj', obj('../private/a.mtl')),
    put('models/texture.obj', obj('own.mtl')),
    put('models/a.ply', ply('ascii', elements, 'comment TextureFile ../private/a.png')),
    put('models/a.gltf', textured),
  ]) {
    const isColored = ({ materials = [] }) => materials.some(({ color, texture }) => texture || color === 0xff0000);
    const [confined, widened] = [await loadMesh(path), await loadMesh(path, { root: top })];
    expect(confined.warnings).toEqual([expect.stringContaining(HOW)]);
    expect([isColored(confined), isColored(widened)]).toEqual([false, true]);
  }
});

test('the command takes --root from the working directory, and stands a .vox up', async () => {
  const { top, put, model } = site();
  const lines = [];
  const terminal = { print: (line) => lines.push(line), warn() {}, progress() {} };
  const run = (...args) => voxelizeCommand(parseCommand(['voxelize', '-r', '8', ...args]), terminal);
  const path = model('../../private/data.bin');
  await expectRefusal(() => run(path), 'unreadable', HOW);
  await run(path, '--root', relative('.', top));
  const tower = put('tower.vox', voxFile(boxOfVoxels([1, 2, 5])));
  for (const flags of [[], ['--up', 'z'], ['--up', 'y']]) await run(tower, ...flags);
  const sizes = lines.flatMap((line) => line.match(/\d+ × \d+ × \d+/) ?? []);
  expect(sizes).toEqual(['7 × 6 × 8', '1 × 5 × 2', '1 × 5 × 2', '1 × 2 × 5']);
});

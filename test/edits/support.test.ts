import { decodeEdits, decodeModel, encodeEdits, encodeModel, field } from 'karst';
import { loadModel } from 'karst/voxelize';
import { describe, expect, test } from 'vitest';
import { hostOf } from '../../src/world/extension.js';
import { ballVolume, cuboid, expectWithin, total } from '../support/edits.js';
import { seededRandom } from '../support/meshes.js';
import { expectRefusal } from '../support/refusal.js';
import { expectSound, verticesOf, volumeOf } from '../support/surface.js';
import { boxOfVoxels, voxFile } from '../support/vox.js';
import { at, build, dig, engineOf, look, ORIGIN, openWorld, sphere } from '../support/worlds.js';

const box = (center, size) => field.box({ center, size });
const ball = (center, radius) => field.sphere({ center, radius });
const cut = (center, radius) => ({ ...dig(center, radius), detach: true });
const slice = (center, size) => ({ type: 'dig', shape: cuboid(center, size), detach: true });
const stamp = ({ model, position }) => ({ type: 'build', shape: { type: 'model', model, position } });
const MATERIALS = ['rock', 'clay', 'ore'].map((name, i) => ({ name, color: 0x304050 << i }));
/** A post from the ground up to a ball, whose middle is 20 m high. */
const LOLLIPOP = field.min(field.y, box(at(0, 8, 0), at(3, 20, 3)), ball(at(0, 20, 0), 6));
const BEHEAD = slice(at(0, 11.5, 0), at(9, 6.2, 9));

describe('a 100 m bridge', () => {
  const gorge = field.max(field.y, field.sub(50, field.abs(field.x)));
  const bridge = field.min(gorge, field.add(field.y, 60), box(at(0, -2.5, 0), at(110, 4, 6.6)));

  test.each([1, 0.3])(
    'stands when cut once, and its span falls when cut twice, with %s m voxels',
    async (voxelSize) => {
      const world = await openWorld(bridge, { voxelSize });
      expect((await world.edit(slice(at(-47, -2, 0), at(3, 12, 12)))).detached).toEqual([]);
      expect(world.densityAt(at(0, -2.5, 0))).toBeLessThan(0);
      const { detached, removed, bounds } = await world.edit(slice(at(47, -2, 0), at(3, 12, 12)));
      expect(detached.length).toBe(1);
      const [{ model, position }] = detached;
      expectWithin(model.volume, 91 * 4 * 6.6, 0.04);
      expect(total(removed)).toBeLessThan(100);
      expect(position.x + model.bounds.min.x).toBeCloseTo(-45.5, 1);
      expect(position.x + model.bounds.max.x).toBeCloseTo(45.5, 1);
      expect(bounds.min.x).toBeLessThan(-45.5);
      expect(world.overlaps(cuboid(at(0, -2.5, 0), at(96, 20, 20)))).toBe(false);
      expect(world.densityAt(at(49.5, -2.5, 0))).toBeLessThan(0);
    },
  );
});

test('a piece may be 384 voxels across, and anything larger stays', async () => {
  for (const [side, count] of [
    [384, 1],
    [385, 0],
  ]) {
    const beam = box(at((side - 1) / 2, 20, 0), at(side, 3, 3));
    const world = await openWorld(field.min(field.y, box(at(5, 8, 0), at(3, 24, 3)), beam));
    expect((await world.edit(cut(at(5, 8, 0), 4))).detached.length, `${side}`).toBe(count);
  }
});

test('a floating island stays, also when the dig touches the ground too; what is cut off it falls', async () => {
  const island = field.min(ball(at(0, 20, 0), 12), box(at(15, 20, 0), at(20, 3, 3)), ball(at(28, 20, 0), 5));
  const world = await openWorld(field.min(field.y, island));
  expect((await world.edit(cut(at(0, 4, 0), 7))).detached).toEqual([]);
  const { detached } = await world.edit(slice(at(17.7, 10, 0), at(11, 40, 9)));
  expect(detached.length).toBe(1);
  expectWithin(detached[0].model.volume, ballVolume(5), 0.03);
  expect(world.densityAt(at(0, 20, 0))).toBeLessThan(0);
});

test('of two equal halves, one stays', async () => {
  const world = await openWorld(box(ORIGIN, at(41, 5, 5)));
  expect((await world.edit(slice(ORIGIN, at(3, 9, 9)))).detached.length).toBe(1);
  expect(world.densityAt(at(-9, 0, 0)) * world.densityAt(at(9, 0, 0))).toBeLessThan(0);
});

describe('against a flood of every sample', () => {
  const REACH = 22;
  const SIDE = 2 * REACH + 1;
  const pointOf = (i) =>
    at((i % SIDE) - REACH, (Math.floor(i / SIDE) % SIDE) - REACH, Math.floor(i / SIDE ** 2) - REACH);
  function solidsOf(world) {
    const { kernel, edits } = engineOf(world).surface;
    const solids = new Set<number>();
    for (let z = 0; z < SIDE; z++) {
      for (let x = 0; x < SIDE; x++) {
        for (let y = 0; y < SIDE; y += 15) {
          const [minX, minY, minZ] = [x - REACH, y - REACH, z - REACH];
          kernel.findSigns(edits, { minX, minY, minZ, maxX: minX, maxY: minY + 14, maxZ: minZ });
          for (let bit = 0; bit < 15; bit++)
            if ((kernel.signRow(0) >> bit) & 1) solids.add(x + SIDE * (y + bit + SIDE * z));
        }
      }
    }
    return solids;
  }
  function partsOf(solids) {
    const left = new Set<number>(solids);
    const parts = [];
    for (const first of left) {
      const part = [first];
      left.delete(first);
      for (const i of part) {
        for (const by of [1, SIDE, SIDE ** 2]) part.push(...[i - by, i + by].filter((next) => left.delete(next)));
      }
      parts.push(part);
    }
    return parts;
  }

  test.each([1, 2, 3])(
    'digs in a sponge free all but the largest part of each former whole (seed %i)',
    async (seed) => {
      const sponge = field.max(
        ball(ORIGIN, 20),
        field.add(field.simplex3({ wavelength: 9, amplitude: 3, octaves: 2 }), 1.1),
      );
      const [world, plain] = [await openWorld(sponge, { seed }), await openWorld(sponge, { seed })];
      const random = seededRandom(seed);
      let freed = 0;
      for (let round = 0; round < 6; round++) {
        const center = at(...[0, 0, 0].map(() => 24 * random() - 12));
        const edit = round === 5 ? slice(center, at(60, 2, 60)) : cut(center, 2 + 5 * random());
        const wholes = partsOf(solidsOf(plain));
        await plain.edit({ ...edit, detach: false });
        const dug = solidsOf(plain);
        await plain.undo();
        const { detached, edits } = await world.edit(edit);
        await plain.edit(edits);
        const left = solidsOf(world);
        let loose = 0;
        for (const whole of wholes) {
          const parts = partsOf(whole.filter((i) => dug.has(i)));
          const largest = Math.max(0, ...parts.map((part) => part.length));
          const staying = parts.filter((part) => part.some((i) => left.has(i)));
          expect(staying.map((part) => part.length)).toEqual(largest ? [largest] : []);
          expect(
            staying
              .flat()
              .filter((i) => !left.has(i))
              .map(pointOf),
          ).toEqual([]);
          loose += parts.length - staying.length;
        }
        expect([...left].filter((i) => !dug.has(i))).toEqual([]);
        expect(detached.length).toBe(loose);
        freed += loose;
      }
      expect(freed).toBeGreaterThan(5);
      expectSound(await look(world, ORIGIN, 40));
    },
  );
});

test.each(['field', 'built'])('a rock two voxels from a %s wall leaves it unchanged, and no scrap', async (kind) => {
  const [rock, stem, wall] = [
    sphere(at(0.2, 12, 0.1), 5.5),
    cuboid(at(0, 3, 0), at(3, 10, 3)),
    cuboid(at(10.7, 9, 0), at(6, 24, 24)),
  ];
  const base = box(at(0, -4.5, 0), at(40, 8, 40));
  const world = await openWorld(
    kind === 'built' ? base : field.min(base, field.sphere(rock), field.box(stem), field.box(wall)),
  );
  if (kind === 'built') await world.edit([rock, stem, wall].map((shape) => ({ type: 'build', shape })));
  const edit = slice(at(0, 3.2, 0), at(4, 4, 4));
  await world.edit({ ...edit, detach: false });
  const before = await look(world, ORIGIN, 64);
  await world.undo();
  const { detached } = await world.edit(edit);
  const after = await look(world, ORIGIN, 64);

  const split = (chunks) =>
    [(v) => v.x > 7 || v.y < 3, (v) => v.x <= 7 && v.y >= 3].map((is) => verticesOf(chunks).filter(is));
  const places = (vertices) => vertices.map(({ x, y, z }) => `${x} ${y} ${z}`).sort();
  expect(places(split(after)[0])).toEqual(places(split(before)[0]));
  expect(places(split(after)[1])).toEqual([]);
  const facing = verticesOf(after).filter(({ x, y, z }) => x > 7 && x < 8 && Math.hypot(y - 12, z) < 7);
  expect(Math.max(...facing.map(({ normal }) => normal[0]))).toBeLessThan(-0.99);
  expectSound(after);
  expect(detached.length).toBe(1);
  expectWithin(detached[0].model.volume, volumeOf(before) - volumeOf(after), 0.03);
  expect(world.densityAt(at(0, 12, 0))).toBeGreaterThan(2.9);
});

test('nor does a wall move whose air sample was nearer to the rock', async () => {
  const world = await openWorld(field.min(LOLLIPOP, box(at(9.9, 10, 0), at(4, 40, 20)), ball(at(0.8, 20, 0), 6)));
  const face = async () =>
    verticesOf(await look(world, at(8, 20, 0), 8))
      .filter(({ x, y }) => x > 7 && x < 9 && y > 16)
      .map(({ x, y, z }) => `${x} ${y} ${z}`)
      .sort();
  const before = await face();
  expect((await world.edit(BEHEAD)).detached.length).toBe(1);
  expect(await face()).toEqual(before);
});

test('a piece keeps its materials and colours, and built back where it was, it is as before', async () => {
  const material = field.select(field.sub(field.y, 20.5), 1, 2);
  const world = await openWorld(0, { terrain: { density: LOLLIPOP, material, materials: MATERIALS } });
  const hat = await loadModel(voxFile(boxOfVoxels([4, 4, 4], () => 5)), { up: 'y' });
  await world.edit({ type: 'build', shape: { type: 'model', model: hat, position: at(0.3, 25.2, 0.3) } });
  const head = async () =>
    verticesOf(await look(world, at(0, 20, 0), 24))
      .filter(({ y }) => y > 16)
      .sort((a, b) => a.chunk.origin.x - b.chunk.origin.x || a.chunk.origin.z - b.chunk.origin.z || a.index - b.index);
  const paint = ({ chunk, index }) =>
    [chunk.materials[index], ...chunk.colors.subarray(4 * index, 4 * index + 3)].join();
  const before = await head();
  const [piece] = (await world.edit(BEHEAD)).detached;
  expect(await head()).toEqual([]);

  const { added } = await world.edit(stamp({ ...piece, model: decodeModel(encodeModel(piece.model)) }));
  const after = await head();
  expect(new Set(before.map(paint)).size).toBe(3);
  expect(after.map(paint)).toEqual(before.map(paint));
  expect(
    Math.max(...after.map((v, i) => Math.hypot(v.x - before[i].x, v.y - before[i].y, v.z - before[i].z))),
  ).toBeLessThan(0.1);
  expectWithin(total(added), piece.model.volume, 0.01);
  expectWithin(added[1], ballVolume(6) / 2 + 0.5 * Math.PI * 36, 0.03);

  const plain = await openWorld(field.y, { terrain: { density: field.y, materials: MATERIALS.slice(0, 2) } });
  await expectRefusal(() => plain.edit(stamp(piece)), 'invalid-argument', 'highest material');
  expect(Object.keys((await plain.edit({ ...stamp(piece), material: 1 })).added)).toEqual(['1']);
});

test('the inside of a large piece keeps its ore', async () => {
  const density = field.min(field.y, box(at(0, 8, 0), at(3, 20, 3)), box(at(8, 40, 8), at(51, 51, 51)));
  const material = field.select(ball(at(5, 37, 9), 2), 2, 0);
  const world = await openWorld(0, { terrain: { density, material, materials: MATERIALS } });
  const [piece] = (await world.edit(cut(at(0, 6, 0), 4))).detached;
  await world.edit(stamp({ ...piece, position: { ...piece.position, x: piece.position.x + 100 } }));
  expect([at(105, 37, 9), at(105, 41, 9)].map((point) => world.materialAt(point))).toEqual([2, 0]);
});

test('a dig, its undo and its redo replicate, pieces included, far out and with workers', async () => {
  const far = field.warp(LOLLIPOP, { x: -6e6 });
  const [world, replica] = [await openWorld(far, { workers: 1 }), await openWorld(far)];
  const pristine = await world.checksum();
  const names = (pieces) => pieces.map(({ model, position }) => [model.id, position]);
  const replicate = async (result) => {
    const copy = await replica.edit(decodeEdits(encodeEdits(result.edits)));
    expect([copy.detached, copy.reattached].map(names)).toEqual([result.detached, result.reattached].map(names));
    expect(await replica.checksum()).toBe(await world.checksum());
    return result;
  };
  const ray = { origin: at(6e6 - 9, 8, 0), direction: at(1, 0, 0) };
  const dug = await replicate(await world.editAlongRay(ray, { type: 'dig', radius: 4.5, reach: 20, detach: true }));
  expect(dug.detached.length).toBe(1);
  const undone = await replicate(await world.undo());
  expect([names(undone.reattached), undone.detached, undone.added]).toEqual([names(dug.detached), [], dug.removed]);
  expect(await world.checksum()).toBe(pristine);
  const redone = await replicate(await world.redo());
  expect([names(redone.detached), redone.reattached]).toEqual([names(dug.detached), []]);
});

test('an undo also takes back where its pieces settled, and a redo only frees them again', async () => {
  const world = await openWorld(LOLLIPOP);
  const engine = engineOf(world);
  let origin: unknown;
  engine.commitHooks.add((_, { yields }) => {
    origin ??= yields.detached[0];
  });
  const pristine = await world.checksum();
  const [piece] = (await world.edit(BEHEAD)).detached;
  const beheaded = await world.checksum();
  await world.edit(build(at(-40, 0, 0), 3));
  const { added } = await hostOf(world).settle(
    () => ({ edits: [stamp({ ...piece, position: at(20, -9, 0) })] }),
    origin,
  );
  await world.undo();
  expect(world.overlaps(cuboid(at(35, 9, 15), at(30, 16, 30)))).toBe(true);
  expect((await world.undo()).removed).toEqual(added);
  expect(await world.checksum()).toBe(pristine);
  expect((await world.redo()).detached.length).toBe(1);
  expect(await world.checksum()).toBe(beheaded);
});

import { describe, expect, test } from 'vitest';
import { ballVolume, cuboid, expectWithin, total } from '../support/edits.js';
import { seededRandom } from '../support/meshes.js';
import { distanceBetween, volumeOf } from '../support/surface.js';
import { at, dig, ORIGIN } from '../support/worlds.js';
import {
  asChunks,
  BEDROCK,
  ball,
  expectClosed,
  isConnected,
  makingsOf,
  modelFrom,
  openCutter,
  placed,
  pointsOf,
  ROCK,
  randomRotation,
  ring,
  SOIL,
  STILL,
  samplesOf,
  slab,
  sumOf,
} from './support.js';

const volumeIn = (shapes) => sumOf(shapes.map(({ volume }) => volume));
const sorted = (samples) => Float64Array.from(samples).sort().join();

describe('digging', () => {
  test('a cut that is thinner than a voxel goes right through', async () => {
    const { cutter } = await openCutter();
    const bar = await cutter.prepare(modelFrom(slab(20, 6, 6), [11, 4, 4]));
    for (const across of [0, 0.25, 0.5]) {
      const { shapes } = await cutter.dig(bar, STILL, {
        type: 'dig',
        shape: cuboid(at(across, 0, 0), at(0.1, 20, 20)),
      });
      expect(shapes).toHaveLength(2);
    }
  });

  test('cuts a turned, scaled bar in two where the world says, and marks the cut', async () => {
    const { cutter } = await openCutter();
    const material = (_, y) => (y < 0.67 ? SOIL : ROCK);
    const model = modelFrom((x, y, z) => slab(40, 12, 12)(x, y - 0.67, z), [20, 7, 6], { voxelSize: 0.1, material });
    const bar = await cutter.prepare(model, { scale: 5 });
    const pose = { position: at(5000, 20, -70), rotation: randomRotation(seededRandom(2)) };
    const shape = cuboid(placed(pose, at(3, 0, 0)), at(2, 20, 20), pose.rotation);
    const { shapes, removed } = await cutter.dig(bar, pose, { type: 'dig', shape });
    expect(shapes).toHaveLength(2);
    shapes.forEach(expectClosed);
    expect([shapes[0].bounds.max.x, shapes[1].bounds.min.x]).toEqual([expect.closeTo(2, 1), expect.closeTo(4, 1)]);
    expectWithin(shapes[0].volume, 12 * 36, 0.02);
    for (const each of [SOIL, ROCK]) expectWithin(removed[each], 36, 0.03);
    expect(makingsOf(shapes[0], ({ x }) => x < 1)).toEqual([0]);
    expect(makingsOf(shapes[0], ({ x, y, z }) => x > 1 && Math.hypot(y, z) < 2)).toEqual([255]);
    expect(await cutter.dig(bar, pose, dig(ORIGIN, 5))).toBeNull();
    expect(await cutter.dig(bar, pose, dig(pose.position, 512))).toEqual({ shapes: [], removed: bar.volumes });
  });

  test('spares what is harder than its power', async () => {
    const { cutter } = await openCutter();
    const material = (x, y, z) => (ball(3)(Math.abs(x) - 5, y, z) < 0 ? ROCK : SOIL);
    const whole = await cutter.prepare(modelFrom(ball(10), [10, 10, 10], { material }));
    const { shapes, removed } = await cutter.dig(whole, STILL, { ...dig(ORIGIN, 15), power: 2 });
    expect(shapes.map(({ volumes }) => Object.keys(volumes))).toEqual([['1'], ['1']]);
    expect(Object.keys(removed)).toEqual(['0']);
    expectWithin(volumeIn(shapes), 2 * ballVolume(3), 0.05);
  });

  test('again and again keeps the account, and leaves closed, connected parts', async () => {
    const { cutter } = await openCutter();
    const random = seededRandom(7);
    const whole = await cutter.prepare(modelFrom(ring(12, 4), [16, 16, 4]));
    const holes = [];
    let [shapes, mined] = [[whole], 0];
    for (let i = 0; i < 8; i++) {
      const angle = random() * 7;
      const edit = dig(at(12 * Math.cos(angle), 12 * Math.sin(angle), 0), 3 + 3 * random());
      holes.push(edit.shape);
      const cuts = await Promise.all(shapes.map((shape) => cutter.dig(shape, STILL, edit)));
      shapes = cuts.flatMap((cut, j) => cut?.shapes ?? shapes[j]);
      mined += sumOf(cuts.map((cut) => total(cut?.removed ?? {})));
    }
    expect(shapes.length).toBeGreaterThan(2);
    shapes.forEach(expectClosed);
    expect(shapes.every(({ model }) => isConnected(samplesOf(model)))).toBe(true);
    expectWithin(volumeIn(shapes) + mined, whole.volume, 1e-9);
    let left = 0;
    for (let i = 0; i < 64 * 64 * 16; i++) {
      const point = at((i & 63) / 2 - 15.75, ((i >> 6) & 63) / 2 - 15.75, (i >> 12) / 2 - 3.75);
      const isDug = holes.some(({ center, radius }) => distanceBetween(center, point) < radius);
      if (!isDug && ring(12, 4)(point.x, point.y, point.z) < 0) left += 1 / 8;
    }
    expectWithin(volumeIn(shapes), left, 0.05);
  });
});

describe('fracture', () => {
  test('cracks an arch into rubble at the contact and a few long spans', async () => {
    const { cutter } = await openCutter();
    const arch = await cutter.prepare(modelFrom((x, y, z) => Math.max(ring(45, 5)(x, y, z), -y), [50, 50, 5]));
    const point = at(45, 0, 0);
    const { shapes, removed } = await cutter.fracture(arch, STILL, { point, radius: 9, seed: 1, maxCount: 40 });
    expect(removed).toEqual({});
    expect(volumeIn(shapes.slice(0, 4))).toBeGreaterThan(0.8 * arch.volume);
    expect(shapes[0].volume).toBeLessThan(0.6 * arch.volume);
    const rubble = shapes.filter(({ volume }) => volume < 100);
    expect(rubble.length).toBeGreaterThan(8);
    expect(Math.max(...rubble.map(({ center }) => distanceBetween(center, point)))).toBeLessThan(20);
    expectWithin(sumOf(shapes.map((shape) => volumeOf(asChunks(shape)))), Math.PI * 45 * Math.PI * 25, 0.04);
  });

  test.each([1, 3])('gives every sample to one connected fragment, with its colour (seed %i)', async (seed) => {
    const { cutter } = await openCutter();
    const sponge = (x, y, z) =>
      Math.max(ball(11)(x, y, z), Math.sin(x / 1.5) + Math.sin(y / 1.5) + Math.sin(z / 1.5) - 0.8);
    const paint = { material: (x) => (x < 0 ? SOIL : ROCK), color: (_, y) => (y < 0 ? 0xff0000 : 0x00ff00) };
    const whole = await cutter.prepare(modelFrom(sponge, [11, 11, 11], paint));
    const maxCount = 8 * seed;
    const { shapes } = await cutter.fracture(whole, STILL, { point: at(seed, 8, 0), radius: 14, seed, maxCount });
    const samples = shapes.map(({ model }) => samplesOf(model));
    expect(sorted(samples.flat())).toBe(sorted(samplesOf(whole.model)));
    expect(samples.every(isConnected)).toBe(true);
    const bodies = samples.filter(({ length }) => length >= 12).length;
    expect(bodies).toBeLessThanOrEqual(maxCount);
    expect(bodies).toBeGreaterThan(maxCount / 2);
    expectWithin(volumeIn(shapes), whole.volume, 1e-9);
    for (const shape of shapes) {
      expectClosed(shape);
      const { materials, colors } = shape.mesh;
      const wrong = pointsOf(shape).filter(
        ({ x, y, index }) =>
          (Math.abs(x) > 1 && materials[index] !== paint.material(x)) ||
          (Math.abs(y) > 1 && colors[4 * index] !== (y < 0 ? 255 : 0)),
      );
      expect(wrong).toHaveLength(0);
    }
  });

  test('leaves two flat faces that meet, the same for the same seed', async () => {
    const { cutter } = await openCutter();
    const whole = await cutter.prepare(modelFrom(ball(10), [10, 10, 10]));
    const crack = (seed) => cutter.fracture(whole, STILL, { point: at(0, -10, 0), radius: 30, seed, maxCount: 2 });
    const [{ shapes }, again, other] = await Promise.all([4, 4, 5].map(crack));
    const faces = shapes.map((shape) => pointsOf(shape).filter((point) => distanceBetween(point, ORIGIN) < 7.5));
    const [from] = faces[0];
    const [nx, ny, nz] = from.normal;
    const heights = faces.flat().map(({ x, y, z }) => (x - from.x) * nx + (y - from.y) * ny + (z - from.z) * nz);
    expect(faces[1].length).toBeGreaterThan(30);
    expect(Math.max(...heights.map(Math.abs))).toBeLessThan(0.05);
    expect(faces[0].every(({ index }) => shapes[0].mesh.shading[4 * index + 3] === 255)).toBe(true);
    expect(again.shapes[0].model.id).toBe(shapes[0].model.id);
    expect(other.shapes[0].model.id).not.toBe(shapes[0].model.id);
  });

  test('breaks harder material less, and infinitely hard material never', async () => {
    const { cutter } = await openCutter();
    const blow = { point: at(0, -9, 0), radius: 14, seed: 1, maxCount: 100 };
    const crack = async (material) =>
      cutter.fracture(await cutter.prepare(modelFrom(ball(9), [9, 9, 9], { material })), STILL, blow);
    const [soil, rock, bedrock] = await Promise.all([SOIL, ROCK, BEDROCK].map((each) => crack(() => each)));
    expect(soil.shapes.length).toBeGreaterThan(1.5 * rock.shapes.length);
    expect(bedrock).toBeNull();
    const { shapes } = await crack((x, _, z) => (Math.hypot(x, z) < 2 ? BEDROCK : SOIL));
    expect(shapes.length).toBeGreaterThan(10);
    expect(shapes.filter(({ volumes }) => volumes[BEDROCK])).toHaveLength(1);
  });

  test.each([40, 400])('a blast of radius %i shatters a small piece inside it', async (radius) => {
    const { cutter } = await openCutter();
    const whole = await cutter.prepare(modelFrom(ball(6), [6, 6, 6]));
    const blast = { position: at(0.6 * radius, 0, 0), radius, strength: 1 };
    const cut = await cutter.blast(whole, STILL, blast, { seed: 1, maxCount: 24 });
    expect(cut?.shapes.length).toBeGreaterThan(5);
  });

  test('a blast pulverises its core, and leaves a piece that is out of reach alone', async () => {
    const { cutter } = await openCutter();
    const whole = await cutter.prepare(modelFrom(ball(9), [9, 9, 9]));
    const blast = (position) =>
      cutter.blast(whole, STILL, { position, radius: 15, strength: 1 }, { seed: 1, maxCount: 12 });
    const { shapes, removed } = await blast(ORIGIN);
    expect(shapes.length).toBeGreaterThan(6);
    expectWithin(removed[SOIL], ballVolume(4.5), 0.03);
    expectWithin(volumeIn(shapes) + removed[SOIL], whole.volume, 1e-9);
    expect(await blast(at(30, 0, 0))).toBeNull();
  });
});

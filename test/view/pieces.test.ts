import { PieceView } from 'karst/three';
import { Box3, MeshBasicMaterial, PerspectiveCamera, Quaternion, Vector3 } from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FakeDestruction } from './fake-destruction.js';
import { allSeeingCamera } from './fake-gpu.js';
import { fakeChunk, seededRandom } from './fake-world.js';
import { createStage, sortedIds } from './stage.js';

function open(options = {}) {
  const [stage, destruction] = [createStage(options), new FakeDestruction()];
  return { ...stage, destruction, pieces: new PieceView(stage.view, destruction) };
}

test.each([1, 2, 3])('a rock is drawn once on every frame, as ground or as a piece (seed %i)', (seed) => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const { world, view, destruction, frame, settle } = open({ fadeTime: 0.3 });
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  /** The ids of the chunks and pieces that show the rock. */
  const holders = new Set();
  const hold = (thing) => holders.add(thing.id) && thing;
  let [ground, other, piece] = [[hold(fakeChunk())], [fakeChunk()], null];
  const commits = [];
  world.swap([...ground, ...other]);
  settle();

  /** The workers have meshed the oldest edit, at times into more than a frame uploads. */
  function mesh() {
    if (commits.length === 0) return;
    const first = commits.shift() ? hold(fakeChunk()) : fakeChunk();
    const next = [first, ...Array.from({ length: random() < 0.15 ? 7 : 0 }, () => fakeChunk({ vertices: 60_000 }))];
    world.swap(next, ground, 'edit');
    ground = next;
  }
  function detachOrMerge() {
    const revision = world.shownRevision + commits.push(piece !== null);
    if (piece) destruction.remove(piece, revision);
    piece = piece ? null : hold(destruction.add({ revision }));
  }
  function crack() {
    if (!piece) return;
    destruction.remove(piece, piece.revision);
    piece = hold(destruction.add({ revision: piece.revision }));
  }
  function changeLod() {
    const next = [holders.has(ground[0].id) ? hold(fakeChunk({ vertices: 9000 })) : fakeChunk({ vertices: 9000 })];
    world.swap(next, ground);
    ground = next;
  }
  function streamElsewhere() {
    const before = other;
    other = [fakeChunk({ vertices: 5000 }), fakeChunk({ vertices: 5000 })];
    world.swap(other, before);
  }

  const seen = new Set();
  for (let i = 0; i < 150; i++, now += 50) {
    if (random() < 0.7) pick([mesh, mesh, detachOrMerge, crack, changeLod, streamElsewhere])();
    const draws = frame().filter(({ id }) => holders.has(id));
    // In a fade, each of two layouts has its share of the pixels.
    const shares = draws.map(({ material: { ditherFrom = 0, ditherTo = 1 } }) => ditherTo - Math.max(ditherFrom, 0));
    expect(shares.reduce((sum, share) => sum + share, 0)).toBeCloseTo(1, 9);
    seen.add(draws[0].page.holdsPieces ? 'piece' : draws.length > 1 ? 'fading' : 'ground');
    if (view.pending) seen.add('pending');
  }
  expect([...seen].sort()).toEqual(['fading', 'ground', 'pending', 'piece']);
});

test('a piece waits for its swap to be uploaded, also in a view that was made after it', () => {
  const { world, view, frame, settle } = createStage();
  const [destruction, rock] = [new FakeDestruction(), fakeChunk()];
  world.swap([rock], [], 'edit');
  settle();
  const [old, piece] = [destruction.add({ revision: 1 }), destruction.add({ revision: 2 })];
  const crater = Array.from({ length: 12 }, () => fakeChunk({ vertices: 60_000 }));
  world.swap(crater, [rock], 'edit');
  new PieceView(view, destruction);
  expect(sortedIds(frame())).toEqual(sortedIds([rock, old]));
  expect(sortedIds(frame())).toEqual(sortedIds([...crater, old, piece]));
});

test('where no chunk is in view, pieces come and go with their revisions, but not before earlier edits', () => {
  const { world, destruction, frame } = open();
  const piece = destruction.add({ revision: 1 });
  expect(frame()).toEqual([]);
  world.swap([], [], 'edit');
  expect(sortedIds(frame())).toEqual([piece.id]);
  destruction.remove(piece, 2);
  const rubble = Array.from({ length: 12 }, () => fakeChunk({ vertices: 60_000 }));
  world.swap(rubble, [], 'edit');
  world.swap([], [], 'edit');
  expect(sortedIds(frame())).toEqual([piece.id]);
  expect(sortedIds(frame())).toEqual(sortedIds(rubble));
});

test.each([0, 6e6])('%i m out, a piece is drawn and culled at its pose', (far) => {
  const camera = new PerspectiveCamera(60, 1, 0.1, 1000);
  camera.position.x = far;
  const { destruction, pieces, frame } = open({ camera });
  const rotation = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), Math.PI / 2);
  const mesh = fakeChunk({ positions: [0, 0, 0, 100, 0, 0, 100, 1, 0] });
  const piece = destruction.add({ mesh, home: { x: far + 300.25, y: 0, z: 50 } });
  expect(frame()).toEqual([]);
  Object.assign(piece, { position: { x: far + 0.1, y: 0, z: 50 }, rotation });
  expect(frame().length).toBe(1);
  const { min, max } = new Box3().setFromObject(pieces);
  expect([...min, ...max]).toEqual([far + 0.1, 0, -50, far + 0.1, 1, 50].map((each) => expect.closeTo(each, 3)));
  piece.rotation = rotation.clone().invert();
  expect(frame()).toEqual([]);
});

test.each([
  [60, 60, 1.001],
  [60, 30, 1.01],
  [144, 60, 1.6],
  [60, 15, 1.01],
])('at %i frames and %i steps a second, a piece moves evenly, and ends where it lies', (frames, steps, spread) => {
  const { destruction, frame } = open();
  const piece = destruction.add();
  const places = Array.from({ length: 60 }, (_, i) => {
    piece.position = { x: Math.floor((i * steps) / frames), y: 0, z: 0 };
    return frame()[0].world(0)[0];
  });
  const moves = places.map((x, i) => x - places[i - 1]).slice(20);
  expect(Math.max(...moves) / Math.min(...moves)).toBeLessThan(spread);
  for (let i = 0; i < 6; i++) frame();
  expect(frame()[0].world(0)[0]).toBe(piece.position.x + piece.mesh.positions[0]);
});

test("256 pieces are one object, with the view's settings, and leave nothing behind", () => {
  const material = [new MeshBasicMaterial(), new MeshBasicMaterial()];
  const { view, gpu, destruction, pieces, frame } = open({ material });
  const all = Array.from({ length: 256 }, (_, i) => destruction.add({ home: { x: i, y: 0, z: -i } }));
  expect(sortedIds(frame())).toEqual(sortedIds(all));
  expect(pieces.children).toEqual([expect.objectContaining({ material: material[0], castShadow: false })]);
  Object.assign(view, { material: material[1], castShadow: true, receiveShadow: true });
  frame();
  expect(pieces.children).toEqual([expect.objectContaining({ material: material[1], receiveShadow: true })]);
  expect(gpu.render(view, allSeeingCamera(), { shadowPass: true }).length).toBe(256);

  for (const piece of all) destruction.remove(piece, 0);
  expect([frame(), gpu.residentBytes]).toEqual([[], 0]);
  destruction.add();
  frame();
  view.dispose();
  pieces.dispose();
  expect([gpu.residentBytes, destruction.listenerCount, view.children]).toEqual([0, 0, []]);
});

test('a piece that is given another mesh is drawn with that', () => {
  const { destruction, frame } = open();
  const piece = destruction.add();
  frame();
  piece.mesh = fakeChunk();
  expect(sortedIds(frame())).toEqual([piece.mesh.id]);
});

test('bad arguments are refused by name', () => {
  const { view, destruction } = open();
  expect(() => new PieceView({}, destruction)).toThrow(/^view must be a TerrainView/);
  expect(() => new PieceView(view, {})).toThrow(/^destruction must be/);
  view.dispose();
  expect(() => new PieceView(view, destruction)).toThrow(expect.objectContaining({ code: 'disposed' }));
});

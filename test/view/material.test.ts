import { createTerrainMaterial } from 'karst/three/tsl';
import { CompressedTexture, DataTexture, Texture } from 'three';
import { expect, test, vi } from 'vitest';
import { createPalette } from '../../src/adapters/three/tsl/surfaces/palette.js';
import { createMaps } from '../../src/adapters/three/tsl/textures/generated.js';
import { packMaps } from '../../src/adapters/three/tsl/textures/supplied.js';
import { MAP_GENERATORS } from '../../src/features/textures/generators.js';
import { expectCollected } from '../support/collected.js';
import { openWorld } from '../support/worlds.js';

const named = (...names) => names.map((name, i) => ({ name, color: 0x102030 + i }));
const materials = named('sandstone', 'Dry grass', 'snow', 'sand', 'ore', 'forest floor', 'iron_ore', 'clay');
const map = new DataTexture(Uint8Array.of(1, 2, 3, 4), 1, 1);

function channelsOf(materials, surfaces = {}, maps = {}) {
  const { channels, texture } = createPalette(materials, surfaces, maps, 1);
  return materials.map((_, i) => channels[texture.image.data[4 * i + 3]]);
}

test.each(Object.keys(MAP_GENERATORS))('the map of %s has no seam, and is neutral on average', (name) => {
  const { data, width: side } = createMaps(1).image;
  const start = Object.keys(MAP_GENERATORS).indexOf(name) * side * side;
  for (let channel = 0; channel < 4; channel++) {
    const at = (x, y) => data[4 * (start + (y % side) * side + (x % side)) + channel];
    const [columnSteps, rowSteps] = [new Float64Array(side), new Float64Array(side)];
    let sum = 0;
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x++) {
        sum += at(x, y);
        columnSteps[x] += Math.abs(at(x + 1, y) - at(x, y));
        rowSteps[y] += Math.abs(at(x, y + 1) - at(x, y));
      }
    }
    expect(Math.abs(sum / side ** 2 - 127.5)).toBeLessThan(2);
    for (const steps of [columnSteps, rowSteps])
      expect(steps.at(-1)).toBeLessThan(1.1 * Math.max(...steps.slice(0, -1)));
  }
});

test('surfaces are guessed from names, unless they are given', () => {
  const surfacesOf = (chosen) => channelsOf(materials, chosen).map(({ surface }) => surface);
  expect(surfacesOf({})).toEqual(['strata', 'grass', 'snow', 'sand', 'ore', 'rock', 'ore', 'soil']);
  expect(surfacesOf({ ore: 'snow', sand: 'rock' }).slice(3, 5)).toEqual(['rock', 'snow']);
});

test.each(
  Object.entries({
    plain: ['concrete', 'Cement', 'red_bricks', 'sandstone brick', 'asphalt', 'oakWood', 'plastic2', 'clay tiles'],
    metal: ['steel', 'sheet metal', 'aluminium', 'aluminum', 'bronze', 'iron plate', 'cast iron', 'goldBlock'],
    glow: ['glowstone', 'neon', 'glowing crystal', 'luminous moss'],
    lava: ['lava', 'Magma', 'molten iron', 'molten rock'],
    ore: ['iron', 'iron ore', 'aluminium ore', 'tinOre', 'gold', 'copper vein', 'iron ore block'],
    rock: ['lava rock', 'cooled lava', 'metallic rock', 'woodland', 'travertine', 'cemented rock'],
    soil: ['fertile soil'],
  }),
)('ordinary names are drawn as %s', (surface, names) => {
  expect(channelsOf(named(...names)).map((channel) => channel.surface)).toEqual(names.map(() => surface));
});

test('a world with every surface needs no more than six vectors of weights', () => {
  const kinds = ['rock', 'grass', 'soil', 'snow', 'shale', 'sand', 'ore', 'brick', 'steel', 'neon', 'lava'];
  const { channels } = createPalette(named(...Array(12).fill('brick'), ...kinds), {}, {}, 1);
  expect(new Set(channels.map(({ surface }) => surface)).size).toBe(12);
  expect(channels.length).toBeLessThanOrEqual(24);
});

test('only a world that has something to glow gets an emissive term', () => {
  expect(createTerrainMaterial({ materials }).emissiveNode).toBeNull();
  expect(createTerrainMaterial({ materials }, { surfaces: { ore: 'glow' } }).emissiveNode).not.toBeNull();
});

test('it takes on new materials, also when its options name one that is renamed, and the world lets go of it', async () => {
  const world = await openWorld(0, { terrain: { density: 1, materials } });
  let material = createTerrainMaterial(world, { surfaces: { clay: 'rock' }, maps: { snow: { map, size: 1 } } });
  const [{ version, colorNode }, key] = [material, material.customProgramCacheKey()];
  await world.setMaterials(materials.map((each) => ({ ...each, hardness: 9 })));
  expect(material.version).toBe(version);
  await world.setMaterials(named(...'abcdefgh', 'lava'));
  expect(material.colorNode).toBe(colorNode);
  expect([material.emissiveNode?.isNode, material.customProgramCacheKey() === key]).toEqual([true, false]);
  const reference = new WeakRef(material);
  material = null;
  await expectCollected([reference]);
});

test("a material's own maps come before those of its surface", () => {
  const channels = channelsOf(
    named('granite', 'basalt', 'turf'),
    {},
    { rock: { map, size: 2 }, basalt: { map, size: 3 } },
  );
  expect(channels.map(({ maps }) => maps?.size)).toEqual([2, 3, undefined]);
});

test('maps of different sizes are brought to one, and flipY is heeded', () => {
  const image = (rows, flipY) =>
    Object.assign(new DataTexture(Uint8Array.from(rows.flat()), 1, rows.length), { flipY });
  const [dark, light] = [
    [10, 20, 30, 0],
    [110, 120, 130, 0],
  ];
  const given = {
    map: image([dark, light], true),
    normalMap: image([dark, light], false),
    roughnessMap: image([light], false),
  };
  const { colors, normals } = packMaps([['rock', { ...given, size: 1 }]], 1).get('rock');
  const twice = (texel) => [...texel, ...texel];
  expect([...colors.image.data.slice(0, 16)]).toEqual(
    [
      [110, 120, 130, 120],
      [10, 20, 30, 120],
    ].flatMap(twice),
  );
  expect([...normals.image.data.slice(0, 8)]).toEqual(
    [
      [10, 20],
      [110, 120],
    ].flatMap(twice),
  );
});

test("dispose frees the material's textures, and not the game's", () => {
  const material = createTerrainMaterial({ materials }, { maps: { snow: { map, size: 1 }, ore: { map, size: 1 } } });
  const dispose = vi.spyOn(Texture.prototype, 'dispose');
  material.dispose();
  expect(new Set(dispose.mock.contexts).size).toBe(5);
  expect(dispose.mock.contexts).not.toContain(map);
  dispose.mockRestore();
});

const many = named(...'abcdefghijklm');

test.each([
  [undefined, {}, /^world must be/],
  [{ materials }, null, /^options must be/],
  [{ materials }, { surfaces: 'rock' }, /^surfaces must be an object/],
  [{ materials }, { surfaces: { lava: 'rock' } }, /one of sandstone.* but is "lava"/],
  [{ materials }, { surfaces: { ore: 'shiny' } }, /^surfaces.ore must be one of rock/],
  [{ materials }, { center: { x: 0, y: NaN, z: 0 } }, /^center.y must be a finite number/],
  [{ materials }, { seaLevel: '0' }, /^seaLevel must be a finite number/],
  [{ materials }, { quality: 'best' }, /^quality must be one of low, medium, high/],
  [{ materials }, { skylight: true }, /^skylight must be a Skylight/],
  [{ materials }, { maps: { jelly: { map, size: 1 } } }, /^A key of maps must be one of/],
  [{ materials }, { maps: { rock: { map } } }, /^maps.rock.size must be/],
  [{ materials }, { maps: { rock: { size: 1 } } }, /^maps.rock.map must be a three.js texture/],
  [{ materials }, { maps: { rock: { map, normalMap: new Texture(), size: 1 } } }, /^maps.rock.normalMap has no image/],
  [{ materials }, { maps: { rock: { map: new CompressedTexture([], 4, 4), size: 1 } } }, /^maps.rock.map cannot be/],
  [{ materials: many }, { maps: Object.fromEntries(many.map(({ name }) => [name, { map, size: 1 }])) }, /limit of 12/],
])('bad input gets a KarstError (%#)', (world, options, message) => {
  expect(() => createTerrainMaterial(world, options)).toThrow(
    expect.objectContaining({ name: 'KarstError', message: expect.stringMatching(message) }),
  );
});

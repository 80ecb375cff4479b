import { field } from 'karst';
import { at } from './worlds.js';

/** A graph of any of the ops, with shared nodes, whose values are mostly within tens of metres. */
export function randomField(random, { noise = true, depth = 4 } = {}) {
  const between = (low, high) => low + random() * (high - low);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const point = (reach) => at(between(-reach, reach), between(-reach, reach), between(-reach, reach));
  const noiseOptions = () => ({
    wavelength: 2 ** between(2, 9),
    amplitude: between(-5, 20),
    octaves: pick([1, 2, 3, 7]),
    gain: between(0.2, 0.9),
    lacunarity: between(1.3, 3),
    style: pick(['fbm', 'fbm', 'ridged', 'billow']),
    salt: pick([0, 1, 2]),
  });
  const heightmap = () => {
    const [width, depth] = [0, 1].map(() => pick([1, 2, 9, 23, 70]));
    const [slope, roughness] = [between(-0.5, 0.5), pick([0, 1, 15])];
    const heights = Float32Array.from(
      { length: width * depth },
      (_, i) => (i % width) * slope + between(-1, 1) * roughness,
    );
    const map = field.heightmap({ heights, width, depth, spacing: 2 ** between(-1, 5) });
    return random() < 0.3 ? map : field.warp(map, { x: between(0, 40), z: between(0, 40) });
  };
  const simplex = [() => field.simplex2(noiseOptions()), () => field.simplex3(noiseOptions())];
  const cellular = () => field.cellular({ ...noiseOptions(), output: pick(['distance', 'edge', 'id']) });
  const made = [field.y];
  const leaves = [
    () => between(-9, 9),
    () => pick([field.x, field.y, field.z]),
    () => pick(made),
    () => field.sphere({ center: point(20), radius: between(1, 30) }),
    () => field.box({ center: point(20), size: at(between(1, 40), between(1, 40), between(1, 40)) }),
    ...(noise ? [...simplex, ...simplex, cellular, heightmap] : []),
  ];
  const grow = (levels) => {
    const next = () => grow(levels - 1 - Math.floor(random() * 1.5));
    const branches = [
      () => field[pick(['add', 'min', 'max'])](next(), next(), next()),
      () => field[pick(['sub', 'div'])](next(), next()),
      () => field.mul(next(), field.mul(next(), 0.1)),
      () => field.mul(made.at(-1), made.at(-1)),
      () => field[pick(['abs', 'floor', 'sqrt'])](next()),
      () => field[pick(['clamp', 'select'])](next(), next(), next()),
      () => field.mix(next(), next(), field.mul(next(), 0.05)),
      () => field[pick(['smoothMin', 'smoothMax'])](next(), next(), between(0, 12)),
      () =>
        field.curve(
          next(),
          [-12, -3, 2, 15].map((input) => [input + between(0, 4), between(-15, 15)]),
        ),
      () => field.warp(next(), { [pick(['x', 'y'])]: next(), z: next() }),
    ];
    const node = pick(levels <= 0 ? leaves : branches)();
    made.push(node);
    return node;
  };
  return grow(depth);
}

/**
 * Random fields joined under masks that are exactly 0 or 1 over much of the world, so that whole parts of the graph
 * drop out. Many of its values are zeros of either sign, or are past the range at which values saturate.
 */
export function maskedField(random, depth = 3) {
  const { add, sub, mul, div, min, max, mix, select, clamp, floor, smoothMin, simplex2, x, y, z } = field;
  const between = (low, high) => low + random() * (high - low);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const slow = () => simplex2({ wavelength: 900, amplitude: 200, salt: pick([0, 1, 2]) });
  const test = () => add(pick([x, y, z, slow(), add(x, slow())]), Math.round(between(-40, 40)));
  const mask = () => clamp(mul(test(), pick([0.25, -0.25])), 0, 1);
  const leaves = [
    () => randomField(random, { depth: 2 }),
    () => add(y, randomField(random, { depth: 1 })),
    () => sub(y, simplex2({ wavelength: between(10, 90), amplitude: between(-9, 9) })),
    () => mul(y, pick([-1, 0.5])),
    () => floor(mul(randomField(random, { depth: 1 }), 0.1)),
  ];
  const grow = (levels) => {
    const next = () => grow(levels - 1);
    const branches = [
      () => mix(next(), next(), mask()),
      () => mul(next(), mask()),
      () => add(mul(mask(), next()), mul(next(), mask())),
      () => select(test(), next(), next()),
      () => pick([min, max])(next(), add(next(), test()), mul(next(), mask()), next()),
      () => smoothMin(next(), add(next(), test()), 4),
      () => min(next(), div(next(), mul(mask(), 1e-30))),
    ];
    return pick(levels <= 0 ? leaves : branches)();
  };
  return grow(depth);
}

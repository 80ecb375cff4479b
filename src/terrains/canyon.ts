// One field says how far each place is into the rock. Every tier of cliffs stands a fixed distance in, on its own
// talus, so gorges, mesas and buttes all share the same strata.
import { field } from '../field/field.js';
import type { Field } from '../field/graph.js';
import { standardMaterials, type Terrain } from '../field/terrain.js';
import { SAND, sand } from './materials.js';
import { below, bend, hypot, negate, plots, ramp } from './parts.js';
import { caves, veined } from './underground.js';

const { add, sub, mul, min, max, abs, curve, simplex2, simplex3, smoothMax, smoothMin, sqrt, warp, y } = field;

const [SANDSTONE, RED_SANDSTONE, SHALE, LIMESTONE] = [6, 7, 8, 9];

/** In metres: how far in each cliff stands, and the heights of its foot and its top. */
const TIERS = [
  { setback: 0, foot: 9, top: 44 },
  { setback: 62, foot: 76, top: 150 },
  { setback: 135, foot: 178, top: 215 },
];
/** Rise over run. */
const TALUS = 0.62;
/** Brings the mouth of a gorge to the origin under seed 1. */
const SCENIC_SHIFT = { x: -760, z: 60 };

/** Metres from the foot of the lowest cliff, positive into the rock. */
function inland(): Field {
  const river = sub(abs(simplex2({ wavelength: 2300, amplitude: 760, salt: 1 })), 42);
  const creek = sub(abs(simplex2({ wavelength: 1150, amplitude: 430, salt: 2 })), 6);
  const plateau = add(simplex2({ wavelength: 3400, amplitude: 620, salt: 3 }), 130);
  const buttes = sub(simplex2({ wavelength: 820, amplitude: 330, salt: 4 }), 165);
  const land = smoothMin(river, max(smoothMin(creek, plateau, 30), buttes), 30);
  const alcoves = simplex2({ wavelength: 210, amplitude: 15, octaves: 2, gain: 0.42, style: 'billow', salt: 7 });
  return add(bend(warp(land, SCENIC_SHIFT), 520, 48, 5), alcoves, 6);
}

function tiers(into: Field, level: Field, relief: Field): Field {
  const face = add(into, relief);
  const steps = TIERS.map(({ setback, foot, top }, index) => {
    const cliff = sub(add(mul(level, 0.09), setback - foot * 0.09), face);
    const talus = mul(sub(level, add(mul(into, TALUS), foot - setback * TALUS)), 0.85);
    const onBench = index === 0 ? -1e4 : sub(TIERS[index - 1].setback + 8, into);
    const apron = max(talus, sub(level, foot + 4), onBench);
    return min(smoothMax(cliff, sub(level, top), 2.5), apron);
  });
  return min(...steps);
}

/** Fins of rock with a window through them, on the floor of some plots. Those beside a cliff lean on it. */
function arches(): Field {
  const { x, z, pick } = plots(256);
  const [luck, cos] = [pick(20), pick(21)];
  const sin = sqrt(sub(1, mul(cos, cos)));
  const along = add(mul(x, cos), mul(z, sin), mul(luck, 30));
  const across = add(sub(mul(z, cos), mul(x, sin)), mul(cos, 60));
  const span = ramp(luck, 0.2, 0.9, 19, 36);
  const offRing = abs(sub(hypot(along, mul(sub(y, 9), 0.95)), span));
  const girth = add(ramp(y, -4, 40, 10.5, 4.6), mul(along, 0.035));
  return add(sub(smoothMax(offRing, mul(abs(across), 1.15), 4), girth), below(luck, 0.2, 60, 0));
}

/** Groves of pillars, each with a neck under a cap. */
function hoodoos(): Field {
  const { x, z, pick } = plots(32);
  const [a, b] = [pick(22), pick(23)];
  const vigour = add(pick(24, 600), mul(pick(25), 0.55), -0.25);
  const underTop = sub(ramp(vigour, 0.55, 1.05, 13, 38), y);
  const radius = curve(underTop, [
    [3.5, 4.3],
    [6, 2.5],
    [13, 4.1],
    [17, 3.5],
    [40, 7.5],
  ]);
  const side = sub(hypot(add(x, ramp(a, -0.6, 0.6, -8, 8)), add(z, ramp(b, -0.6, 0.6, -8, 8))), radius);
  return add(smoothMax(side, negate(underTop), 2.5), below(vigour, 0.55, 60, 0));
}

export function canyon(): Terrain {
  const into = inland();
  const dunes = simplex2({ wavelength: 170, amplitude: 1.8, octaves: 2, gain: 0.3, lacunarity: 3.3, salt: 8 });
  const level = sub(y, dunes);
  const buttresses = simplex2({ wavelength: 52, amplitude: 3.6, octaves: 2, gain: 0.35, style: 'billow', salt: 9 });
  // Squeezed in y, a noise makes ledges.
  const ledges = warp(simplex3({ wavelength: 75, salt: 10 }), { y: mul(y, 3.5) });
  const lumps = simplex3({ wavelength: 17, salt: 11 });
  const rough = add(mul(ledges, 1.1), mul(lumps, 0.45));

  const landmarks = sub(min(arches(), hoodoos()), mul(rough, 0.7));
  const rock = min(tiers(add(into, mul(buttresses, 0.4)), level, add(mul(buttresses, 0.6), mul(rough, 2))), landmarks);
  const ground = smoothMin(rock, level, 3);
  const hollow = caves({ aboveFloor: sub(level, 1), inside: into, rough });

  const [low, middle, high] = TIERS;
  const stratum = [
    [high.foot + 5, SHALE],
    [middle.top + 3, SANDSTONE],
    [middle.foot + 5, SHALE],
    [low.top + 3, RED_SANDSTONE],
  ].reduce<Field>((above, [top, material]) => below(level, top, material, above), LIMESTONE);
  const isBuried = max(sub(level, 2.2), sub(-4, level));
  return {
    density: max(ground, min(hollow, add(into, 22))),
    material: below(isBuried, 0, SAND, veined(stratum, negate(ground))),
    materials: [
      ...standardMaterials(),
      sand(0xd6a873),
      { name: 'sandstone', color: 0xc27d4c, hardness: 2 },
      { name: 'red sandstone', color: 0xa6532f, hardness: 2 },
      { name: 'shale', color: 0x91563f, hardness: 1.5 },
      { name: 'limestone', color: 0xd3b48c, hardness: 3 },
    ],
  };
}

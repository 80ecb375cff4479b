// A fallen trunk that lies along x, and the stump that it broke from.
import { Color, Vector3 } from 'three';
import { randomSequence } from '../../../../base/maths/random.js';
import { PlantMesh, type PlantParts, paintBark, type Shade, type TubeJoint } from './plant-mesh.js';
import { TextureCanvas } from './texture-canvas.js';

const [MOSS, BROKEN_WOOD] = [new Color(0.62, 0.95, 0.4), new Color(1.7, 1.4, 1)];

const joint = (x: number, y: number, z: number, radius: number, shade: Shade = 1): TubeJoint => [
  new Vector3(x, y, z),
  radius,
  shade,
];

function buildLog(): PlantMesh {
  const mesh = new PlantMesh();
  mesh.tube(
    [
      joint(-2.3, 0.3, 0, 0, BROKEN_WOOD),
      joint(-2.1, 0.26, 0, 0.29),
      joint(-0.5, 0.2, 0.06, 0.27, MOSS),
      joint(1.2, 0.16, 0, 0.23),
      joint(3, 0.06, -0.12, 0.18, MOSS),
      joint(3.3, 0.05, -0.1, 0, BROKEN_WOOD),
    ],
    7,
  );
  mesh.tube(
    [
      joint(-2.9, -0.4, 0.5, 0.62, MOSS),
      joint(-2.9, 0.2, 0.5, 0.33, MOSS),
      joint(-2.9, 0.62, 0.5, 0.29),
      joint(-3.08, 0.95, 0.6, 0, BROKEN_WOOD),
    ],
    7,
  );
  for (const [x, y, z] of [
    [-0.6, 0.9, 0.4],
    [0.7, 0.7, -0.8],
    [1.5, 1.1, 0.2],
    [2.2, 0.5, 0.8],
  ]) {
    mesh.tube([joint(x, 0.15, 0, 0.06), joint(x + 0.35, y, z, 0.015, 1.3)], 3);
  }
  return mesh;
}

export function log(): PlantParts {
  const [canvas, far] = [new TextureCanvas(256), new PlantMesh()];
  paintBark(canvas, 0xa09482, randomSequence(17));
  far.tube([joint(-2.2, 0.26, 0, 0.32), joint(3.2, 0.06, -0.1, 0.2, MOSS)], 4);
  far.tube([joint(-2.9, -0.4, 0.5, 0.6, MOSS), joint(-3, 0.9, 0.5, 0.15)], 4);
  return { canvas, meshes: [buildLog(), far] };
}

// The cut-open view of a held prop's voxels.
import {
  attribute,
  float,
  depth as fragmentDepth,
  normalGeometry,
  positionGeometry,
  smoothstep,
  uniform,
  vec3,
  vec4,
} from 'three/tsl';
import {
  BufferGeometry,
  Color,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  MathUtils,
  Mesh,
  MeshBasicNodeMaterial,
  type Node,
  Vector3,
} from 'three/webgpu';
import type { Layers, VoxelKind, VoxelRun } from './layers.js';

/** The legend in styles/hud.css has the same two colours. */
const COLORS: Record<VoxelKind, Color> = { surface: new Color(0xff7a00), inner: new Color(0x1060ff) };
/** The two triangles of a run, as its corners along u and v. */
const CORNERS = [0, 1, 3, 0, 3, 2].map((corner) => [corner & 1, corner >> 1]);
/** Another axis must point this much more toward the eye to take the cut over, or it would flicker between two. */
const AXIS_HYSTERESIS = 1.15;

export type CutReadings = Record<VoxelKind, number> & { layer: number; layers: number };

/** Darkens the edges of voxels, unless they are too small on screen for that. */
function gridShade(): Node<'float'> {
  const alongFace = normalGeometry.abs().oneMinus();
  const edges = smoothstep(vec3(0.36), vec3(0.48), positionGeometry.fract().sub(0.5).abs()).mul(alongFace);
  const legible = smoothstep(0.3, 0.8, positionGeometry.fwidth().length()).oneMinus();
  return float(1).sub(edges.x.max(edges.y).max(edges.z).mul(legible).mul(0.5));
}

function cutFace(runs: readonly VoxelRun[], axis: number, depth: number): BufferGeometry {
  const onAxes = (...parts: number[]): number[] => [0, 1, 2].map((each) => parts[(each + 3 - axis) % 3]);
  const perCorner = (values: (run: VoxelRun, corner: number[]) => number[]): Float32BufferAttribute =>
    new Float32BufferAttribute(
      runs.flatMap((run) => CORNERS.flatMap((corner) => values(run, corner))),
      3,
    );
  const position = perCorner(({ u, v, length }, [alongU, alongV]) => onAxes(depth, u + alongU * length, v + alongV));
  const normal = perCorner(() => onAxes(1, 0, 0));
  const color = perCorner(({ kind }) => COLORS[kind].toArray());
  return Object.assign(new BufferGeometry(), { attributes: { position, normal, color } });
}

/** A model's voxels with the side toward the eye cut off. The cut shows which are surface voxels and which inner. */
export class Cutaway {
  readonly object = new Group();
  readings: CutReadings | null = null;
  private readonly lattice = new Group();
  private readonly body = new Mesh(new BufferGeometry(), new MeshBasicNodeMaterial({ fog: false }));
  private readonly face = new Mesh(new BufferGeometry(), new MeshBasicNodeMaterial({ fog: false, side: DoubleSide }));
  /** The body is drawn where this plane's value is negative. */
  private readonly plane = uniform(vec4(0, 0, 0, 0));
  private layers: Layers | null = null;
  private axis = 2;
  /** The share of the model that is cut off. */
  private depth = 0.5;
  private shownCut = '';

  constructor() {
    const sideShade = normalGeometry.abs().dot(vec3(0.5, 0.8, 0.62));
    this.body.material.colorNode = uniform(COLORS.surface).mul(sideShade).mul(gridShade());
    // Each face is tested at the middle of its own voxel, so that none is left lying in the cut.
    this.body.material.maskNode = vec4(positionGeometry.sub(normalGeometry.mul(0.5)), 1)
      .dot(this.plane)
      .lessThan(0);
    this.face.material.colorNode = attribute<'vec3'>('color', 'vec3').mul(gridShade());
    // Half the depth keeps the order of its own faces, and puts them all in front of any ground that would hide them.
    for (const { material } of [this.body, this.face]) material.depthNode = fragmentDepth.mul(0.5);
    this.object.add(this.lattice.add(this.body, this.face));
  }

  show(layers: Layers): void {
    this.body.geometry.dispose();
    this.body.geometry = layers.geometry;
    this.lattice.position.copy(layers.origin);
    this.layers = layers;
    this.shownCut = '';
  }

  clear(): void {
    this.layers = null;
    this.readings = null;
    this.depth = 0.5;
  }

  /** Positive steps cut deeper, by one layer each. */
  move(steps: number): void {
    const count = this.layers?.counts[this.axis];
    if (count) this.depth = (MathUtils.clamp(Math.floor(this.depth * count) + steps, 0, count - 1) + 0.5) / count;
  }

  update(eye: Vector3): void {
    const { layers } = this;
    if (!layers) return;
    const middle = new Vector3().fromArray(layers.counts).multiplyScalar(0.5);
    const toEye = this.lattice.worldToLocal(eye.clone()).sub(middle).toArray();
    const pulls = toEye.map((part, axis) => Math.abs(part) * (axis === this.axis ? AXIS_HYSTERESIS : 1));
    this.axis = pulls.indexOf(Math.max(...pulls));
    this.cut(layers, toEye[this.axis] > 0 ? 1 : -1, Math.floor(this.depth * layers.counts[this.axis]));
  }

  /** Removes some layers from the high end of the axis (side 1) or from its low end. */
  private cut(layers: Layers, side: 1 | -1, removed: number): void {
    const { axis, face } = this;
    const cut = [axis, side, removed].join();
    if (cut === this.shownCut) return;
    this.shownCut = cut;

    const count = layers.counts[axis];
    const planeAt = side > 0 ? count - removed : removed;
    const runs = layers.runsOf(axis, side > 0 ? planeAt - 1 : planeAt);
    this.plane.value.set(0, 0, 0, -side * planeAt).setComponent(axis, side);
    face.geometry.dispose();
    face.geometry = cutFace(runs, axis, planeAt);
    face.visible = runs.length > 0;
    this.readings = { layer: removed + 1, layers: count, surface: 0, inner: 0 };
    for (const { kind, length } of runs) this.readings[kind] += length;
  }
}

// Turns crossed edges into vertices on the LOD 0 surface.
import { classify, SOLID } from '../field/field';
import { readDistances } from '../host';
import { DENSITY_PROGRAM, JOINT_PROGRAM, UNTOUCHED } from '../layout';
import { edited, nextAxis, storedAt } from '../shared';
import { assignMaterials } from './materials';
import {
  axisOf,
  EDGES,
  EDITED_BYTE,
  grainOf,
  NORMALS,
  OCCLUSION_BYTE,
  POSITIONS,
  SHADING,
  startsSolid,
  stepsFromOrigin,
} from './mesh';
import { BATCH, EDITED_ENDS, fourSamples, listEdgeStart, movePoint, sampleStencils } from './stencil';
import { windowIsPainted } from './window';

/** A crossing lies on one of this many steps of its edge, and at least two from an end, so no triangle is flat. */
const EDGE_STEPS: f32 = 256;
/** Occlusion, of 255, in a hollow whose radius is one voxel. */
const OCCLUSION_PER_CURVATURE: f32 = 400;

const RUN = BATCH * 4;
/** Runs for the batch: where the crossing is; the normal along the edge's axis, the next and the last; occlusion. */
const RESULTS = memory.data(RUN * 5, 16);
const NORMALS_OWN = RUN;
const NORMALS_NEXT = RUN * 2;
const NORMALS_LAST = RUN * 3;
const OCCLUSIONS = RUN * 4;
/** For each vertex of the batch, 1.0 if the air is at the edge's end, else -1.0. */
const OUTWARD = memory.data(RUN, 16);

/** Surface shifting: halves each edge until it is the LOD 0 edge that holds the crossing. */
function bisect(first: i32, count: i32, lod: i32): void {
  for (let half = (1 << lod) >> 1; half > 0; half >>= 1) {
    for (let i = 0; i < count; i++) {
      inline.always(listEdgeStart(i, first + i));
      inline.always(movePoint(i, axisOf(first + i), half));
    }
    if (edited) readDistances(count);
    classify(count);
    for (let i = 0; i < count; i++) {
      const solid = edited && storedAt(i) !== UNTOUCHED ? i32(storedAt(i) < 0) : <i32>load<u8>(i, SOLID);
      const start = ((first + i) << 4) + (axisOf(first + i) << 2);
      store<i32>(start, load<i32>(start, EDGES) + half * i32(solid === startsSolid(first + i)), EDGES);
    }
  }
}

function mix(a: v128, b: v128, t: v128): v128 {
  return f32x4.add(a, f32x4.mul(f32x4.sub(b, a), t));
}

function sideways(sample: i32, index: i32, t: v128): v128 {
  const atStart = f32x4.sub(fourSamples(sample + 1, index), fourSamples(sample, index));
  return mix(atStart, f32x4.sub(fourSamples(sample + 7, index), fourSamples(sample + 6, index)), t);
}

/** The Laplacian at one end. */
function bending(end: i32, other: v128, index: i32): v128 {
  let sum = f32x4.sub(other, f32x4.mul(fourSamples(end, index), f32x4.splat(6)));
  for (let n = 1; n < 6; n++) sum = f32x4.add(sum, fourSamples(end + n, index));
  return sum;
}

function interpolate(i: i32): void {
  const zero = f32x4.splat(0);
  const start = fourSamples(0, i);
  const end = fourSamples(6, i);
  const steps = f32x4.nearest(f32x4.mul(f32x4.div(start, f32x4.sub(start, end)), f32x4.splat(EDGE_STEPS)));
  // In this order, pmax also replaces the NaN of an edge whose ends both round to zero.
  const kept = f32x4.pmin(f32x4.pmax(f32x4.splat(2), steps), f32x4.splat(EDGE_STEPS - 2));
  const t = f32x4.mul(kept, f32x4.splat(1 / EDGE_STEPS));

  // On a sheet one voxel thick, central differences can vanish or point into the ground; the edge's own cannot.
  const outward = v128.load(i << 2, OUTWARD);
  const central = mix(f32x4.sub(end, fourSamples(1, i)), f32x4.sub(fourSamples(7, i), start), t);
  const direct = f32x4.mul(f32x4.pmax(f32x4.splat(1e-30), f32x4.abs(f32x4.sub(end, start))), outward);
  let a = v128.bitselect(central, direct, f32x4.gt(f32x4.mul(central, outward), f32x4.splat(1e-30)));
  let b = inline.always(sideways(2, i, t));
  let c = inline.always(sideways(4, i, t));
  // Scaled first, so that the squares neither overflow nor vanish.
  const scale = f32x4.div(f32x4.splat(1), f32x4.pmax(f32x4.abs(a), f32x4.pmax(f32x4.abs(b), f32x4.abs(c))));
  a = f32x4.mul(a, scale);
  b = f32x4.mul(b, scale);
  c = f32x4.mul(c, scale);
  const squared = f32x4.add(f32x4.add(f32x4.mul(a, a), f32x4.mul(b, b)), f32x4.mul(c, c));
  const toUnit = f32x4.div(f32x4.splat(1), f32x4.sqrt(squared));

  const laplacian = mix(inline.always(bending(0, end, i)), inline.always(bending(6, start, i)), t);
  const curvature = f32x4.mul(f32x4.mul(laplacian, scale), toUnit);
  const occlusion = f32x4.pmax(zero, f32x4.mul(curvature, f32x4.splat(-OCCLUSION_PER_CURVATURE)));

  v128.store(i << 2, t, RESULTS);
  v128.store(i << 2, f32x4.mul(a, toUnit), RESULTS + NORMALS_OWN);
  v128.store(i << 2, f32x4.mul(b, toUnit), RESULTS + NORMALS_NEXT);
  v128.store(i << 2, f32x4.mul(c, toUnit), RESULTS + NORMALS_LAST);
  v128.store(i << 2, i32x4.trunc_sat_f32x4_s(f32x4.pmin(occlusion, f32x4.splat(255))), RESULTS + OCCLUSIONS);
}

function writeComponent(vertex: i32, axis: i32, past: f64, normal: f32, grain: i32, offset: i32): void {
  const voxels = <f64>load<i32>((vertex << 4) + (axis << 2), EDGES) + past;
  store<i32>(vertex * 12 + (axis << 2), (inline.always(stepsFromOrigin(axis, voxels)) & -grain) | offset, POSITIONS);
  store<f32>(vertex * 12 + (axis << 2), normal, NORMALS);
}

function writeVertex(vertex: i32, i: i32, grain: i32): void {
  const axis = axisOf(vertex);
  const next = nextAxis(axis);
  inline.always(
    writeComponent(
      vertex,
      axis,
      load<f32>(i << 2, RESULTS),
      load<f32>(i << 2, RESULTS + NORMALS_OWN),
      grain,
      grain >> 1,
    ),
  );
  inline.always(writeComponent(vertex, next, 0, load<f32>(i << 2, RESULTS + NORMALS_NEXT), grain, 0));
  inline.always(writeComponent(vertex, 3 - axis - next, 0, load<f32>(i << 2, RESULTS + NORMALS_LAST), grain, 0));
  store<u8>(vertex << 2, load<i32>(i << 2, RESULTS + OCCLUSIONS), SHADING + OCCLUSION_BYTE);
  store<u8>(vertex << 2, load<u8>(i << 2, EDITED_ENDS), SHADING + EDITED_BYTE);
}

/** Places the vertices of the edges from `from` up to `to`, each 2^lod voxels long. */
export function placeVertices(from: i32, to: i32, lod: i32, fromGrid: bool): void {
  const joint = fromGrid || edited ? 0 : load<usize>(JOINT_PROGRAM);
  for (let first = from; first < to; first += BATCH) {
    const count = min(to - first, BATCH);
    bisect(first, count, lod);
    sampleStencils(first, count, fromGrid, joint ? joint : load<usize>(DENSITY_PROGRAM));
    for (let i = 0; i < count; i++) store<f32>(i << 2, <f32>(startsSolid(first + i) * 2 - 1), OUTWARD);
    for (let i = 0; i < count; i += 4) interpolate(i);
    for (let i = 0; i < count; i++) writeVertex(first + i, i, grainOf(lod));
    assignMaterials(first, count, edited && (windowIsPainted || !fromGrid), joint !== 0);
  }
}

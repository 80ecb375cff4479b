// The geometry and material that draw each exposed voxel's three nearer faces, straight from the simulation's buffers.
import {
  cameraProjectionMatrix,
  Fn,
  float,
  instanceIndex,
  ivec3,
  modelViewMatrix,
  normalLocal,
  select,
  sRGBTransferEOTF,
  storage,
  uint,
  uintBitsToFloat,
  varyingProperty,
  vec3,
  vec4,
  vertexIndex,
} from 'three/tsl';
import {
  BufferAttribute,
  BufferGeometry,
  FrontSide,
  MeshLambertNodeMaterial,
  type Node,
  type StorageBufferAttribute,
} from 'three/webgpu';
import { CLUMP, CUBES_AN_INSTANCE, PARTICLE, SURFACE_VOXEL, SURFACE_VOXELS } from '../../../features/rubble/layout.js';

const CORNERS = 12;
/** Voxels differ this much in brightness, so that a flat face still shows them. */
const MOTTLE = 0.16;

type Vec3Node = Node<'vec3'>;
export type Sources = Record<'particles' | 'clumps' | 'surfaceVoxels' | 'counters', StorageBufferAttribute>;

/** The geometry has many cubes to an instance, since a GPU is slow over small instances. */
export function cubesGeometry(): BufferGeometry {
  const quad = [0, 1, 2, 2, 1, 3];
  const indices = Array.from({ length: 3 * CUBES_AN_INSTANCE }, (_, face) => quad.map((corner) => 4 * face + corner));
  const unused = new BufferAttribute(new Float32Array(3 * CORNERS * CUBES_AN_INSTANCE), 3);
  return new BufferGeometry().setIndex(indices.flat()).setAttribute('position', unused).setAttribute('normal', unused);
}

const rotated = (axis: Vec3Node, w: Node<'float'>, vector: Vec3Node): Vec3Node =>
  vector.add(axis.cross(axis.cross(vector).add(vector.mul(w))).mul(2));

const fieldsOf = (word: Node<'uint'>, shifts: number[], mask: number): Vec3Node => {
  const [x, y, z] = shifts.map((shift) => float(word.shiftRight(uint(shift)).bitAnd(uint(mask))));
  return vec3(x, y, z);
};

/** Positions are in voxels from `anchor`, and `ahead` ticks on. */
export function cubesMaterial(sources: Sources, anchor: Node<'ivec3'>, ahead: Node<'float'>): MeshLambertNodeMaterial {
  const [particles, clumps, surfaceVoxels, counters] = [
    sources.particles,
    sources.clumps,
    sources.surfaceVoxels,
    sources.counters,
  ].map((source) => storage(source, 'uvec4').toReadOnly());
  const color = varyingProperty('vec3', 'vRubbleColor');
  const material = new MeshLambertNodeMaterial();
  material.positionNode = Fn(() => {
    const surfaceVoxel = instanceIndex.mul(CUBES_AN_INSTANCE).add(vertexIndex.div(CORNERS)).toVar();
    const index = surfaceVoxels
      .element(surfaceVoxel.mul(SURFACE_VOXEL.words / 4).add(SURFACE_VOXEL.particle / 4))
      .x.toVar();
    const particle = particles.element(index.mul(PARTICLE.words / 4)).toVar();
    const ofClump = (word: number): Node<'uvec4'> => clumps.element(particle.w.mul(CLUMP.words / 4).add(word / 4));
    const floatsOf = (word: number): Node<'vec4'> => uintBitsToFloat(ofClump(word)) as unknown as Node<'vec4'>;
    const rotation = floatsOf(CLUMP.rotation).toVar();
    const turn = (vector: Vec3Node): Vec3Node => rotated(rotation.xyz, rotation.w, vector);
    const origin = vec3(ivec3(ofClump(CLUMP.whole).xyz).sub(anchor))
      .add(floatsOf(CLUMP.fraction).xyz)
      .add(floatsOf(CLUMP.velocity).xyz.mul(ahead))
      .toVar();
    const cell = fieldsOf(particle.x, [0, 10, 20], 1023).toVar();
    const center = floatsOf(CLUMP.center).xyz.toVar();

    // A light's camera has parallel rays.
    const inView = modelViewMatrix.mul(vec4(origin.add(turn(cell.sub(center))), 1)).xyz;
    const isParallel = cameraProjectionMatrix.mul(vec4(0, 0, 0, 1)).w.greaterThan(0.5);
    const toEye = vec4(select(isParallel, vec3(0, 0, 1), inView.negate()), 0).mul(modelViewMatrix).xyz;
    const face = vertexIndex.div(4).mod(3).toVar();
    const axis = vec3(face.equal(0).toFloat(), face.equal(1).toFloat(), face.equal(2).toFloat()).toVar();
    const isBehind = toEye.dot(turn(axis)).lessThan(0).toVar();
    const side = select(isBehind, float(-1), float(1)).toVar();
    const bond = particle.z.shiftRight(face.add(select(isBehind, uint(3), uint(0)))).bitAnd(uint(1));
    const isShown = bond.equal(0).and(surfaceVoxel.lessThan(counters.element(SURFACE_VOXELS >> 2).y));

    const across = fieldsOf(vertexIndex, [0, 1, 2], 1).sub(0.5).toVar();
    const corner = axis.mul(0.5).add(axis.zxy.mul(across.x)).mul(side).add(axis.yzx.mul(across.y));
    const shade = index.mul(uint(0x9e3779b1)).toVar();
    const mottle = float(
      shade
        .bitXor(shade.shiftRight(uint(15)))
        .mul(uint(0x85ebca6b))
        .shiftRight(uint(24)),
    );
    const own = sRGBTransferEOTF(fieldsOf(particle.y, [16, 8, 0], 255).div(255)) as Vec3Node;
    color.assign(own.mul(mottle.mul(-MOTTLE / 255).add(1)));
    normalLocal.assign(turn(axis.mul(side)));
    // Neighbours come to the same sum for a corner that they share, so no light shows between them.
    return select(isShown, origin.add(turn(cell.add(corner).sub(center))), vec3(0));
  })();
  material.colorNode = color;
  // There are no farther faces to cast a shadow with.
  material.shadowSide = FrontSide;
  return material;
}

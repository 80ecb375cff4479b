// The simulation's state. src/features/rubble/layout.ts has the offsets that the host needs.

/** A voxel. It has no pose of its own: bonded voxels make a clump, which moves as a rigid body. */
struct Particle {
  /** Ten bits for each axis of its model's lattice. */
  cell: u32,
  color: u32,
  /** A bit each for +x, +y, +z, −x, −y and −z; from bit 8, four bits for the grade of each of the first three. */
  bonds: atomic<u32>,
  clump: u32,
  /** While a clump splits: a lower particle of the same part, or itself. */
  label: atomic<u32>,
  next: array<u32, 3>,
}

struct Clump {
  /** The centre of mass is at `whole` + `fraction`. */
  whole: vec3i,
  state: u32,
  fraction: vec3f,
  mass: f32,
  rotation: vec4f,
  /** The centre of mass in the model's lattice. */
  center: vec3f,
  radius: f32,
  velocity: vec3f,
  /** Ticks since the clump last moved farther than the sleep distance. */
  restingTicks: u32,
  spin: vec3f,
  /** Ticks since the clump was last slow. A very long time means that it has fallen out of the world. */
  fastTicks: u32,
  /** The inverse of its inertia in its own axes: xx, yy, zz; and yz, zx, xy. */
  diagonal: vec3f,
  /** The closing speed that breaks its weakest bonds. */
  toughness: f32,
  products: vec3f,
  /** Its lowest particle. */
  root: u32,
  /** How far the clump has moved, and its rim has turned, since `restingTicks` was reset. */
  drift: vec3f,
  twist: f32,
  /** Changes of velocity and of spin × radius, in fixed point. */
  deltaVelocity: array<atomic<i32>, 6>,
  /** Its hardest contact and its deepest in the ground: a rank above the bits of the index, or 0. */
  hit: atomic<u32>,
  deepest: atomic<u32>,
  flags: atomic<u32>,
  /** The count of its voxels while its mass is computed, and then the sum of its contacts' claims on that mass. */
  massSum: atomic<u32>,
  /** Nine 64-bit sums of its voxels' offsets from the root, and of their products. */
  moments: array<atomic<u32>, 18>,
}

/** A particle that lacks a bond. No other collides or is drawn. */
struct SurfaceVoxel {
  /** The position in fixed point. It wraps, and differences stay exact. */
  position: vec3u,
  /** One more than the next surface voxel in its bucket of the grid, or 0. */
  link: u32,
  particle: u32,
  clump: u32,
  /** RESTING or not, above the order of its clump: by mass, and then by index. */
  rank: u32,
  bonds: u32,
}

struct Contact {
  /** The normal points from b to a. */
  normal: vec3f,
  gap: f32,
  /** The offset of the contact from a's centre of mass. */
  arm: vec3f,
  priority: f32,
  impulse: vec3f,
  key: u32,
  /** The two sides: particles at first, and their clumps once the contact is prepared. The ground is NONE. */
  a: u32,
  b: u32,
  closing: f32,
  /** How far its shock carries. */
  reach: f32,
}

/** A contact's impulse in the last tick. Contacts that share a place overwrite each other. */
struct CachedImpulse { impulse: vec3f, tag: u32 }

// A clump's flags, with CRACKED. They last a tick, and MOVED lasts through the next.
const WOKEN = 2u;
const TOUCHED = 4u;
const SUPPORTED = 8u;
const MOVED = 16u;

const RESTING = 1u << 31;
const IMPULSE_UNIT = 134217728.0;

@group(0) @binding(0) var<uniform> uniforms: RubbleUniforms;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(2) var<storage, read_write> clumps: array<Clump>;
@group(0) @binding(3) var<storage, read_write> surfaceVoxels: array<SurfaceVoxel>;
@group(0) @binding(4) var<storage, read_write> ground: array<GroundCell>;
@group(0) @binding(5) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(6) var<storage, read_write> impulseCache: array<CachedImpulse>;
/**
 * For each bucket of the grid, its first surface voxel and their highest rank; the surface voxels whose ground must be
 * sampled; the spare clumps.
 */
@group(0) @binding(7) var<storage, read_write> lists: array<atomic<u32>>;
@group(0) @binding(8) var<storage, read_write> counters: array<atomic<i32>>;

fn count(counter: u32) -> u32 {
  return u32(atomicLoad(&counters[counter]));
}

fn contactCount() -> u32 {
  return min(count(CONTACTS), arrayLength(&contacts));
}

fn has(clump: u32, flags: u32) -> bool {
  return (atomicLoad(&clumps[clump].flags) & flags) != 0;
}

/** Sets flags. It reads them first, since a great many threads may mark one clump. */
fn mark(clump: u32, flags: u32) {
  if (atomicLoad(&clumps[clump].flags) & flags) != flags { atomicOr(&clumps[clump].flags, flags); }
}

fn isAwake(clump: u32) -> bool {
  return clump != NONE && clumps[clump].state == AWAKE;
}

/** Whether it has fallen out of the world. It then waits for a bake to remove it. */
fn isLost(clump: u32) -> bool {
  return clumps[clump].fastTicks > uniforms.lostTicks;
}

/** Whether it exists, is not lost, and no bake has taken it. */
fn isLoose(clump: u32) -> bool {
  return clump != NONE && (clumps[clump].state == AWAKE || (clumps[clump].state == ASLEEP && !isLost(clump)));
}

fn hashPair(seed: u32, value: u32) -> u32 {
  var bits = (seed ^ (value * 0x9e3779b1u)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 15)) * 0xc2b2ae35u;
  return bits ^ (bits >> 13);
}

fn threeFields(word: u32) -> vec3u {
  return (vec3u(word) >> vec3u(0, 10, 20)) & vec3u(1023);
}

fn nthOf27(index: u32) -> vec3u {
  return vec3u(index % 3, index / 3 % 3, index / 9);
}

fn cellOf(particle: u32) -> vec3f {
  return vec3f(threeFields(particles[particle].cell));
}

fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
  return vector + 2 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn unrotate(rotation: vec4f, vector: vec3f) -> vec3f {
  return rotate(vec4f(rotation.xyz, -rotation.w), vector);
}

fn limited(vector: vec3f, most: f32) -> vec3f {
  return vector * min(most / max(length(vector), 1e-20), 1);
}

/** From the clump's centre of mass to a point of its lattice. */
fn armTo(clump: u32, cell: vec3f) -> vec3f {
  return rotate(clumps[clump].rotation, cell - clumps[clump].center);
}

/** From a place to the clump's centre of mass. */
fn offsetFrom(whole: vec3i, fraction: vec3f, clump: u32) -> vec3f {
  return vec3f(clumps[clump].whole - whole) + (clumps[clump].fraction - fraction);
}

fn between(start: u32, end: u32) -> vec3f {
  return offsetFrom(clumps[start].whole, clumps[start].fraction, end);
}

fn shift(clump: u32, by: vec3f) {
  let moved = clumps[clump].fraction + by;
  clumps[clump].whole += vec3i(floor(moved));
  clumps[clump].fraction = moved - floor(moved);
}

fn velocityAt(clump: u32, arm: vec3f) -> vec3f {
  return clumps[clump].velocity + cross(clumps[clump].spin, arm);
}

/** The spin that an angular impulse gives. */
fn spinFrom(clump: u32, angular: vec3f) -> vec3f {
  let own = unrotate(clumps[clump].rotation, angular);
  let products = clumps[clump].products;
  return rotate(clumps[clump].rotation, clumps[clump].diagonal * own + products.zxy * own.yzx + products.yzx * own.zxy);
}

fn addImpulse(clump: u32, impulse: vec3f, angular: vec3f) {
  let straight = vec3i(round(impulse * (IMPULSE_UNIT / clumps[clump].mass)));
  let turning = vec3i(round(spinFrom(clump, angular) * (IMPULSE_UNIT * clumps[clump].radius)));
  for (var axis = 0; axis < 3; axis++) {
    if straight[axis] != 0 { atomicAdd(&clumps[clump].deltaVelocity[axis], straight[axis]); }
    if turning[axis] != 0 { atomicAdd(&clumps[clump].deltaVelocity[axis + 3], turning[axis]); }
  }
}

fn gravityAt(clump: u32) -> vec3f {
  let outward = offsetFrom(uniforms.center, vec3f(0), clump);
  return uniforms.gravity - outward * (uniforms.pull / max(length(outward), 1));
}

fn expose(particle: u32) {
  surfaceVoxels[atomicAdd(&counters[SURFACE_VOXELS], 1)].particle = particle;
}

/** Orders contacts by a value from 0 to 1. */
fn ranked(value: f32, contact: u32) -> u32 {
  return ((1 + u32(saturate(value) * 2046)) * MAX_CONTACTS) | contact;
}

// What the simulation and the sampler of the ground share. Lengths are in the rubble's voxels, times in ticks, and a
// voxel's mass is 1. A place is whole voxels and a fraction, so it is as exact anywhere in the world.

struct RubbleUniforms {
  gravity: vec3f,
  /** The acceleration toward `center`. */
  pull: f32,
  center: vec3i,
  friction: f32,
  /** The position of a blast, an edit or a ray's origin. */
  at: vec3i,
  range: f32,
  atFraction: vec3f,
  /** A blast gives `speed` within this distance. */
  core: f32,
  speed: f32,
  particleCount: u32,
  gridMask: u32,
  cacheMask: u32,
  /** World voxels in one of ours, in 32.32 fixed point. */
  ratioWhole: u32,
  ratioFraction: u32,
  editRoot: u32,
  /** Ground cells that were sampled in another epoch are stale. */
  groundEpoch: u32,
  /** Where the misses and the spare clumps start in `lists`, after the grid. */
  firstMiss: u32,
  firstSpare: u32,
  restTicks: u32,
  lostTicks: u32,
  /** The clumps before it are kept for new models. */
  firstFragment: u32,
  /** The state of the clumps that one bake has taken. */
  taken: u32,
  /** A clump that has moved this far is not at rest. */
  sleepDistance: f32,
  /** A material and its new colour, as 0xMMRRGGBB. */
  color: u32,
  /** The direction of a ray from `at`. */
  direction: vec3f,
  /** With a model's lattice, the seed decides the strengths of its bonds. */
  seed: u32,
}

/** The cell of the world's lattice that a surface voxel is in, and the distances at its corners, two to a word. */
struct GroundCell { cell: vec3i, epoch: u32, corners: vec4u }

/** In world voxels: where those distances saturate. */
const GROUND_BAND = 4.0;

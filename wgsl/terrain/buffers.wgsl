// What the terrain's kernels share. A batch is some slots, each of which becomes one packed mesh, or none.

struct Batch {
  slotCount: u32,
  /** The count of the slots' faces that have seams. */
  faceCount: u32,
  vertexCapacity: u32,
  outputWords: u32,
  claimMask: u32,
  editRoot: u32,
  /** Position steps in a voxel, in 32.32 fixed point. */
  stepsWhole: u32,
  stepsFraction: u32,
  metresPerStep: f32,
}

/** A slot's progress. Each array has an entry for each row: first a count, and after a scan where the row starts. */
struct Work {
  firstVertex: u32,
  /** Zero also for a slot that found no room. */
  vertexCount: u32,
  needsNudges: u32,
  firstHub: u32,
  hubCount: u32,
  /** The start and counts of the packed mesh, in which the hubs are the last vertices. */
  outputAt: u32,
  packedCount: u32,
  indexCount: u32,
  signs: array<u32, ROWS>,
  vertices: array<u32, ROWS>,
  kept: array<u32, ROWS>,
  indices: array<u32, ROWS>,
  hubs: array<u32, ROWS>,
}

struct Vertex {
  /** Where its edge starts, in voxels. */
  start: vec3i,
  /** The edge's axis, then a bit if its start is solid, then log 2 of its length. */
  edge: u32,
  /** In position steps from the slot's corner. */
  position: vec3i,
  /** Counted through all slots. */
  row: u32,
  normal: vec3f,
  color: u32,
  shading: u32,
  material: u32,
  /** The vertex that stands for it, at the same position. */
  weldedTo: u32,
  /** MOVED, or not. */
  flags: u32,
  /** UNUSED, or its place among those of its row that are used. */
  rank: u32,
  /** The bits of its stencil's samples. Of a hub: the sides of its outline. */
  around: array<u32, 12>,
}

const MOVED = 1u << 31;
const UNUSED = 0xffffffffu;

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage, read> tables: array<u32>;
@group(0) @binding(2) var<storage, read> blocks: array<u32>;
/** SLOT_WORDS for each slot; 6 × slot + face for each face with a seam; then the nodes of the edit octree. */
@group(0) @binding(3) var<storage, read> inputs: array<u32>;
@group(0) @binding(4) var<storage, read_write> work: array<Work>;
@group(0) @binding(5) var<storage, read_write> vertices: array<Vertex>;
/** A hash table of the vertices of slots with seams, by position. */
@group(0) @binding(6) var<storage, read_write> claims: array<atomic<u32>>;
/** Counters, then RESULT_WORDS for each slot, then the meshes. */
@group(0) @binding(7) var<storage, read_write> output: array<atomic<u32>>;

struct Slot { index: u32, corner: vec3i, lod: u32, seams: u32, isEdited: bool }

fn threeWords(at: u32) -> vec3i {
  return vec3i(vec3u(inputs[at], inputs[at + 1], inputs[at + 2]));
}

fn slotAt(index: u32) -> Slot {
  let bits = inputs[index * SLOT_WORDS + 3];
  return Slot(index, threeWords(index * SLOT_WORDS), bits & 15, (bits >> 4) & 63, (bits >> 10) == 1);
}

fn itemOf(id: vec3u) -> u32 {
  return id.y * LIST_ROW + id.x;
}

fn isVertex(item: u32) -> bool {
  return item < atomicLoad(&output[VERTICES_LISTED]);
}

/** The row that a thread takes, counted as if every slot had all ROWS; or UNUSED. */
fn rowOf(id: vec3u) -> u32 {
  let item = itemOf(id);
  if item < batch.slotCount * CELL_ROWS { return item / CELL_ROWS * ROWS + item % CELL_ROWS; }
  let onFaces = item - batch.slotCount * CELL_ROWS;
  if onFaces >= batch.faceCount * FACE_ROWS { return UNUSED; }
  let face = inputs[batch.slotCount * SLOT_WORDS + onFaces / FACE_ROWS];
  return face / 6 * ROWS + CELL_ROWS + face % 6 * FACE_ROWS + onFaces % FACE_ROWS;
}

/** Whether it is a row of a slot that has vertices. */
fn isLiveRow(row: u32) -> bool {
  return row != UNUSED && work[row / ROWS].vertexCount > 0;
}

fn unit(axis: u32) -> vec3i {
  return vec3i(vec3u(axis) == vec3u(0, 1, 2));
}

fn nextAxis(axis: u32) -> u32 {
  return (axis + 1) % 3;
}

/** The low 32 bits of a coordinate in position steps. `past` is in 256ths of a voxel. */
fn stepsTo(voxel: i32, past: u32) -> i32 {
  let whole = wideProduct(voxel, batch.stepsFraction) + vec2u(0, u32(voxel) * batch.stepsWhole);
  let rest = wideProduct(i32(past << 22), (batch.stepsWhole << 22) | (batch.stepsFraction >> 10));
  return i32(wideSum(wideSum(whole, vec2u((rest.x >> 20) | (rest.y << 12), rest.y >> 20)), vec2u(0x80000000, 0)).y);
}

/** src/kernels/assembly/layout.ts explains the grain, at LAST_EXACT_LOD. */
fn grainOf(lod: u32) -> i32 {
  return select(1, 2i << (lod - LAST_EXACT_LOD), lod > LAST_EXACT_LOD);
}

/** A point of an edge, in position steps. It depends on the point and the edge's LOD alone, so neighbours meet exactly. */
fn stepsOf(point: vec3i, past: vec3u, lod: u32) -> vec3i {
  let steps = vec3i(stepsTo(point.x, past.x), stepsTo(point.y, past.y), stepsTo(point.z, past.z));
  return (steps & vec3i(-grainOf(lod))) | (vec3i(past != vec3u(0)) * (grainOf(lod) >> 1));
}

fn cornerOf(slot: Slot) -> vec3i {
  return stepsOf(slot.corner, vec3u(0), slot.lod);
}

/** A slot's sides, in position steps. */
fn sidesOf(slot: Slot) -> vec3i {
  return stepsOf(slot.corner + (16i << slot.lod), vec3u(0), slot.lod) - cornerOf(slot);
}

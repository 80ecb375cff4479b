// Samples the terrain for the surface voxels that have entered another cell, with its own field and
// wgsl/terrain/edits.wgsl.

struct Slot { isEdited: bool }

@group(0) @binding(0) var<uniform> batch: RubbleUniforms;
@group(0) @binding(1) var<storage, read> tables: array<u32>;
@group(0) @binding(2) var<storage, read> blocks: array<u32>;
/** The nodes of the edit octree. */
@group(0) @binding(3) var<storage, read> inputs: array<u32>;
@group(0) @binding(4) var<storage, read> lists: array<u32>;
@group(0) @binding(5) var<storage, read> counters: array<u32>;
@group(0) @binding(6) var<storage, read_write> ground: array<GroundCell>;

fn cornerOf(cell: vec3i, corner: u32) -> vec3i {
  return cell + vec3i((vec3u(corner) >> vec3u(0, 1, 2)) & vec3u(1));
}

fn sampleGround(miss: u32) {
  let surfaceVoxel = lists[batch.firstMiss + miss];
  let cell = ground[surfaceVoxel].cell;
  var field: array<f32, 8>;
  var stored: array<i32, 8>;
  var isEdited = false;
  for (var i = 0u; i < 8; i++) {
    field[i] = clamp(density(cornerOf(cell, i)), -1e18, 1e18);
    stored[i] = storedDistance(Slot(batch.editRoot != 0), cornerOf(cell, i));
    isEdited |= stored[i] != UNTOUCHED;
  }
  // A field is only roughly a distance. Beside edits, each sample is divided by its slope, as
  // src/terrain/query/samples.ts does.
  var slopes: array<f32, 8>;
  var steepest = 1e-18;
  for (var i = 0u; i < 8; i++) {
    slopes[i] = max(length(vec3f(field[i ^ 1], field[i ^ 2], field[i ^ 4]) - field[i]), 1e-18);
    steepest = max(steepest, slopes[i]);
  }
  var corners = vec4u(0);
  for (var i = 0u; i < 8; i++) {
    let untouched = select(field[i] / steepest, clamp(field[i] / slopes[i], -BAND, BAND), isEdited);
    let voxels = select(f32(stored[i]) / DISTANCE_SCALE, untouched, stored[i] == UNTOUCHED);
    corners[i / 2] |= pack2x16snorm(vec2f(voxels / GROUND_BAND, 0)) << (16 * (i % 2));
  }
  ground[surfaceVoxel] = GroundCell(cell, batch.groundEpoch, corners);
}

// Triangles on the lattice, and exact arithmetic on them. Corners are in voxels, and are whole numbers of steps.

struct Triangle { a: vec3f, b: vec3f, c: vec3f }

struct Facet {
  a: vec3f,
  // How far the facet is dilated on all sides, in voxels.
  dilation: f32,
  b: vec3f,
  // 1 if it is part of a closed shell, and so is no lone sheet.
  inShell: u32,
  c: vec3f,
  // 1 once its pieces stand in for it.
  replaced: atomic<u32>,
}

const WORD = 4294967296.0;

fn toSteps(voxels: vec3f) -> vec3i {
  return vec3i(round(voxels * STEPS_PER_VOXEL));
}

// WGSL has no 64-bit numbers. But a wrapped i32 holds the low bits of an integer, and a rough f32 the high ones.
fn highWord(rough: f32, low: i32) -> f32 {
  return round((rough - f32(low)) / WORD);
}

fn sharpen(rough: f32, low: i32) -> f32 {
  return highWord(rough, low) * WORD + f32(low);
}

fn wrappedCross(a: vec3i, b: vec3i) -> vec3i {
  return a.yzx * b.zxy - a.zxy * b.yzx;
}

// Each component has its exact sign, and is rounded only once.
fn exactCross(a: vec3i, b: vec3i) -> vec3f {
  let rough = cross(vec3f(a), vec3f(b));
  let low = wrappedCross(a, b);
  return vec3f(sharpen(rough.x, low.x), sharpen(rough.y, low.y), sharpen(rough.z, low.z));
}

// a · (b × c), likewise. It takes up to 70 bits, so the cross product is cut in two at bit 20.
fn exactTriple(a: vec3i, b: vec3i, c: vec3i) -> f32 {
  let rough = cross(vec3f(b), vec3f(c));
  let low = wrappedCross(b, c);
  let high = vec3i(vec3f(highWord(rough.x, low.x), highWord(rough.y, low.y), highWord(rough.z, low.z)));
  let upper = high * 4096 + (low >> vec3u(20));
  let lower = low & vec3i(0xfffff);
  let upperSum = sharpen(dot(vec3f(a), vec3f(upper)), dot(a, upper));
  return sharpen(upperSum * 1048576.0 + dot(vec3f(a), vec3f(lower)), dot(a, low));
}

// Along the normal, and as long as the area in voxel faces. Right for slivers too, where an f32 cross product is not.
fn areaVector(triangle: Triangle) -> vec3f {
  let a = toSteps(triangle.a);
  return exactCross(toSteps(triangle.b) - a, toSteps(triangle.c) - a) / (2.0 * STEPS_PER_VOXEL * STEPS_PER_VOXEL);
}

fn lowCorner(triangle: Triangle) -> vec3f {
  return min(triangle.a, min(triangle.b, triangle.c));
}

fn highCorner(triangle: Triangle) -> vec3f {
  return max(triangle.a, max(triangle.b, triangle.c));
}

fn longestAxis(direction: vec3f) -> u32 {
  let size = abs(direction);
  if (size.x >= size.y && size.x >= size.z) { return 0; }
  return select(2u, 1u, size.y >= size.z);
}

// A list too long for one row of workgroups continues in the next.
fn listIndex(id: vec3u) -> u32 {
  return id.x + id.y * LIST_ROW;
}

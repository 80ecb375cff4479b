// Cuts triangles into parts that a few threads can classify, by halving the longest edge again and again.

// In voxels.
const PART_EDGE = 6.0;
// One pass cuts a part into at most this many.
const MOST_CUTS = 64u;
// Leaves room in a path for the cuts of one more pass.
const DEEPEST_PATH = 0x4000000u;

fn edgesSquared(triangle: Triangle) -> vec3f {
  let ab = triangle.b - triangle.a;
  let bc = triangle.c - triangle.b;
  let ca = triangle.a - triangle.c;
  return vec3f(dot(ab, ab), dot(bc, bc), dot(ca, ca));
}

fn hasEdgeOver(triangle: Triangle, limit: f32) -> bool {
  return any(edgesSquared(triangle) > vec3f(limit * limit));
}

fn halfOf(triangle: Triangle, second: bool) -> Triangle {
  var corners = array(triangle.a, triangle.b, triangle.c);
  let start = longestAxis(edgesSquared(triangle));
  let end = (start + 1) % 3;
  corners[select(end, start, second)] = (corners[start] + corners[end]) / 2.0;
  return Triangle(corners[0], corners[1], corners[2]);
}

struct Cut { triangle: Triangle, path: u32 }

// Follows a path, and then takes first halves until no edge is over `maxEdge` or the path is `deepest` or more.
fn cutAt(whole: Triangle, path: u32, maxEdge: f32, deepest: u32) -> Cut {
  var cut = Cut(whole, path);
  for (var level = firstLeadingBit(path); level > 0; level--) {
    cut.triangle = halfOf(cut.triangle, ((path >> (level - 1)) & 1) == 1);
  }
  while (cut.path < deepest && hasEdgeOver(cut.triangle, maxEdge)) {
    cut = Cut(halfOf(cut.triangle, false), cut.path * 2);
  }
  return cut;
}

// The path to what comes next in depth-first order, or 0 at the end.
fn pathAfter(path: u32) -> u32 {
  let climbed = path >> countTrailingZeros(~path);
  return select(climbed | 1, 0u, climbed == 0);
}

fn triangleOfPart(part: u32) -> Triangle {
  return cutAt(triangleOf(parts[part].triangle), parts[part].path, 0.0, 0).triangle;
}

fn setPart(part: u32, triangle: u32, path: u32) {
  if (part >= arrayLength(&parts)) { return; }
  parts[part].triangle = triangle;
  parts[part].path = path;
  atomicStore(&parts[part].outcomes, 0);
}

// Starts each triangle as one part, and adds up the area.
@compute @workgroup_size(LIST_GROUP)
fn listParts(@builtin(global_invocation_id) id: vec3u) {
  let triangle = listIndex(id);
  if (triangle >= job.triangleCount) { return; }
  setPart(triangle, triangle, 1);
  // Any of it may turn out thin, so its bins must reach as far as it could dilate.
  facets[triangle].dilation = MIN_THICKNESS / 2.0;
  let area = u32(round(length(areaVector(triangleOf(triangle))) * AREA_SCALE));
  if (atomicAdd(&counts.area, area) + area > AREA_LIMIT) { atomicStore(&counts.areaIsPastLimit, 1); }
}

// `counts.parts` counts those beyond the first of each triangle.
@compute @workgroup_size(LIST_GROUP)
fn splitParts(@builtin(global_invocation_id) id: vec3u) {
  var index = listIndex(id);
  if (index >= job.partCount) { return; }
  let triangle = parts[index].triangle;
  let start = parts[index].path;
  if (start >= DEEPEST_PATH) { return; }
  let whole = triangleOfPart(index);
  for (var path = 1u; path != 0; ) {
    let cut = cutAt(whole, path, PART_EDGE, MOST_CUTS);
    if (path != 1) { index = job.triangleCount + atomicAdd(&counts.parts, 1); }
    setPart(index, triangle, ((start - 1) << firstLeadingBit(cut.path)) + cut.path);
    path = pathAfter(cut.path);
  }
}

// Exact distances, from the samples of a brick to the facets in its bin. Only a dilated facet changes a sign.

// In voxels. Bins come in any order, so rounding must never decide whether a facet is dismissed.
const DISMISSAL_SLACK = 0.002;

fn toEdgeSquared(offset: vec3f, edge: vec3f) -> f32 {
  let gap = offset - edge * saturate(dot(offset, edge) / dot(edge, edge));
  return dot(gap, gap);
}

// The lower of `nearest` and the distance to the triangle less `shift`. Most are dismissed by their plane alone.
fn nearer(nearest: f32, shift: f32, point: vec3f, triangle: Triangle, normal: vec3f, toBoxSquared: f32) -> f32 {
  let fromA = point - triangle.a;
  let height = dot(fromA, normal);
  var squared = max(height * height, toBoxSquared);
  let limit = nearest + shift + DISMISSAL_SLACK;
  if (squared >= limit * abs(limit)) { return nearest; }
  let ab = triangle.b - triangle.a;
  let bc = triangle.c - triangle.b;
  let ca = triangle.a - triangle.c;
  let fromB = point - triangle.b;
  let fromC = point - triangle.c;
  let outward = vec3f(dot(cross(ab, normal), fromA), dot(cross(bc, normal), fromB), dot(cross(ca, normal), fromC));
  if (any(outward > vec3f(0))) {
    squared = min(toEdgeSquared(fromA, ab), min(toEdgeSquared(fromB, bc), toEdgeSquared(fromC, ca)));
  }
  return min(nearest, sqrt(squared) - shift);
}

// Keeps the sign of a solid sample, however near the surface it is.
fn packDistance(voxels: f32, solid: bool) -> i32 {
  let rounded = clamp(i32(round(voxels * DISTANCE_SCALE)), -SATURATED, SATURATED);
  return select(rounded, min(rounded, -1), solid || voxels < 0.0);
}

// What all samples need to know of a facet in the batch. One that does not count has its box far away.
struct Outline { low: vec3f, dilation: f32, high: vec3f, normal: vec3f }

var<workgroup> outlines: array<Outline, BATCH>;

fn outlineOf(facet: u32, triangle: Triangle) -> Outline {
  if (isCap(facet) || atomicLoad(&facets[facet].replaced) == 1) {
    return Outline(vec3f(1e6), 0.0, vec3f(1e6), vec3f());
  }
  // A triangle's own dilation was only an allowance for its pieces.
  let dilation = select(facets[facet].dilation, 0.0, facet < job.triangleCount);
  return Outline(lowCorner(triangle), dilation, highCorner(triangle), normalize(areaVector(triangle)));
}

@compute @workgroup_size(BRICK_GROUP)
fn measureDistances(@builtin(workgroup_id) at: vec3u, @builtin(local_invocation_index) thread: u32) {
  measurePair(at, thread, thread);
  if (BRICK_GROUP < 256) { measurePair(at, thread, thread + BRICK_GROUP); }
}

// All threads must call it.
fn measurePair(at: vec3u, thread: u32, pair: u32) {
  let brick = brickIndex(at);
  var listed = listBatch(atomicLoad(&bricks[brick].head), job.oldLinks, thread);
  if (listed.count == 0) { return; }
  let slot = bricks[brick].slot;
  var stored = unpackPair(pairs[pairIndex(slot, pair)]);
  if (slot > job.oldSlots) { stored = saturatedPair(pairStart(at, pair), vec2(bricks[brick].solid == 1)); }
  // 1 in air and -1 in the solid, and the distance so far, positive on that side.
  let sides = select(vec2f(1), vec2f(-1), stored < vec2i(0));
  var nearest = vec2f(abs(stored)) / DISTANCE_SCALE;
  let left = vec3f(pairStart(at, pair));
  let right = left + vec3f(1, 0, 0);

  for (; listed.count > 0; listed = listBatch(listed.next, job.oldLinks, thread)) {
    if (thread < listed.count) {
      let triangle = triangleOf(batchFacets[thread]);
      batchTriangles[thread] = triangle;
      outlines[thread] = outlineOf(batchFacets[thread], triangle);
    }
    workgroupBarrier();
    for (var i = 0u; i < listed.count; i++) {
      let outline = outlines[i];
      let shifts = sides * outline.dilation;
      let leftGap = left - clamp(left, outline.low, outline.high);
      let rightGap = right - clamp(right, outline.low, outline.high);
      let toBox = vec2f(dot(leftGap, leftGap), dot(rightGap, rightGap));
      let limits = nearest + shifts + DISMISSAL_SLACK;
      if (any(toBox < limits * abs(limits))) {
        let triangle = batchTriangles[i];
        nearest.x = nearer(nearest.x, shifts.x, left, triangle, outline.normal, toBox.x);
        nearest.y = nearer(nearest.y, shifts.y, right, triangle, outline.normal, toBox.y);
      }
    }
  }

  let signedDistances = nearest * sides;
  stored = vec2i(packDistance(signedDistances.x, stored.x < 0), packDistance(signedDistances.y, stored.y < 0));
  pairs[pairIndex(slot, pair)] = packPair(stored);
}

// Across a hole in the mesh the solid ends where the winding number is a half, and no triangle is there to measure to.
// A small square on each lattice edge that crosses such a place stands in for one.

// If a facet crosses an edge, the distances at its ends differ by a voxel at most. The rest allows for rounding.
const LARGEST_TRUE_STEP = i32(1.02 * DISTANCE_SCALE);
// In voxels.
const GRADIENT_STEP = 0.25;

fn unitAlong(axis: u32) -> vec3f {
  return vec3f(vec3u(axis) == vec3u(0, 1, 2));
}

fn offWhole(value: f32) -> f32 {
  return value - round(value);
}

// The winding numbers of the mesh and of its caps add up to a whole number, so the caps alone place the hole quad.
// Each pair of facets that `findHoleQuads` added holds its edge until then.
@compute @workgroup_size(LIST_GROUP)
fn placeHoleQuads(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let facet = job.first + listIndex(id) / 8 * 2;
  let isQuad = facet < job.end;
  let start = facets[facet].a;
  let along = facets[facet].b - start;
  // Of a hole quad's eight threads, two read the ends of its edge, and then six the gradient.
  let role = thread % 8;
  let first = thread - role;
  if (isQuad && role >= 6) { windings[thread] = offWhole(capWindingAt(start + along * f32(role - 6)) - 0.5); }
  workgroupBarrier();
  let ends = vec2f(windings[first + 6], windings[first + 7]);
  let crosses = ends.x * ends.y < 0.0;
  var centre = start + along * 0.5;
  if (crosses) { centre = start + along * (ends.x / (ends.x - ends.y)); }
  if (crosses && role < 6) {
    windings[thread] = capWindingAt(centre + unitAlong(role % 3) * select(GRADIENT_STEP, -GRADIENT_STEP, role >= 3));
  }
  workgroupBarrier();
  storageBarrier();
  if (!isQuad || role != 0) { return; }

  var gradient = vec3f();
  for (var axis = 0u; axis < 3; axis++) {
    gradient[axis] = offWhole(windings[first + axis] - windings[first + axis + 3]);
  }
  var normal = along;
  if (abs(dot(gradient, along)) > 0.01 * abs(gradient[longestAxis(gradient)])) { normal = normalize(gradient); }
  let u = normalize(cross(normal, along.zxy)) * 0.5;
  let v = cross(normal, u);
  setFacet(facet, Triangle(centre - u - v, centre + u - v, centre - u + v), 0.0);
  setFacet(facet + 1, Triangle(centre + u - v, centre - u + v, centre + u + v), 0.0);
}

// Whether a brick and the three beyond it all hold no samples, and are of one sign.
fn isFarFromSurface(at: vec3u) -> bool {
  let isSolid = bricks[brickIndex(at)].solid == 1;
  for (var axis = 0u; axis < 4; axis++) {
    let other = brickIndex(min(at + vec3u(unitAlong(axis)), job.bricks - 1));
    if (bricks[other].slot != 0 || (bricks[other].solid == 1) != isSolid) { return false; }
  }
  return !isSolid || (saturated(vec3i(at * 8), true) < 0 && saturated(vec3i(at * 8 + 8), true) < 0);
}

@compute @workgroup_size(64)
fn findHoleQuads(@builtin(workgroup_id) at: vec3u, @builtin(local_invocation_index) row: u32) {
  if (isFarFromSurface(at)) { return; }
  for (var x = 0; x < 8; x++) {
    let sample = rowStart(at, row) + vec3i(x, 0, 0);
    let here = storedAt(sample);
    for (var axis = 0u; axis < 3; axis++) {
      let there = storedAt(sample + vec3i(unitAlong(axis)));
      if ((here ^ there) >= 0 || abs(here - there) <= LARGEST_TRUE_STEP) { continue; }
      setFacet(newFacets(2), Triangle(vec3f(sample), vec3f(sample) + unitAlong(axis), vec3f()), 0.0);
    }
  }
}

// A sample is solid where the mesh's winding number does not round to zero. With its caps the mesh is closed, so
// winding(mesh) = crossings(mesh and caps) - winding(caps), where crossings are counted along each row.

// Where a ray along x passes through a triangle: the first sample beyond it, and 1 if the ray enters, -1 if it leaves
// or 0 if it misses.
struct Crossing { sample: i32, change: i32 }

// Möller and Trumbore's test. For this direction their three barycentric weights are the x of three cross products.
// Those are exact, so of two triangles that share an edge through the ray, just one is hit.
fn castRay(triangle: Triangle, origin: vec3i) -> Crossing {
  let a = toSteps(triangle.a) - origin;
  let b = toSteps(triangle.b) - origin;
  let c = toSteps(triangle.c) - origin;
  if (any(min(a, min(b, c)).yz > vec2i(0)) || any(max(a, max(b, c)).yz < vec2i(0))) { return Crossing(); }
  let weights = vec3f(exactCross(b, c).x, exactCross(c, a).x, exactCross(a, b).x);
  let facing = sideOfEdge(weights.x, c - b);
  if (facing == 0.0 || sideOfEdge(weights.y, a - c) != facing || sideOfEdge(weights.z, b - a) != facing) {
    return Crossing();
  }
  let depth = dot(weights, vec3f(vec3i(a.x, b.x, c.x))) / (weights.x + weights.y + weights.z);
  let nearest = i32(round(depth / STEPS_PER_VOXEL));
  let shift = vec3i(nearest * i32(STEPS_PER_VOXEL), 0, 0);
  let isBeyond = exactTriple(a - shift, b - shift, c - shift) * facing < 0.0;
  return Crossing(nearest + i32(!isBeyond), -i32(facing));
}

fn sideOfEdge(weight: f32, edge: vec3i) -> f32 {
  return signAfterMove(weight, vec3f(vec3i(0, edge.z, -edge.y)));
}

// Leaves in the low byte of each sample its change in the count of crossings.
@compute @workgroup_size(64)
fn castRays(@builtin(workgroup_id) at: vec3u, @builtin(local_invocation_index) row: u32) {
  let brick = brickIndex(at);
  let slot = bricks[brick].slot;
  if (slot == 0) { return; }
  let origin = probeAt(vec3f(rowStart(at, row)));
  var changes: array<i32, 8>;
  for (var next = atomicLoad(&bricks[brick].head); next != 0; next = links[next - 1].next) {
    let crossing = castRay(triangleOf(links[next - 1].facet), origin);
    if (crossing.change != 0 && u32(crossing.sample) < 8) { changes[crossing.sample] += crossing.change; }
  }
  for (var x = 0u; x < 8; x += 2) {
    pairs[pairIndex(slot, row * 4 + x / 2)] |= packPair(vec2i(changes[x], changes[x + 1]) & vec2i(255));
  }
}

// Carries the count along a whole row of the lattice, and leaves saturated distances. Only its low byte matters.
@compute @workgroup_size(64)
fn fillRows(@builtin(workgroup_id) stack: vec3u, @builtin(local_invocation_index) row: u32) {
  var count = 0;
  for (var at = stack; at.x < job.bricks.x; at.x++) {
    let brick = brickIndex(at);
    let slot = bricks[brick].slot;
    if (slot == 0) {
      // No triangle is near, so all rows have the same count.
      if (row == 0) { bricks[brick].solid = u32(((count - bricks[brick].capWinding) & 255) != 0); }
      continue;
    }
    for (var pair = row * 4; pair < row * 4 + 4; pair++) {
      let samples = unpackPair(pairs[pairIndex(slot, pair)]);
      let winding = count + vec2i(samples.x, samples.x + samples.y) - (samples >> vec2u(8));
      count += samples.x + samples.y;
      pairs[pairIndex(slot, pair)] = packPair(saturatedPair(pairStart(at, pair), (winding & vec2i(255)) != vec2i(0)));
    }
  }
}

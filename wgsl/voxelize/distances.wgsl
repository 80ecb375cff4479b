// Exact distances, from each row of a brick to the facets in its bin. Only a swollen facet changes a sign.

fn toEdgeSquared(offset: vec3f, edge: vec3f) -> f32 {
  let gap = offset - edge * saturate(dot(offset, edge) / dot(edge, edge));
  return dot(gap, gap);
}

// Keeps the sign of a solid sample, however near the surface it is.
fn packDistance(voxels: f32, solid: bool) -> i32 {
  let rounded = clamp(i32(round(voxels * DISTANCE_SCALE)), -SATURATED, SATURATED);
  return select(rounded, min(rounded, -1), solid || voxels < 0.0);
}

// Slots above `job.end` are new, and start from their brick's sign.
@compute @workgroup_size(64)
fn measureDistances(@builtin(workgroup_id) at: vec3u, @builtin(local_invocation_index) row: u32) {
  let brick = brickIndex(at);
  let head = atomicLoad(&bricks[brick].head);
  if (head <= job.firstLink) { return; }
  let slot = bricks[brick].slot;
  let start = rowStart(at, row);

  // Per sample: 1 in air and -1 in the solid, and the distance so far, positive on that side.
  var sides: array<f32, 8>;
  var nearest: array<f32, 8>;
  let words = rows[rowIndex(slot, row)];
  for (var x = 0; x < 8; x++) {
    let fresh = saturated(start + vec3i(x, 0, 0), bricks[brick].solid == 1);
    let stored = select(sampleIn(words, u32(x)), fresh, slot > job.end);
    sides[x] = select(1.0, -1.0, stored < 0);
    nearest[x] = f32(abs(stored)) / DISTANCE_SCALE;
  }

  for (var next = head; next > job.firstLink; next = links[next - 1].next) {
    let facet = links[next - 1].facet;
    if (isCap(facet)) { continue; }
    // A triangle's own swelling was only an allowance for its pieces.
    let swelling = select(facets[facet].swelling, 0.0, facet < job.triangleCount);
    let triangle = triangleOf(facet);
    let low = lowCorner(triangle) - vec3f(start);
    let high = highCorner(triangle) - vec3f(start);
    let aside = max(max(low.yz, -high.yz), vec2f(0));
    let spareSquared = (BAND + swelling) * (BAND + swelling) - dot(aside, aside);
    if (spareSquared <= 0.0 || atomicLoad(&facets[facet].replaced) == 1) { continue; }

    let normal = normalize(areaVector(triangle));
    let ab = triangle.b - triangle.a;
    let bc = triangle.c - triangle.b;
    let ca = triangle.a - triangle.c;
    let last = min(floor(high.x + sqrt(spareSquared)), 7.0);
    for (var x = max(ceil(low.x - sqrt(spareSquared)), 0.0); x <= last; x += 1.0) {
      let point = vec3f(start) + vec3f(x, 0, 0);
      let fromA = point - triangle.a;
      let height = dot(fromA, normal);
      let ahead = max(max(low.x - x, x - high.x), 0.0);
      // The facet is no nearer than its plane or its box.
      var squared = max(height * height, dot(aside, aside) + ahead * ahead);
      let shift = swelling * sides[i32(x)];
      let limit = nearest[i32(x)] + shift;
      if (squared >= limit * abs(limit)) { continue; }
      let fromB = point - triangle.b;
      let fromC = point - triangle.c;
      let outward = vec3f(dot(cross(ab, normal), fromA), dot(cross(bc, normal), fromB), dot(cross(ca, normal), fromC));
      if (any(outward > vec3f(0))) {
        squared = min(toEdgeSquared(fromA, ab), min(toEdgeSquared(fromB, bc), toEdgeSquared(fromC, ca)));
      }
      nearest[i32(x)] = min(nearest[i32(x)], sqrt(squared) - shift);
    }
  }

  var samples = Row();
  for (var x = 0; x < 8; x++) { samples[x] = packDistance(nearest[x] * sides[x], sides[x] < 0.0); }
  rows[rowIndex(slot, row)] = packRow(samples);
}

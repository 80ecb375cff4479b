// Links each facet into the bin of every brick whose samples it can reach, and gives those bricks slots for samples.

// The separating axes of Akenine-Möller, "Fast 3D Triangle-Box Overlap Testing", that cross one edge with the cube's.
fn edgeSeparates(start: vec3f, end: vec3f, apex: vec3f, half: f32) -> bool {
  let edge = end - start;
  let atEdge = cross(edge, start);
  let atApex = cross(edge, apex);
  let reach = (abs(edge).yzx + abs(edge).zxy) * half;
  return any(min(atEdge, atApex) > reach) || any(max(atEdge, atApex) < -reach);
}

fn link(facet: u32, brick: u32) {
  let index = atomicAdd(&counts.links, 1);
  if (index >= arrayLength(&links)) { return; }
  links[index] = Link(facet, atomicExchange(&bricks[brick].head, index + 1));
  atomicAdd(&bricks[brick].binSize, 1);
  if (isCap(facet)) { atomicOr(&bricks[brick].marks, NEAR_CAP); }
}

@compute @workgroup_size(LIST_GROUP)
fn binFacets(@builtin(global_invocation_id) id: vec3u) {
  let facet = job.first + listIndex(id);
  if (facet >= job.end) { return; }
  let triangle = triangleOf(facet);
  let normal = areaVector(triangle);
  if (all(normal == vec3f(0))) { return; }
  let margin = BAND + facets[facet].dilation;
  let half = 3.5 + margin;
  let low = max(ceil((lowCorner(triangle) - margin - 7.0) / 8.0), vec3f(0));
  let high = min(floor((highCorner(triangle) + margin) / 8.0), vec3f(job.bricks - 1));

  // Walks the bricks of the box that the facet's plane passes through, which leaves only the edges' axes to try.
  let along = longestAxis(normal);
  let u = (along + 1) % 3;
  let v = (along + 2) % 3;
  let slope = normal / normal[along];
  let reach = dot(abs(slope), vec3f(half));
  var brick = vec3f();
  for (var j = low[v]; j <= high[v]; j += 1.0) {
    for (var i = low[u]; i <= high[u]; i += 1.0) {
      brick[u] = i;
      brick[v] = j;
      brick[along] = 0.0;
      let height = dot(slope, triangle.a - (brick * 8.0 + 3.5));
      let last = min(floor((height + reach) / 8.0), high[along]);
      for (var k = max(ceil((height - reach) / 8.0), low[along]); k <= last; k += 1.0) {
        brick[along] = k;
        let centre = brick * 8.0 + 3.5;
        let a = triangle.a - centre;
        let b = triangle.b - centre;
        let c = triangle.c - centre;
        if (edgeSeparates(a, b, c, half) || edgeSeparates(b, c, a, half) || edgeSeparates(c, a, b, half)) { continue; }
        link(facet, brickIndex(vec3u(brick)));
      }
    }
  }
}

@compute @workgroup_size(LIST_GROUP)
fn assignSlots(@builtin(global_invocation_id) id: vec3u) {
  let brick = listIndex(id);
  if (brick >= brickCount()) { return; }
  let binSize = atomicLoad(&bricks[brick].binSize);
  if (binSize > 0) { atomicMax(&counts.longestBin, binSize); }
  if (bricks[brick].slot == 0 && (binSize > 0 || bricks[brick].capWinding == UNSETTLED)) {
    bricks[brick].slot = atomicAdd(&counts.slots, 1) + 1;
  }
}

// Decides which pieces of the triangles bound the solid, by the rules of src/import/voxelizer/surface/facets.ts. Buried
// pieces are dropped, so that overlapping parts leave no seam, and those too thin for the lattice are dilated.

// Triangles are classified in pieces whose edges are at most this long, in voxels.
const PIECE_EDGE = 1.5;
// Within this many voxels of where its own plane bounds solid, a piece that looks thin may be a sharp corner.
const CORNER_REACH = 3;
// Dilations are rounded to this, so that the pieces of an even plate merge again.
const DILATION_STEP = 1.0 / 64.0;
// A piece's outcome is its dilation in voxels, or this code.
const DROPPED = -1.0;

// An ambiguous piece takes `besideThinPart` as its outcome if it turns out to be the root of a thin part.
struct Classification { outcome: f32, ambiguous: bool, besideThinPart: f32 }

fn dilationFor(gauge: Gauge, mayBeSheet: bool, closeLines: u32) -> f32 {
  let thickness = select(gauge.thickness, 0.0, gauge.thickness == NOTHING_BEHIND && mayBeSheet);
  // A plate of one voxel meets every line of samples, so it needs no help. A wire slips between them.
  if (thickness >= 1.0 && (closeLines & BARE) == 0) { return 0.0; }
  return ceil(max(MIN_THICKNESS - thickness, 0.0) / 2.0 / DILATION_STEP) * DILATION_STEP;
}

fn classify(surfacePoint: SurfacePoint, mayBeSheet: bool) -> Classification {
  if (readLine(surfacePoint, floor(surfacePoint.point + 0.5)) == SKIN) { return Classification(); }
  if (readLinesAround(surfacePoint, 1).x == BURIED) { return Classification(DROPPED, false, 0.0); }
  let lines = readLinesAround(surfacePoint, CORNER_REACH);
  let close = lines.x;
  let gauge = gaugeAt(surfacePoint);
  let mayBeRelief = (lines.y & BURIED) != 0;
  let mayBeCorner = (lines.z & SKIN) != 0 && !gauge.slender;
  if (!mayBeRelief && !mayBeCorner) { return Classification(dilationFor(gauge, mayBeSheet, close), false, 0.0); }
  let isInnerWall = (close & (BURIED | SKIN | SHALLOW)) == BURIED;
  let outcome = select(0.0, DROPPED, isInnerWall);
  let dilation = dilationFor(gauge, mayBeSheet && (close & SKIN) == 0, close);
  return Classification(outcome, true, select(outcome, dilation, dilation > 0.0));
}

// Cells are CORNER_REACH wide. A brick keeps the marks of 3³ cells, though not those that lie in it.
fn cellOf(point: vec3f) -> vec3u {
  return vec3u(point / CORNER_REACH);
}

fn cellBit(cell: vec3u) -> u32 {
  return 1u << dot(cell % 3, vec3u(1, 3, 9));
}

fn isNearThinPart(point: vec3f) -> bool {
  for (var i = 0u; i < 27; i++) {
    let cell = cellOf(point) + vec3u(i, i / 3, i / 9) % 3 - 1;
    if ((atomicLoad(&bricks[brickIndex(cell / 3)].marks) & cellBit(cell)) != 0) { return true; }
  }
  return false;
}

fn middleOf(triangle: Triangle) -> vec3f {
  return (triangle.a + triangle.b + triangle.c) / 3.0;
}

// Eight threads share a part. Each takes the eighth that three cuts lead to, unless it is a whole piece before that.
// Then the first to reach it takes it, and the others get a path of 0.
fn shareOf(whole: Triangle, thread: u32) -> Cut {
  var share = Cut(whole, 1);
  for (var bit = 4u; bit > 0; bit /= 2) {
    if (!hasEdgeOver(share.triangle, PIECE_EDGE)) { return Cut(share.triangle, u32(thread % (bit * 2) == 0)); }
    share.triangle = halfOf(share.triangle, (thread & bit) != 0);
  }
  return share;
}

// A part's `outcomes` collects the bits of its pieces' outcomes, and a byte higher their complements. So a bit that is
// set in both bytes shows that the pieces differ.
fn bitsOf(result: Classification) -> u32 {
  if (result.ambiguous && result.besideThinPart != result.outcome) { return 0xffff; }
  let code = u32((result.outcome - DROPPED) / DILATION_STEP);
  return code | ((code ^ 255) << 8);
}

// Marks the cells that hold a piece which is clearly thin, and the triangles that may not stay as they are.
@compute @workgroup_size(LIST_GROUP)
fn classifyPieces(@builtin(global_invocation_id) id: vec3u) {
  let part = listIndex(id) / 8;
  if (part >= job.partCount) { return; }
  let facet = parts[part].triangle;
  let area = areaVector(triangleOf(facet));
  if (all(area == vec3f(0))) { return; }
  let share = shareOf(triangleOfPart(part), id.x % 8);
  for (var path = share.path; path != 0; ) {
    let piece = cutAt(share.triangle, path, PIECE_EDGE, DEEPEST_PATH);
    path = pathAfter(piece.path);
    let middle = middleOf(piece.triangle);
    let result = classify(surfacePointAt(middle, normalize(area)), facets[facet].inShell == 0);
    atomicOr(&parts[part].outcomes, bitsOf(result));
    if (result.outcome != 0.0 || result.besideThinPart != 0.0) { atomicStore(&facets[facet].replaced, 1); }
    if (result.outcome > 0.0) { atomicOr(&bricks[brickIndex(cellOf(middle) / 3)].marks, cellBit(cellOf(middle))); }
  }
}

fn keep(triangle: Triangle, outcome: f32) {
  if (outcome == DROPPED) { return; }
  setFacet(newFacets(1), triangle, outcome);
  let below = toSteps(MESH_START + outcome - lowCorner(triangle));
  let upTo = toSteps(highCorner(triangle) + outcome);
  for (var axis = 0; axis < 3 && outcome > 0.0; axis++) {
    atomicMax(&counts.dilatedBelow[axis], below[axis]);
    atomicMax(&counts.dilatedUpTo[axis], upTo[axis]);
  }
}

// Adds what is left of the marked triangles: a whole part if all its pieces share one outcome, or else each piece.
@compute @workgroup_size(LIST_GROUP)
fn keepPieces(@builtin(global_invocation_id) id: vec3u) {
  let part = listIndex(id) / 8;
  if (part >= job.partCount) { return; }
  let facet = parts[part].triangle;
  if (atomicLoad(&facets[facet].replaced) == 0) { return; }
  let whole = triangleOfPart(part);
  let outcomes = atomicLoad(&parts[part].outcomes);
  if ((outcomes & (outcomes >> 8)) == 0) {
    if (id.x % 8 == 0) { keep(whole, f32(outcomes & 255) * DILATION_STEP + DROPPED); }
    return;
  }
  let normal = normalize(areaVector(triangleOf(facet)));
  let share = shareOf(whole, id.x % 8);
  for (var path = share.path; path != 0; ) {
    let piece = cutAt(share.triangle, path, PIECE_EDGE, DEEPEST_PATH);
    path = pathAfter(piece.path);
    let middle = middleOf(piece.triangle);
    let result = classify(surfacePointAt(middle, normal), facets[facet].inShell == 0);
    keep(piece.triangle, select(result.outcome, result.besideThinPart, result.ambiguous && isNearThinPart(middle)));
  }
}

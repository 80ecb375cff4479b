// Decides which pieces of the triangles bound the solid, by the rules of src/voxelize/surface/facets.ts. Buried pieces
// are dropped, so that overlapping parts leave no seam, and those too thin for the lattice are swollen.

// Triangles are judged in pieces whose edges are at most this long, in voxels.
const PIECE_EDGE = 1.5;
// Within this many voxels of where its own plane bounds solid, a piece that looks thin may be a sharp corner.
const DOUBT_REACH = 3;
// Swellings are rounded to this, so that the pieces of an even plate merge again.
const SWELLING_STEP = 1.0 / 64.0;
// What becomes of a piece is its swelling, or this.
const DROPPED = -1.0;

// A doubtful piece takes `besideThinPart` as its fate if it turns out to be the root of a thin part.
struct Verdict { fate: f32, doubtful: bool, besideThinPart: f32 }

fn swellingFor(gauge: Gauge, mayBeSheet: bool, closeLines: u32) -> f32 {
  let thickness = select(gauge.thickness, 0.0, gauge.thickness == NOTHING_BEHIND && mayBeSheet);
  // A plate of one voxel meets every line of samples, so it needs no help. A wire slips between them.
  if (thickness >= 1.0 && (closeLines & BARE) == 0) { return 0.0; }
  return ceil(max(MIN_THICKNESS - thickness, 0.0) / 2.0 / SWELLING_STEP) * SWELLING_STEP;
}

fn judge(spot: Spot, mayBeSheet: bool) -> Verdict {
  if (readLine(spot, floor(spot.point + 0.5)) == SKIN) { return Verdict(); }
  if (readLinesAround(spot, 1).x == BURIED) { return Verdict(DROPPED, false, 0.0); }
  let lines = readLinesAround(spot, DOUBT_REACH);
  let close = lines.x;
  let gauge = gaugeAt(spot);
  let mayBeRelief = (lines.y & BURIED) != 0;
  let mayBeCorner = (lines.z & SKIN) != 0 && !gauge.slender;
  if (!mayBeRelief && !mayBeCorner) { return Verdict(swellingFor(gauge, mayBeSheet, close), false, 0.0); }
  let isInnerWall = (close & (BURIED | SKIN | SHALLOW)) == BURIED;
  let fate = select(0.0, DROPPED, isInnerWall);
  let swelling = swellingFor(gauge, mayBeSheet && (close & SKIN) == 0, close);
  return Verdict(fate, true, select(fate, swelling, swelling > 0.0));
}

// Cells are DOUBT_REACH wide. A brick keeps the marks of 3³ cells, though not those that lie in it.
fn cellOf(point: vec3f) -> vec3u {
  return vec3u(point / DOUBT_REACH);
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

// Marks the cells that hold a piece which is thin beyond doubt, and the triangles that may not stay as they are.
@compute @workgroup_size(LIST_GROUP)
fn judgePieces(@builtin(global_invocation_id) id: vec3u) {
  if (listIndex(id) >= job.end) { return; }
  let part = parts[listIndex(id)];
  let area = areaVector(triangleOf(part.triangle));
  if (all(area == vec3f(0))) { return; }
  let whole = triangleOfPart(part);
  for (var path = 1u; path != 0; ) {
    let piece = cutAt(whole, path, PIECE_EDGE, DEEPEST_PATH);
    path = pathAfter(piece.path);
    let middle = middleOf(piece.triangle);
    let verdict = judge(spotAt(middle, normalize(area)), facets[part.triangle].inShell == 0);
    if (verdict.fate != 0.0 || verdict.besideThinPart != 0.0) { atomicStore(&facets[part.triangle].replaced, 1); }
    if (verdict.fate > 0.0) { atomicOr(&bricks[brickIndex(cellOf(middle) / 3)].marks, cellBit(cellOf(middle))); }
  }
}

fn keep(triangle: Triangle, fate: f32) {
  if (fate == DROPPED) { return; }
  addFacet(triangle, fate);
  let below = toSteps(MESH_START + fate - lowCorner(triangle));
  let upTo = toSteps(highCorner(triangle) + fate);
  for (var axis = 0; axis < 3 && fate > 0.0; axis++) {
    atomicMax(&counts.swollenBelow[axis], below[axis]);
    atomicMax(&counts.swollenUpTo[axis], upTo[axis]);
  }
}

// Adds what is left of the marked triangles: a whole part if all its pieces share one fate, or else each piece.
@compute @workgroup_size(LIST_GROUP)
fn keepPieces(@builtin(global_invocation_id) id: vec3u) {
  if (listIndex(id) >= job.end) { return; }
  let part = parts[listIndex(id)];
  if (atomicLoad(&facets[part.triangle].replaced) == 0) { return; }
  let normal = normalize(areaVector(triangleOf(part.triangle)));
  let whole = triangleOfPart(part);
  var firstFate = 0.0;
  var isMixed = false;
  for (var path = 1u; path != 0; ) {
    let piece = cutAt(whole, path, PIECE_EDGE, DEEPEST_PATH);
    let middle = middleOf(piece.triangle);
    let verdict = judge(spotAt(middle, normal), facets[part.triangle].inShell == 0);
    let fate = select(verdict.fate, verdict.besideThinPart, verdict.doubtful && isNearThinPart(middle));
    if (path == 1) { firstFate = fate; }
    path = pathAfter(piece.path);
    if (isMixed) {
      keep(piece.triangle, fate);
    } else if (fate != firstFate) {
      isMixed = true;
      path = 1;
    }
  }
  if (!isMixed) { keep(whole, firstFate); }
}

// The triangles of a row's cells, from the tables that tables/ derives. Squeezing and welding can leave one flat; its
// whole patch is then fanned from a new vertex, a hub, as src/kernels/assembly/seams/patches.ts does.

/** A cell: its slot, its lowest row, and its place along that. */
struct Cell { slot: u32, row: u32, bit: u32 }

/** The counts of a row so far. */
struct RowCounts { indices: u32, hubs: u32 }

const MAX_SIDES = 12;
/** Each side is two vertices, counted from the slot's first. Sides that will cancel need room meanwhile. */
var<private> outline: array<u32, 3 * MAX_SIDES>;

fn bitsAt(cell: Cell, rowsOn: u32, count: u32) -> u32 {
  return extractBits(work[cell.slot].signs[cell.row + rowsOn], cell.bit, count);
}

/** Where the cell's patches are in `tables`: a count of corners and that many edges for each, then a zero. */
fn patchesOf(cell: Cell) -> u32 {
  if cell.row >= CELL_ROWS {
    return tables[TRANSITION_CASES + (bitsAt(cell, 0, 3) | (bitsAt(cell, 2, 3) << 3) | (bitsAt(cell, 4, 3) << 6))];
  }
  let pairs = vec4u(bitsAt(cell, 0, 2), bitsAt(cell, 1, 2), bitsAt(cell, 17, 2), bitsAt(cell, 18, 2));
  let spread = (pairs & vec4u(1)) | ((pairs & vec4u(2)) << vec4u(1));
  return tables[REGULAR_CASES + dot(spread, vec4u(1, 2, 16, 32))];
}

/** Edges are numbered as in tables/cells.ts. */
fn vertexOfEdge(cell: Cell, edge: u32) -> u32 {
  var row: u32;
  var kind: u32;
  var bit: u32;
  if cell.row < CELL_ROWS {
    kind = edge >> 2;
    let offset = vec3u(unit(nextAxis(kind))) * (edge & 1) + vec3u(unit(nextAxis(nextAxis(kind)))) * ((edge >> 1) & 1);
    row = cell.row + offset.x + 17 * offset.z;
    bit = cell.bit + offset.y;
  } else if edge < 12 {
    kind = edge / 6;
    let across = kind + 2;
    row = cell.row + 2 * (edge % 6 / across);
    bit = cell.bit + edge % across;
    if bit == 16 && (row - CELL_ROWS) % 2 == 0 {
      row++;
      bit = 0;
    }
  } else {
    let within = (cell.row - CELL_ROWS) % FACE_ROWS;
    let isAlongV = edge >= 14;
    let u = (within & 1) * 8 + cell.bit / 2 + (edge & u32(isAlongV));
    let start = vec3u(onFace(faceOf(cell.row), u, within / 4 + (edge & u32(!isAlongV)), 16));
    kind = faceAxes(faceOf(cell.row))[u32(isAlongV)];
    row = start.x + 17 * start.z;
    bit = start.y;
  }
  return vertices[vertexOn(cell.slot, row, kind, bit)].weldedTo;
}

fn triangleAt(cell: Cell, at: u32) -> vec3u {
  var corners: vec3u;
  for (var i = 0u; i < 3; i++) { corners[i] = vertexOfEdge(cell, tables[at + i]); }
  return corners;
}

/** The products may wrap, but equal ones that wrapped differently are far apart as floats. */
fn isFlat(a: u32, b: u32, c: u32) -> bool {
  let u = vertices[b].position - vertices[a].position;
  let v = vertices[c].position - vertices[a].position;
  return all(u * v.yzx == u.yzx * v) && all(abs(cross(vec3f(u), vec3f(v))) < vec3f(2e9));
}

/** Adds a side to the outline, or cancels its twin. Returns the new count. */
fn trace(count: u32, start: u32, end: u32) -> u32 {
  for (var side = 0u; side < count; side++) {
    if outline[side] != (end | (start << 16)) { continue; }
    outline[side] = outline[count - 1];
    return count - 1;
  }
  outline[count] = start | (end << 16);
  return count + 1;
}

/** The count of sides in `outline` if the patch has a flat triangle, else UNUSED. */
fn traceIfFlat(cell: Cell, first: u32, end: u32) -> u32 {
  var sides = 0u;
  // The first time through only looks.
  var tracing = false;
  for (var at = first; at < end; at += 3) {
    let corners = triangleAt(cell, at);
    if any(corners == corners.yzx) { continue; }
    let own = corners - work[cell.slot].firstVertex;
    if tracing {
      for (var i = 0u; i < 3; i++) { sides = trace(sides, own[i], own[(i + 1) % 3]); }
    } else if isFlat(corners.x, corners.y, corners.z) {
      tracing = true;
      at = first - 3;
    }
  }
  return select(UNUSED, sides, tracing);
}

/** Writes an index of the packed mesh; or, while counting, notes that its vertex is used. */
fn addCorner(cell: Cell, vertex: u32, isWriting: bool, counts: ptr<function, RowCounts>) {
  if isWriting { writeIndex(cell.slot, (*counts).indices, work[cell.slot].kept[vertices[vertex].row % ROWS] + vertices[vertex].rank); }
  else { vertices[vertex].rank = 0; }
  (*counts).indices++;
}

fn addFan(cell: Cell, sides: u32, isWriting: bool, counts: ptr<function, RowCounts>) {
  let hub = work[cell.slot].firstHub + (*counts).hubs;
  for (var side = 0u; side < sides; side++) {
    addCorner(cell, work[cell.slot].firstVertex + (outline[side] & 0xffff), isWriting, counts);
    addCorner(cell, work[cell.slot].firstVertex + (outline[side] >> 16), isWriting, counts);
    if isWriting {
      writeIndex(cell.slot, (*counts).indices, work[cell.slot].packedCount - work[cell.slot].hubCount + (*counts).hubs);
      vertices[hub].around[side] = outline[side];
      vertices[hub].edge = sides;
    }
    (*counts).indices++;
  }
  (*counts).hubs += u32(sides > 0);
}

/** A bit for each cell on a row that the surface crosses. A transition cell takes two bits, and three rows. */
fn crossedCells(slot: u32, row: u32) -> u32 {
  let isFace = row >= CELL_ROWS;
  let within = (row - CELL_ROWS) % FACE_ROWS;
  if select(row % 17 == 16 || row >= 16 * 17, within >= 64 || (within & 2) != 0, isFace) { return 0; }
  let rows = row + select(vec3u(1, 17, 18), vec3u(2, 4, 4), isFace);
  let own = work[slot].signs[row];
  let unlike = (own ^ work[slot].signs[rows.x]) | (own ^ work[slot].signs[rows.y]) | (own ^ work[slot].signs[rows.z]);
  let pairs = unlike | (unlike >> 1) | (own ^ (own >> 1));
  return select(pairs & 0xffff, (pairs | (pairs >> 1)) & 0x5555, isFace);
}

fn triangulate(item: u32, isWriting: bool, start: RowCounts) -> RowCounts {
  var counts = start;
  let hasSeams = slotAt(item / ROWS).seams != 0;
  for (var left = crossedCells(item / ROWS, item % ROWS); left != 0; left &= left - 1) {
    let cell = Cell(item / ROWS, item % ROWS, firstTrailingBit(left));
    for (var patchAt = patchesOf(cell); tables[patchAt] > 0; patchAt += tables[patchAt] + 1) {
      let end = patchAt + 1 + tables[patchAt];
      var sides = UNUSED;
      if hasSeams { sides = traceIfFlat(cell, patchAt + 1, end); }
      if sides != UNUSED {
        addFan(cell, sides, isWriting, &counts);
        continue;
      }
      for (var at = patchAt + 1; at < end; at += 3) {
        let corners = triangleAt(cell, at);
        if any(corners == corners.yzx) { continue; }
        for (var i = 0u; i < 3; i++) { addCorner(cell, corners[i], isWriting, &counts); }
      }
    }
  }
  return counts;
}

@compute @workgroup_size(LIST_GROUP)
fn countTriangles(@builtin(global_invocation_id) id: vec3u) {
  let item = rowOf(id);
  if !isLiveRow(item) { return; }
  let counts = triangulate(item, false, RowCounts());
  work[item / ROWS].indices[item % ROWS] = counts.indices;
  work[item / ROWS].hubs[item % ROWS] = counts.hubs;
}

@compute @workgroup_size(LIST_GROUP)
fn writeTriangles(@builtin(global_invocation_id) id: vec3u) {
  let item = rowOf(id);
  if !isLiveRow(item) { return; }
  triangulate(item, true, RowCounts(work[item / ROWS].indices[item % ROWS], work[item / ROWS].hubs[item % ROWS]));
}

// A slot's signs are rows of 17 bits. The first 17 × 17 rows run along y through its cells' corners, x fastest. Each
// face with a seam has 33 × 2 more, at the finer neighbour's spacing: two halves along u for each v. A row owns the
// crossed edges that start on it, and so their vertices.

/** With the way into the slot, u and v are right-handed. */
fn faceAxes(face: u32) -> vec2u {
  let next = nextAxis(face >> 1);
  return select(vec2u(next, nextAxis(next)), vec2u(nextAxis(next), next), (face & 1) == 1);
}

/** A point of a face, in a slot that is `side` units wide. */
fn onFace(face: u32, u: u32, v: u32, side: u32) -> vec3i {
  let axes = faceAxes(face);
  return unit(axes.x) * i32(u) + unit(axes.y) * i32(v) + unit(face >> 1) * i32((face & 1) * side);
}

fn faceOf(row: u32) -> u32 {
  return (row - CELL_ROWS) / FACE_ROWS;
}

fn hasRow(slot: Slot, row: u32) -> bool {
  return row < CELL_ROWS || ((slot.seams >> faceOf(row)) & 1) == 1;
}

/** Its first sample, its axis, the axes of its three kinds of edge, and log 2 of its spacing. */
struct Row { start: vec3i, axis: u32, edgeAxes: vec3u, lod: u32 }

fn rowAt(slot: Slot, row: u32) -> Row {
  if row < CELL_ROWS {
    return Row(slot.corner + (vec3i(vec3u(row % 17, 0, row / 17)) << vec3u(slot.lod)), 1, vec3u(0, 1, 2), slot.lod);
  }
  let within = (row - CELL_ROWS) % FACE_ROWS;
  let axes = faceAxes(faceOf(row));
  let start = onFace(faceOf(row), (within & 1) * 16, within >> 1, 32) << vec3u(slot.lod - 1);
  return Row(slot.corner + start, axes.x, vec3u(axes, 0), slot.lod - 1);
}

/** For each kind of edge, a bit for each one that is crossed. */
fn crossings(slot: u32, row: u32) -> vec3u {
  let own = work[slot].signs[row];
  let along = (own ^ (own >> 1)) & 0xffff;
  if row < CELL_ROWS {
    let acrossX = own ^ work[slot].signs[row + u32(row % 17 < 16)];
    return vec3u(acrossX, along, own ^ work[slot].signs[row + 17 * u32(row < 16 * 17)]);
  }
  let within = (row - CELL_ROWS) % FACE_ROWS;
  // The halves share a sample, which is the second's.
  let across = (own ^ work[slot].signs[row + 2 * u32(within < 64)]) & (0x1ffffu >> (1 - (within & 1)));
  return vec3u(along, across, 0);
}

fn sumOf(counts: vec3u) -> u32 {
  return counts.x + counts.y + counts.z;
}

fn vertexOn(slot: u32, row: u32, kind: u32, bit: u32) -> u32 {
  let kinds = vec3u(0, 1, 2);
  let earlier = select(select(vec3u(0), vec3u((1u << bit) - 1), kinds == vec3u(kind)), vec3u(0x1ffff), kinds < vec3u(kind));
  return work[slot].firstVertex + work[slot].vertices[row] + sumOf(countOneBits(crossings(slot, row) & earlier));
}

@compute @workgroup_size(LIST_GROUP)
fn countEdges(@builtin(global_invocation_id) id: vec3u) {
  let item = rowOf(id);
  if item != UNUSED {
    work[item / ROWS].vertices[item % ROWS] = sumOf(countOneBits(crossings(item / ROWS, item % ROWS)));
  }
}

/** Tells the host to mesh a slot again, with more room. */
fn deferSlot(slot: u32) {
  work[slot].vertexCount = 0;
  atomicStore(&output[COUNTER_WORDS + slot * RESULT_WORDS], NO_ROOM);
}

/** A workgroup takes a slot, and each of its threads this many rows. */
const SHARE = (ROWS + LIST_GROUP - 1) / LIST_GROUP;
var<workgroup> shares: array<vec3u, LIST_GROUP>;

fn countsAt(slot: Slot, row: u32, ofMesh: bool) -> vec3u {
  if row >= ROWS || !hasRow(slot, row) { return vec3u(0); }
  if !ofMesh { return vec3u(work[slot.index].vertices[row], 0, 0); }
  return vec3u(work[slot.index].kept[row], work[slot.index].indices[row], work[slot.index].hubs[row]);
}

/**
 * Turns the rows' counts into their starts: of the vertices, or else those of the packed mesh. The last thread gets
 * the totals. Rows keep their order, so a mesh is the same in any batch.
 */
fn scanRows(slot: Slot, thread: u32, ofMesh: bool) -> vec3u {
  var sum = vec3u(0);
  for (var i = 0u; i < SHARE; i++) { sum += countsAt(slot, thread * SHARE + i, ofMesh); }
  shares[thread] = sum;
  workgroupBarrier();
  sum = vec3u(0);
  for (var other = 0u; other < thread; other++) { sum += shares[other]; }
  for (var row = thread * SHARE; row < min((thread + 1) * SHARE, ROWS); row++) {
    let counts = countsAt(slot, row, ofMesh);
    if ofMesh {
      work[slot.index].kept[row] = sum.x;
      work[slot.index].indices[row] = sum.y;
      work[slot.index].hubs[row] = sum.z;
    } else {
      work[slot.index].vertices[row] = sum.x;
    }
    sum += counts;
  }
  return sum;
}

@compute @workgroup_size(LIST_GROUP)
fn allocateVertices(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = slotAt(group.x);
  let total = scanRows(slot, thread, false).x;
  if thread < LIST_GROUP - 1 { return; }
  let first = atomicAdd(&output[VERTICES_WANTED], total);
  work[slot.index].firstVertex = first;
  work[slot.index].vertexCount = total;
  work[slot.index].needsNudges = 0;
  atomicStore(&output[HAS_SIGNS], 1);
  if total == 0 { return; }
  if first + total > batch.vertexCapacity { deferSlot(slot.index); }
  else { atomicMax(&output[VERTICES_LISTED], first + total); }
}

@compute @workgroup_size(LIST_GROUP)
fn listEdges(@builtin(global_invocation_id) id: vec3u) {
  let item = rowOf(id);
  if !isLiveRow(item) { return; }
  let slot = item / ROWS;
  let index = item % ROWS;
  let row = rowAt(slotAt(slot), index);
  let crossed = crossings(slot, index);
  var vertex = work[slot].firstVertex + work[slot].vertices[index];
  for (var kind = 0u; kind < 3; kind++) {
    for (var left = crossed[kind]; left != 0; left &= left - 1) {
      let bit = firstTrailingBit(left);
      vertices[vertex].start = row.start + unit(row.axis) * i32(bit << row.lod);
      vertices[vertex].edge = row.edgeAxes[kind] | (((work[slot].signs[index] >> bit) & 1) << 2) | (row.lod << 3);
      vertices[vertex].row = item;
      vertex++;
    }
  }
}

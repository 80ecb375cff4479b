// Lays each mesh out as src/terrain/chunk.ts reads it, without the vertices that no triangle uses.

/** A hub is tried at the middle of its patch, and then at steps around it. */
const HUB_TRIES = 125;

@compute @workgroup_size(LIST_GROUP)
fn rankVertices(@builtin(global_invocation_id) id: vec3u) {
  let item = rowOf(id);
  if !isLiveRow(item) { return; }
  let slot = item / ROWS;
  let row = item % ROWS;
  let first = work[slot].firstVertex + work[slot].vertices[row];
  let end = first + sumOf(countOneBits(crossings(slot, row)));
  var kept = 0u;
  for (var vertex = first; vertex < end; vertex++) {
    if vertices[vertex].rank == UNUSED { continue; }
    vertices[vertex].rank = kept;
    kept++;
  }
  work[slot].kept[row] = kept;
}

@compute @workgroup_size(LIST_GROUP)
fn allocateOutput(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = group.x;
  let totals = scanRows(slotAt(index), thread, true);
  if thread < LIST_GROUP - 1 || work[index].vertexCount == 0 { return; }
  let count = totals.x + totals.z;
  let bytes = count * 33 + totals.y * 2;
  let at = COUNTER_WORDS + batch.slotCount * RESULT_WORDS + atomicAdd(&output[WORDS_WANTED], (bytes + 3) / 4);
  let firstHub = atomicAdd(&output[VERTICES_WANTED], totals.z);
  if at + (bytes + 3) / 4 > batch.outputWords || (totals.z > 0 && firstHub + totals.z > batch.vertexCapacity) {
    deferSlot(index);
    return;
  }
  work[index].firstHub = firstHub;
  work[index].hubCount = totals.z;
  work[index].outputAt = at;
  work[index].packedCount = count;
  work[index].indexCount = totals.y;
  atomicStore(&output[COUNTER_WORDS + index * RESULT_WORDS], at);
  atomicStore(&output[COUNTER_WORDS + index * RESULT_WORDS + 1], count);
  atomicStore(&output[COUNTER_WORDS + index * RESULT_WORDS + 2], bytes);
}

/** Indices and materials share their words with other threads'. */
fn writePart(slot: u32, byte: u32, value: u32) {
  atomicOr(&output[work[slot].outputAt + 8 * work[slot].packedCount + byte / 4], value << ((byte & 3) * 8));
}

fn writeIndex(slot: u32, place: u32, vertex: u32) {
  writePart(slot, 2 * place, vertex);
}

/** `like` gives all but the position. */
fn writeVertex(slot: Slot, place: u32, position: vec3i, like: u32) {
  let at = work[slot.index].outputAt;
  let count = work[slot.index].packedCount;
  // The host rounds a chunk's origin in float64, which can differ by a step.
  let steps = position + cornerOf(slot) - threeWords(slot.index * SLOT_WORDS + 4);
  for (var axis = 0u; axis < 3; axis++) {
    atomicStore(&output[at + 3 * place + axis], bitcast<u32>(f32(steps[axis]) * batch.metresPerStep));
    atomicStore(&output[at + 3 * (count + place) + axis], bitcast<u32>(vertices[like].normal[axis]));
  }
  atomicStore(&output[at + 6 * count + place], vertices[like].color);
  atomicStore(&output[at + 7 * count + place], vertices[like].shading);
  writePart(slot.index, 2 * work[slot.index].indexCount + place, vertices[like].material);
}

@compute @workgroup_size(LIST_GROUP)
fn writeVertices(@builtin(global_invocation_id) id: vec3u) {
  let item = itemOf(id);
  if !isVertex(item) || vertices[item].rank == UNUSED || !isLiveRow(vertices[item].row) { return; }
  let slot = slotAt(vertices[item].row / ROWS);
  let place = work[slot.index].kept[vertices[item].row % ROWS] + vertices[item].rank;
  writeVertex(slot, place, vertices[item].position, item);
}

fn suitsHub(hub: u32, firstVertex: u32) -> bool {
  for (var side = 0u; side < vertices[hub].edge; side++) {
    let ends = vertices[hub].around[side];
    if isFlat(firstVertex + (ends & 0xffff), firstVertex + (ends >> 16), hub) { return false; }
  }
  return ownerOf(hub) == hub;
}

/** One thread a slot, so that the same hub always wins a position. */
@compute @workgroup_size(LIST_GROUP)
fn placeHubs(@builtin(global_invocation_id) id: vec3u) {
  let index = itemOf(id);
  if index >= batch.slotCount || work[index].vertexCount == 0 { return; }
  let slot = slotAt(index);
  let firstVertex = work[index].firstVertex;
  for (var i = 0u; i < work[index].hubCount; i++) {
    let hub = work[index].firstHub + i;
    var sum = vec3i(0);
    for (var side = 0u; side < vertices[hub].edge; side++) {
      sum += vertices[firstVertex + (vertices[hub].around[side] & 0xffff)].position;
    }
    let middle = min(max(sum / i32(vertices[hub].edge), vec3i(3)), sidesOf(slot) - 3);
    vertices[hub].row = index * ROWS;
    vertices[hub].flags = 0;
    for (var attempt = 0; attempt < HUB_TRIES; attempt++) {
      let digits = attempt / vec3i(1, 5, 25) % 5;
      vertices[hub].position = middle + ((digits + 1) >> vec3u(1)) * ((digits & vec3i(1)) * 2 - 1);
      if suitsHub(hub, firstVertex) { break; }
    }
    let place = work[index].packedCount - work[index].hubCount + i;
    writeVertex(slot, place, vertices[hub].position, firstVertex + (vertices[hub].around[0] & 0xffff));
  }
}

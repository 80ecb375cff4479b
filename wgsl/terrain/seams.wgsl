// Makes room for transition cells, and gives each position one vertex, as squeeze.ts and weld.ts in
// src/kernels/assembly do.

const MAX_NUDGES = 12u;

/** How far a vertex moves from the seams: a quarter of a cell at most, in its tangent plane, and never onto a face. */
fn squeeze(slot: Slot, position: vec3i, normal: vec3f) -> vec3i {
  let sides = sidesOf(slot);
  let fromHigh = sides - position;
  let isHigh = fromHigh < position;
  let gap = min(position, fromHigh);
  let isSeam = ((vec3u(slot.seams) >> (vec3u(0, 2, 4) + vec3u(isHigh))) & vec3u(1)) == vec3u(1);
  // There a neighbour expects it unmoved.
  if any(!isSeam & (gap == vec3i(0))) { return vec3i(0); }
  let depth = vec3f(max((sides >> vec3u(4)) - gap, vec3i(0)) * vec3i(isSeam)) * 0.25;
  let away = select(depth, -depth, isHigh);
  let push = away - dot(away, normal) * normal;
  let room = vec3f(max(select(fromHigh, position, push < vec3f(0)) - 1, vec3i(0)));
  let shares = select(vec3f(1), room / max(abs(push), vec3f(0.25)), abs(push) > room + 0.25);
  return vec3i(round(push * min(shares.x, min(shares.y, shares.z))));
}

/**
 * A claim is a vertex's flags and its index + 1. The least wins a position: unmoved vertices, which neighbours share.
 */
fn claimOf(vertex: u32) -> u32 {
  return vertices[vertex].flags | (vertex + 1);
}

fn claimant(claim: u32) -> u32 {
  return (claim & ~MOVED) - 1;
}

/**
 * The entry of a vertex's position. It takes an empty one if there is none yet: one a vertex at most, so some remain.
 */
fn entryFor(vertex: u32) -> u32 {
  let position = vertices[vertex].position;
  let slot = vertices[vertex].row / ROWS;
  var entry = scramble(dot(vec4u(vec3u(position), slot), vec4u(0x2c1b3c6d, 0x297a2d39, 0x1b873593, 0x9e3779b1)));
  loop {
    entry &= batch.claimMask;
    let found = atomicCompareExchangeWeak(&claims[entry], 0, claimOf(vertex));
    if found.exchanged { break; }
    if found.old_value == 0 { continue; }
    let other = claimant(found.old_value);
    if all(vertices[other].position == position) && vertices[other].row / ROWS == slot { break; }
    entry++;
  }
  return entry;
}

fn ownerOf(vertex: u32) -> u32 {
  return claimant(atomicLoad(&claims[entryFor(vertex)]));
}

fn isSeamVertex(item: u32) -> bool {
  return isVertex(item) && slotAt(vertices[item].row / ROWS).seams != 0;
}

@compute @workgroup_size(LIST_GROUP)
fn claimPositions(@builtin(global_invocation_id) id: vec3u) {
  if isSeamVertex(itemOf(id)) { atomicMin(&claims[entryFor(itemOf(id))], claimOf(itemOf(id))); }
}

@compute @workgroup_size(LIST_GROUP)
fn weld(@builtin(global_invocation_id) id: vec3u) {
  let item = itemOf(id);
  if !isSeamVertex(item) { return; }
  let owner = ownerOf(item);
  vertices[item].weldedTo = owner;
  if owner != item && vertices[item].flags == MOVED { work[vertices[item].row / ROWS].needsNudges = 1; }
}

/**
 * A squeezed vertex that landed on another by chance would pinch the surface. That is rare, so one thread a slot will
 * do.
 */
@compute @workgroup_size(LIST_GROUP)
fn nudge(@builtin(global_invocation_id) id: vec3u) {
  let slot = itemOf(id);
  if slot >= batch.slotCount || work[slot].needsNudges == 0 { return; }
  let middle = sidesOf(slotAt(slot)) >> vec3u(1);
  for (var vertex = work[slot].firstVertex; vertex < work[slot].firstVertex + work[slot].vertexCount; vertex++) {
    for (var tries = 0u; vertices[vertex].flags == MOVED && vertices[vertex].weldedTo != vertex && tries < MAX_NUDGES; tries++) {
      let position = vertices[vertex].position;
      vertices[vertex].position += unit(tries % 3) * select(vec3i(-1), vec3i(1), position < middle);
      vertices[vertex].weldedTo = ownerOf(vertex);
    }
  }
}

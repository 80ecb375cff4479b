// Turns a stencil into a vertex, as stencil.ts, vertices.ts and materials.ts in src/kernels/assembly do.

var<private> stencil: array<f32, 12>;

/** How much the field changes in a voxel at one end: 0 or 6. */
fn steepness(end: u32) -> f32 {
  let behind = vec3f(stencil[6 - end], stencil[end + 2], stencil[end + 4]);
  let ahead = vec3f(stencil[end + 1], stencil[end + 3], stencil[end + 5]);
  let oneSided = max(abs(ahead - stencil[end]), abs(behind - stencil[end]));
  return max(max(length(ahead - behind) * 0.5, 1e-30), max(oneSided.x, max(oneSided.y, oneSided.z)));
}

/** Lays the edits over the stencil, in one unit. True if an end is edited; if none is, the crossing stays put. */
fn overlay(slot: Slot, start: vec3i, axis: u32) -> bool {
  var stored: array<i32, 12>;
  for (var sample = 0u; sample < 12; sample++) {
    stored[sample] = storedDistance(slot, stencilPoint(start, axis, sample));
  }
  let endEdited = stored[0] != UNTOUCHED || stored[6] != UNTOUCHED;
  let perVoxel = vec2f(steepness(0), steepness(6));
  for (var sample = 0u; sample < 12; sample++) {
    if stored[sample] != UNTOUCHED {
      stencil[sample] = f32(stored[sample]) / DISTANCE_SCALE * select(perVoxel[sample / 6], 1, endEdited);
    } else if endEdited {
      stencil[sample] = clamp(stencil[sample] / perVoxel[sample / 6], -BAND, BAND);
    }
  }
  return endEdited;
}

/** The Laplacian at one end. */
fn bending(end: u32) -> f32 {
  let beside = stencil[end + 2] + stencil[end + 3] + stencil[end + 4] + stencil[end + 5];
  return stencil[6 - end] - 6 * stencil[end] + stencil[end + 1] + beside;
}

fn blend(a: f32, b: f32, t: f32) -> f32 {
  return a + (b - a) * t;
}

fn sideways(sample: u32, t: f32) -> f32 {
  return blend(stencil[sample + 1] - stencil[sample], stencil[sample + 7] - stencil[sample + 6], t);
}

/** A vertex takes the material and colour of its edge's solid end, and blends towards one that lies beside it. */
fn paint(item: u32, slot: Slot, start: vec3i, axis: u32, end: u32, occlusion: u32, isShaped: bool) {
  var main = 0;
  var second = 0;
  var votes = 0u;
  var mark = select(0u, 255u, isShaped);
  for (var n = 1u; n < 6; n++) {
    if n > 1 && !(stencil[end + n] < 0) { continue; }
    let point = stencilPoint(start, axis, select(end + n, end, n == 1));
    var own = storedMaterial(slot, point);
    if n == 1 && isShaped && own >= 0 { mark = 254; }
    if own < 0 { own = i32(material(point)); }
    if n == 1 { main = own; }
    if n == 1 || second == main { second = own; }
    if second != main && own == second { votes++; }
  }
  let color = storedColor(slot, stencilPoint(start, axis, end));
  let swapped = ((color >> 16) & 255) | (color & 0xff00) | ((color & 255) << 16) | 0xff000000;
  vertices[item].color = select(swapped, tables[PALETTE + u32(main)], color == 0);
  vertices[item].material = u32(main);
  vertices[item].shading = u32(second) | (((votes * 127) >> 2) << 8) | (occlusion << 16) | (mark << 24);
}

@compute @workgroup_size(LIST_GROUP)
fn placeVertices(@builtin(global_invocation_id) id: vec3u) {
  let item = itemOf(id);
  if !isVertex(item) { return; }
  let slot = slotAt(vertices[item].row / ROWS);
  let start = vertices[item].start;
  let axis = vertices[item].edge & 3;
  let startsSolid = (vertices[item].edge & 4) != 0;
  for (var sample = 0u; sample < 12; sample++) { stencil[sample] = bitcast<f32>(vertices[item].around[sample]); }
  let isShaped = slot.isEdited && overlay(slot, start, axis);

  let drop = stencil[0] - stencil[6];
  let past = select(clamp(round(stencil[0] / drop * 256), 2, 254), 2, drop == 0);
  let t = past / 256;
  // On a sheet one voxel thick, central differences can vanish or point into the ground; the edge's own cannot.
  let outward = select(-1.0, 1.0, startsSolid);
  let central = blend(stencil[6] - stencil[1], stencil[7] - stencil[0], t);
  let along = select(max(abs(drop), 1e-30) * outward, central, central * outward > 1e-30);
  let slope = vec3f(along, sideways(2, t), sideways(4, t));
  // Scaled first, so that the squares neither overflow nor vanish.
  let scale = 1 / max(abs(slope.x), max(abs(slope.y), abs(slope.z)));
  let toUnit = inverseSqrt(dot(slope * scale, slope * scale));
  let turned = slope * scale * toUnit;
  let normal = select(select(turned.yzx, turned.zxy, axis == 1), turned, axis == 0);
  let occlusion = clamp(blend(bending(0), bending(6), t) * scale * toUnit * -400, 0, 255);

  let position = stepsOf(start, vec3u(unit(axis)) * u32(past), vertices[item].edge >> 3) - cornerOf(slot);
  var push = vec3i(0);
  if slot.seams != 0 && vertices[item].row % ROWS < CELL_ROWS { push = squeeze(slot, position, normal); }
  vertices[item].position = position + push;
  vertices[item].normal = normal;
  vertices[item].weldedTo = item;
  vertices[item].flags = select(0, MOVED, any(push != vec3i(0)));
  vertices[item].rank = UNUSED;
  paint(item, slot, start, axis, select(6u, 0u, startsSolid), u32(occlusion), isShaped);
}

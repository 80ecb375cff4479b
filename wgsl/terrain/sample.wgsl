// The only caller of `density`. A compiler may round two copies of it differently, and a sample that is solid for one
// chunk and air for the next would open a seam.

/** src/kernels/assembly/mesher/stencil.ts numbers the twelve samples round an edge. */
fn stencilPoint(start: vec3i, axis: u32, sample: u32) -> vec3i {
  let end = i32(sample >= 6);
  let n = sample % 6;
  let aside = unit(select(nextAxis(nextAxis(axis)), nextAxis(axis), n < 4)) * (i32(n & 1) * 2 - 1);
  return start + unit(axis) * select(end, end * 3 - 1, n == 1) + aside * i32(n >= 2);
}

/**
 * Runs twice: over rows, for their signs; then over vertices, to bisect each edge down to LOD 0 and fill its stencil.
 */
@compute @workgroup_size(LIST_GROUP)
fn sampleField(@builtin(global_invocation_id) id: vec3u) {
  let forSigns = atomicLoad(&output[HAS_SIGNS]) == 0;
  let item = select(itemOf(id), rowOf(id), forSigns);
  var slot: Slot;
  var start: vec3i;
  var axis: u32;
  var lod: u32;
  if forSigns {
    if item == UNUSED { return; }
    slot = slotAt(item / ROWS);
    let row = rowAt(slot, item % ROWS);
    start = row.start;
    axis = row.axis;
    lod = row.lod;
  } else {
    if !isVertex(item) { return; }
    slot = slotAt(vertices[item].row / ROWS);
    start = vertices[item].start;
    axis = vertices[item].edge & 3;
    lod = vertices[item].edge >> 3;
  }

  var signs = 0u;
  for (var step = 0u; step < select(lod + 12, 17, forSigns); step++) {
    let inStencil = !forSigns && step >= lod;
    var point = start + unit(axis) * i32(select((1u << lod) >> (step + 1), step << lod, forSigns));
    if inStencil { point = stencilPoint(start, axis, step - lod); }
    var stored = UNTOUCHED;
    if !inStencil { stored = storedDistance(slot, point); }
    var value = f32(stored);
    if stored == UNTOUCHED { value = density(point); }

    if forSigns { signs |= u32(value < 0) << step; }
    else if inStencil { vertices[item].around[step - lod] = bitcast<u32>(value); }
    else if (value < 0) == ((vertices[item].edge & 4) != 0) { start = point; }
  }
  if forSigns { work[slot.index].signs[item % ROWS] = signs; }
  else { vertices[item].start = start; }
}

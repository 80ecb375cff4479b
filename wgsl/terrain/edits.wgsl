// Reads the edit octree. src/gpu/terrain/edits.ts lays it out.

/** A channel's word is its one value, or IN_POOL and where its array starts. */
fn channelAt(point: vec3i, channel: u32) -> u32 {
  let fromRoot = vec3u(point - ROOT_MIN);
  var node = batch.editRoot;
  for (var shift = ROOT_SHIFT; node != 0 && (node & 1) == 0; shift--) {
    let bits = (fromRoot >> vec3u(shift)) & vec3u(1);
    node = inputs[(node >> 1) + bits.x + bits.y * 2 + bits.z * 4];
  }
  return select(inputs[(node >> 1) + channel], 0, node == 0);
}

fn sampleIndex(point: vec3i) -> u32 {
  return u32((point.x & 15) | ((point.y & 15) << 4) | ((point.z & 15) << 8));
}

/** A sample's distance in stored units, or UNTOUCHED. */
fn storedDistance(slot: Slot, point: vec3i) -> i32 {
  if !slot.isEdited { return UNTOUCHED; }
  let word = channelAt(point, 0);
  if word < IN_POOL { return i32(word) + UNTOUCHED; }
  let index = sampleIndex(point);
  return i32(blocks[word - IN_POOL + index / 2] << (16 - (index & 1) * 16)) >> 16;
}

/** A sample's stored material, or -1 where the field decides. */
fn storedMaterial(slot: Slot, point: vec3i) -> i32 {
  if !slot.isEdited { return -1; }
  let word = channelAt(point, 1);
  if word < IN_POOL { return i32(word) - 1; }
  let index = sampleIndex(point);
  let isSet = (blocks[word - IN_POOL + BLOCK_SAMPLES / 4 + index / 32] >> (index & 31)) & 1;
  return select(-1, i32((blocks[word - IN_POOL + index / 4] >> ((index & 3) * 8)) & 255), isSet == 1);
}

/** 0x01RRGGBB, or 0 for none. */
fn storedColor(slot: Slot, point: vec3i) -> u32 {
  if !slot.isEdited { return 0; }
  let word = channelAt(point, 2);
  if word < IN_POOL { return word; }
  return blocks[word - IN_POOL + sampleIndex(point)];
}

// Packs what the host must read, which is little more than the band around the surface.
// `packed` starts with a word for each brick: AIR_BRICK, SOLID_BRICK, or where its record starts. A record holds two
// words with a bit for each row that is stored, two with a bit for each other row that is solid, the brick's volume in
// 1 / DISTANCE_SCALE voxels, and then the stored rows.

const AIR_WORD = u32(SATURATED) * 0x10001u;
const SOLID_WORD = (0x10000u - u32(SATURATED)) * 0x10001u;

fn wordsOfRow(slot: u32, row: u32) -> vec4u {
  let at = pairIndex(slot, row * 4);
  return vec4u(pairs[at], pairs[at + 1], pairs[at + 2], pairs[at + 3]);
}

// A sample on the surface stands for half a voxel, and one half a voxel deep for a whole one.
fn volumeOfRow(words: vec4u) -> u32 {
  let whole = vec4i(i32(DISTANCE_SCALE));
  let even = clamp(whole / 2 - (vec4i(words << vec4u(16)) >> vec4u(16)), vec4i(0), whole);
  let odd = clamp(whole / 2 - (vec4i(words) >> vec4u(16)), vec4i(0), whole);
  return u32(dot(even + odd, vec4i(1)));
}

@compute @workgroup_size(LIST_GROUP)
fn packBricks(@builtin(global_invocation_id) id: vec3u) {
  let brick = listIndex(id);
  if (brick >= brickCount()) { return; }
  let slot = bricks[brick].slot;
  if (slot == 0) {
    packed[brick] = select(AIR_BRICK, SOLID_BRICK, storedAt(rowStart(brickAt(brick), 0)) < 0);
    return;
  }
  var stored = vec2u();
  var solid = vec2u();
  var volume = 0u;
  for (var row = 0u; row < 64; row++) {
    let words = wordsOfRow(slot, row);
    let bit = vec2u(vec2u(row >> 5) == vec2u(0, 1)) << vec2u(row & 31);
    volume += volumeOfRow(words);
    if (all(words == vec4u(SOLID_WORD))) {
      solid |= bit;
    } else if (any(words != vec4u(AIR_WORD))) {
      stored |= bit;
    }
  }
  let isSolid = all(solid == vec2u(0xffffffff));
  if (isSolid || all((stored | solid) == vec2u(0))) {
    packed[brick] = select(AIR_BRICK, SOLID_BRICK, isSolid);
    return;
  }
  let rowCount = dot(countOneBits(stored), vec2u(1));
  var at = brickCount() + atomicAdd(&counts.packedWords, RECORD_HEADER + rowCount * 4);
  if (at + RECORD_HEADER + rowCount * 4 > arrayLength(&packed)) { return; }
  packed[brick] = at;
  packed[at] = stored.x;
  packed[at + 1] = stored.y;
  packed[at + 2] = solid.x;
  packed[at + 3] = solid.y;
  packed[at + 4] = volume;
  at += RECORD_HEADER;
  for (var row = 0u; row < 64; row++) {
    if (((stored[row >> 5] >> (row & 31)) & 1) == 0) { continue; }
    let words = wordsOfRow(slot, row);
    for (var word = 0u; word < 4; word++) { packed[at + word] = words[word]; }
    at += 4;
  }
}

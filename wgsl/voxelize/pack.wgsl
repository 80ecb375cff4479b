// Lays the samples out as a model stores them, in blocks of 16³, so that the host has only to copy them.
// `packed` starts with an entry for each block: AIR_BLOCK, SOLID_BLOCK or FIRST_MIXED plus its number among the others;
// its volume in 1 / DISTANCE_SCALE voxels; and its digest. The samples of the blocks that the host asks for follow.

const AIR_WORD = u32(SATURATED) * 0x10001u;
const SOLID_WORD = (0x10000u - u32(SATURATED)) * 0x10001u;
const HAS_AIR = 1u;
const HAS_SOLID = 2u;

struct BlockTotals { kinds: atomic<u32>, volume: atomic<u32>, digest: array<atomic<u32>, 2> }

var<workgroup> totals: BlockTotals;

fn entryOf(block: vec3u) -> u32 {
  let blocks = job.bricks / 2;
  return (block.x + blocks.x * (block.y + blocks.y * block.z)) * ENTRY_WORDS;
}

// Eight samples, from one of a block's 256 rows.
fn halfRow(block: vec3u, row: u32, half: u32) -> vec4u {
  let brick = block * 2 + vec3u(half, (row >> 3) & 1, row >> 7);
  let slot = bricks[brickIndex(brick)].slot;
  if (slot == 0) { return vec4u(select(AIR_WORD, SOLID_WORD, storedAt(rowStart(brick, 0)) < 0)); }
  let at = pairIndex(slot, ((row & 7) + ((row >> 4) & 7) * 8) * 4);
  return vec4u(pairs[at], pairs[at + 1], pairs[at + 2], pairs[at + 3]);
}

// A sample on the surface stands for half a voxel, and one half a voxel deep for a whole one.
fn volumeOf(words: vec4u) -> u32 {
  let whole = vec4i(i32(DISTANCE_SCALE));
  let even = clamp(whole / 2 - (vec4i(words << vec4u(16)) >> vec4u(16)), vec4i(0), whole);
  let odd = clamp(whole / 2 - (vec4i(words) >> vec4u(16)), vec4i(0), whole);
  return u32(dot(even + odd, vec4i(1)));
}

fn kindsOf(words: vec4u) -> u32 {
  return select(0, HAS_AIR, any(words != vec4u(SOLID_WORD))) | select(0, HAS_SOLID, any(words != vec4u(AIR_WORD)));
}

fn mixWord(lanes: vec2u, word: u32) -> vec2u {
  let a = (lanes.x ^ word) * 0x9e3779b1u;
  let b = (lanes.y + ((a << 15) | (a >> 17))) * 0x85ebca6bu;
  return vec2u(a + (b ^ (b >> 13)), b);
}

fn mixWords(lanes: vec2u, words: vec4u) -> vec2u {
  return mixWord(mixWord(mixWord(mixWord(lanes, words.x), words.y), words.z), words.w);
}

// One term of `digestOf` in src/volume/model/hash.ts.
fn hashRow(row: u32, left: vec4u, right: vec4u) -> vec2u {
  let start = vec2u(0x243f6a88u, (row + 1) * 0xc2b2ae35u);
  return mixWord(mixWord(mixWords(mixWords(start, left), right), 0), 0);
}

@compute @workgroup_size(64)
fn listBlocks(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) thread: u32) {
  var kinds = 0u;
  var volume = 0u;
  var digest = vec2u();
  for (var row = thread; row < 256; row += 64) {
    let left = halfRow(block, row, 0);
    let right = halfRow(block, row, 1);
    kinds |= kindsOf(left) | kindsOf(right);
    volume += volumeOf(left) + volumeOf(right);
    digest += hashRow(row, left, right);
  }
  atomicOr(&totals.kinds, kinds);
  atomicAdd(&totals.volume, volume);
  atomicAdd(&totals.digest[0], digest.x);
  atomicAdd(&totals.digest[1], digest.y);
  workgroupBarrier();
  if (thread != 0) { return; }

  let entry = entryOf(block);
  kinds = atomicLoad(&totals.kinds);
  packed[entry] = select(AIR_BLOCK, SOLID_BLOCK, kinds == HAS_SOLID);
  if (kinds == (HAS_AIR | HAS_SOLID)) { packed[entry] = FIRST_MIXED + atomicAdd(&counts.mixedBlocks, 1); }
  packed[entry + 1] = atomicLoad(&totals.volume);
  packed[entry + 2] = atomicLoad(&totals.digest[0]);
  packed[entry + 3] = atomicLoad(&totals.digest[1]);
}

@compute @workgroup_size(64)
fn packBlocks(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) thread: u32) {
  let kind = packed[entryOf(block)];
  if (kind < FIRST_MIXED + job.first || kind >= FIRST_MIXED + job.end) { return; }
  let start = brickCount() / 8 * ENTRY_WORDS + (kind - FIRST_MIXED - job.first) * 2048;
  for (var half = thread; half < 512; half += 64) {
    let words = halfRow(block, half / 2, half % 2);
    for (var word = 0u; word < 4; word++) { packed[start + half * 4 + word] = words[word]; }
  }
}

// Finds contacts: with the ground, and between surface voxels through a spatial hash, which has no bounds.

/** A position has this many steps in a voxel, and a cell of the grid is two voxels. */
const STEPS = 1024.0;
const CELL_SHIFT = vec3u(11);
/** A little under 1, so that the parts of a crack do not jam. */
const DIAMETER = 0.95;
/** Contacts are made this far ahead. */
const MARGIN = 0.4;
const SEARCH = 1.5;
const MAX_VOXEL_CONTACTS = 6;
/** A clump does not wake one that is this many times heavier. */
const TOO_HEAVY = 200.0;

fn beginTick(bucket: u32) {
  atomicStore(&lists[2 * bucket], 0);
  atomicStore(&lists[2 * bucket + 1], 0);
  if bucket > 0 { return; }
  atomicAdd(&counters[TICK], 1);
  for (var counter = CONTACTS; counter <= CRACKS; counter++) { atomicStore(&counters[counter], 0); }
}

fn bucketOf(cell: vec3u) -> u32 {
  return 2 * ((cell.x + hashPair(hashPair(0, cell.y), cell.z)) & uniforms.gridMask);
}

struct InWorld { cell: vec3i, within: vec3f }

fn worldRatio() -> f32 {
  return f32(uniforms.ratioWhole) + f32(uniforms.ratioFraction) / 4294967296.0;
}

fn inWorld(clump: u32, arm: vec3f) -> InWorld {
  let whole = clumps[clump].whole;
  var cell = whole * i32(uniforms.ratioWhole);
  var rest = (clumps[clump].fraction + arm) * worldRatio();
  for (var axis = 0; axis < 3; axis++) {
    let product = wideProduct(whole[axis], uniforms.ratioFraction);
    cell[axis] += i32(product.y);
    rest[axis] += f32(product.x) / 4294967296.0;
  }
  return InWorld(cell + vec3i(floor(rest)), rest - floor(rest));
}

fn place(surfaceVoxel: u32) {
  let particle = surfaceVoxels[surfaceVoxel].particle;
  let clump = particles[particle].clump;
  let arm = armTo(clump, cellOf(particle));
  let position = vec3u(clumps[clump].whole * i32(STEPS) + vec3i(round((clumps[clump].fraction + arm) * STEPS)));
  var link = 0u;
  let rank = select(RESTING, 0, isAwake(clump)) | (u32(log2(clumps[clump].mass + 1) * 180) * MAX_CLUMPS) | clump;
  if !isLost(clump) {
    let bucket = bucketOf(position >> CELL_SHIFT);
    link = atomicExchange(&lists[bucket], surfaceVoxel + 1);
    atomicMax(&lists[bucket + 1], rank);
  }
  let bonds = atomicLoad(&particles[particle].bonds);
  surfaceVoxels[surfaceVoxel] = SurfaceVoxel(position, link, particle, clump, rank, bonds);
  if !isAwake(clump) { return; }

  // The field is costly to evaluate, so a voxel keeps its cell's corners until it leaves the cell.
  let cell = inWorld(clump, arm).cell;
  if all(cell == ground[surfaceVoxel].cell) && ground[surfaceVoxel].epoch == uniforms.groundEpoch { return; }
  ground[surfaceVoxel].cell = cell;
  atomicStore(&lists[uniforms.firstMiss + u32(atomicAdd(&counters[MISSES], 1))], surfaceVoxel);
}

struct Separation { normal: vec3f, gap: f32 }

fn noteHit(clump: u32, contact: u32, closing: f32, reach: f32) {
  if !isLoose(clump) || clumps[clump].mass < 2 || closing <= clumps[clump].toughness { return; }
  atomicMax(&clumps[clump].hit, ranked(sqrt(closing * reach / 200), contact));
  atomicStore(&counters[HITS], 1);
}

/** `a` and `b` are particles, and the first has the lighter clump. */
fn record(contact: u32, a: u32, b: u32, separation: Separation) {
  if contact >= arrayLength(&contacts) { return; }
  let own = particles[a].clump;
  let arm = armTo(own, cellOf(a));
  var other = NONE;
  var velocity = velocityAt(own, arm);
  if b != NONE {
    other = particles[b].clump;
    velocity -= velocityAt(other, arm + between(other, own));
  }
  let closing = -dot(velocity, separation.normal);
  let reach = 0.6 * pow(clumps[own].mass, 1.0 / 3);
  contacts[contact] = Contact(separation.normal, separation.gap, arm, 0, vec3f(0), 0, a, b, closing, reach);
  if closing <= separation.gap { return; }
  noteHit(own, contact, closing, reach);
  noteHit(other, contact, closing, reach);
}

fn collideGround(surfaceVoxel: u32) {
  if (surfaceVoxels[surfaceVoxel].rank & RESTING) != 0 { return; }
  let particle = surfaceVoxels[surfaceVoxel].particle;
  let clump = surfaceVoxels[surfaceVoxel].clump;
  let at = inWorld(clump, armTo(clump, cellOf(particle)));
  // By the cell that was sampled, should this copy of the sum round the other way.
  let t = at.within + vec3f(at.cell - ground[surfaceVoxel].cell);
  let corners = ground[surfaceVoxel].corners;
  let near = vec4f(unpack2x16snorm(corners.x), unpack2x16snorm(corners.y));
  let far = vec4f(unpack2x16snorm(corners.z), unpack2x16snorm(corners.w));
  let square = mix(near, far, t.z);
  let line = mix(square.xz, square.yw, t.x);
  let alongX = square.yw - square.xz;
  let alongZ = mix((far - near).xz, (far - near).yw, t.x);
  let gradient = vec3f(mix(alongX.x, alongX.y, t.y), line.y - line.x, mix(alongZ.x, alongZ.y, t.y));
  let value = mix(line.x, line.y, t.y);
  let slope = length(gradient);

  var separation = Separation(gradient / max(slope, 1e-9), value / (max(slope, 1e-9) * worldRatio()) - 0.5);
  if slope < 1e-3 {
    if value >= 0 { return; }
    // Buried too deep to tell the nearest way out.
    separation = Separation(normalize(vec3f(0, 1e-12, 0) - gravityAt(clump)), -1);
  }
  if separation.gap > MAX_TRAVEL + MAX_TURN { return; }
  separation.gap = max(separation.gap, -1);
  record(u32(atomicAdd(&counters[CONTACTS], 1)), particle, NONE, separation);
}

/**
 * A ball against a voxel that is drawn out halfway to each bonded neighbour, which gives a clump flat faces, and an
 * inside from which a ball is pushed out. Where a neighbour is nearer, the contact is left to it.
 */
fn separationOf(ball: SurfaceVoxel, voxel: SurfaceVoxel) -> Separation {
  let rotation = clumps[voxel.clump].rotation;
  let offset = unrotate(rotation, vec3f(vec3i(ball.position - voxel.position)) / STEPS);
  let ahead = vec3f((vec3u(voxel.bonds) >> vec3u(0, 1, 2)) & vec3u(1));
  let behind = vec3f((vec3u(voxel.bonds) >> vec3u(3, 4, 5)) & vec3u(1));
  let outside = offset - clamp(offset, -0.5 * behind, 0.5 * ahead);
  if any(outside * ahead > vec3f(0)) || any(outside * behind < vec3f(0)) { return Separation(vec3f(0), SEARCH); }
  let apart = length(outside);
  if apart > 1e-3 { return Separation(rotate(rotation, outside / apart), apart - DIAMETER); }
  let outward = normalize(1.01 * (1 - ahead) - (1 - behind));
  return Separation(rotate(rotation, outward), dot(offset, outward) - DIAMETER);
}

/** Of the 27 cells from `low` on, a bit for each that is in reach and may hold a surface voxel of higher rank. */
fn cellsToSearch(own: SurfaceVoxel, low: vec3u) -> u32 {
  let within = vec3f(own.position - (low << CELL_SHIFT)) / STEPS;
  var cells = 0u;
  for (var i = 0u; i < 27; i++) {
    let apart = max(abs(within - vec3f(2 * nthOf27(i) + 1)) - 1, vec3f(0));
    if dot(apart, apart) > SEARCH * SEARCH { continue; }
    cells |= u32(atomicLoad(&lists[bucketOf(cellFrom(low, i)) + 1]) > own.rank) << i;
  }
  return cells;
}

fn cellFrom(low: vec3u, index: u32) -> vec3u {
  return ((low + nthOf27(index)) << CELL_SHIFT) >> CELL_SHIFT;
}

struct Candidate { separation: Separation, a: u32, b: u32 }

/** A pair is met from its lower rank: the lighter side, or the one that is awake. */
fn collideVoxels(surfaceVoxel: u32) {
  let own = surfaceVoxels[surfaceVoxel];
  if (own.rank & RESTING) != 0 { return; }
  var candidates: array<Candidate, MAX_VOXEL_CONTACTS>;
  var found = 0;
  let low = (own.position - u32(SEARCH * STEPS)) >> CELL_SHIFT;
  var cells = cellsToSearch(own, low);
  var cell = low;
  var link = 0u;
  // One loop over cells and their surface voxels, so that threads do not wait for each other's longest chain at every
  // cell.
  while (link | cells) != 0 {
    if link == 0 {
      cell = cellFrom(low, firstTrailingBit(cells));
      cells &= cells - 1;
      link = atomicLoad(&lists[bucketOf(cell)]);
    }
    let other = surfaceVoxels[link - 1];
    link = other.link;
    let offset = vec3f(vec3i(own.position - other.position)) / STEPS;
    if other.rank <= own.rank || dot(offset, offset) > SEARCH * SEARCH { continue; }
    if any((other.position >> CELL_SHIFT) != cell) { continue; }
    var ball = own;
    var voxel = other;
    if (other.rank & ~RESTING) < own.rank {
      ball = other;
      voxel = own;
    }
    let separation = separationOf(ball, voxel);
    // Positions repeat every 2²² voxels.
    if separation.gap > MARGIN || length(between(own.clump, other.clump)) > 1e6 { continue; }
    if other.rank >= RESTING && has(own.clump, MOVED) && clumps[own.clump].mass * TOO_HEAVY > clumps[other.clump].mass {
      mark(other.clump, WOKEN);
    }

    var slot = found;
    if found == MAX_VOXEL_CONTACTS {
      slot = 0;
      for (var k = 1; k < MAX_VOXEL_CONTACTS; k++) {
        if candidates[k].separation.gap > candidates[slot].separation.gap { slot = k; }
      }
      if candidates[slot].separation.gap < separation.gap { continue; }
    } else { found++; }
    candidates[slot] = Candidate(separation, ball.particle, voxel.particle);
  }
  if found == 0 { return; }
  let first = atomicAdd(&counters[CONTACTS], found);
  for (var k = 0; k < found; k++) {
    record(u32(first + k), candidates[k].a, candidates[k].b, candidates[k].separation);
  }
}

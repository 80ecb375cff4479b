// Splits cracked clumps into their connected parts, by union-find, and weighs each part.

fn isCracked(particle: u32) -> bool {
  return particles[particle].clump != NONE && has(particles[particle].clump, CRACKED);
}

/** The union-find root of a particle, with path halving. */
fn rootOf(particle: u32) -> u32 {
  var at = particle;
  var up: u32;
  loop {
    up = atomicLoad(&particles[at].label);
    let above = atomicLoad(&particles[up].label);
    if above == up { break; }
    atomicMin(&particles[at].label, above);
    at = above;
  }
  return up;
}

fn join(particle: u32) {
  if !isCracked(particle) { return; }
  let bonds = atomicLoad(&particles[particle].bonds);
  for (var axis = 0u; axis < 3; axis++) {
    if (bonds & (1u << axis)) == 0 { continue; }
    var pair = vec2u(particle, particles[particle].next[axis]);
    while pair.x != pair.y {
      let roots = vec2u(rootOf(pair.x), rootOf(pair.y));
      let low = min(roots.x, roots.y);
      let high = max(roots.x, roots.y);
      if low == high { break; }
      // If another thread has hung it elsewhere meanwhile, that place is joined next.
      let was = atomicMin(&particles[high].label, low);
      pair = vec2u(low, select(was, low, was == high));
    }
  }
}

/** Gives each new part a clump that moves as the old one did. With none to spare, the part stays on. */
fn detach(particle: u32) {
  if !isCracked(particle) || atomicLoad(&particles[particle].label) != particle { return; }
  let old = particles[particle].clump;
  if clumps[old].root == particle { return; }
  let spare = atomicSub(&counters[SPARES], 1);
  if spare <= 0 {
    atomicAdd(&counters[SPARES], 1);
    return;
  }
  let clump = atomicLoad(&lists[uniforms.firstSpare + u32(spare) - 1]);
  atomicMax(&counters[CLUMP_END], i32(clump) + 1);
  clumps[clump].whole = clumps[old].whole;
  clumps[clump].fraction = clumps[old].fraction;
  clumps[clump].rotation = clumps[old].rotation;
  clumps[clump].center = clumps[old].center;
  clumps[clump].velocity = clumps[old].velocity;
  clumps[clump].spin = clumps[old].spin;
  clumps[clump].toughness = clumps[old].toughness;
  clumps[clump].fastTicks = 0;
  clumps[clump].root = particle;
  atomicStore(&clumps[clump].flags, CRACKED);
  particles[particle].clump = clump;
}

fn relabel(particle: u32) {
  if !isCracked(particle) { return; }
  let root = rootOf(particle);
  if root != particle { particles[particle].clump = particles[root].clump; }
}

fn addMoment(clump: u32, moment: i32, value: i32) {
  if value == 0 { return; }
  let low = atomicAdd(&clumps[clump].moments[2 * moment], u32(value));
  let high = u32(value >> 31) + u32(low + u32(value) < low);
  if high != 0 { atomicAdd(&clumps[clump].moments[2 * moment + 1], high); }
}

fn sumMoments(run: u32) {
  var voxels = 0u;
  var sums: array<vec3i, 3>;
  for (var particle = run * RUN; particle < (run + 1) * RUN; particle++) {
    if !isCracked(particle) { continue; }
    let clump = particles[particle].clump;
    let offset = vec3i(cellOf(particle) - cellOf(clumps[clump].root));
    voxels++;
    sums = array(sums[0] + offset, sums[1] + offset * offset, sums[2] + offset.yzx * offset.zxy);
    if !endsClumpRun(particle) { continue; }
    atomicAdd(&clumps[clump].massSum, voxels);
    for (var moment = 0; moment < 9; moment++) { addMoment(clump, moment, sums[moment / 3][moment % 3]); }
    voxels = 0;
    sums = array<vec3i, 3>();
  }
}

/** Moves the centre of mass to where it now is, and no voxel's place or velocity with it. */
fn updateMass(clump: u32) {
  if !has(clump, CRACKED) { return; }
  atomicStore(&clumps[clump].flags, MOVED);
  let mass = f32(atomicExchange(&clumps[clump].massSum, 0));
  var means: array<vec3f, 3>;
  for (var moment = 0; moment < 9; moment++) {
    let low = i32(atomicExchange(&clumps[clump].moments[2 * moment], 0));
    let high = i32(atomicExchange(&clumps[clump].moments[2 * moment + 1], 0)) - (low >> 31);
    means[moment / 3][moment % 3] = (f32(high) * 4294967296.0 + f32(low)) / mass;
  }
  let center = cellOf(clumps[clump].root) + means[0];
  let arm = armTo(clump, center);
  shift(clump, arm);
  clumps[clump].velocity = velocityAt(clump, arm);
  clumps[clump].center = center;
  clumps[clump].mass = mass;

  // A unit cube's own spread is 1/12.
  let spread = max(means[1] - means[0] * means[0], vec3f(0)) + 1.0 / 12;
  let d = spread.yzx + spread.zxy;
  let p = means[0].yzx * means[0].zxy - means[2];
  let diagonal = d.yzx * d.zxy - p * p;
  let products = p.yzx * p.zxy - d * p;
  let determinant = d.x * diagonal.x + p.z * products.z + p.y * products.y;
  clumps[clump].diagonal = diagonal / (determinant * mass);
  clumps[clump].products = products / (determinant * mass);
  // To the corner of a box with that spread.
  clumps[clump].radius = sqrt(3 * (spread.x + spread.y + spread.z));
  clumps[clump].drift = vec3f(0);
  clumps[clump].twist = 0;
  wake(clump);
}

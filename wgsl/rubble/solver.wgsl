// Solves all contacts at once, and moves the clumps. Each contact works on its own share of a clump's mass (Tonge and
// others, "Mass splitting for jitter-free parallel rigid body simulation", 2012), so their sum cannot overshoot.

/** Warm starting: the share of last tick's impulse that a contact starts with. The loss damps a heap's swaying. */
const WARM_START = 0.94;
/** The limit on that impulse, as a speed of the lighter clump, which is flung that fast if its load is taken away. */
const MAX_WARM_START = 0.1;
/** The share of an overlap that is undone in a tick. It must be less than 1 − WARM_START. */
const RECOVERY = 0.02;
const SLOP = 0.02;
/** A contact that closes faster is an impact, whose impulse would bounce if it were given again. */
const IMPACT = 0.1;
/** Whatever lies on it, a clump is kept from sinking deeper into the ground. */
const DEEPEST = 0.1;

fn accelerate(clump: u32) {
  updateMass(clump);
  atomicStore(&clumps[clump].hit, 0);
  if has(clump, WOKEN) && isLoose(clump) { wake(clump); }
  atomicStore(&clumps[clump].flags, 0);
  if isAwake(clump) { clumps[clump].velocity += gravityAt(clump); }
}

fn lighterMass(contact: Contact) -> f32 {
  var mass = 1e9;
  if isAwake(contact.a) { mass = clumps[contact.a].mass; }
  if isAwake(contact.b) { mass = min(mass, clumps[contact.b].mass); }
  return mass;
}

/**
 * A contact's share of a clump's mass. A small clump claims little of a large one, which leaves more for the ground.
 */
fn claimOn(clump: u32, contact: Contact) -> u32 {
  return 1 + u32(contact.priority * pow(lighterMass(contact) / clumps[clump].mass, 1.0 / 3));
}

fn applyContactImpulse(contact: Contact, impulse: vec3f) {
  if all(impulse == vec3f(0)) { return; }
  if isAwake(contact.a) { addImpulse(contact.a, impulse, cross(contact.arm, impulse)); }
  if isAwake(contact.b) {
    addImpulse(contact.b, -impulse, cross(impulse, contact.arm + between(contact.b, contact.a)));
  }
}

fn prepare(index: u32) {
  var contact = contacts[index];
  let particle = contact.a;
  contact.key = hashPair(hashPair(0, particle), contact.b);
  contact.a = particles[particle].clump;
  if contact.b != NONE { contact.b = particles[contact.b].clump; }
  contact.arm = armTo(contact.a, cellOf(particle));
  let nextGap = contact.gap - max(contact.closing, 0);
  let touches = nextGap < 0.05;
  contact.priority = select(64.0, 1023.0, touches);
  for (var side = 0; side < 2; side++) {
    let own = select(contact.a, contact.b, side == 1);
    if !isAwake(own) { continue; }
    atomicAdd(&clumps[own].massSum, claimOn(own, contact));
    if touches { mark(own, select(TOUCHED | SUPPORTED, TOUCHED, isAwake(contact.a ^ contact.b ^ own))); }
  }
  if contact.b == NONE {
    let rank = ranked((1 - nextGap) / 3, index);
    if rank > atomicLoad(&clumps[contact.a].deepest) { atomicMax(&clumps[contact.a].deepest, rank); }
  }
  if touches {
    let last = impulseCache[contact.key & uniforms.cacheMask];
    if last.tag == hashPair(contact.key, count(TICK) - 1) {
      contact.impulse = limited(last.impulse * WARM_START, MAX_WARM_START * lighterMass(contact));
    }
    applyContactImpulse(contact, contact.impulse);
  }
  contacts[index] = contact;
}

/** The velocity that an impulse gives the point where it acts. */
fn responseAt(clump: u32, arm: vec3f, impulse: vec3f) -> vec3f {
  return impulse / clumps[clump].mass + cross(spinFrom(clump, cross(arm, impulse)), arm);
}

fn solve(index: u32) {
  let contact = contacts[index];
  let normal = contact.normal;
  let ends = vec2u(contact.a, contact.b);
  var arms = array(contact.arm, vec3f(0));
  var velocity = velocityAt(contact.a, contact.arm);
  if isAwake(contact.b) {
    arms[1] = contact.arm + between(contact.b, contact.a);
    velocity -= velocityAt(contact.b, arms[1]);
  }
  // A lighter clump that sleeps cannot give way, so undoing the overlap would lift the heavier one, and add energy.
  let recovery = select(0, RECOVERY, isAwake(contact.a));
  let wanted = select(recovery * max(-contact.gap - SLOP, 0), -contact.gap, contact.gap > 0);
  if dot(velocity, normal) >= wanted && all(contact.impulse == vec3f(0)) { return; }

  let side = normalize(cross(normal, select(vec3f(1, 0, 0), vec3f(0, 1, 0), abs(normal.x) > 0.6)));
  let other = cross(normal, side);
  var byPush = vec3f(0);
  var bySlip = vec3f(0);
  for (var end = 0; end < 2; end++) {
    let clump = ends[end];
    if !isAwake(clump) { continue; }
    let split = f32(atomicLoad(&clumps[clump].massSum)) / f32(claimOn(clump, contact));
    let alongSide = responseAt(clump, arms[end], side);
    byPush += split * responseAt(clump, arms[end], normal);
    bySlip += split * vec3f(dot(alongSide, side), dot(responseAt(clump, arms[end], other), other), dot(alongSide, other));
  }
  let pushed = dot(contact.impulse, normal);
  let push = max(pushed + (wanted - dot(velocity, normal)) / dot(byPush, normal), 0);
  velocity += byPush * (push - pushed);
  // By the direction that yields most, so that none overshoots.
  let slipping = (bySlip.x + bySlip.y) / 2 + length(vec2f((bySlip.x - bySlip.y) / 2, bySlip.z));
  let grip = contact.impulse - velocity / slipping;
  let impulse = normal * push + limited(grip - normal * dot(grip, normal), uniforms.friction * push);
  contacts[index].impulse = impulse;
  applyContactImpulse(contact, impulse - contact.impulse);
}

fn cacheImpulse(index: u32) {
  let contact = contacts[index];
  if contact.closing > IMPACT || all(contact.impulse == vec3f(0)) { return; }
  impulseCache[contact.key & uniforms.cacheMask] = CachedImpulse(contact.impulse, hashPair(contact.key, count(TICK)));
}

fn applyImpulses(clump: u32) {
  if !isAwake(clump) { return; }
  var change: array<vec3f, 2>;
  for (var i = 0; i < 6; i++) {
    change[i / 3][i % 3] = f32(atomicLoad(&clumps[clump].deltaVelocity[i])) / IMPULSE_UNIT;
    atomicStore(&clumps[clump].deltaVelocity[i], 0);
  }
  clumps[clump].velocity += change[0];
  clumps[clump].spin += change[1] / clumps[clump].radius;
}

/** Blasts between two ticks add up, and would overflow the velocity changes of the next. */
fn applyBlastImpulses(clump: u32) {
  if !isAwake(clump) { return; }
  applyImpulses(clump);
  clumps[clump].velocity = limited(clumps[clump].velocity, MAX_TRAVEL);
  clumps[clump].spin = limited(clumps[clump].spin, MAX_TURN / clumps[clump].radius);
}

/** Solves the deepest ground contact last, since a few iterations cannot hold up a small clump under a large one. */
fn solveGround(clump: u32, contact: Contact) {
  let normal = contact.normal;
  let excess = -dot(velocityAt(clump, contact.arm), normal) - max(contact.gap + DEEPEST, 0);
  let impulse = normal * (max(excess, 0) / dot(responseAt(clump, contact.arm, normal), normal));
  clumps[clump].velocity += impulse / clumps[clump].mass;
  clumps[clump].spin += spinFrom(clump, cross(contact.arm, impulse));
  shift(clump, normal * clamp(-DEEPEST - contact.gap, 0, 0.25));
}

fn integrate(clump: u32) {
  if !isAwake(clump) { return; }
  applyImpulses(clump);
  atomicStore(&clumps[clump].massSum, 0);
  let deepest = atomicExchange(&clumps[clump].deepest, 0);
  if deepest != 0 { solveGround(clump, contacts[deepest % MAX_CONTACTS]); }

  let radius = clumps[clump].radius;
  let velocity = limited(clumps[clump].velocity, MAX_TRAVEL);
  // Contacts act at a voxel's centre, so its corners are missing: this stands in for them.
  let rolling = select(1, 1 - 0.1 / (radius * radius), has(clump, TOUCHED));
  let spin = limited(clumps[clump].spin * rolling, MAX_TURN / radius);
  let rotation = clumps[clump].rotation;
  let turned = vec4f(rotation.w * spin + cross(spin, rotation.xyz), -dot(spin, rotation.xyz));
  clumps[clump].rotation = normalize(rotation + turned / 2);
  shift(clump, velocity);
  clumps[clump].velocity = velocity;
  clumps[clump].spin = spin;

  clumps[clump].drift += velocity;
  clumps[clump].twist += length(spin) * radius;
  clumps[clump].restingTicks++;
  clumps[clump].fastTicks = select(0, clumps[clump].fastTicks + 1, length(velocity) > MAX_TRAVEL / 2);
  if max(length(clumps[clump].drift), clumps[clump].twist / 2) > uniforms.sleepDistance {
    clumps[clump].drift = vec3f(0);
    clumps[clump].twist = 0;
    clumps[clump].restingTicks = 0;
    mark(clump, MOVED);
  }
  // Only on the ground or on a sleeping clump, so a heap falls asleep from the bottom up.
  if (clumps[clump].restingTicks > uniforms.restTicks && has(clump, SUPPORTED)) || isLost(clump) {
    clumps[clump].state = ASLEEP;
    clumps[clump].velocity = vec3f(0);
    clumps[clump].spin = vec3f(0);
  }
}

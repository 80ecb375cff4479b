// Gives bonds their strengths, and breaks them under blasts and impacts.

/** In voxels: three patterns of Voronoi cells. A bond is weakest where it crosses a wall of the coarsest. */
const GRAINS = vec3f(15, 6.5, 3);
/** So many grades double a bond's strength. Each pattern has as many. */
const GRADES = 3u;
/** What lies this far past a blast or an edit may be resting on what it moves. */
const WAKE_MARGIN = 128.0;

fn grainAt(point: vec3f, seed: u32) -> u32 {
  var nearest = 9.0;
  var grain = 0u;
  for (var i = 0u; i < 27; i++) {
    let cell = vec3u(point) + nthOf27(i);
    let name = hashPair(seed, cell.x | (cell.y << 10) | (cell.z << 20));
    let offset = vec3f(cell) - 1 + vec3f(threeFields(name)) / 1024 - point;
    if dot(offset, offset) < nearest {
      nearest = dot(offset, offset);
      grain = name;
    }
  }
  return grain;
}

fn gradeBonds(particle: u32) {
  let clump = particles[particle].clump;
  if clump == NONE || !has(clump, CRACKED) { return; }
  // By the cell and not the particle, so that a model that is restored into other pages is as strong as it was.
  let name = hashPair(uniforms.seed, particles[particle].cell % OWN_COLOR);
  var grades: vec3u;
  for (var axis = 0u; axis < 3; axis++) { grades[axis] = 3 * GRADES + hashPair(name, axis) % GRADES; }
  for (var pattern = 2; pattern >= 0; pattern--) {
    var grains: vec4u;
    for (var i = 0u; i < 4; i++) {
      let cell = cellOf(particle) + vec3f(vec3u(i) == vec3u(0, 1, 2));
      grains[i] = grainAt(cell / GRAINS[pattern], hashPair(uniforms.seed, u32(pattern)));
    }
    grades = select(grades, u32(pattern) * GRADES + (grains.xyz ^ grains.www) % GRADES, grains.xyz != grains.www);
  }
  let bonds = atomicOr(&particles[particle].bonds, (grades.x << 8) | (grades.y << 12) | (grades.z << 16));
  if (bonds & ALL_BONDS) != ALL_BONDS { expose(particle); }
  atomicStore(&counters[CRACKS], 1);
}

fn unbond(particle: u32, bond: u32) {
  if (atomicAnd(&particles[particle].bonds, ~(1u << bond)) & ALL_BONDS) == ALL_BONDS { expose(particle); }
}

/** Breaks those of its three forward bonds that a shock of this speed is too much for. */
fn breakBonds(particle: u32, clump: u32, shock: f32) {
  atomicStore(&particles[particle].label, particle);
  if shock <= clumps[clump].toughness { return; }
  let bonds = atomicLoad(&particles[particle].bonds);
  for (var axis = 0u; axis < 3; axis++) {
    let strength = clumps[clump].toughness * exp2(f32((bonds >> (8 + 4 * axis)) & 15) / f32(GRADES));
    if (bonds & (1u << axis)) == 0 || shock <= strength { continue; }
    unbond(particle, axis);
    unbond(particles[particle].next[axis], axis + 3);
    mark(clump, CRACKED);
    if count(CRACKS) == 0 { atomicStore(&counters[CRACKS], 1); }
  }
}

fn crackByHits(particle: u32) {
  let clump = particles[particle].clump;
  if clump == NONE { return; }
  let hit = atomicLoad(&clumps[clump].hit);
  if hit == 0 { return; }
  let contact = contacts[hit % MAX_CONTACTS];
  let struck = select(contact.b, contact.a, particles[contact.a].clump == clump);
  let away = (cellOf(particle) - cellOf(struck)) / contact.reach;
  breakBonds(particle, clump, contact.closing / (1 + dot(away, away)));
}

fn wake(clump: u32) {
  clumps[clump].state = AWAKE;
  clumps[clump].restingTicks = 0;
}

fn wakeNear(clump: u32) {
  let apart = length(offsetFrom(uniforms.at, uniforms.atFraction, clump)) - clumps[clump].radius;
  if isLoose(clump) && apart < uniforms.range + WAKE_MARGIN { wake(clump); }
}

/** From the blast to a point of the clump. */
fn fromBlast(clump: u32, arm: vec3f) -> vec3f {
  return offsetFrom(uniforms.at, uniforms.atFraction, clump) + arm;
}

fn blastSpeed(apart: f32) -> f32 {
  let share = uniforms.core / max(apart, uniforms.core);
  return select(0, uniforms.speed * share * share, apart <= uniforms.range);
}

fn crackByBlast(particle: u32) {
  let clump = particles[particle].clump;
  if isAwake(clump) {
    breakBonds(particle, clump, blastSpeed(length(fromBlast(clump, armTo(clump, cellOf(particle))))));
  }
}

/** Sums a run of particles before it touches their clump, which may have millions. */
fn applyBlast(run: u32) {
  var impulse = vec3f(0);
  var angular = vec3f(0);
  for (var particle = run * RUN; particle < (run + 1) * RUN; particle++) {
    let clump = particles[particle].clump;
    if !isAwake(clump) { continue; }
    let arm = armTo(clump, cellOf(particle));
    let outward = fromBlast(clump, arm);
    let own = outward * (min(blastSpeed(length(outward)), MAX_TRAVEL) / max(length(outward), 1e-6));
    impulse += own;
    angular += cross(arm, own);
    if !endsClumpRun(particle) { continue; }
    // A lone cube is struck off its centre, and tumbles.
    if clumps[clump].mass == 1 { angular = cross(vec3f(threeFields(hashPair(1, particle))) / 8192 - 0.0625, own); }
    addImpulse(clump, impulse, angular);
    impulse = vec3f(0);
    angular = vec3f(0);
  }
}

fn endsClumpRun(particle: u32) -> bool {
  return (particle + 1) % RUN == 0 || particles[particle + 1].clump != particles[particle].clump;
}

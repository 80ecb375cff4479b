// Counts the clumps, casts rays, recolours voxels, hands sleeping clumps to a bake, and frees them after it.

fn resetCounts(only: u32) {
  atomicStore(&counters[INSTANCES], i32((count(SURFACE_VOXELS) + CUBES_AN_INSTANCE - 1) / CUBES_AN_INSTANCE));
  atomicStore(&counters[CLUMPS], 0);
  atomicStore(&counters[AWAKE_VOXELS], 0);
  for (var i = 0u; i < 6; i++) { atomicStore(&counters[BOUNDS + i], -0x7fffffff); }
}

fn countClumps(clump: u32) {
  if clumps[clump].state == VACANT { return; }
  atomicAdd(&counters[CLUMPS], 1);
  if isAwake(clump) { atomicAdd(&counters[AWAKE_VOXELS], i32(clumps[clump].mass)); }
  // The radius is a guess, but no voxel is farther from the centre than there are voxels, or than a lattice is wide.
  let reach = i32(min(clumps[clump].mass, 1774)) + 1;
  for (var i = 0u; i < 6; i++) {
    let bound = clumps[clump].whole[i % 3] * select(1, -1, i < 3) + reach;
    if bound > atomicLoad(&counters[BOUNDS + i]) { atomicMax(&counters[BOUNDS + i], bound); }
  }
}

/** Keeps the nearest hit as an integer, since positive floats have the order of their bits. */
fn castRay(surfaceVoxel: u32) {
  let particle = surfaceVoxels[surfaceVoxel].particle;
  let clump = particles[particle].clump;
  let rotation = clumps[clump].rotation;
  let toCube = unrotate(rotation, offsetFrom(uniforms.at, uniforms.atFraction, clump) + armTo(clump, cellOf(particle)));
  let own = unrotate(rotation, uniforms.direction);
  let along = select(own, vec3f(1e-12), abs(own) < vec3f(1e-12));
  let near = toCube / along - 0.5 / abs(along);
  let far = toCube / along + 0.5 / abs(along);
  let enters = max(max(near.x, near.y), max(near.z, 0));
  if enters <= min(min(far.x, far.y), far.z) { atomicMin(&counters[NEAREST], bitcast<i32>(abs(enters))); }
}

fn take(clump: u32) {
  if clumps[clump].state == ASLEEP { clumps[clump].state = uniforms.taken; }
}

fn takeAny(clump: u32) {
  if clumps[clump].state != VACANT { clumps[clump].state = uniforms.taken; }
}

/** Leaves the lost clumps taken, to be swept. */
fn restoreLanded(clump: u32) {
  if clumps[clump].state == uniforms.taken && !isLost(clump) { wake(clump); }
}

/** Returns a taken clump to the simulation. It is woken, since it missed whatever happened meanwhile. */
fn restore(clump: u32) {
  if clumps[clump].state != uniforms.taken { return; }
  if isLost(clump) { clumps[clump].state = ASLEEP; } else { wake(clump); }
}

fn recolor(particle: u32) {
  let isPlain = (particles[particle].cell & OWN_COLOR) == 0;
  if isPlain && (particles[particle].color >> 24) == (uniforms.color >> 24) { particles[particle].color = uniforms.color; }
}

/** Lists the surface voxels afresh, without the taken ones. */
fn sweepParticles(particle: u32) {
  let clump = particles[particle].clump;
  if clump == NONE { return; }
  if clumps[clump].state == uniforms.taken { particles[particle].clump = NONE; }
  else if (atomicLoad(&particles[particle].bonds) & ALL_BONDS) != ALL_BONDS { expose(particle); }
}

fn sweepClumps(clump: u32) {
  if clumps[clump].state != uniforms.taken { return; }
  clumps[clump].state = VACANT;
  if clump >= uniforms.firstFragment {
    atomicStore(&lists[uniforms.firstSpare + u32(atomicAdd(&counters[SPARES], 1))], clump);
  }
}

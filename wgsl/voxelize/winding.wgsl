// The generalized winding number of the caps (Jacobson, Kavan and Sorkine-Hornung, 2013), with far clusters of them
// taken as dipoles (Barill, Dickson, Schmidt, Levin and Jacobson, 2018).

const FULL_ANGLE = 12.566370614359172;

// Where a point's sign is read, in steps. A solid angle has no value on a triangle's edge, and the caps of a mesh that
// lies neatly on the grid have edges through samples, so an open mesh is read a few thousandths of a voxel aside.
fn probeAt(point: vec3f) -> vec3i {
  return toSteps(point) - select(vec3i(0), vec3i(11, 7, 3), job.capCount > 0);
}

// Ties are broken as if the mesh had moved by (ε, ε², ε³). Rays and solid angles thus agree on every side.
fn signAfterMove(value: f32, gradient: vec3f) -> f32 {
  if (value != 0.0) { return sign(value); }
  if (gradient.x != 0.0) { return sign(gradient.x); }
  return sign(select(gradient.z, gradient.y, gradient.y != 0.0));
}

// By the formula of Van Oosterom and Strackee.
fn solidAngle(triangle: Triangle, probe: vec3i) -> f32 {
  let a = toSteps(triangle.a) - probe;
  let b = toSteps(triangle.b) - probe;
  let c = toSteps(triangle.c) - probe;
  let triple = exactTriple(a, b, c);
  let side = signAfterMove(triple, exactCross(b - a, c - a));
  let p = vec3f(a) / STEPS;
  let q = vec3f(b) / STEPS;
  let r = vec3f(c) / STEPS;
  let spread = length(p) * (length(q) * length(r) + dot(q, r)) + length(q) * dot(r, p) + length(r) * dot(p, q);
  return 2.0 * side * abs(atan2(max(abs(triple), 1.0) / (STEPS * STEPS * STEPS), spread));
}

fn capWindingAt(point: vec3f) -> f32 {
  let probe = probeAt(point);
  var angle = 0.0;
  for (var node = 0u; node + 1 < job.capCount * 2; ) {
    let cluster = clusters[node];
    let isLeaf = cluster.onward >= LEAF;
    let offset = cluster.centre - point;
    let squared = dot(offset, offset);
    node++;
    if (squared > cluster.farSquared) {
      angle += dot(offset, cluster.area) / (squared * sqrt(squared));
      if (!isLeaf) { node = cluster.onward; }
    } else if (isLeaf) {
      angle += solidAngle(triangleOf(job.triangleCount + cluster.onward - LEAF), probe);
    }
  }
  return angle / FULL_ANGLE;
}

// Away from the caps, a brick has one rounded value if its corners agree by a margin as wide as their spread.
@compute @workgroup_size(LIST_GROUP)
fn settleBricks(@builtin(global_invocation_id) id: vec3u) {
  let brick = listIndex(id);
  if (brick >= brickCount()) { return; }
  bricks[brick].capWinding = UNSETTLED;
  if ((atomicLoad(&bricks[brick].marks) & NEAR_CAP) != 0) { return; }
  var low = 1e9;
  var high = -1e9;
  for (var corner = 0u; corner < 8; corner++) {
    let value = capWindingAt(vec3f(brickAt(brick) * 8 + ((vec3u(corner) >> vec3u(0, 1, 2)) & vec3u(1)) * 7));
    low = min(low, value);
    high = max(high, value);
  }
  let rounded = round(2.0 * low - high);
  if (rounded == round(2.0 * high - low)) { bricks[brick].capWinding = i32(rounded); }
}

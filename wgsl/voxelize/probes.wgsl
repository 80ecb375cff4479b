// Probes a point of a triangle: the signs along the lines of samples that cross its plane most squarely, and the
// faces behind it. src/import/voxelizer/surface/sign-probe.ts and thickness.ts read the same things.

// Air on one side and at least two solid samples on the other.
const SKIN = 1u;
// Solid on both sides.
const BURIED = 2u;
// Air on one side and a single solid sample on the other.
const SHALLOW = 4u;
// Air on both sides.
const BARE = 8u;

// How far, in voxels, a curved surface may have left the plane at a nearby line.
const CURVE_SLACK = 0.25;
// In voxels. A thicker part has two samples across it wherever it lies.
const GAUGE_REACH = 2.1;
// The two sides of a very thin part may pass through each other, by up to this many voxels.
const CROSSED_REACH = 1.0;
// The cosine of the widest angle at which two faces still count as the sides of a plate or wire.
const PARALLEL = 0.9;
// Lets a ray hit the very edge of a triangle.
const EDGE_SLACK = 1e-5;
const NOTHING_BEHIND = 1e9;

// `along` is the unit vector of the lines' axis, and `u` and `v` are those of the two others.
struct SurfacePoint { point: vec3f, normal: vec3f, along: vec3f, u: vec3f, v: vec3f }

fn surfacePointAt(point: vec3f, normal: vec3f) -> SurfacePoint {
  let along = vec3f(vec3u(longestAxis(normal)) == vec3u(0, 1, 2));
  return SurfacePoint(point, normal, along, along.zxy, along.yzx);
}

// Reads the gap between a sample and the next one along the line.
fn readGap(below: vec3i, along: vec3i) -> u32 {
  let solidBelow = storedAt(below) < 0;
  if (solidBelow == (storedAt(below + along) < 0)) { return select(BARE, BURIED, solidBelow); }
  return select(SHALLOW, SKIN, storedAt(below + along * select(2, -1, solidBelow)) < 0);
}

// `through` is any point of the line.
fn readLine(surfacePoint: SurfacePoint, through: vec3f) -> u32 {
  let foot = through * (1.0 - surfacePoint.along);
  let height = dot(surfacePoint.point - foot, surfacePoint.normal) / dot(surfacePoint.along, surfacePoint.normal);
  let found = readGap(vec3i(foot + surfacePoint.along * floor(height)), vec3i(surfacePoint.along));
  let other = floor(height + select(CURVE_SLACK, -CURVE_SLACK, fract(height) < 0.5));
  if (found == SKIN || other == floor(height)) { return found; }
  return select(found, SKIN, readGap(vec3i(foot + surfacePoint.along * other), vec3i(surfacePoint.along)) == SKIN);
}

// All that the squares of lines within one, two and three voxels of the point show, as bits.
fn readLinesAround(surfacePoint: SurfacePoint, reach: i32) -> vec3u {
  var found = vec3u();
  for (var j = 1 - reach; j <= reach; j++) {
    for (var i = 1 - reach; i <= reach; i++) {
      let line = readLine(surfacePoint, floor(surfacePoint.point) + surfacePoint.u * f32(i) + surfacePoint.v * f32(j));
      let ring = max(max(i, 1 - i), max(j, 1 - j));
      found |= select(vec3u(), vec3u(line), vec3i(ring) <= vec3i(1, 2, 3));
    }
  }
  return found;
}

// Möller and Trumbore's test, along minus the point's normal, against the back of a triangle.
fn exitThrough(triangle: Triangle, surfacePoint: SurfacePoint) -> f32 {
  let ab = triangle.b - triangle.a;
  let ac = triangle.c - triangle.a;
  let p = cross(surfacePoint.normal, ac);
  let determinant = dot(ab, p);
  if (determinant <= 0.0) { return NOTHING_BEHIND; }
  let offset = surfacePoint.point - triangle.a;
  let q = cross(offset, ab);
  let weights = vec2f(dot(offset, p), dot(surfacePoint.normal, q)) / determinant;
  if (min(weights.x, weights.y) < -EDGE_SLACK || weights.x + weights.y > 1.0 + EDGE_SLACK) { return NOTHING_BEHIND; }
  return -dot(ac, q) / determinant;
}

// `slender` if a face that is about parallel lies close behind, which is not so at the edge of a solid.
struct Gauge { thickness: f32, slender: bool }

fn gaugeAt(surfacePoint: SurfacePoint) -> Gauge {
  var gauge = Gauge(NOTHING_BEHIND, false);
  var isCrossed = false;
  let brick = brickIndex(vec3u(surfacePoint.point + 0.5) / 8);
  for (var next = atomicLoad(&bricks[brick].head); next != 0; next = links[next - 1].next) {
    let facet = links[next - 1].facet;
    if (facet >= job.triangleCount) { continue; }
    let triangle = triangleOf(facet);
    let depth = exitThrough(triangle, surfacePoint);
    isCrossed |= depth < 0.0 && depth > -CROSSED_REACH;
    if (depth < 0.0 || depth >= GAUGE_REACH) { continue; }
    gauge.thickness = min(gauge.thickness, depth);
    gauge.slender |= dot(normalize(areaVector(triangle)), surfacePoint.normal) < -PARALLEL;
  }
  if (isCrossed && gauge.thickness == NOTHING_BEHIND) { gauge.thickness = 0.0; }
  return gauge;
}

// One octave of Worley noise, as src/kernels/assembly/noise/cellular.ts has it.

/** Two points always lie within √3, so no cell three steps away can hold one of the nearest two. */
const CELL_STEPS = 5;

/** Chris Wellons's lowbias32. */
fn scramble(word: u32) -> u32 {
  let once = (word ^ (word >> 16)) * 0x7feb352d;
  let twice = (once ^ (once >> 15)) * 0x846ca68b;
  return twice ^ (twice >> 16);
}

/** The cells at one step along one axis. */
struct Slab { cell: u32, toWall: f32, squaredGap: f32 }

/** Steps go 0, 1, -1, 2, -2 towards the nearer wall, which is by rising distance. */
fn slabAt(place: vec2u, index: i32) -> Slab {
  let within = fractionOf(place.x);
  let step = ((index + 1) >> 1) * select(-1, 1, ((index & 1) == 1) != (within < 0.5));
  let toWall = f32(step) - within;
  let gap = max(max(toWall, -1 - toWall), 0);
  return Slab(((place.x >> 24) | (place.y << 8)) + u32(step), toWall, gap * gap);
}

fn cellPlace(octave: Octave, place: Place, axis: u32) -> vec2u {
  let whole = wideSum(wideProduct(place.whole[axis], octave.scale), vec2u(octave.offsets[axis], 0));
  return wideSum(whole, vec2u(u32(place.fraction[axis] * f32(octave.scale)), 0));
}

fn cellular(octave: Octave, place: Place, basis: u32) -> f32 {
  let places = array(cellPlace(octave, place, 0), cellPlace(octave, place, 1), cellPlace(octave, place, 2));
  var nearest = 4.0;
  var second = 4.0;
  var limit = 4.0;
  var owner = 0u;
  for (var i = 0; i < CELL_STEPS; i++) {
    let x = slabAt(places[0], i);
    if x.squaredGap > limit { break; }
    let hashX = scramble(octave.skew + x.cell);
    for (var j = 0; j < CELL_STEPS; j++) {
      let y = slabAt(places[1], j);
      if x.squaredGap + y.squaredGap > limit { break; }
      let hashY = scramble(hashX + y.cell);
      for (var k = 0; k < CELL_STEPS; k++) {
        let z = slabAt(places[2], k);
        if x.squaredGap + y.squaredGap + z.squaredGap > limit { break; }
        let hash = scramble(hashY + z.cell);
        let way = vec3f(x.toWall, y.toWall, z.toWall) + vec3f((vec3u(hash) >> vec3u(0, 10, 20)) & vec3u(1023)) / 1024;
        let squared = dot(way, way);
        if squared < nearest || (squared == nearest && hash < owner) { owner = hash; }
        second = min(second, max(nearest, squared));
        nearest = min(nearest, squared);
        limit = select(second, nearest, basis == CELL_DISTANCE);
      }
    }
  }
  if basis == CELL_ID { return fractionOf(scramble(owner) >> 8); }
  return min(select(sqrt(nearest), sqrt(second) - sqrt(nearest), basis == CELL_EDGE), 1);
}

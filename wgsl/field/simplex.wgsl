// One octave of simplex noise, as src/kernels/assembly/noise/simplex.ts has it. A lattice coordinate is 8.24 fixed
// point.

const SIXTH = 1.0 / 6.0;
const UNSKEW_2D = 0.21132486540518713;

fn fractionOf(fixed: u32) -> f32 {
  return f32(fixed & 0xffffff) / 16777216.0;
}

/** The gradients of a square's corners (0,0), (1,0), (0,1) and (1,1), a byte each from the top down. */
fn squareAt(u: u32, row: u32) -> u32 {
  return tables[SQUARES + (((row & 255) << 8) | (u >> 24))];
}

/** Takes the gradient from the top byte: two signed bits for each axis. */
fn corner(gradients: u32, offset: vec3f, reach: f32) -> f32 {
  let gradient = vec3f(vec3i(vec3u(gradients) << vec3u(0, 2, 4)) >> vec3u(30));
  let t = max(reach - dot(offset, offset), 0);
  return (t * t) * (t * t) * dot(gradient, offset);
}

fn simplex2(lattice: vec2u) -> f32 {
  let skewed = vec2f(fractionOf(lattice.x), fractionOf(lattice.y));
  let first = skewed - (skewed.x + skewed.y) * UNSKEW_2D;
  let square = squareAt(lattice.x, lattice.y >> 24);
  let xFirst = skewed.x > skewed.y;
  let middle = first + UNSKEW_2D - select(vec2f(0, 1), vec2f(1, 0), xFirst);
  return 70 * (corner(square, vec3f(first, 0), 0.5) +
    corner(square << select(16u, 8u, xFirst), vec3f(middle, 0), 0.5) +
    corner(square << 24, vec3f(first + (2 * UNSKEW_2D - 1), 0), 0.5));
}

fn corner3(near: u32, far: u32, step: vec3<bool>, offset: vec3f) -> f32 {
  return corner(select(near, far, step.z) << (u32(step.x) * 8 + u32(step.y) * 16), offset - vec3f(step), 0.6);
}

fn simplex3(lattice: vec3u) -> f32 {
  let skewed = vec3f(fractionOf(lattice.x), fractionOf(lattice.y), fractionOf(lattice.z));
  let first = skewed - (skewed.x + skewed.y + skewed.z) * SIXTH;
  let layers = tables[LAYERS + (lattice.z >> 24)];
  let near = squareAt(lattice.x, (lattice.y >> 24) + layers);
  let far = squareAt(lattice.x, (lattice.y >> 24) + (layers >> 8));
  let xOverY = skewed.x >= skewed.y;
  let yOverZ = skewed.y >= skewed.z;
  let xOverZ = skewed.x >= skewed.z;
  // The second corner is one step along the largest coordinate, and the third along all but the smallest.
  let second = vec3(xOverY & xOverZ, yOverZ & !xOverY, !yOverZ & !xOverZ);
  let third = vec3(xOverY | xOverZ, yOverZ | !xOverY, !yOverZ | !xOverZ);
  return 32 * (corner(near, first, 0.6) +
    corner3(near, far, second, first + SIXTH) +
    corner3(near, far, third, first + 2 * SIXTH) +
    corner(far << 24, first - 0.5, 0.6));
}

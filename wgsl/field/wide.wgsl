// 64-bit integers, which WGSL lacks, as a low and a high word.

fn wideSum(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn wideProduct(factor: i32, b: u32) -> vec2u {
  let a = u32(factor);
  let low = (a & 0xffff) * (b & 0xffff);
  let middle = (a >> 16) * (b & 0xffff) + (low >> 16);
  let other = (a & 0xffff) * (b >> 16) + (middle & 0xffff);
  let high = (a >> 16) * (b >> 16) + (middle >> 16) + (other >> 16);
  return vec2u(a * b, high - select(0, b, factor < 0));
}

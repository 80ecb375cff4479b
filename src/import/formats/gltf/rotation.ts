const TERMS = 15;

/** To within 1e-14 for a few turns, by Taylor's series. Engines round Math's own sine and cosine differently. */
export function cosineAndSine(radians: number): [cos: number, sin: number] {
  const angle = radians % (2 * Math.PI);
  const nearest = angle - Math.round(angle / (2 * Math.PI)) * 2 * Math.PI;
  let [cos, sin] = [1, 1];
  for (let power = 2 * TERMS; power > 0; power -= 2) {
    cos = 1 - (cos * nearest * nearest) / (power * (power - 1));
    sin = 1 - (sin * nearest * nearest) / (power * (power + 1));
  }
  return [cos, sin * nearest];
}

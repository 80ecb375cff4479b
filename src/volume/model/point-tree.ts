// A bounding volume hierarchy over points, for distances beyond a model's band.
const LEAF_POINTS = 12;

/** A tree of bounding boxes over points, which finds how far the nearest one is. */
export class PointTree {
  /** Per node: the lowest corner, then the highest. */
  private readonly boxes: number[] = [];
  /** Per node: its first point, the end of its points, and its second child (0 in a leaf). The first child is next. */
  private readonly links: number[] = [];
  /** The current query: x, y, z and the best squared distance. In an array, since doubles passed to calls are boxed. */
  private readonly query = new Float64Array(4);

  /** Takes over `points`, three numbers each, and reorders them. */
  constructor(private readonly points: Float32Array) {
    this.build(0, points.length / 3);
  }

  /** The squared distance to the nearest point, or `limit` squared if that is less. */
  nearestSquared(x: number, y: number, z: number, limit: number): number {
    const { query } = this;
    query[0] = x;
    query[1] = y;
    query[2] = z;
    query[3] = limit * limit;
    if (this.boxSquared(0) < query[3]) this.search(0);
    return query[3];
  }

  private search(node: number): void {
    const { links, points, query } = this;
    const second = links[node * 3 + 2];
    if (second === 0) {
      for (let at = links[node * 3] * 3, end = links[node * 3 + 1] * 3; at < end; at += 3) {
        const dx = points[at] - query[0];
        const dy = points[at + 1] - query[1];
        const dz = points[at + 2] - query[2];
        const squared = dx * dx + dy * dy + dz * dz;
        if (squared < query[3]) query[3] = squared;
      }
      return;
    }
    const toFirst = this.boxSquared(node + 1);
    const toSecond = this.boxSquared(second);
    if (toFirst <= toSecond && toFirst < query[3]) this.search(node + 1);
    if (toSecond < query[3]) this.search(second);
    if (toFirst > toSecond && toFirst < query[3]) this.search(node + 1);
  }

  private boxSquared(node: number): number {
    const { boxes, query } = this;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const below = boxes[node * 6 + axis] - query[axis];
      const above = query[axis] - boxes[node * 6 + 3 + axis];
      if (below > 0) squared += below * below;
      else if (above > 0) squared += above * above;
    }
    return squared;
  }

  /** Halves the longest side, until few points are left or they all coincide. */
  private build(first: number, end: number): void {
    const { boxes, links, points } = this;
    const node = links.length / 3;
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    let longest = 0;
    for (let axis = 0; axis < 3; axis++) {
      for (let at = first * 3 + axis; at < end * 3; at += 3) {
        if (points[at] < box[axis]) box[axis] = points[at];
        if (points[at] > box[axis + 3]) box[axis + 3] = points[at];
      }
      if (box[axis + 3] - box[axis] > box[longest + 3] - box[longest]) longest = axis;
    }
    boxes.push(...box);
    links.push(first, end, 0);
    if (end - first <= LEAF_POINTS || box[longest] === box[longest + 3]) return;
    const middle = this.partition(first, end, longest, (box[longest] + box[longest + 3]) / 2);
    this.build(first, middle);
    links[node * 3 + 2] = links.length / 3;
    this.build(middle, end);
  }

  private partition(first: number, end: number, axis: number, plane: number): number {
    const { points } = this;
    let middle = first;
    for (let point = first; point < end; point++) {
      if (points[point * 3 + axis] >= plane) continue;
      for (let part = 0; part < 3; part++) {
        const swapped = points[middle * 3 + part];
        points[middle * 3 + part] = points[point * 3 + part];
        points[point * 3 + part] = swapped;
      }
      middle++;
    }
    return middle;
  }
}

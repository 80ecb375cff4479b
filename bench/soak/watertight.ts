// Judges the surface on show after each swap, by the chunks' public arrays. Edges that a chunk pairs up by itself are
// dropped at once, so a swap costs only its own chunks and the rim of the view.
import type { Chunk, Vec3, WorldEvents } from 'karst';

/** An edge on a chunk's border, and the triangles that run along it each way. */
interface Edge {
  readonly key: number;
  readonly at: Vec3;
  readonly uses: [number, number];
}

interface EdgeUse {
  readonly edge: Edge;
  readonly way: number;
}

/** The directed edges, as pairs of vertices, that have no opposite twin in the chunk. */
function unpairedEdges(chunk: Chunk): number[] {
  const { indices } = chunk;
  const vertexCount = chunk.positions.length / 3;
  const lists = new Int32Array(3 * vertexCount + indices.length).fill(-1);
  // For each vertex: its first corner, and the last vertex that was seen to have an edge to it, and one from it.
  const [first, ledTo, ledFrom, next] = [0, 1, 2, 3].map((i) => lists.subarray(i * vertexCount));
  for (let corner = 0; corner < indices.length; corner++) {
    next[corner] = first[indices[corner]];
    first[indices[corner]] = corner;
  }
  const unpaired = [];
  for (let from = 0; from < vertexCount; from++) {
    for (let corner = first[from]; corner >= 0; corner = next[corner]) {
      ledFrom[indices[corner % 3 === 0 ? corner + 2 : corner - 1]] = from;
    }
    for (let corner = first[from]; corner >= 0; corner = next[corner]) {
      const to = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
      if (ledTo[to] === from) throw new Error(`An edge is used twice at ${JSON.stringify(pointOf(chunk, from))}.`);
      ledTo[to] = from;
      if (ledFrom[to] !== from) unpaired.push(from, to);
    }
  }
  return unpaired;
}

const pointOf = ({ origin, positions }: Chunk, vertex: number): Vec3 => ({
  x: origin.x + positions[3 * vertex],
  y: origin.y + positions[3 * vertex + 1],
  z: origin.z + positions[3 * vertex + 2],
});

const coordinates = new Float64Array(6);
const words = new Int32Array(coordinates.buffer);

/** 53 bits of a hash of the exact positions. Text would be several times slower. */
function keyOf(a: Vec3, b: Vec3): number {
  coordinates.set([a.x, a.y, a.z, b.x, b.y, b.z]);
  let [low, high] = [1, 2];
  for (let i = 0; i < words.length; i++) {
    low = Math.imul(low ^ words[i], 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high ^ low, 0xc2b2ae35);
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

const squaredDistance = (a: Vec3, b: Vec3): number => (a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2;

export class WatertightChecker {
  private readonly shown = new Map<Chunk, EdgeUse[]>();
  private readonly edges = new Map<number, Edge>();
  private readonly open = new Set<Edge>();
  /** The view lags behind the viewer, so it may be that of any of these places. Oldest first. */
  private trail: Vec3[] = [];

  constructor(private readonly viewDistance: number) {}

  follow(position: Vec3): void {
    this.trail.push(position);
  }

  checkSwap({ added, removed }: WorldEvents['swap']): void {
    for (const chunk of removed) this.remove(chunk);
    for (const chunk of added) this.add(chunk);
    this.checkRim();
  }

  /** For a world at rest, whose view has caught up. */
  checkRest(chunks: Chunk[]): void {
    if (chunks.length === 0) throw new Error('No ground is on show.');
    if (chunks.length !== this.shown.size || !chunks.every((chunk) => this.shown.has(chunk))) {
      throw new Error('chunks() is not the sum of the swaps.');
    }
    this.trail = this.trail.slice(-1);
    this.checkRim();
  }

  private checkRim(): void {
    for (let hole = this.holeSeenFrom(this.trail[0]); hole; hole = this.holeSeenFrom(this.trail[0])) {
      if (this.trail.length === 1) throw new Error(`The surface is open at ${JSON.stringify(hole)}.`);
      this.trail.shift();
    }
  }

  private holeSeenFrom(position: Vec3): Edge | undefined {
    for (const edge of this.open) {
      // Not even the rim has an edge that is used twice.
      if (edge.uses[0] + edge.uses[1] > 1 || squaredDistance(edge.at, position) <= this.viewDistance ** 2) return edge;
    }
    return undefined;
  }

  private add(chunk: Chunk): void {
    if (this.shown.has(chunk)) throw new Error(`A swap added chunk ${chunk.id}, which was on show.`);
    const unpaired = unpairedEdges(chunk);
    const uses: EdgeUse[] = [];
    for (let i = 0; i < unpaired.length; i += 2) {
      const from = pointOf(chunk, unpaired[i]);
      const to = pointOf(chunk, unpaired[i + 1]);
      const way = Number((from.x - to.x || from.y - to.y || from.z - to.z) > 0);
      const key = way ? keyOf(to, from) : keyOf(from, to);
      let edge = this.edges.get(key);
      if (!edge) {
        edge = { key, at: from, uses: [0, 0] };
        this.edges.set(key, edge);
      }
      uses.push({ edge, way });
    }
    for (const use of uses) this.count(use, 1);
    this.shown.set(chunk, uses);
  }

  private remove(chunk: Chunk): void {
    const uses = this.shown.get(chunk);
    if (!uses) throw new Error(`A swap removed chunk ${chunk.id}, which was not on show.`);
    for (const use of uses) this.count(use, -1);
    this.shown.delete(chunk);
  }

  private count({ edge, way }: EdgeUse, change: number): void {
    edge.uses[way] += change;
    const { 0: forth, 1: back } = edge.uses;
    if (forth === back && forth <= 1) this.open.delete(edge);
    else this.open.add(edge);
    if (forth + back === 0) this.edges.delete(edge.key);
  }
}

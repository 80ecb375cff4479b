// Wavefront OBJ. Only vertices and faces make the shape; every other statement is passed over.
import { show } from '../../core/check.js';
import { type ErrorCode, KarstError } from '../../core/error.js';
import { MAX_FACE_CORNERS, MAX_TRIANGLES, MAX_VERTICES } from '../limits.js';
import type { Steps } from '../steps.js';
import { triangulate } from './polygon.js';
import { linesOf, withoutPadding } from './text.js';

/** With a point or, as exporters in some locales write it, a comma. Number() alone would also take "0x10". */
const DECIMAL = /^[+-]?(\d+([.,]\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** v, v/vt, v//vn or v/vt/vn. */
const FACE_CORNER = /^[+-]?\d+(\/([+-]?\d+)?){0,2}$/;
/** Exporters add statements of their own. But "v1" is a damaged vertex, and skipping it would shift all later ones. */
const KEYWORD = /^(?![vf]\d)[a-z_]\w*$/;
const VERTEX_OR_FACE = /^[vf]\s/i;

export interface ParsedMesh {
  positions: Float64Array;
  indices: Uint32Array;
}

export function* parseObj(bytes: Uint8Array, name: string): Steps<ParsedMesh> {
  const reader = new ObjReader(name);
  for (const { lines, fraction } of linesOf(withoutPadding(bytes))) {
    for (const line of lines) reader.addLine(line);
    yield fraction * 0.9;
  }
  reader.finish();

  // Faces are cut up last, because one may name vertices that come after it.
  const { positions, corners, faceEnds } = reader;
  const indices: number[] = [];
  for (let face = 0, start = 0, pause = 0; face < faceEnds.length; start = faceEnds[face++]) {
    if (faceEnds[face] - start === 3) {
      indices.push(corners[start], corners[start + 1], corners[start + 2]);
    } else {
      const vertices = corners.slice(start, faceEnds[face]);
      for (const corner of triangulate(positions, vertices)) indices.push(vertices[corner]);
    }
    if (faceEnds[face] < pause) continue;
    pause = faceEnds[face] + 4096;
    yield 0.9 + (0.1 * face) / faceEnds.length;
  }
  return { positions: new Float64Array(positions), indices: new Uint32Array(indices) };
}

class ObjReader {
  readonly positions: number[] = [];
  /** The vertices of all faces, counted from 0, and where each face ends among them. */
  readonly corners: number[] = [];
  readonly faceEnds: number[] = [];
  private linesRead = 0;
  /** The statement so far, when lines end in a backslash, and the line on which it began. */
  private continued = '';
  private line = 0;
  private highestReference = { vertex: 0, line: 0 };

  constructor(private readonly name: string) {}

  addLine(raw: string): void {
    this.linesRead++;
    const comment = raw.indexOf('#');
    // "1.#QNAN" is how old Windows programs print NaN, not a 1 and a comment.
    const hasComment = comment >= 0 && !(raw[comment - 1] === '.' && /^#(INF|IND|[QS]NAN)/.test(raw.slice(comment)));
    const text = (hasComment ? raw.slice(0, comment) : raw).trim();
    // A name may end in a backslash too, and must not swallow the geometry after it.
    if (this.continued && VERTEX_OR_FACE.test(text)) this.endStatement('');
    if (!this.continued) this.line = this.linesRead;
    if (text.endsWith('\\')) this.continued += `${text.slice(0, -1)} `;
    else this.endStatement(text);
  }

  finish(): void {
    this.endStatement('');
    const vertexCount = this.positions.length / 3;
    const { vertex, line } = this.highestReference;
    if (vertex > vertexCount) {
      this.line = line;
      throw this.fault(`a face uses vertex ${vertex}, but the file has ${vertexCount} vertices`);
    }
    if (this.faceEnds.length > 0) return;
    const advice = vertexCount > 0 ? ', only points or lines. Export it as a surface.' : '. Is it an OBJ file?';
    throw new KarstError('invalid-file', `${this.name} has no faces${advice}`);
  }

  private endStatement(text: string): void {
    const statement = this.continued ? (this.continued + text).trim() : text;
    this.continued = '';
    if (statement === '') return;
    const words = statement.split(/\s+/, MAX_FACE_CORNERS + 2);
    const keyword = words[0].toLowerCase();
    if (keyword === 'v') this.addVertex(words);
    else if (keyword === 'f' || keyword === 'fo') this.addFace(words);
    else if (keyword === 'surf') throw this.fault('free-form surfaces cannot be read. Export polygons', 'unsupported');
    else if (!KEYWORD.test(keyword)) throw this.fault(`${show(words[0])} is not an OBJ statement`);
  }

  /** A weight or a colour may follow the coordinates. Neither moves the vertex of a polygon. */
  private addVertex(words: string[]): void {
    if (words.length < 4) throw this.fault(`a vertex needs 3 coordinates, but has ${words.length - 1}`);
    if (this.positions.length === MAX_VERTICES * 3) throw this.pastLimit(`${MAX_VERTICES} vertices`);
    for (let i = 1; i <= 3; i++) {
      if (!DECIMAL.test(words[i])) throw this.fault(`the coordinate ${show(words[i])} is not a finite number`);
      const value = Number(words[i].includes(',') ? words[i].replace(',', '.') : words[i]);
      if (!Number.isFinite(Math.fround(value))) throw this.fault(`the coordinate ${show(words[i])} is too large`);
      this.positions.push(value);
    }
    if (words.length > 4 && words.includes('v', 4)) throw this.fault('two vertices share one line');
  }

  private addFace(words: string[]): void {
    const { corners, faceEnds } = this;
    if (words.length < 4) throw this.fault(`a face needs at least 3 corners, but has ${words.length - 1}`);
    if (words.length - 1 > MAX_FACE_CORNERS) throw this.pastLimit(`${MAX_FACE_CORNERS} corners to a face`);
    const vertexCount = this.positions.length / 3;
    for (let i = 1; i < words.length; i++) {
      if (!FACE_CORNER.test(words[i])) throw this.fault(`the corner ${show(words[i])} is not a vertex number`);
      const vertex = Number.parseInt(words[i], 10);
      if (vertex === 0) throw this.fault('a face uses vertex 0, but OBJ counts from 1');
      if (-vertex > vertexCount)
        throw this.fault(`a face uses vertex ${vertex}, but only ${vertexCount} come before it`);
      if (vertex > this.highestReference.vertex) this.highestReference = { vertex, line: this.line };
      corners.push(vertex < 0 ? vertexCount + vertex : vertex - 1);
    }
    faceEnds.push(corners.length);
    if (corners.length - 2 * faceEnds.length > MAX_TRIANGLES) throw this.pastLimit(`${MAX_TRIANGLES} triangles`);
  }

  private pastLimit(limit: string): KarstError {
    return this.fault(`the mesh is past the limit of ${limit}. Simplify it`, 'limit');
  }

  private fault(cause: string, code: ErrorCode = 'invalid-file'): KarstError {
    return new KarstError(code, `${this.name}, line ${this.line}: ${cause}.`);
  }
}

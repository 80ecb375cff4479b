// Tells formats apart by content, since names lie and bytes have none.
import { KarstError } from '../../core/error.js';
import { encodingOf, withoutPadding } from './text.js';

const HEAD_BYTES = 1024;

const MODEL_SIGNATURES: [format: string, signature: RegExp][] = [
  ['GLB', /^glTF/],
  ['glTF or other JSON', /^\s*\{/],
  ['PLY', /^ply\s/],
  ['STL', /^\s*solid\b[\s\S]*\bfacet\s/i],
  ['MagicaVoxel', /^VOX /],
  ['FBX', /^(Kaydara FBX|; FBX)/],
  ['Blender', /^BLENDER/],
  ['OFF', /^C?OFF\s/],
  ['COLLADA', /^\s*<[\s\S]*<COLLADA/],
];

const OTHER_SIGNATURES: [description: string, signature: RegExp][] = [
  ['an HTML or XML page. Check its address', /^\s*</],
  ['a Git LFS pointer. Run `git lfs pull` to get the model', /^version https:\/\/git-lfs/],
  ['a material library. Load the .obj file that goes with it', /^(\s*#.*[\r\n])*\s*newmtl\s(?![\s\S]*[\r\n]v\s)/],
];

function isBinaryStl(bytes: Uint8Array): boolean {
  if (bytes.length < 134) return false;
  const triangles = new DataView(bytes.buffer, bytes.byteOffset).getUint32(80, true);
  return bytes.length === 84 + triangles * 50;
}

/** Names the format of a file that can be read, and throws for any other. OBJ has no signature: it is the text left. */
export function detectFormat(bytes: Uint8Array, name: string): 'obj' {
  const refuse = (description: string): KarstError => new KarstError('invalid-file', `${name} is ${description}.`);
  const head = new TextDecoder(encodingOf(bytes)).decode(withoutPadding(bytes).subarray(0, HEAD_BYTES));
  if (head === '') throw refuse('empty');
  const format = isBinaryStl(bytes) ? 'STL' : MODEL_SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
  if (format) {
    throw new KarstError('unsupported', `${name} is in ${format} format, but karst reads only OBJ. Export it as OBJ.`);
  }
  const other = OTHER_SIGNATURES.find(([, signature]) => signature.test(head));
  if (other) throw refuse(other[0]);
  if (head.startsWith('PK\x03\x04') || (bytes[0] === 0x1f && bytes[1] === 0x8b)) throw refuse('an archive. Unpack it');
  if (head.includes('\0')) throw refuse('binary data, not the text of an OBJ model');
  return 'obj';
}

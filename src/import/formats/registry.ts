// Tells formats apart by content, since names lie and bytes have none.
import { KarstError } from '../../base/error.js';
import { encodingOf, withoutPadding } from './shared/text.js';

export type MeshFormat = 'obj' | 'gltf' | 'glb' | 'ascii-stl' | 'binary-stl' | 'ply';
export type Format = MeshFormat | 'vox' | 'karst';

export const STL_HEADER_BYTES = 84;
export const STL_FACET_BYTES = 50;
const HEAD_BYTES = 4096;

const SIGNATURES: [format: Format, signature: RegExp][] = [
  ['karst', /^KARSTMDL/],
  ['vox', /^VOX /],
  ['glb', /^glTF/],
  ['ply', /^\s*ply\s/i],
];

const UNSUPPORTED: [format: string, signature: RegExp][] = [
  ['FBX', /^(Kaydara FBX|; FBX)/],
  ['Blender', /^BLENDER/],
  ['OFF', /^C?OFF\s/],
  ['COLLADA', /^\s*<[\s\S]*<COLLADA/],
  ['USD', /^(#usda|PXR-USDC)/],
  ['STEP', /^ISO-10303-21/],
  ['bare Draco', /^DRACO/],
];

const NOT_MODELS: [description: string, signature: RegExp][] = [
  ['an HTML or XML page. Check its address', /^\s*</],
  ['a Git LFS pointer. Run `git lfs pull` to get the model', /^version https:\/\/git-lfs/],
  ['an image, not a model', /^(\ufffdPNG|\ufffd{4}.{2}(JFIF|Exif)|GIF8[79]a|RIFF.{1,4}WEBP)/s],
];

/** The length that the file would need as a binary STL. */
function binaryStlBytes(bytes: Uint8Array): number {
  if (bytes.length < STL_HEADER_BYTES) return Infinity;
  return STL_HEADER_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(80, true) * STL_FACET_BYTES;
}

function isMaterialLibrary(head: string): boolean {
  return /^[ \t]*newmtl\s/im.test(head) && !/^[ \t]*(v|f|mtllib)\s/im.test(head);
}

/** Names the format of a file that can be read, and throws for any other. OBJ has no signature: it is the text left. */
export function detectFormat(bytes: Uint8Array, name: string): Format {
  const refuse = (description: string): KarstError => new KarstError('invalid-file', `${name} is ${description}.`);
  const head = new TextDecoder(encodingOf(bytes)).decode(withoutPadding(bytes).subarray(0, HEAD_BYTES));
  if (head.trim() === '' && head.length < HEAD_BYTES) throw refuse('empty');
  // The header of a binary STL is free text, and may look like anything else.
  const stlBytes = binaryStlBytes(bytes);
  if (stlBytes === bytes.length && !/^(KARSTMDL|VOX .\0|glTF.\0)/s.test(head)) return 'binary-stl';
  const signed = SIGNATURES.find(([, signature]) => signature.test(head));
  if (signed) return signed[0];

  const unsupported = UNSUPPORTED.find(([, signature]) => signature.test(head));
  if (unsupported) {
    const message = `${name} is in ${unsupported[0]} format, which karst does not read. Export it as glTF, OBJ, STL or PLY.`;
    throw new KarstError('unsupported', message);
  }
  const other = NOT_MODELS.find(([, signature]) => signature.test(head));
  if (other) throw refuse(other[0]);
  if (head.startsWith('PK\x03\x04') || (bytes[0] === 0x1f && bytes[1] === 0x8b)) throw refuse('an archive. Unpack it');

  const saysSolid = /^\s*(solid|facet\s)/i.test(head);
  if (saysSolid && /\bouter\s+loop\s+vertex\s/i.test(head)) return 'ascii-stl';
  // In a count of triangles that could be true, the last byte is zero.
  const hasCount = bytes[83] === 0 && encodingOf(bytes) === 'utf-8';
  if (head.includes('\0') || (hasCount && stlBytes < bytes.length)) {
    const holdsWholeFacets = (bytes.length - STL_HEADER_BYTES) % STL_FACET_BYTES === 0;
    if (bytes[83] === 0 || saysSolid || holdsWholeFacets || /\.stl$/i.test(name)) return 'binary-stl';
    throw refuse('binary data in no format that karst reads');
  }
  if (saysSolid) return 'ascii-stl';
  if (/^\s*\{/.test(head)) return 'gltf';
  if (isMaterialLibrary(head)) throw refuse('a material library. Load the .obj file that goes with it');
  return 'obj';
}

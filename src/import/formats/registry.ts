// The formats that karst reads, and how it tells them apart: by content, since a name may be wrong or missing.
// To add a format, give its reader a folder or a file beside this one, and an entry in FORMATS.
import { KarstError } from '../../base/error.js';
import { runInSlices } from '../../base/threads/steps.js';
import { readModel } from '../../volume/model/encoding.js';
import type { VoxelModel } from '../../volume/model/model.js';
import { readGlb, readGltf } from './gltf/gltf.js';
import { readObj } from './obj/obj.js';
import { readPly } from './ply/ply.js';
import type { ModelFile } from './shared/model-file.js';
import type { ParsedMesh } from './shared/parsed-mesh.js';
import { encodingOf, withoutPadding } from './shared/text.js';
import { binaryStlBytes, holdsWholeFacets, readAsciiStl, readBinaryStl } from './stl.js';
import { readVox } from './vox/vox.js';

interface SignedFormat {
  /** Matches the start of the file, read as text. `detectFormat` has a rule for each format that lacks a signature. */
  signature?: RegExp;
}

/** A format of triangles, which `loadModel` goes on to voxelize. */
export interface MeshFormat extends SignedFormat {
  readMesh(file: ModelFile): Promise<ParsedMesh>;
}

/** A format that holds voxels already. */
export interface VoxelFormat extends SignedFormat {
  /** What messages call a file of this format. */
  description: string;
  readVoxels(file: ModelFile, onProgress?: (fraction: number) => void): Promise<VoxelModel>;
}

export type FileFormat = MeshFormat | VoxelFormat;

const FORMATS = {
  karst: {
    signature: /^KARSTMDL/,
    description: 'an encoded karst model',
    readVoxels: async ({ bytes, name }) => readModel(bytes, name),
  },
  vox: {
    signature: /^VOX /,
    description: 'a MagicaVoxel file',
    readVoxels: (file, onProgress) => runInSlices(readVox(file), file.signal, onProgress),
  },
  glb: { signature: /^glTF/, readMesh: readGlb },
  gltf: { readMesh: readGltf },
  ply: { signature: /^\s*ply\s/i, readMesh: readPly },
  asciiStl: { readMesh: readAsciiStl },
  binaryStl: { readMesh: readBinaryStl },
  obj: { readMesh: readObj },
} satisfies Record<string, FileFormat>;

const HEAD_BYTES = 4096;

/** Model formats that karst does not read, so that the error can name them. */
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

function isMaterialLibrary(head: string): boolean {
  return /^[ \t]*newmtl\s/im.test(head) && !/^[ \t]*(v|f|mtllib)\s/im.test(head);
}

/**
 * Throws for a file that karst cannot read. OBJ has no signature, so any text that is nothing else is taken for OBJ.
 */
export function detectFormat(bytes: Uint8Array, name: string): FileFormat {
  const refuse = (description: string): KarstError => new KarstError('invalid-file', `${name} is ${description}.`);
  const head = new TextDecoder(encodingOf(bytes)).decode(withoutPadding(bytes).subarray(0, HEAD_BYTES));
  if (head.trim() === '' && head.length < HEAD_BYTES) throw refuse('empty');
  // The header of a binary STL is free text, and may look like anything else.
  const stlBytes = binaryStlBytes(bytes);
  if (stlBytes === bytes.length && !/^(KARSTMDL|VOX .\0|glTF.\0)/s.test(head)) return FORMATS.binaryStl;
  const signed = Object.values<FileFormat>(FORMATS).find(({ signature }) => signature?.test(head));
  if (signed) return signed;

  const unsupported = UNSUPPORTED.find(([, signature]) => signature.test(head));
  if (unsupported) {
    const message = `${name} is in ${unsupported[0]} format, which karst does not read. Export it as glTF, OBJ, STL or PLY.`;
    throw new KarstError('unsupported', message);
  }
  const other = NOT_MODELS.find(([, signature]) => signature.test(head));
  if (other) throw refuse(other[0]);
  if (head.startsWith('PK\x03\x04') || (bytes[0] === 0x1f && bytes[1] === 0x8b)) throw refuse('an archive. Unpack it');

  const saysSolid = /^\s*(solid|facet\s)/i.test(head);
  if (saysSolid && /\bouter\s+loop\s+vertex\s/i.test(head)) return FORMATS.asciiStl;
  // In a count of triangles that could be true, the last byte is zero.
  const hasCount = bytes[83] === 0 && encodingOf(bytes) === 'utf-8';
  if (head.includes('\0') || (hasCount && stlBytes < bytes.length)) {
    if (bytes[83] === 0 || saysSolid || holdsWholeFacets(bytes) || /\.stl$/i.test(name)) return FORMATS.binaryStl;
    throw refuse('binary data in no format that karst reads');
  }
  if (saysSolid) return FORMATS.asciiStl;
  if (/^\s*\{/.test(head)) return FORMATS.gltf;
  if (isMaterialLibrary(head)) throw refuse('a material library. Load the .obj file that goes with it');
  return FORMATS.obj;
}

// The base colour of glTF materials, and how their textures lie on a mesh.

import { cosineAndSine } from '../../../base/maths/rotation.js';
import { TextureLoader } from '../../images/textures.js';
import { linearToByte, packColor } from '../../srgb.js';
import type { MeshMaterial, MeshTexture, Wrap } from '../../types.js';
import { cached } from '../shared/collections.js';
import type { ModelFile } from '../shared/model-file.js';
import type { GltfBuffers } from './buffers.js';
import { type Gltf, type GltfMaterial, itemOf, type TextureUse } from './schema.js';

export interface BaseColor {
  material: MeshMaterial;
  /** The material without its texture, for a mesh that has no uvs. */
  plain: MeshMaterial;
  uvSet: number;
  /** The texture's transform, as `transformUvs` takes it. */
  uvTransform: number[];
}

const WRAPS = new Map<unknown, Wrap>([
  [33_071, 'clamp'],
  [33_648, 'mirror'],
]);

export class Materials {
  private readonly baseColors = new Map<number | undefined, Promise<BaseColor>>();
  private readonly textures: TextureLoader;

  constructor(
    private readonly file: ModelFile,
    private readonly json: Gltf,
    private readonly buffers: GltfBuffers,
  ) {
    this.textures = new TextureLoader(file);
  }

  baseColor(index: number | undefined): Promise<BaseColor> {
    return cached(this.baseColors, index, async () => {
      const source = index === undefined ? {} : itemOf(this.file.name, 'material', this.json.materials, index);
      const { factor, use } = colorSource(source);
      const plain: MeshMaterial = {};
      if (index !== undefined)
        plain.color = packColor([0, 1, 2].map((channel) => linearToByte(factor?.[channel] ?? 1)));
      const texture = use && (await this.texture(use.index));
      const { offset = [0, 0], scale = [1, 1], rotation = 0, texCoord } = use?.extensions?.KHR_texture_transform ?? {};
      const [cos, sin] = cosineAndSine(rotation);
      return {
        material: texture ? { ...plain, texture } : plain,
        plain,
        uvSet: texCoord ?? use?.texCoord ?? 0,
        uvTransform: [cos * scale[0], sin * scale[1], offset[0], -sin * scale[0], cos * scale[1], offset[1]],
      };
    });
  }

  private async texture(index: number): Promise<MeshTexture | undefined> {
    const { json } = this;
    const { source, sampler = -1, extensions } = json.textures?.[index] ?? {};
    // WebP and KTX2 images are named by extensions, with or without a PNG or JPEG to fall back on.
    const imageIndex = source ?? Object.values(extensions ?? {}).find((each) => each?.source !== undefined)?.source;
    const { uri, bufferView } = json.images?.[imageIndex ?? -1] ?? {};
    const isFile = typeof uri === 'string' && !/^data:/i.test(uri);
    const label = isFile ? `"${uri}"` : imageIndex === undefined ? String(index) : `in image ${imageIndex}`;
    const pixels = await this.textures.load(label, async () => {
      if (typeof uri === 'string') return this.buffers.fromUri(uri);
      if (bufferView === undefined) throw new Error('it has no image');
      return this.buffers.view(bufferView);
    });
    const { wrapS, wrapT } = json.samplers?.[sampler] ?? {};
    if (!pixels || (!WRAPS.has(wrapS) && !WRAPS.has(wrapT))) return pixels;
    return { ...pixels, wrap: [WRAPS.get(wrapS) ?? 'repeat', WRAPS.get(wrapT) ?? 'repeat'] };
  }
}

function colorSource(material: GltfMaterial): { factor?: number[]; use?: TextureUse } {
  const glossy = material.extensions?.KHR_materials_pbrSpecularGlossiness;
  const factor = glossy ? glossy.diffuseFactor : material.pbrMetallicRoughness?.baseColorFactor;
  const use = glossy ? glossy.diffuseTexture : material.pbrMetallicRoughness?.baseColorTexture;
  // Scans and baked scenes often have a black base, and all their colour in what they emit.
  const isBlack = factor?.[0] === 0 && factor[1] === 0 && factor[2] === 0;
  return isBlack && material.emissiveFactor
    ? { factor: material.emissiveFactor, use: material.emissiveTexture }
    : { factor, use };
}

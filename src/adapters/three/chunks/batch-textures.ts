// The textures in which a batch keeps the places of its chunks: when they are uploaded, and how batches share a node
// material on the classic renderer.
import { type DataTexture, type Material, type Object3D, Texture, type WebGLRenderer } from 'three';

interface Uniform {
  value: object;
}

/** For each texture of a batch, the member of the batch that holds it. */
const memberOf = new WeakMap<object, string>();
/** For each material, the uniforms of its shaders that read such a texture. */
const readersOf = new WeakMap<Material, Map<Uniform, string>>();
/** The shaders, by their sets of uniforms, that have been searched. */
const searched = new WeakSet<object>();

export const drawsNodesOnClassic = (renderer: object, material: Material): boolean =>
  'isWebGLRenderer' in renderer && 'isNodeMaterial' in material;

/** `drawCount` gives the number of draws in the batch's latest pass. */
export function registerTextures(batch: Object3D, drawCount: () => number): void {
  for (const [member, value] of Object.entries(batch)) {
    if (!(value as Texture | null)?.isTexture) continue;
    memberOf.set(value, member);
    if (value.image.data instanceof Uint32Array) uploadOnlyChanges(value, drawCount);
  }
}

/** three marks the texture of each draw's instance for upload in every pass, but most pages have only one instance. */
function uploadOnlyChanges(texture: DataTexture, drawCount: () => number): void {
  const ids = texture.image.data as Uint32Array;
  const uploaded = ids.slice();
  texture.needsUpdate = true;
  Object.defineProperty(texture, 'needsUpdate', {
    set() {
      const count = drawCount();
      let same = 0;
      while (same < count && ids[same] === uploaded[same]) same++;
      if (same === count) return;
      uploaded.set(ids);
      Reflect.set(Texture.prototype, 'needsUpdate', true, texture);
    },
  });
}

/** Notes the uniforms of the material's present shader. Call it after each draw, which may have built a new one. */
export function findReaders(renderer: WebGLRenderer, material: Material): void {
  const { uniforms } = renderer.properties.get(material) as { uniforms?: Record<string, Uniform> };
  if (!uniforms || searched.has(uniforms)) return;
  searched.add(uniforms);
  const readers = readersOf.get(material) ?? new Map();
  readersOf.set(material, readers);
  for (const uniform of Object.values(uniforms)) {
    if (memberOf.has(uniform?.value)) readers.set(uniform, memberOf.get(uniform.value));
  }
}

/** Makes the coming draw read this batch's textures. */
export function bindTextures(renderer: WebGLRenderer, material: Material, batch: Object3D): void {
  // Before r188, a shader keeps the textures of the batch for which it was built. `compile` builds one without a draw.
  findReaders(renderer, material);
  for (const [uniform, member] of readersOf.get(material) ?? []) uniform.value = Reflect.get(batch, member);
  // The renderer binds a node material's textures only when the program or the material changes.
  renderer.state.useProgram(null as never);
}

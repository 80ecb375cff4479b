// Lets batches share a node material on the classic renderer. A batch keeps the places of its chunks in textures.
import type { Material, Object3D, Texture, WebGLRenderer } from 'three';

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

export function registerTextures(batch: Object3D): void {
  for (const [member, value] of Object.entries(batch)) {
    if ((value as Texture | null)?.isTexture) memberOf.set(value, member);
  }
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

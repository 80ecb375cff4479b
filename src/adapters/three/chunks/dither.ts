// Two variants of a material that draw complementary sets of the screen's pixels, for cross-fading.
import { EventDispatcher, type Material, MathUtils, type WebGLProgramParametersWithUniforms } from 'three';
import type { Node, NodeBuilder, NodeMaterial } from 'three/webgpu';
import { FADE_SIDES, type FadeSide } from '../../../features/view/fade.js';
import { changedThreeError } from '../versions.js';

/** A material that draws only the pixels whose threshold is at least `ditherFrom`, and below `ditherTo`. */
type DitheredMaterial = Material & { ditherFrom: number; ditherTo: number };

const STOCK_TYPE = /^Mesh(Basic|Lambert|Phong|Standard|Physical|Toon|Matcap|Normal)Material$/;

/**
 * Code, valid in GLSL and WGSL, for a pixel's dither threshold: from 0 to 1, and evenly spread over any few pixels. The
 * factors are 193/256 and 147/256, so nothing is rounded, and shaders agree however they are optimized.
 */
const thresholdOf = (pixel: string): string => `fract(floor(${pixel}.x) * 0.75390625 + floor(${pixel}.y) * 0.57421875)`;

/** Below every threshold. It is not zero, because three.js rebuilds a shader when a material's number becomes zero. */
const BELOW_ALL = -1;

/** Variants have negative ids, because renderers tell materials apart by id, and three.js counts up from zero. */
let nextVariantId = -1;

/**
 * A material with `onBeforeCompile` cannot be dithered. Such a hook usually keeps the shader to set its uniforms later,
 * and a variant's shader would replace the original's.
 */
export const canDither = (material: Material): boolean =>
  !material.transparent &&
  ('isNodeMaterial' in material || (STOCK_TYPE.test(material.type) && !hasShaderHook(material)));

function hasShaderHook(material: Material): boolean {
  return material.onBeforeCompile !== basePrototype(material, 'onBeforeCompile').onBeforeCompile;
}

/** The prototype of the most basic class that has the method. */
function basePrototype<Instance extends object>(instance: Instance, method: keyof Instance): Instance {
  const parent = Object.getPrototypeOf(instance);
  return parent && method in parent ? basePrototype(parent, method) : instance;
}

const cannotFade = (): Error => changedThreeError("TerrainView's fades", 'pass `fadeTime: 0`');

/** Importing TSL would put all of three/webgpu into a classic game's bundle, so the nodes come from the material. */
function discardByNodes(material: NodeMaterial, builder: NodeBuilder): void {
  const accessor = basePrototype(material, 'setupNormal').setupNormal?.call({} as NodeMaterial) as Node & {
    getFloat(property: keyof DitheredMaterial): Node<'float'>;
  };
  if (!accessor?.getFloat || !('getFragCoord' in builder)) throw cannotFade();
  const BareNode: new (type: string) => Node<'float'> = Object.getPrototypeOf(accessor.constructor);
  const threshold = new BareNode('float');
  threshold.generate = () => thresholdOf((builder.getFragCoord as () => string)());
  const [from, to] = [accessor.getFloat('ditherFrom'), accessor.getFloat('ditherTo')];
  from.greaterThan(threshold).or(to.lessThanEqual(threshold)).discard();
}

/** Both hooks discard last: texture filtering needs the neighbouring pixels until then. */
const HOOKS = {
  /** WebGPURenderer copies this, with the rest of a stock material, to the node material that it builds from. */
  setupOutput(this: NodeMaterial, builder: NodeBuilder, color: Node<'vec4'>): Node {
    const output = Object.getPrototypeOf(this).setupOutput.call(this, builder, color);
    const finished = output.isOutputStructNode ? output : output.toVar();
    discardByNodes(this, builder);
    return finished;
  },

  onBeforeCompile(this: DitheredMaterial, shader: WebGLProgramParametersWithUniforms): void {
    if ('isNodeMaterial' in this) return;
    for (const name of ['ditherFrom', 'ditherTo'] as const) {
      shader.uniforms[name] = Object.defineProperty({ value: 0 }, 'value', { get: () => this[name] });
    }
    shader.fragmentShader = `${shader.fragmentShader.replace('void main(', 'void shade(')}
      uniform float ditherFrom, ditherTo;
      void main() {
        shade();
        float threshold = ${thresholdOf('gl_FragCoord')};
        if (threshold < ditherFrom || threshold >= ditherTo) discard;
      }`;
  },

  /** A material's nodes make up its shader's key, which must differ from the original's. */
  ditherNode: { isNode: true, getCacheKey: () => 1 },
};

/** A variant reads the original's properties, so it follows every change. A renderer's writes stay on the variant. */
function createVariant(original: Material): DitheredMaterial {
  const variant = Object.create(original);
  const own = (key: string, value: unknown): void =>
    Object.defineProperty(variant, key, { value, writable: true, enumerable: true, configurable: true });
  // Only own properties count for a shader's key.
  for (const key of Object.keys(original) as (keyof Material)[]) {
    const set = (value: unknown): unknown => key === 'version' || own(key, value);
    Object.defineProperty(variant, key, { get: () => original[key], set, enumerable: true, configurable: true });
  }
  Object.defineProperty(variant, 'id', { value: nextVariantId-- });
  // The variant needs its own listeners, or disposing of it would dispose of the original.
  const probe = new EventDispatcher<{ dispose: object }>();
  probe.addEventListener('dispose', () => {});
  if (!Object.hasOwn(probe, '_listeners')) throw cannotFade();
  own('_listeners', undefined);
  return Object.assign(variant, HOOKS, { uuid: MathUtils.generateUUID(), ditherFrom: BELOW_ALL, ditherTo: 1 });
}

export class DitherPair {
  readonly variants: Record<FadeSide, DitheredMaterial>;

  constructor(original: Material) {
    this.variants = { leaving: createVariant(original), entering: createVariant(original) };
    this.setFadeProgress(0);
  }

  /** Gives this share of the pixels to the entering variant, and the rest to the leaving one. */
  setFadeProgress(share: number): void {
    const { leaving, entering } = this.variants;
    entering.ditherTo = leaving.ditherFrom = share || BELOW_ALL;
  }

  dispose(): void {
    for (const side of FADE_SIDES) this.variants[side].dispose();
  }
}

// Twins of a material that draw complementary shares of the screen's pixels.
import { type Material, MathUtils, type WebGLProgramParametersWithUniforms } from 'three';
import type { Node, NodeBuilder, NodeMaterial } from 'three/webgpu';

export const SIDES = ['leaving', 'entering'] as const;
export type Side = (typeof SIDES)[number];

/** It draws the pixels whose rank is at least `ditherFrom`, and below `ditherTo`. */
type Twin = Material & { ditherFrom: number; ditherTo: number };

const STOCK_TYPE = /^Mesh(Basic|Lambert|Phong|Standard|Physical|Toon|Matcap|Normal)Material$/;

/**
 * From 0 to 1, evenly spread over any few pixels; in GLSL and WGSL alike. The factors are 193 and 147 ÷ 256, so nothing
 * is rounded, and shaders agree however they are optimized.
 */
const rankOf = (pixel: string): string => `fract(floor(${pixel}.x) * 0.75390625 + floor(${pixel}.y) * 0.57421875)`;

/** A rank. Not zero, since three builds another shader when a number of a material turns to zero. */
const BELOW_ALL = -1;

/** Renderers tell materials apart by id, and three's own count up from zero. */
let nextTwinId = -1;

/** A hook that patches a shader usually keeps it, to set its uniforms later: a twin's would take the original's place. */
export const canDither = (material: Material): boolean =>
  !material.transparent &&
  ('isNodeMaterial' in material || (STOCK_TYPE.test(material.type) && !hasShaderHook(material)));

function hasShaderHook(material: Material): boolean {
  return material.onBeforeCompile !== basePrototype(material, 'onBeforeCompile').onBeforeCompile;
}

/** That of the most basic class with the method. */
function basePrototype<Instance extends object>(instance: Instance, method: keyof Instance): Instance {
  const parent = Object.getPrototypeOf(instance);
  return method in parent ? basePrototype(parent, method) : instance;
}

/** Importing TSL would put all of three/webgpu into a classic game's bundle, so the nodes come from the material. */
function discardByNodes(material: NodeMaterial): void {
  const accessor = basePrototype(material, 'setupNormal').setupNormal.call({} as NodeMaterial) as Node & {
    getFloat(property: keyof Twin): Node<'float'>;
  };
  const BareNode: new (type: string) => Node<'float'> = Object.getPrototypeOf(accessor.constructor);
  const rank = new BareNode('float');
  rank.generate = (builder) => rankOf((builder as NodeBuilder & { getFragCoord(): string }).getFragCoord());
  rank
    .lessThan(accessor.getFloat('ditherFrom'))
    .or(rank.greaterThanEqual(accessor.getFloat('ditherTo')))
    .discard();
}

/** Both hooks discard last: texture filtering needs the neighbouring pixels until then. */
const HOOKS = {
  /** WebGPURenderer copies this, with the rest of a stock material, to the node material that it builds from. */
  setupOutput(this: NodeMaterial, builder: NodeBuilder, color: Node<'vec4'>): Node {
    const output = Object.getPrototypeOf(this).setupOutput.call(this, builder, color);
    const finished = output.isOutputStructNode ? output : output.toVar();
    discardByNodes(this);
    return finished;
  },

  onBeforeCompile(this: Twin, shader: WebGLProgramParametersWithUniforms): void {
    if ('isNodeMaterial' in this) return;
    for (const name of ['ditherFrom', 'ditherTo'] as const) {
      shader.uniforms[name] = Object.defineProperty({ value: 0 }, 'value', { get: () => this[name] });
    }
    shader.fragmentShader = `${shader.fragmentShader.replace('void main(', 'void shade(')}
      uniform float ditherFrom, ditherTo;
      void main() {
        shade();
        float rank = ${rankOf('gl_FragCoord')};
        if (rank < ditherFrom || rank >= ditherTo) discard;
      }`;
  },

  /** A material's nodes make up its shader's key, which must differ from the original's. */
  ditherNode: { isNode: true, getCacheKey: () => 1 },
};

/** It reads through to the original, so it follows every change. What a renderer writes to it stays its own. */
function createTwin(original: Material): Twin {
  const twin = Object.create(original);
  const own = (key: string, value: unknown): void =>
    Object.defineProperty(twin, key, { value, writable: true, enumerable: true, configurable: true });
  // Only own properties count for a shader's key.
  for (const key of Object.keys(original) as (keyof Material)[]) {
    const set = (value: unknown): unknown => key === 'version' || own(key, value);
    Object.defineProperty(twin, key, { get: () => original[key], set, enumerable: true, configurable: true });
  }
  Object.defineProperty(twin, 'id', { value: nextTwinId-- });
  own('_listeners', undefined);
  return Object.assign(twin, HOOKS, { uuid: MathUtils.generateUUID(), ditherFrom: BELOW_ALL, ditherTo: 1 });
}

export class Dither {
  readonly twins: Record<Side, Twin>;

  constructor(original: Material) {
    this.twins = { leaving: createTwin(original), entering: createTwin(original) };
    this.mix(0);
  }

  /** Gives this share of the pixels to the entering twin, and the rest to the leaving one. */
  mix(share: number): void {
    const { leaving, entering } = this.twins;
    entering.ditherTo = leaving.ditherFrom = share || BELOW_ALL;
  }

  dispose(): void {
    for (const side of SIDES) this.twins[side].dispose();
  }
}

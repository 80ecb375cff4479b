// Draws the depth of everything in a scene that casts shadows, on either renderer.
import {
  type Material,
  type Mesh,
  MeshBasicMaterial,
  NoBlending,
  type Object3D,
  type Scene,
  type WebGLRenderer,
} from 'three';
import { vec4 } from 'three/tsl';
import { NodeMaterial, type WebGPURenderer } from 'three/webgpu';
import { ChunkBatch } from '../../chunks/chunk-batch.js';
import { InstanceMesh } from '../../scatter/instance-mesh.js';
import { type AnyRenderer, isClassic, renderInto } from '../renderers.js';
import type { ShadowMap } from './shadow-map.js';

export interface DepthPass {
  /** True if the map may show something that moves: anything but terrain and scatter. */
  draw(scene: Scene, map: ShadowMap): boolean;
  dispose(): void;
}

type Offset = Pick<Material, 'polygonOffset' | 'polygonOffsetFactor' | 'polygonOffsetUnits'>;

/** three would draw back faces: only a cave's roof, around whose outline the sun could leak in. */
const castingSide = ({ shadowSide, side }: Material): Material['side'] => shadowSide ?? side;

const mayMove = (caster: Object3D): boolean =>
  caster instanceof ChunkBatch ? caster.holdsPieces : !(caster instanceof InstanceMesh);

class NodeDepthPass implements DepthPass {
  private hasMovers = false;
  private readonly material = new NodeMaterial();

  constructor(
    private readonly renderer: WebGPURenderer,
    offset: Offset,
  ) {
    Object.assign(this.material, offset, { isShadowPassMaterial: true, blending: NoBlending, fog: false });
    this.material.colorNode = vec4(0, 0, 0, 1);
  }

  draw(scene: Scene, { camera, target }: ShadowMap): boolean {
    const { renderer } = this;
    this.hasMovers = false;
    const [{ overrideMaterial }, renderObject, outputs] = [
      scene,
      renderer.getRenderObjectFunction(),
      renderer.getMRT(),
    ];
    scene.overrideMaterial = this.material;
    renderer.setRenderObjectFunction(this.renderCaster);
    renderer.setMRT(null);
    try {
      renderInto(renderer, target, scene, camera);
    } finally {
      renderer.setMRT(outputs);
      renderer.setRenderObjectFunction(renderObject);
      scene.overrideMaterial = overrideMaterial;
    }
    return this.hasMovers;
  }

  dispose(): void {
    this.material.dispose();
  }

  private readonly renderCaster: WebGPURenderer['renderObject'] = (...args) => {
    const [object, , , , material] = args;
    if (!object.castShadow) return;
    this.hasMovers ||= mayMove(object);
    const { shadowSide } = material;
    material.shadowSide = castingSide(material);
    this.renderer.renderObject(...args);
    material.shadowSide = shadowSide;
  };
}

/** The classic renderer's `overrideMaterial` loses the holes in leaves, so each caster is given a material for the pass. */
class ClassicDepthPass implements DepthPass {
  private hasMovers = false;
  private readonly materials = new Map<Material, Material>();
  /** Never drawn. It tells the terrain that this is not the picture. */
  private readonly override = new MeshBasicMaterial();
  private readonly changed: [mesh: Mesh, material: Mesh['material'], layers: number][] = [];

  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly offset: Offset,
  ) {}

  draw(scene: Scene, { camera, target }: ShadowMap): boolean {
    const { shadowMap } = this.renderer;
    this.hasMovers = false;
    const [{ overrideMaterial }, { autoUpdate, needsUpdate }] = [scene, shadowMap];
    scene.traverseVisible(this.prepare);
    scene.overrideMaterial = this.override;
    shadowMap.autoUpdate = shadowMap.needsUpdate = false;
    try {
      renderInto(this.renderer, target, scene, camera);
    } finally {
      Object.assign(shadowMap, { autoUpdate, needsUpdate });
      scene.overrideMaterial = overrideMaterial;
      for (const [mesh, material, layers] of this.changed.splice(0)) {
        mesh.material = material;
        mesh.layers.mask = layers;
      }
    }
    return this.hasMovers;
  }

  dispose(): void {
    for (const target of [...this.materials.keys()]) this.forget({ target });
  }

  private readonly prepare = (object: Object3D): void => {
    const mesh = object as Mesh;
    const { material } = mesh;
    if (!material) return;
    this.changed.push([mesh, material, mesh.layers.mask]);
    this.hasMovers ||= mesh.castShadow && mayMove(mesh);
    if (!mesh.castShadow || !mesh.isMesh) mesh.layers.mask = 0;
    else if (mesh.customDepthMaterial)
      mesh.material = Object.assign(mesh.customDepthMaterial, { allowOverride: false });
    else mesh.material = Array.isArray(material) ? material.map(this.depthMaterialOf) : this.depthMaterialOf(material);
  };

  private readonly depthMaterialOf = (source: Material): Material => {
    let material = this.materials.get(source);
    if (!material) {
      material = new MeshBasicMaterial({
        ...this.offset,
        colorWrite: false,
        fog: false,
        allowOverride: false,
      });
      this.materials.set(source, material);
      source.addEventListener('dispose', this.forget);
    }
    const { visible, alphaTest, map = null, alphaMap = null } = source as MeshBasicMaterial;
    return Object.assign(
      material,
      { visible, alphaTest, side: castingSide(source) },
      alphaTest > 0 && { map, alphaMap },
    );
  };

  private readonly forget = ({ target }: { target: Material }): void => {
    target.removeEventListener('dispose', this.forget);
    this.materials.get(target)?.dispose();
    this.materials.delete(target);
  };
}

/** Each triangle sinks by its own slope across `texels`, which is what acne would need under a filter that wide. */
export function createDepthPass(renderer: AnyRenderer, texels: number): DepthPass {
  const offset = { polygonOffset: true, polygonOffsetFactor: texels, polygonOffsetUnits: 2 };
  return isClassic(renderer) ? new ClassicDepthPass(renderer, offset) : new NodeDepthPass(renderer, offset);
}

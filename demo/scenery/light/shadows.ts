// Cascaded sun shadows. The maps lie all around the eye, so one that was drawn many frames ago is still good however
// the eye turns, and a frame draws only one. three's CSMShadowNode fits its maps to the view, and draws them all.
import { Fn, float, If, normalViewGeometry, positionView, smoothstep, vec4 } from 'three/tsl';
import {
  type Camera,
  NoBlending,
  type NodeBuilder,
  NodeMaterial,
  type Object3D,
  type Scene,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import type { QualityName } from '../quality.js';
import type { FloatNode, Vec3Node } from './frame-uniforms.js';
import { ShadowMap } from './shadow-map.js';

interface CascadeSettings {
  /** In metres. A last map covers the whole view. */
  readonly radii: readonly number[];
  readonly size: number;
  readonly taps: number;
  /** For cut-out leaves and grass, which are shaded many layers deep and hide a coarse edge. */
  readonly leafTaps: number;
  /** Frames from one drawing to the next, for each map. */
  readonly periods: readonly number[];
}

const CASCADES: Record<QualityName, CascadeSettings> = {
  low: { radii: [45, 300], size: 1024, taps: 2, leafTaps: 1, periods: [8, 60, 240] },
  default: { radii: [36, 180, 900], size: 1280, taps: 2, leafTaps: 1, periods: [2, 8, 60, 240] },
  high: { radii: [50, 250, 1250], size: 4096, taps: 3, leafTaps: 3, periods: [2, 4, 16, 60] },
};
/** In metres. A wider map has texels too large to show a tree. */
const WIDEST_WITH_DETAILS = 1300;
/** Shares of a map's radius, between which it gives way to the next. */
const [BLEND_FROM, BLEND_TO] = [0.78, 0.98];
/** In frames, for all but the last map. */
const FREQUENT_PERIOD = 3;
/** A map is due when the eye has moved by this share of its radius. */
const SLACK = 0.25;
/** A surface looks up its shadow this far in front of itself: in texels, and for each metre from the eye. */
const LIFT = 0.9;
const LIFT_BY_DISTANCE = 0.0015;

type RenderObject = WebGPURenderer['renderObject'];

export class Shadows {
  /** From 0 in shadow to 1 in the sun, at the surface that is being shaded. */
  readonly node: FloatNode;
  /** Set it while large things move. */
  redrawsOften = false;
  private readonly cascades: CascadeSettings;
  private readonly maps: ShadowMap[];
  /** For each map: frames since it was drawn, and where the eye was. */
  private readonly drawings: { age: number; eye: Vector3 }[];
  private readonly material: NodeMaterial;

  constructor(
    private readonly renderer: WebGPURenderer,
    quality: QualityName,
    distance: number,
  ) {
    this.cascades = CASCADES[quality];
    const { radii, size, taps, leafTaps } = this.cascades;
    this.maps = [...radii.filter((radius) => radius < distance / 2), distance].map(
      (radius) => new ShadowMap(renderer, radius, 1.5 * distance, size),
    );
    this.drawings = this.maps.map(() => ({ age: Infinity, eye: new Vector3() }));
    // The offset sinks each triangle by its own slope across the filter's width, which is what acne would need.
    const sinking = { polygonOffset: true, polygonOffsetFactor: taps / 2 + 0.5, polygonOffsetUnits: 2 };
    this.material = new NodeMaterial();
    Object.assign(this.material, sinking, { isShadowPassMaterial: true, blending: NoBlending, fog: false });
    this.material.colorNode = vec4(0, 0, 0, 1);
    this.node = Fn(({ material }: NodeBuilder) =>
      this.sunlightAt(positionView, normalViewGeometry, material?.alphaTest ? leafTaps : taps),
    )();
  }

  /** `point` and `normal` are in view space. */
  sunlightAt(point: Vec3Node, normal: Vec3Node, taps: number): FloatNode {
    return Fn(() => {
      const [from, outward] = [point.toVar(), normal.toVar()];
      const [light, rest] = [float(0).toVar(), float(1).toVar()];
      // Coarse triangles stray from their smooth normals, and would shade each other in facets.
      const leastLift = from.length().mul(LIFT_BY_DISTANCE).toVar();
      const blendIn = (index: number): void => {
        const map = this.maps[index];
        const lifted = from.add(outward.mul(leastLift.add(LIFT * map.texel)));
        const place = map.fromView.mul(vec4(lifted, 1)).xyz.toVar();
        const aside = place.sub(0.5).abs().mul(2);
        const edge = smoothstep(BLEND_FROM, BLEND_TO, aside.x.max(aside.y).max(aside.z));
        const share = edge.oneMinus().mul(rest).toVar();
        If(share.greaterThan(0), () => {
          light.addAssign(map.sunlightAt(place, taps).mul(share));
        });
        rest.subAssign(share);
        if (index + 1 < this.maps.length) If(rest.greaterThan(0), () => blendIn(index + 1));
      };
      blendIn(0);
      return light.add(rest);
    })();
  }

  /** Draws the map that is most overdue, or all of them. `details` are left out of the widest. */
  draw(scene: Scene, camera: Camera, towardSun: Vector3, details: readonly Object3D[], all: boolean): void {
    const eye = camera.position;
    for (const drawing of this.drawings) drawing.age++;
    const due = this.mostOverdue(eye);
    for (let index = 0; index < this.maps.length; index++) {
      const map = this.maps[index];
      const drawing = this.drawings[index];
      if (all || drawing.age === Infinity || index === due) {
        drawing.age = 0;
        map.aim(drawing.eye.copy(eye), towardSun);
        this.render(scene, map, map.radius > WIDEST_WITH_DETAILS ? details.filter(({ visible }) => visible) : []);
      }
      map.showTo(camera);
    }
  }

  dispose(): void {
    for (const part of [...this.maps, this.material]) part.dispose();
  }

  /** The index of a map, or −1 if none is due. */
  private mostOverdue(eye: Vector3): number {
    let first = -1;
    let greatest = 0;
    for (let index = 0; index < this.maps.length; index++) {
      const { age, eye: then } = this.drawings[index];
      const urgency = Math.max(age / this.periodOf(index), then.distanceTo(eye) / (SLACK * this.maps[index].radius));
      if (urgency < 1 || urgency <= greatest) continue;
      first = index;
      greatest = urgency;
    }
    return first;
  }

  private periodOf(index: number): number {
    const period = this.cascades.periods[index];
    return this.redrawsOften && index < this.maps.length - 1 ? Math.min(period, FREQUENT_PERIOD) : period;
  }

  private render(scene: Scene, { camera, target }: ShadowMap, hidden: readonly Object3D[]): void {
    const { renderer } = this;
    const screen = renderer.getRenderTarget();
    for (const object of hidden) object.visible = false;
    scene.overrideMaterial = this.material;
    renderer.setRenderObjectFunction(this.renderCaster);
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    renderer.setRenderTarget(screen);
    renderer.setRenderObjectFunction(null);
    scene.overrideMaterial = null;
    for (const object of hidden) object.visible = true;
  }

  private readonly renderCaster: RenderObject = (...args) => {
    const [object, , , , material] = args;
    if (!object.castShadow) return;
    // three would draw back faces: only a cave's roof, around whose outline the sun could leak in.
    material.shadowSide ??= material.side;
    this.renderer.renderObject(...args);
  };
}

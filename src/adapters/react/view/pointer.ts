// Pointer events on the terrain. The world answers three.js's raycasts, so that no triangle of a chunk is tested.
import type { EventHandlers, ThreeEvent } from '@react-three/fiber';
import { type Intersection, Matrix3, Matrix4, type Object3D, type Raycaster, Vector3 } from 'three';
import { invalid } from '../../../base/check.js';
import type { FrameReader } from '../../../features/loading.js';
import type { Hit } from '../../../terrain/query/types.js';
import type { World } from '../../../world/types.js';

/** React Three Fiber's event, with the result of `world.raycast` in the world's own coordinates. */
export type TerrainEvent<Native = MouseEvent> = ThreeEvent<Native> & { hit: Hit };

const HIT_HANDLERS = [
  'onClick',
  'onContextMenu',
  'onDoubleClick',
  'onPointerUp',
  'onPointerDown',
  'onPointerOver',
  'onPointerOut',
  'onPointerEnter',
  'onPointerLeave',
  'onPointerMove',
  'onPointerCancel',
  'onWheel',
] as const satisfies (keyof EventHandlers)[];

type NativeEventOf<Name extends keyof EventHandlers> =
  NonNullable<EventHandlers[Name]> extends (event: ThreeEvent<infer Native>) => void ? Native : never;

export type TerrainHandlers = Pick<EventHandlers, 'onPointerMissed'> & {
  [Name in (typeof HIT_HANDLERS)[number]]?: (event: TerrainEvent<NativeEventOf<Name>>) => void;
};

export const HANDLERS = [...HIT_HANDLERS, 'onPointerMissed'] as const;

/** The handlers among `props`. They are not called for the events that bubble up from child meshes, which have no hit. */
export function handlersOf(props: TerrainHandlers): EventHandlers {
  const handlers: Record<string, unknown> = {};
  for (const name of HANDLERS) {
    const handler = props[name] as ((event: object) => void) | undefined;
    if (!handler) continue;
    if (typeof handler !== 'function') throw invalid(name, 'a function', handler);
    handlers[name] = name === 'onPointerMissed' ? handler : (event: object) => 'hit' in event && handler(event);
  }
  return handlers;
}

const toLocal = new Matrix4();
const step = new Vector3();
const linearPart = new Matrix3();

/**
 * Where the ray meets the ground that `view` draws, within `reach` metres of the world's own space. It meets nothing while
 * edits on its way are being loaded.
 */
export function intersectGround(
  world: World,
  reader: FrameReader,
  view: Object3D,
  { ray, near, far }: Raycaster,
  reach: number,
): (Intersection & { hit: Hit }) | null {
  toLocal.copy(view.matrixWorld).invert();
  // The world's metres in one unit of the scene, along the ray. It is zero if the view has been scaled to nothing.
  const scale = step.copy(ray.direction).applyMatrix3(linearPart.setFromMatrix4(toLocal)).length();
  const maxDistance = Math.min(far * scale, reach) - near * scale;
  if (!(maxDistance > 0)) return null;
  const localRay = ray.clone().recast(near).applyMatrix4(toLocal);
  const hit = reader.read(() => world.raycast(localRay, { maxDistance }));
  if (!hit) return null;
  const normal = new Vector3().copy(hit.normal);
  return {
    hit,
    object: view,
    distance: near + hit.distance / scale,
    point: new Vector3().copy(hit.point).applyMatrix4(view.matrixWorld),
    normal,
    // Code that was written for meshes reads the normal from here.
    face: { a: 0, b: 0, c: 0, normal, materialIndex: 0 },
  };
}

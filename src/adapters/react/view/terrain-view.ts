// `<TerrainView>`: draws the provider's world, and the pieces of its destruction, with any three.js material.
import { useThree } from '@react-three/fiber';
import { createElement, type ReactNode, type Ref, useCallback, useEffect, useImperativeHandle } from 'react';
import { checkBoolean, checkFinite, checkInteger, checkMembers } from '../../../base/check.js';
import { PieceView } from '../../three/pieces/piece-view.js';
import { type TerrainViewOptions, TerrainView as View } from '../../three/view.js';
import { findDestruction, useDestructionOf } from '../destruction.js';
import { useSameValue } from '../same-value.js';
import { useDisposable } from '../use-disposable.js';
import { useLatest } from '../use-latest.js';
import { useWorldFor } from '../world/hooks.js';
import { MountedView, SCENE_PROPS, type SceneProps } from './mounted-view.js';

export interface TerrainViewProps extends TerrainViewOptions, SceneProps {
  /** Default false. */
  castShadow?: boolean;
  /** Default false. */
  receiveShadow?: boolean;
  /** Default 0. */
  renderOrder?: number;
  /** The one layer that the terrain is on, from 0 to 31. Default 0. */
  layers?: number;
  /** Gets the `TerrainView` of `karst/three`, once it exists. */
  ref?: Ref<View | null>;
}

/** That of a viewer, in metres. */
const DEFAULT_VIEW_DISTANCE = 4096;
const PROPS = [
  ...['viewDistance', 'detailDistance', 'material', 'fadeTime', 'castShadow', 'receiveShadow', 'renderOrder', 'layers'],
  ...SCENE_PROPS,
];

function checkSettings({ castShadow = false, receiveShadow = false, renderOrder = 0, layers = 0 }: TerrainViewProps) {
  return {
    castShadow: checkBoolean(castShadow, 'castShadow'),
    receiveShadow: checkBoolean(receiveShadow, 'receiveShadow'),
    renderOrder: checkFinite(renderOrder, 'renderOrder'),
    layers: checkInteger(layers, 'layers', 0, 31),
  };
}

/**
 * Draws the provider's world around the camera, under the game's own lights. A pointer event has the world's `hit`.
 *
 * @example
 * ```tsx
 * import { TerrainView, useWorld } from 'karst/react';
 *
 * export function Ground() {
 *   const world = useWorld();
 *   return (
 *     <TerrainView
 *       viewDistance={2000}
 *       onClick={({ hit }) => world.edit({ type: 'dig', shape: { type: 'sphere', center: hit.point, radius: 3 } })}
 *     />
 *   );
 * }
 * ```
 */
export function TerrainView(props: TerrainViewProps): ReactNode {
  const { viewDistance, detailDistance, fadeTime, ref } = checkMembers(props, 'the props of <TerrainView>', PROPS);
  const settings = checkSettings(props);
  const material = useSameValue(props.material);
  const world = useWorldFor('<TerrainView>');
  const invalidate = useThree((state) => state.invalidate);

  const distances = useLatest({ viewDistance, detailDistance });
  // A viewer cannot be set back to a default distance, so taking such a prop away needs a new view.
  const defaults = [viewDistance, detailDistance].map((distance) => distance === undefined).join();
  const create = useCallback(() => new View(world, { ...distances.current, fadeTime }), [world, fadeTime, defaults]);
  const made = useDisposable(world, create);
  useImperativeHandle<View | null, View | null>(ref, () => made?.value ?? null, [made]);

  useEffect(() => {
    if (made?.isAlive) made.value.viewer.set({ viewDistance, detailDistance });
  }, [made, viewDistance, detailDistance]);

  useEffect(() => {
    if (!made?.isAlive || material === undefined) return;
    const previous = made.value.material;
    made.value.material = material;
    invalidate();
    return () => {
      if (made.isAlive) made.value.material = previous;
      invalidate();
    };
  }, [made, material, invalidate]);

  const destruction = useDestructionOf(world);
  useEffect(() => {
    // Either may have been disposed by a clean-up since this render.
    if (!made?.isAlive || !destruction || destruction !== findDestruction(world)) return;
    const pieces = new PieceView(made.value, destruction);
    return () => pieces.dispose();
  }, [world, made, destruction]);

  const reach = viewDistance ?? DEFAULT_VIEW_DISTANCE;
  return made && createElement(MountedView, { world, made, viewDistance: reach, scene: props, settings });
}

// `<Landscape>`: draws the provider's world with its plants, sky, light and water.
import { useFrame, useThree } from '@react-three/fiber';
import {
  createElement,
  type ReactNode,
  type Ref,
  useCallback,
  useEffect,
  useImperativeHandle,
  useRef,
  useState,
} from 'react';
import { checkBoolean } from '../../../base/check.js';
import { KarstError } from '../../../base/error.js';
import { Landscape as View } from '../../three/landscape/landscape.js';
import type { LandscapeOptions } from '../../three/landscape/options.js';
import { useSameValue } from '../same-value.js';
import { useDisposable } from '../use-disposable.js';
import { useLatest } from '../use-latest.js';
import { MountedView, SCENE_PROPS, type SceneProps } from '../view/mounted-view.js';
import { useWorldFor } from '../world/hooks.js';

const TURNS_AND_SCALES = ['rotation', 'quaternion', 'scale'] as const;

export interface LandscapeProps extends LandscapeOptions, Omit<SceneProps, (typeof TURNS_AND_SCALES)[number]> {
  /** As the landscape's property. Default false. */
  hasMovingObjects?: boolean;
  /** Gets the `Landscape` of `karst/landscape`, once it exists. */
  ref?: Ref<View | null>;
}

/** The options that a landscape also has as properties. */
const SETTABLE = ['quality', 'timeOfDay', 'cloudiness', 'haze', 'wind', 'lamp'];

type Members = Record<string, unknown>;

/** Sorts the options into those that can be set later and those that need a new landscape, which checks them all. */
function sortOptions(props: object): { settable: Members; fixed: Members } {
  const [settable, fixed]: Members[] = [{}, {}];
  for (const [name, value] of Object.entries(props)) {
    if (value === undefined) continue;
    if (TURNS_AND_SCALES.some((refused) => refused === name)) {
      throw new KarstError(
        'invalid-argument',
        `<Landscape> takes no ${name}: it may be moved, but not turned or scaled.`,
      );
    }
    // True or false says whether there is haze at all.
    if (SETTABLE.includes(name) && !(name === 'haze' && typeof value === 'boolean')) settable[name] = value;
    else if (!SCENE_PROPS.includes(name)) fixed[name] = value;
  }
  return { settable, fixed };
}

/**
 * Draws the provider's world with textures, plants, sky, light, shadows and water. The props are the options of
 * `karst/landscape`. A pointer event has the world's `hit`.
 *
 * @example
 * ```tsx
 * import { Canvas } from '@react-three/fiber';
 * import { WorldProvider } from 'karst/react';
 * import { Landscape } from 'karst/react/landscape';
 *
 * export const App = () => (
 *   <Canvas camera={{ position: [0, 300, 0] }}>
 *     <WorldProvider>
 *       <Landscape timeOfDay={17} onClick={({ hit }) => console.log(hit.point)} />
 *     </WorldProvider>
 *   </Canvas>
 * );
 * ```
 */
export function Landscape({ hasMovingObjects = false, ...props }: LandscapeProps): ReactNode {
  const world = useWorldFor('<Landscape>');
  const renderer = useThree((state) => state.gl);
  const invalidate = useThree((state) => state.invalidate);
  // 'auto' would take the pauses between frames on demand for slow frames.
  const defaultQuality = useThree((state) => (state.frameloop === 'demand' ? 'default' : 'auto'));
  const { quality = defaultQuality, lamp = false } = props;
  const { settable, fixed } = sortOptions({ ...props, quality, lamp });
  const latest = useLatest({ ...fixed, ...settable });

  // Only a new landscape knows the default of a prop that has been taken away.
  const shape = useSameValue({ fixed, given: Object.keys(settable).sort() });
  const create = useCallback(() => new View(world, renderer, latest.current), [world, renderer, latest, shape]);
  const made = useDisposable(world, create);
  useImperativeHandle<View | null, View | null>(props.ref, () => made?.value ?? null, [made]);

  // Each is set only when its prop changes, so that a game may also set it through the ref.
  const applied = useRef<Members>({});
  useEffect(() => {
    const changes = Object.entries(settable).filter(([name, value]) => value !== applied.current[name]);
    if (!made?.isAlive || changes.length === 0) return;
    applied.current = settable;
    Object.assign(made.value, Object.fromEntries(changes));
    invalidate();
  });

  // The distance follows the quality, which 'auto' may change in any frame.
  const [, setViewDistance] = useState<number>();
  useFrame(() => setViewDistance(made?.value.viewDistance));

  const settings = { hasMovingObjects: checkBoolean(hasMovingObjects, 'hasMovingObjects') };
  return (
    made && createElement(MountedView, { world, made, viewDistance: made.value.viewDistance, scene: props, settings })
  );
}

// The one way in which a feature or an adapter extends a world. Nothing outside this folder sees the engine itself.
import { invalid } from '../base/check.js';
import type { ExtensionHost, GroundHost } from './extension-types.js';
import { createHost, type HostSource } from './host.js';
import type { World } from './types.js';

export type * from './extension-types.js';

/** The key of a world's host. A symbol, unlike a private field, is still found through a framework's proxy. */
export const HOST = Symbol('extension host');

/** Throws if the world is disposed, or is not a world. */
export function groundHostOf(world: World): GroundHost {
  const source = (world as { [HOST]?: HostSource } | null)?.[HOST];
  if (!source) throw invalid('world', 'the result of `await createWorld()`', world);
  source.checkOpen();
  return source;
}

/** Returns a world's extension host. Throws if the world is disposed, or is not a world. */
export function hostOf(world: World): ExtensionHost {
  const source = groundHostOf(world) as HostSource;
  source.host ??= createHost(source);
  return source.host;
}

/** The highest index that a material can have now. */
export const lastMaterialOf = ({ surface }: ExtensionHost): number => surface.kernel.image.hardness.length - 1;

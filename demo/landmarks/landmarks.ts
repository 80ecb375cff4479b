// An arch and a tower near the start, for the player to knock down.
import type { World } from 'karst';
import { readNote, writeNote } from '../world/notes.js';
import { buildLandmarks } from './build.js';
import type { Sites } from './sites.js';

/** In metres. A shorter view distance would not show them, so they wait for a visit with a longer one. */
export const LANDMARK_SIGHT = 200;

const hasLandmarks = (world: World): boolean => readNote(world, 'landmarks') === 'built';

/** The revision of a world that the player has not touched. */
export const firstRevision = (world: World): number => Number(hasLandmarks(world));

/** Whether they were built, and nothing has been edited since. */
export const areUntouched = (world: World): boolean => world.revision === 1 && hasLandmarks(world);

/** For a world at revision 0. */
export async function raiseLandmarks(world: World, sites: Sites): Promise<void> {
  if (await buildLandmarks(world, sites)) writeNote(world, 'landmarks', 'built');
}

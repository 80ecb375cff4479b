// Where the player stands is kept in the world's own data, so it travels with a save.
import type { World } from 'karst';
import type { Pose } from '../scenery/pose.js';
import { readNote, writeNote } from './notes.js';
import { formatPose, parsePose } from './settings.js';

export interface Place {
  pose: Pose;
  flying: boolean;
}

/** Undefined if there is none, or if it makes no sense, as a save may come from anywhere. */
export function readPlace(world: World): Place | undefined {
  const [camera, gait] = readNote(world, 'place').split(' ');
  const pose = parsePose(camera);
  return pose && { pose, flying: gait === 'flying' };
}

export function writePlace(world: World, { pose, flying }: Place): void {
  writeNote(world, 'place', `${formatPose(pose, 2)} ${flying ? 'flying' : 'walking'}`);
}

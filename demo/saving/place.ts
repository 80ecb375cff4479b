// Where the player stands is kept in the world's own data, so it travels with a save.
import type { World } from 'karst';
import type { Pose } from '../scenery/pose.js';
import { formatPose, parsePose } from '../settings.js';

const NAME = 'demo/place';

export interface Place {
  pose: Pose;
  flying: boolean;
}

const readText = (world: World): string => new TextDecoder().decode(world.getData(NAME) ?? undefined);

/** Undefined if there is none, or if it makes no sense, as a save may come from anywhere. */
export function readPlace(world: World): Place | undefined {
  const [camera, gait] = readText(world).split(' ');
  const pose = parsePose(camera);
  return pose && { pose, flying: gait === 'flying' };
}

export function writePlace(world: World, { pose, flying }: Place): void {
  const text = `${formatPose(pose, 2)} ${flying ? 'flying' : 'walking'}`;
  // A player who stands still costs no writes.
  if (text !== readText(world)) world.setData(NAME, new TextEncoder().encode(text));
}

// The player's lamp, tool and material are kept in the world's own data, so that a reload leaves them as they were.
import type { World } from 'karst';
import { RUBBLE_TOOL, TOOLS, type Tool } from '../tools/tools.js';
import { readNote, writeNote } from './notes.js';

export interface KitHolder {
  readonly world: World;
  readonly scenery: { isLampOn: boolean };
  readonly brush: { tool: Tool; material: number };
}

/** What makes no sense is left out, as a save may come from anywhere. */
export function restoreKit({ world, scenery, brush }: KitHolder): void {
  const [lamp, tool, material] = readNote(world, 'kit').split(' ');
  scenery.isLampOn = lamp === 'on';
  brush.tool = [...TOOLS, RUBBLE_TOOL].find(({ name }) => name === tool) ?? brush.tool;
  if (world.materials[Number(material)]) brush.material = Number(material);
}

export function writeKit({ world, scenery, brush }: KitHolder): void {
  writeNote(world, 'kit', `${scenery.isLampOn ? 'on' : 'off'} ${brush.tool.name} ${brush.material}`);
}

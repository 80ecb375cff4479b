// Text that the demo keeps in a world's own data, so that it is stored with the edits and travels with a save.
import type { World } from 'karst';

type Note = 'terrain' | 'place' | 'kit' | 'mined' | 'changed' | 'rubble' | 'landmarks';

const decoder = new TextDecoder();

/** Empty if there is none. A save may come from anywhere, so check what it says. */
export const readNote = (world: World, note: Note): string =>
  decoder.decode(world.getData(`demo/${note}`) ?? undefined);

/** The same text again costs no write. */
export function writeNote(world: World, note: Note, text: string): void {
  if (text !== readNote(world, note)) world.setData(`demo/${note}`, new TextEncoder().encode(text));
}

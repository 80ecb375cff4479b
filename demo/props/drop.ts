// Letting a prop fall as a piece, and taking that back.
import type { VoxelModel } from 'karst';
import type { Destruction, Drop } from 'karst/rapier';
import { type HistoryEntry, isSamePoint } from '../editing/history-entry.js';
import type { ToolContext } from '../editing/tool-context.js';
import { type Messages, messageOf } from '../ui/messages.js';

async function letFall(entry: HistoryEntry, destruction: Destruction, model: VoxelModel, drop: Drop): Promise<void> {
  const { home } = await destruction.drop(model, drop);
  entry.homes.push(home);
  const stopWatching = destruction.on('remove', ({ piece, cause }) => {
    if (cause !== 'merged' || !isSamePoint(piece.home, home)) return;
    entry.irreversibleNotice = 'What has settled is ground, and stays.';
    stopWatching();
  });
  entry.reversal = {
    undo() {
      const fragments = [...destruction.pieces()].filter((piece) => isSamePoint(piece.home, home));
      for (const piece of fragments) destruction.remove(piece);
      if (fragments.length === 0) entry.irreversibleNotice ??= 'Nothing is left of it.';
      return fragments.length > 0;
    },
    redo: () => destruction.drop(model, drop).then(() => true),
  };
}

/**
 * Without the physics, the prop falls once that has loaded. Its fragments are known by their `home`, so no two drops
 * may have the same position.
 */
export async function dropProp(
  { history, pieces }: ToolContext,
  messages: Pick<Messages, 'notify'>,
  name: string,
  model: VoxelModel,
  drop: Drop,
): Promise<void> {
  const work = async (entry: HistoryEntry): Promise<void> => {
    await letFall(entry, (await pieces.ready()) as Destruction, model, drop);
    messages.notify(`Dropped ${name}`);
  };
  const report = (error: unknown): void => messages.notify(`Could not drop ${name}. ${messageOf(error)}`, 'error');
  if (pieces.destruction) return history.perform(`Drop ${name}`, work).catch(report);

  const schedule = (): true => {
    pieces.loaded.then(() => whenDue(work)).catch(report);
    return true;
  };
  const whenDue = history.postpone(`Drop ${name}`, { undo: () => true, redo: schedule });
  schedule();
  if (!(await pieces.ready())) messages.notify(`${name} will fall once the physics has loaded`, 'warning');
}

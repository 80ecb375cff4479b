// Checks one client's edits and undos, has the world make them, and answers each.
import { KarstError, messageOf } from '../../../base/error.js';
import { checkEdits } from '../../../terrain/edit/check.js';
import { decodeEdits, encodeEdits } from '../../../terrain/edit/encoding/edits.js';
import type { EditResult, ShapedEdit } from '../../../terrain/edit/types.js';
import type { UndoStep } from '../../../terrain/edit/undo/history.js';
import { addYields, noYields, opposite } from '../../../terrain/edit/yields/yields.js';
import { lastMaterialOf } from '../../../world/extension.js';
import { costOf, MAX_UNANSWERED, objectionTo } from '../edit-limits.js';
import { type KnownModels, modelsIn } from '../models.js';
import type { MessageOf } from '../protocol.js';
import type { Request } from './change.js';
import type { Peer, ServerContext } from './context.js';

/** Reverting a step of this many bytes counts as one more edit. */
const BYTES_PER_EDIT = 2 ** 18;

const refused = (reason: string): KarstError => new KarstError('refused', reason);

export class Requests<Player> {
  private unanswered = 0;

  constructor(
    private readonly server: ServerContext<Player>,
    private readonly peer: Peer<Player>,
  ) {}

  /** Throws if the message is malformed. */
  edit({ serial, isUndoable, stroke, edits: bytes }: MessageOf<'edit'>, known: KnownModels): void {
    const [{ server }, { state, player }] = [this, this.peer];
    const { host, limits, options } = server;
    const { voxelSize } = host.description;
    const editLimits = { voxelSize, lastMaterial: lastMaterialOf(host) };
    // Models come in messages of their own, so an honest client's edits unpack nothing. The copies are of today's version.
    const asked =
      state.editing.left < 1 ? undefined : decodeEdits(bytes, known, { maxMemory: 0 }).map((edit) => ({ ...edit }));
    void this.answer(serial, () => {
      if (!asked) throw this.tooMany();
      const objection = objectionTo(asked, limits.editSize);
      if (objection) throw refused(objection);
      const wanted = checkEdits(asked, editLimits) as ShapedEdit[];
      const cost = wanted.reduce((sum, edit) => sum + costOf(edit, voxelSize), 0);
      // One edit within the size limit can always be made, and is then waited off.
      if (wanted.length > 1 && cost > state.editing.left) throw this.tooMany();
      state.editing.spend(Math.max(cost, 1));
      for (const edit of wanted) {
        if (!server.ask('allow', () => options.allow(edit, player)))
          throw refused('The server does not allow that edit.');
      }
      const edits = checkEdits(wanted, editLimits);
      const encoded = encodeEdits(edits, new Map(modelsIn(edits).map((model) => [model.id, model])));
      const isAsAsked = encoded.length === bytes.length && encoded.every((byte, i) => byte === bytes[i]);
      return state.history.edit(edits, isUndoable && stroke, this.asAuthor({ serial, isAsAsked }));
    });
  }

  revert({ serial, isRedo, detach }: MessageOf<'revert'>): void {
    const [{ server }, { state, player }] = [this, this.peer];
    const { allowUndo } = server.options;
    const direction = isRedo ? 'redo' : 'undo';
    let isAllowed = true;
    const mayRevert = ({ bounds, yields, merges, bytes }: UndoStep): boolean => {
      const { removed, added } = opposite([yields, merges.yields].reduce(addYields, noYields()));
      const step = { direction, bounds: structuredClone(bounds), removed, added } as const;
      isAllowed = !allowUndo || server.ask('allowUndo', () => allowUndo.call(server.options, step, player));
      if (isAllowed) state.editing.spend(bytes / BYTES_PER_EDIT);
      return isAllowed;
    };
    void this.answer(serial, async () => {
      if (state.editing.left < 1) throw this.tooMany();
      state.editing.spend(1);
      const onCommit = this.asAuthor({ serial, isAsAsked: false });
      const result = await state.history.undoOrRedo(direction, { detach, mayRevert, onCommit });
      if (!isAllowed) throw refused(`The server does not allow that ${direction}.`);
      return result;
    });
  }

  private tooMany(): KarstError {
    return refused(`That is past the limit of ${this.server.limits.editsPerSecond} edits a second.`);
  }

  private asAuthor(request: Request): (result: EditResult) => void {
    return (result) => void this.server.authors.set(result, { peer: this.peer, request });
  }

  private async answer(serial: number, perform: () => Promise<EditResult | null>): Promise<void> {
    const { server, peer } = this;
    try {
      if (++this.unanswered > MAX_UNANSWERED) throw refused('Too many edits are waiting for their answers.');
      // An edit that came after `dispose` would not be stored.
      server.host.checkOpen();
      if (await perform()) await server.whenStored();
      peer.send({ type: 'stored', serial });
    } catch (error) {
      // The server's own failures may name its files.
      const isClients = error instanceof KarstError && ['refused', 'invalid-argument', 'limit'].includes(error.code);
      if (!isClients && (error as KarstError).code !== 'disposed') server.host.reportError(error as KarstError);
      peer.send({
        type: 'refusal',
        serial,
        reason: isClients ? messageOf(error) : 'The server could not make the edit.',
      });
    } finally {
      this.unanswered--;
    }
  }
}

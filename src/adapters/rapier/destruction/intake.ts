// Gives bodies to the pieces that come from outside: detached, dropped or saved.
import { KarstError } from '../../../base/error.js';
import type { PieceShape } from '../../../features/destruction/geometry/types.js';
import { isCrumb } from '../../../features/destruction/geometry/volumes.js';
import type { EditOutcome } from '../../../terrain/edit/editor.js';
import type { Detached } from '../../../terrain/edit/types.js';
import { countAsAdded, countAsRemoved, type MeasuredPiece } from '../../../terrain/edit/yields/balance.js';
import type { ModelData } from '../../../volume/model/model.js';
import type { Placement } from './check.js';
import type { Cause, Entry, Keeper, Ledger } from './ledger.js';
import type { Rig } from './rig.js';
import type { Roster } from './roster.js';

export class Intake implements Keeper {
  /** Made ahead of the commit that detaches them. */
  readonly shapes = new WeakMap<Detached, PieceShape>();
  private readonly loads = new Set<Promise<unknown>>();

  constructor(
    private readonly roster: Roster,
    private readonly ledger: Ledger,
  ) {}

  /** Resolves when the pieces that are on their way have bodies. Null if there are none. */
  get loading(): Promise<unknown> | null {
    return this.loads.size > 0 ? Promise.all(this.loads) : null;
  }

  resume(): void {
    for (const entry of this.ledger.entries) this.roster.inBackground(this.load(entry, false));
  }

  async drop(placement: Placement): Promise<Rig> {
    const { ledger, roster } = this;
    const entry: Entry = { ...placement, home: placement.motion.position, cracks: 0, revision: 0 };
    ledger.entries.add(entry);
    ledger.changed();
    const rig = await this.load(entry).catch((error) => {
      if (roster.isOpen) ledger.entries.delete(entry);
      throw error;
    });
    if (rig) return rig;
    throw new KarstError('invalid-argument', 'model has no solid voxel. Voxelize it at a higher resolution.');
  }

  /** Before a commit. Its crumbs turn to dust, and so count as removed, as does what a shape lacks of the ground it was. */
  async prepare({ yields }: EditOutcome): Promise<void> {
    const detached: MeasuredPiece[] = yields.detached;
    const shapes = await Promise.all(detached.map(({ model }) => this.roster.cutter.prepare(model as ModelData)));
    for (const [i, origin] of detached.splice(0).entries()) {
      const shape = shapes[i];
      countAsRemoved(yields, origin.volumes ?? shape?.volumes ?? {});
      if (shape && !isCrumb(shape)) {
        countAsAdded(yields, shape.volumes);
        origin.volumes = shape.volumes;
        this.shapes.set(origin, shape);
        detached.push(origin);
      }
    }
  }

  refresh(): void {
    for (const rig of this.roster.rigs.values()) rig.read();
  }

  committed(gone: ReadonlyMap<Entry, Cause>, come: readonly Entry[]): void {
    const { roster } = this;
    for (const [entry, cause] of gone) {
      const rig = roster.rigs.get(entry);
      if (rig) roster.remove(rig, cause, roster.joint.host.revision);
    }
    for (const entry of roster.isOpen ? come : []) {
      const shape = entry.family && this.shapes.get(entry.family.origin);
      if (shape) roster.warnIfOutOfRange(roster.add(entry, shape));
      else roster.inBackground(this.load(entry));
    }
    roster.announce();
  }

  private load(entry: Entry, isNew = true): Promise<Rig | null> {
    const { ledger, roster } = this;
    const { model, scale, material } = entry;
    const job = roster.cutter.prepare(model, { scale, material }).then((shape) => {
      roster.checkOpen();
      if (!shape) ledger.entries.delete(entry);
      const rig = shape && ledger.entries.has(entry) ? roster.add(entry, shape) : null;
      if (rig && isNew) roster.warnIfOutOfRange(rig);
      roster.announce();
      return rig;
    });
    const end = (): void => void this.loads.delete(ended);
    const ended = job.then(end, end);
    this.loads.add(ended);
    return job;
  }
}

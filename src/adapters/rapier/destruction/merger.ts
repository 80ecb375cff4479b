// Builds pieces into the terrain: those that are asked for, those past the budget, and those at rest. It takes one at a
// time, so that each is planned against the rubble of the last.

import { type Pose, toWorld } from '../../../base/maths/rotation.js';
import { length, scale } from '../../../base/maths/vector.js';
import type { EditRequest } from '../../../terrain/edit/editor.js';
import type { EditResult } from '../../../terrain/edit/types.js';
import { overlaps, type SampleBox } from '../../../volume/sample-box.js';
import { setDown, touchesTerrain } from './footing.js';
import type { Ledger } from './ledger.js';
import type { Rig } from './rig.js';
import type { Roster } from './roster.js';

/** In seconds: any less, and a piece at the top of its flight would count as still. */
const LEAST_REST = 0.25;
/** In metres a second. */
const RESTING_SPEED = 0.5;
/** How often an edit nearby may spoil a plan before the next is used regardless. */
const MAX_REPLANS = 3;

interface Job {
  readonly rig: Rig;
  readonly pose: Pose;
  /** Whether an edit has come near it since it was planned. */
  isStale: boolean;
}

interface Request {
  readonly rig: Rig;
  resolve(result: EditResult | null): void;
  reject(error: unknown): void;
}

/** A push since the last update has not moved it yet. */
const isAtRest = (rig: Rig): boolean => length(rig.read().velocity) < RESTING_SPEED;

export class Merger {
  private readonly requests: Request[] = [];
  /** Those whose merge has failed are not picked again. */
  private readonly failed = new WeakSet<Rig>();
  private job: Job | null = null;
  private isRunning = false;
  private replans = 0;

  constructor(
    private readonly roster: Roster,
    private readonly ledger: Ledger,
  ) {}

  merge(rig: Rig): Promise<EditResult | null> {
    if (rig.cuts === 0 && rig.hasBody && !rig.isFrozen) rig.freeze();
    return new Promise((resolve, reject) => {
      this.requests.push({ rig, resolve, reject });
      this.wake();
    });
  }

  /** Looks for work, once the present call is over. */
  wake(): void {
    if (this.isRunning) return;
    this.isRunning = true;
    this.roster.track(this.run());
  }

  markEdited(changed: readonly SampleBox[]): void {
    if (!this.job) return;
    const { rig, pose } = this.job;
    const { voxelSize } = this.roster.joint.world;
    const { x, y, z } = scale(toWorld(pose, rig.shape.center), 1 / voxelSize);
    const reach = rig.radius / voxelSize + 1;
    this.job.isStale ||= changed.some((box) => overlaps(box, x - reach, y - reach, z - reach, 2 * reach));
  }

  private async run(): Promise<void> {
    await null;
    try {
      for (;;) {
        const request = this.requests.shift();
        const rig = request ? null : this.roster.isOpen && this.choose();
        if (request) await this.serve(request.rig).then(request.resolve, request.reject);
        else if (rig) await this.settle(rig).catch((error) => this.roster.report(error));
        else return;
      }
    } finally {
      this.isRunning = false;
    }
  }

  private async serve(rig: Rig): Promise<EditResult | null> {
    for (;;) {
      this.roster.checkOpen();
      if (rig.heirs || !rig.hasBody) return null;
      const result = rig.cuts > 0 ? void (await rig.turn) : await this.attempt(rig, rig.read());
      if (result) return result;
    }
  }

  /** The oldest that lies on the terrain. For the budget, failing that, the oldest of all. */
  private choose(): Rig | undefined {
    const { rigs, settings, joint } = this.roster;
    const isOver = rigs.size > settings.maxPieces;
    const rest = isOver ? LEAST_REST : Math.max(settings.restTime, LEAST_REST);
    const free = [...rigs.values()].filter((rig) => rig.cuts === 0 && rig.hasBody && !this.failed.has(rig));
    return (
      free.find((rig) => rig.stillFor >= rest && isAtRest(rig) && touchesTerrain(joint, rig)) ??
      (isOver ? free[0] : undefined)
    );
  }

  private async settle(rig: Rig): Promise<void> {
    const { roster } = this;
    const { joint } = roster;
    const isLying = rig.stillFor >= LEAST_REST && touchesTerrain(joint, rig);
    const pose = isLying ? rig.read() : setDown(joint, rig);
    if (!pose) {
      roster.remove(rig, 'removed');
      return roster.announce();
    }
    try {
      await this.attempt(rig, pose);
    } catch (error) {
      this.failed.add(rig);
      throw error;
    }
  }

  /** Null if a cut, an undo or an edit nearby came first. */
  private async attempt(rig: Rig, pose: Pose): Promise<EditResult | null> {
    const { roster, ledger } = this;
    const job: Job = { rig, pose, isStale: false };
    this.job = job;
    if (!rig.isFrozen) rig.freeze();
    try {
      const edit = await roster.cutter.planMerge(rig.shape, pose);
      roster.checkOpen();
      const begin = (): EditRequest | null => {
        if (rig.heirs || !rig.isFrozen || (job.isStale && this.replans++ < MAX_REPLANS)) return null;
        this.replans = 0;
        ledger.merging = rig.entry;
        return { edits: [edit] };
      };
      return await roster.joint.host.settle(begin, rig.entry.family?.origin);
    } finally {
      if (ledger.merging === rig.entry) ledger.merging = null;
      this.job = null;
      rig.thaw();
    }
  }
}

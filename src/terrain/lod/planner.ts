// Decides what to mesh and when to show it. It is a pure state machine: viewers, edits and finished jobs go in, in any
// order; jobs and swaps come out. What is on show is always one whole layout of one revision, so it is never open. Two
// kinds of transition are under way at once, one of each at most. A step moves to the next layout. A round moves to a
// later revision: it remeshes what the edits touched, both on show and in the step, so the step never falls behind.
import type { Pausing } from '../../base/threads/steps.js';
import { type Octree, ROOT_MIN, ROOT_SIDE } from '../../volume/octree.js';
import { cubeBox, type SampleBox } from '../../volume/sample-box.js';
import { eachSlotOnlyIn, type Layout, type LayoutPlan, planLayout, slotIn } from './layout.js';
import { forEachReader } from './readers.js';
import type { Rings } from './rings.js';
import { type Slot, SlotMap } from './slots.js';

export interface MeshJob<Mesh> {
  readonly slot: Slot;
  state: 'queued' | 'running' | 'done' | 'cancelled';
  mesh: Mesh | null;
  /** The transitions that wait for this job. */
  readonly transitions: readonly Transition<Mesh>[];
}

/** A step or a round: jobs whose meshes are all swapped in together. */
interface Transition<Mesh> {
  /** The jobs whose meshes the transition will show. */
  readonly jobs: MeshJob<Mesh>[];
  /** The jobs that have not been started. They are taken from the end. */
  readonly queue: MeshJob<Mesh>[];
  waiting: number;
}

interface LayoutStep<Mesh> extends Transition<Mesh>, LayoutPlan {
  readonly viewers: readonly Rings[];
  /** The slots that the step takes off show. */
  readonly leaving: readonly Slot[];
}

export interface Revision {
  readonly number: number;
  readonly edits: Octree;
  /** Set where the ground changes although the number may not, as on a client. */
  readonly isEdit?: boolean;
}

interface MeshSwap<Mesh> {
  added: Mesh[];
  removed: Mesh[];
  cause: 'edit' | 'view';
  revision: number;
}

/** Steps that may be dropped in a row, so that a viewer who never stops teleporting still sees ground. */
const MAX_DROPPED_STEPS = 2;

export class Planner<Mesh> {
  readonly shown = new SlotMap<Mesh>();
  /** The revision of what is shown. It also advances where an edit changed no chunk, and so made no swap. */
  shownRevision = 0;
  private layout: Layout = [];
  private step: LayoutStep<Mesh> | null = null;
  /** The next step, while it is being worked out; and then while it waits for the one under way. */
  private planning: Pausing | null = null;
  private planned: LayoutStep<Mesh> | null = null;
  private round: Transition<Mesh> | null = null;

  private viewers: readonly Rings[] = [];
  private needsPlan = false;
  private stepIsStale = false;
  private droppedSteps = 0;
  private deferred = 0;
  private steadyStepId: object | null = null;
  private streamed = 0;

  /** What jobs are meshed from, and what the next round will move to. */
  private meshing: Revision = { number: 0, edits: null };
  private latest = this.meshing;
  private changed: SampleBox[] = [];

  /** The edits with which to mesh the jobs from `take`. */
  get edits(): Octree {
    return this.meshing.edits;
  }

  get idle(): boolean {
    return !this.isStreaming && !this.round && this.latest === this.meshing;
  }

  private get isStreaming(): boolean {
    return this.needsPlan || this.isPlanning || this.planned !== null || this.step !== null;
  }

  /**
   * An identity for the step under way, if that only follows a steadily moving viewer. Null if there is ground to catch
   * up on: at first, after a teleport, and until the view is sharp.
   */
  get steadyStep(): object | null {
    return this.stepIsStale || this.deferred > 0 ? null : this.steadyStepId;
  }

  /** The progress in slots, since the view last began to change. */
  get progress(): { done: number; total: number } {
    return { done: this.streamed, total: this.streamed + (this.step?.waiting ?? 0) + this.deferred };
  }

  /** An abrupt change, such as a teleport, makes the step under way pointless. */
  setViewers(viewers: readonly Rings[], abrupt: boolean): void {
    if (!this.isStreaming) this.streamed = 0;
    if (this.step) this.planning = this.planned = null;
    this.viewers = viewers;
    this.needsPlan = true;
    this.stepIsStale ||= abrupt;
  }

  setRevision(revision: Revision, changed: readonly SampleBox[]): void {
    this.latest = revision;
    for (const box of changed) this.changed.push(box);
  }

  /** Drops the work under way, and replaces all that is shown in one swap: meshes from two back ends would not meet. */
  remeshAll(): void {
    for (const transition of [this.round, this.step]) for (const job of transition?.jobs ?? []) job.state = 'cancelled';
    this.round = this.step = this.planning = this.planned = null;
    this.needsPlan = true;
    this.setRevision({ ...this.latest }, [cubeBox(ROOT_MIN, ROOT_MIN, ROOT_MIN, ROOT_SIDE)]);
  }

  /** How many jobs wait to be taken. Urgent jobs are a round's, and the others a step's. */
  queued(urgent: boolean): number {
    return (urgent ? this.round : this.step)?.queue.length ?? 0;
  }

  take(urgent: boolean, count: number): MeshJob<Mesh>[] {
    const queue = (urgent ? this.round : this.step)?.queue ?? [];
    const jobs = queue.splice(Math.max(queue.length - count, 0)).reverse();
    for (const job of jobs) job.state = 'running';
    return jobs;
  }

  /** Queues again the jobs that were taken but not done. */
  giveBack(jobs: readonly MeshJob<Mesh>[]): void {
    for (const job of jobs.toReversed()) {
      if (job.state !== 'running') continue;
      job.state = 'queued';
      job.transitions[0].queue.push(job);
    }
  }

  /** `mesh` is null for an empty slot. A late answer to a cancelled job is ignored. */
  finish(job: MeshJob<Mesh>, mesh: Mesh | null): void {
    if (job.state !== 'running') return;
    job.state = 'done';
    job.mesh = mesh;
    for (const transition of job.transitions) transition.waiting--;
    if (job.transitions[0] === this.step) this.streamed++;
  }

  get isPlanning(): boolean {
    return this.planning !== null;
  }

  /** Works a little on the next step. Call it for as long as `isPlanning`. */
  plan(): void {
    if (this.planning?.next().done) this.planning = null;
  }

  /** Moves on as far as the next swap. Call it until it returns null, after anything above. */
  advance(): MeshSwap<Mesh> | null {
    for (;;) {
      let swap: MeshSwap<Mesh>;
      if (this.round?.waiting === 0) swap = this.endRound(this.round);
      else if (!this.round && this.step?.waiting === 0) swap = this.endStep(this.step);
      else if (this.startTransitions()) continue;
      else return null;
      if (swap.added.length + swap.removed.length > 0) return swap;
    }
  }

  private startTransitions(): boolean {
    // A stale step is dropped only between rounds, since a round may hold some of its jobs.
    if ((this.step || this.planning) && !this.round && this.stepIsStale && this.droppedSteps < MAX_DROPPED_STEPS) {
      for (const job of this.step?.jobs ?? []) job.state = 'cancelled';
      this.step = this.planning = null;
      this.droppedSteps++;
    }
    if (!this.round && this.latest !== this.meshing) this.startRound();
    else if (!this.step && this.planned) this.startStep(this.planned);
    else if (this.needsPlan && this.mayPlan) this.startPlanning();
    else return false;
    return true;
  }

  /** While a still viewer's ground sharpens, the next step is known, and workers need not wait for its plan. */
  private get mayPlan(): boolean {
    if (this.planning || this.planned) return false;
    return !this.step || (this.step.viewers === this.viewers && !this.stepIsStale);
  }

  private addJob(slot: Slot, transitions: readonly Transition<Mesh>[]): MeshJob<Mesh> {
    const job: MeshJob<Mesh> = { slot, state: 'queued', mesh: null, transitions };
    for (let i = 0; i < transitions.length; i++) transitions[i].waiting++;
    transitions[0].queue.push(job);
    return job;
  }

  private startPlanning(): void {
    this.planning = this.planStep(this.viewers, this.step?.layout ?? this.layout);
    this.steadyStepId = this.stepIsStale || this.deferred > 0 || this.layout.length === 0 ? null : {};
    this.needsPlan = false;
    this.stepIsStale = false;
  }

  private *planStep(viewers: readonly Rings[], before: Layout): Pausing {
    const { layout, deferred } = yield* planLayout(viewers, before);
    const leaving: Slot[] = [];
    const step: LayoutStep<Mesh> = { layout, deferred, viewers, leaving, jobs: [], queue: [], waiting: 0 };
    const transitions = [step];
    yield* eachSlotOnlyIn(before, layout, (slot) => leaving.push(slot));
    yield* eachSlotOnlyIn(layout, before, (slot) => step.jobs.push(this.addJob(slot, transitions)));
    this.planned = step;
  }

  private startStep(step: LayoutStep<Mesh>): void {
    this.step = step;
    this.planned = null;
    this.deferred = step.deferred;
    this.needsPlan ||= step.deferred > 0;
  }

  /** The slots of a layout that read what has changed. */
  private readersIn(layout: Layout): SlotMap<Slot> {
    const readers = new SlotMap<Slot>();
    layout.forEach((groups, lod) => {
      const note = (x: number, y: number, z: number): void => {
        const slot = slotIn(layout, lod, x, y, z);
        if (slot) readers.set(slot, slot);
      };
      for (const box of this.changed) forEachReader(box, lod, groups, note);
    });
    return readers;
  }

  private startRound(): void {
    const round: Transition<Mesh> = { jobs: [], queue: [], waiting: 0 };
    for (const slot of this.readersIn(this.layout).values()) round.jobs.push(this.addJob(slot, [round]));
    const { step } = this;
    if (step) {
      const readers = this.readersIn(step.layout);
      step.jobs.forEach((job, i) => {
        if (job.state === 'queued' || !readers.get(job.slot)) return;
        if (job.state === 'running') step.waiting--;
        job.state = 'cancelled';
        step.jobs[i] = this.addJob(job.slot, [round, step]);
      });
    }
    this.round = round;
    this.meshing = this.latest;
    this.changed = [];
  }

  private endRound(round: Transition<Mesh>): MeshSwap<Mesh> {
    this.round = null;
    const { number, isEdit } = this.meshing;
    const leaving = round.jobs.map(({ slot }) => slot);
    return this.swap(isEdit || number > this.shownRevision ? 'edit' : 'view', leaving, round);
  }

  private endStep(step: LayoutStep<Mesh>): MeshSwap<Mesh> {
    this.layout = step.layout;
    this.step = null;
    this.droppedSteps = 0;
    return this.swap('view', step.leaving, step);
  }

  private swap(cause: MeshSwap<Mesh>['cause'], leaving: readonly Slot[], { jobs }: Transition<Mesh>): MeshSwap<Mesh> {
    this.shownRevision = this.meshing.number;
    const swap: MeshSwap<Mesh> = { added: [], removed: [], cause, revision: this.meshing.number };
    for (const slot of leaving) {
      const mesh = this.shown.take(slot);
      if (mesh) swap.removed.push(mesh);
    }
    for (const { slot, mesh } of jobs) {
      if (mesh === null) continue;
      this.shown.set(slot, mesh);
      swap.added.push(mesh);
    }
    return swap;
  }
}

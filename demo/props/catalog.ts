import type { Backend } from 'karst';
import type { FileListing } from '../files/gather.js';
import { type Messages, messageOf } from '../ui/messages.js';
import { BUILT_IN_PROPS } from './built-in.js';
import { propsFromFiles } from './from-files.js';
import type { Prop } from './prop.js';
import { ReadyProp } from './ready-prop.js';

/** The share of the progress bar that voxelizing takes. Meshing the ghost is the rest. */
const VOXELIZING_SHARE = 0.9;
const MAX_WARNINGS_SHOWN = 3;

function summarize(warnings: readonly string[]): string {
  const unshown = warnings.length - MAX_WARNINGS_SHOWN;
  return [...warnings.slice(0, MAX_WARNINGS_SHOWN), ...(unshown > 0 ? [`And ${unshown} more.`] : [])].join('\n');
}

/**
 * The props, and which is selected. One loads at a time, with its progress and outcome in the HUD. A promise of a prop
 * gives null if that fails, is cancelled, or is overtaken by another.
 */
export class Catalog {
  /** Null means the CPU. */
  backend: Backend | null = null;
  private props = BUILT_IN_PROPS;
  private selected = this.props[0];
  /** Where the selection goes back to when a prop does not load. */
  private lastGood = this.selected;
  private readonly ready = new WeakMap<Prop, ReadyProp>();
  private loading: { controller: AbortController; result: Promise<ReadyProp | null> } | null = null;

  constructor(private readonly messages: Messages) {}

  get readings(): { props: readonly Prop[]; selected: Prop; isLoading: boolean } {
    return { props: this.props, selected: this.selected, isLoading: this.loading !== null };
  }

  current(): Promise<ReadyProp | null> {
    return this.loading?.result ?? this.start((signal) => this.load(this.selected, signal));
  }

  next(): Promise<ReadyProp | null> {
    return this.select(this.props[(this.props.indexOf(this.selected) + 1) % this.props.length]);
  }

  select(prop: Prop): Promise<ReadyProp | null> {
    return this.start((signal) => this.load(prop, signal));
  }

  /** Adds every model among the files, in place of any of the same name, and loads the first. */
  open(listing: FileListing): Promise<ReadyProp | null> {
    return this.start(async (signal) => {
      this.messages.showTask('Looking for a model');
      const files = await listing(signal).catch((cause) => {
        throw new Error(`Could not list the files. ${messageOf(cause)}`, { cause });
      });
      signal.throwIfAborted();
      const added = propsFromFiles(files);
      if (added.length === 0) throw new Error('There are no files in that folder.');
      this.props = [...this.props, ...added];
      try {
        return await this.load(added[0], signal, added.length - 1);
      } finally {
        const names = new Set(added.map(({ name }) => name));
        if (this.lastGood === added[0]) this.forget((prop) => names.has(prop.name) && !added.includes(prop));
        else if (signal.aborted) this.forget((prop) => added.includes(prop));
      }
    });
  }

  cancel(): void {
    if (!this.loading) return;
    this.loading.controller.abort();
    this.finish();
    this.messages.notify('Loading was cancelled');
  }

  private start(work: (signal: AbortSignal) => Promise<ReadyProp>): Promise<ReadyProp | null> {
    this.loading?.controller.abort();
    const controller = new AbortController();
    const { signal } = controller;
    const result = work(signal)
      .catch((error) => {
        if (!signal.aborted) this.messages.notify(messageOf(error), 'error');
        return null;
      })
      .then((prop) => {
        if (signal.aborted) return null;
        this.finish();
        return prop;
      });
    this.loading = { controller, result };
    return result;
  }

  private finish(): void {
    this.loading = null;
    this.selected = this.lastGood;
    this.messages.hideTask();
  }

  /** The built-in props stay, so that there is always one. */
  private forget(isUnwanted: (prop: Prop) => boolean): void {
    this.props = this.props.filter((prop) => BUILT_IN_PROPS.includes(prop) || !isUnwanted(prop));
  }

  private async load(prop: Prop, signal: AbortSignal, othersFound = 0): Promise<ReadyProp> {
    this.selected = prop;
    try {
      const ready = this.ready.get(prop) ?? (await this.prepare(prop, signal, othersFound));
      this.ready.set(prop, ready);
      this.lastGood = prop;
      return ready;
    } catch (cause) {
      if (!signal.aborted) this.forget((each) => each === prop);
      // karst's own messages mostly start with the file's name.
      const reason = messageOf(cause);
      const subject = reason.startsWith(prop.name) ? 'the model' : prop.name;
      throw new Error(`Could not load ${subject}. ${reason}`, { cause });
    }
  }

  private async prepare(prop: Prop, signal: AbortSignal, othersFound: number): Promise<ReadyProp> {
    const { messages } = this;
    const { name } = prop;
    const warnings: string[] = [];
    messages.showTask(`Reading ${name}`);
    const onProgress = (fraction: number): void => {
      if (!signal.aborted) messages.showTask(`Voxelizing ${name}`, VOXELIZING_SHARE * fraction);
    };
    const source = await prop.open({ signal, onProgress, onWarning: (warning) => warnings.push(warning) });
    const ready = await ReadyProp.create(name, source, { signal, onProgress, backend: this.backend });
    signal.throwIfAborted();

    const loaded = `Loaded ${name}${othersFound > 0 ? `. Q reaches the ${othersFound} more that came with it` : ''}`;
    if (warnings.length > 0) messages.notify(`${loaded}\n${summarize(warnings)}`, 'warning');
    else messages.notify(loaded);
    return ready;
  }
}

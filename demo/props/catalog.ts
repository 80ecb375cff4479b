// The list of props that the player can choose from, and their loading.
import type { Backend } from 'karst';
import type { FileListing } from '../files/listing.js';
import { type Messages, messageOf } from '../ui/messages.js';
import { fileProp, propsFromFiles } from './from-files.js';
import { LoadedProp } from './loaded-prop.js';
import { BUILT_IN_PROPS, type Prop, type PropFiles } from './prop.js';
import { browserPropStore, type PropStore } from './prop-store.js';

/** The share of the progress bar that voxelizing takes. Meshing the ghost is the rest. */
const VOXELIZING_SHARE = 0.9;
const MAX_WARNINGS_SHOWN = 3;

function summarize(warnings: readonly string[]): string {
  const unshown = warnings.length - MAX_WARNINGS_SHOWN;
  return [...warnings.slice(0, MAX_WARNINGS_SHOWN), ...(unshown > 0 ? [`And ${unshown} more.`] : [])].join('\n');
}

function explain({ name }: Prop, error: unknown): string {
  const reason = messageOf(error);
  // karst's own messages mostly start with the file's name.
  return `Could not load ${reason.startsWith(name) ? 'the model' : name}. ${reason}`;
}

/**
 * The props, and which is selected. One loads at a time, with its progress and outcome in the HUD. A promise of a prop
 * gives null if that fails, is cancelled, or is overtaken by another. The player's own props are stored.
 */
export class Catalog {
  /** Null means the CPU. */
  backend: Backend | null = null;
  private props = BUILT_IN_PROPS;
  private selected = this.props[0];
  /** Where the selection goes back to when a prop does not load. */
  private lastGood = this.selected;
  private readonly ready = new WeakMap<Prop, LoadedProp>();
  private loading: { controller: AbortController; result: Promise<LoadedProp | null> } | null = null;
  private readonly restored: Promise<void>;

  constructor(
    private readonly messages: Messages,
    private readonly store: PropStore = browserPropStore(),
  ) {
    this.restored = this.restore();
  }

  get readings(): { props: readonly Prop[]; selected: Prop; isLoading: boolean } {
    return { props: this.props, selected: this.selected, isLoading: this.loading !== null };
  }

  current(): Promise<LoadedProp | null> {
    return this.loading?.result ?? this.start((signal) => this.load(this.selected, signal));
  }

  next(): Promise<LoadedProp | null> {
    return this.select(this.props[(this.props.indexOf(this.selected) + 1) % this.props.length]);
  }

  select(prop: Prop): Promise<LoadedProp | null> {
    return this.start((signal) => this.load(prop, signal));
  }

  /** Adds every model among the files, and selects the first that loads. */
  open(listing: FileListing): Promise<LoadedProp | null> {
    return this.start(async (signal) => {
      this.messages.showTask('Looking for a model');
      const files = await listing(signal).catch((cause) => {
        throw new Error(`Could not list the files. ${messageOf(cause)}`, { cause });
      });
      await this.restored;
      const found = await propsFromFiles(files, this.props);
      signal.throwIfAborted();
      if (found.length === 0) throw new Error('There are no files in that folder.');
      return this.addFromFirstGood(found, signal);
    });
  }

  /** Takes the selected prop out of the tray and the store. False for a built-in prop, which stays. */
  removeSelected(): boolean {
    const prop = this.selected;
    if (!prop.files || this.loading) return false;
    this.selected = this.lastGood = this.props[this.props.indexOf(prop) - 1];
    this.props = this.props.filter((each) => each !== prop);
    this.messages.notify(`Removed ${prop.name}`);
    this.store.delete(prop.files).catch((error) => this.warn(`${prop.name} may come back after a reload.`, error));
    return true;
  }

  cancel(): void {
    if (!this.loading) return;
    this.loading.controller.abort();
    this.finish();
    this.messages.notify('Loading was cancelled');
  }

  private start(work: (signal: AbortSignal) => Promise<LoadedProp>): Promise<LoadedProp | null> {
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

  private warn(text: string, error: unknown): void {
    this.messages.notify(`${text} ${messageOf(error)}`, 'warning');
  }

  private async restore(): Promise<void> {
    // Where the browser refuses storage, the player is told once there is a prop to store.
    const stored = await this.store.list().catch(() => []);
    this.props = [...this.props, ...stored.map((files) => fileProp(files))];
  }

  private async addFromFirstGood(found: readonly Prop[], signal: AbortSignal): Promise<LoadedProp> {
    const failures: string[] = [];
    for (const [i, prop] of found.entries()) {
      try {
        const ready = await this.prepare(prop, signal, found.length - 1 - i, failures);
        const added = found.slice(i);
        const ids = new Set(added.map(({ files }) => files?.id));
        this.props = [...this.props.filter(({ files }) => !ids.has(files?.id)), ...added];
        this.lastGood = prop;
        void this.keep(added);
        return ready;
      } catch (error) {
        signal.throwIfAborted();
        failures.push(explain(prop, error));
      }
    }
    throw new Error(summarize(failures));
  }

  /** Stores each prop with just the files that it reads, which only opening it can tell. */
  private async keep(props: readonly Prop[]): Promise<void> {
    for (const prop of props) {
      // A model that does not open gives its reason when it is chosen.
      const isSound = this.ready.has(prop) || (await prop.open({}).then(Boolean, () => false));
      if (!isSound || !prop.files || !this.props.includes(prop)) continue;
      try {
        await this.store.put(prop.files);
      } catch (error) {
        return this.warn(`The browser did not store ${prop.name}, so a reload will forget it.`, error);
      }
    }
  }

  private async load(prop: Prop, signal: AbortSignal): Promise<LoadedProp> {
    this.selected = prop;
    try {
      const ready = this.ready.get(prop) ?? (await this.prepare(prop, signal));
      this.lastGood = prop;
      return ready;
    } catch (cause) {
      if (!signal.aborted && prop.files) this.dropFailed(prop, prop.files);
      throw new Error(explain(prop, cause), { cause });
    }
  }

  private dropFailed(prop: Prop, files: PropFiles): void {
    this.props = this.props.filter((each) => each !== prop);
    if (this.lastGood === prop) this.lastGood = this.props[0];
    // The reason why it failed is on show. If the record stays, so does the prop, to be dropped again.
    this.store.delete(files).catch(() => {});
  }

  /** `failures` holds the errors of the models that came with this prop and were tried first. */
  private async prepare(
    prop: Prop,
    signal: AbortSignal,
    othersFound = 0,
    failures: string[] = [],
  ): Promise<LoadedProp> {
    const { messages } = this;
    const { name } = prop;
    const warnings = [...failures];
    messages.showTask(`Reading ${name}`);
    const onProgress = (fraction: number): void => {
      if (!signal.aborted) messages.showTask(`Voxelizing ${name}`, VOXELIZING_SHARE * fraction);
    };
    const source = await prop.open({ signal, onProgress, onWarning: (warning) => warnings.push(warning) });
    const ready = await LoadedProp.create(name, source, { signal, onProgress, backend: this.backend });
    signal.throwIfAborted();
    this.ready.set(prop, ready);

    const loaded = `Loaded ${name}${othersFound > 0 ? `. The tray has ${othersFound} more that came with it` : ''}`;
    if (warnings.length > 0) messages.notify(`${loaded}\n${summarize(warnings)}`, 'warning');
    else messages.notify(loaded);
    return ready;
  }
}

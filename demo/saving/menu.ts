import { pickFiles } from '../files/chooser.js';
import { element, type Hud, messageOf } from '../hud.js';
import { putInUrl } from '../settings.js';
import type { Keeper } from './keeper.js';
import { downloadSave, hasSaveName, readSave, SAVE_EXTENSION } from './save-file.js';
import { type OpenedWorld, planReplacement } from './stores.js';

export interface WorldHost {
  readonly keeper: Keeper;
  /** Closes the present world, and goes on in the one that `open` then gives. */
  changeWorld(open: () => Promise<OpenedWorld>): Promise<void>;
}

/** Export, import, and starting afresh. */
export class WorldMenu {
  private isBusy = false;

  constructor(
    private readonly host: WorldHost,
    private readonly hud: Hud,
  ) {
    element('export').addEventListener('click', () => this.export());
    element('import').addEventListener('click', () =>
      pickFiles({ accept: SAVE_EXTENSION }, ([file]) => this.import(file)),
    );
    element('reset').addEventListener('click', () => this.reset());
  }

  /** Imports the save among dropped files. False if there is none. */
  takeSave(files: readonly File[]): boolean {
    const saves = files.filter(hasSaveName);
    if (saves.length > 1) this.hud.notify('Drop one save at a time.', 'error');
    else if (saves.length === 1) this.import(saves[0]);
    return saves.length > 0;
  }

  private export(): Promise<void> {
    return this.run('Exporting', 'Could not export the world', async () => {
      const { keeper } = this.host;
      return `Exported ${downloadSave(keeper.world.seed, await keeper.save())}`;
    });
  }

  private import(file: File): Promise<void> {
    return this.run(`Importing ${file.name}`, `Could not import ${file.name}`, async () => {
      const { seed, snapshot } = await readSave(file);
      return (await this.replace(`Import ${file.name}?`, seed, snapshot)) && `Imported ${file.name}`;
    });
  }

  private reset(): Promise<void> {
    return this.run(
      'Starting afresh',
      'Could not start afresh',
      async () => (await this.replace('Start afresh?', this.host.keeper.world.seed)) && 'Started afresh',
    );
  }

  /** One at a time. `work` gives its outcome, or false if the player thought better of it. */
  private async run(doing: string, failure: string, work: () => Promise<string | false>): Promise<void> {
    const { hud } = this;
    if (this.isBusy) return hud.notify(`${failure}. Another export or change of world is under way.`, 'error');
    this.isBusy = true;
    hud.notify(`${doing}…`, 'busy');
    try {
      hud.notify((await work()) || 'Your world is unchanged');
    } catch (error) {
      hud.notify(`${failure}. ${messageOf(error)}`, 'error');
    } finally {
      this.isBusy = false;
    }
  }

  /** Asks first if any work would be lost. False if the answer is no. */
  private async replace(question: string, seed: number, snapshot?: Uint8Array): Promise<boolean> {
    const { keeper } = this.host;
    const holder = keeper.hasStore && keeper.world.seed === seed ? keeper.world : null;
    await keeper.flush();
    const { overwrites, open } = await planReplacement(seed, holder, snapshot);
    const losses = [
      overwrites === 'edits' && `Your edits to the world of seed ${seed} will be lost.`,
      overwrites === 'unreadable' && `The stored world of seed ${seed}, which could not be read, will be lost.`,
      !holder && keeper.hasUnsavedEdits && 'Your edits in this tab are not saved, and will be lost.',
    ].filter(Boolean);
    if (losses.length > 0 && !(await this.hud.ask([question, ...losses].join('\n')))) return false;
    await this.host.changeWorld(open);
    putInUrl(seed);
    return true;
  }
}

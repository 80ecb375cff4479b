import { element } from '../hud.js';
import { type FileListing, listDropped, listPicked } from './gather.js';

/** The ways in which files reach the page: a drop, and the dialogs for files and for a folder. */
export class FileChooser {
  constructor(private readonly receive: (listing: FileListing) => void) {
    addEventListener('dragover', (event) => event.preventDefault());
    addEventListener('drop', (event) => {
      event.preventDefault();
      const listing = event.dataTransfer && listDropped(event.dataTransfer);
      if (listing) receive(listing);
    });
    element('open-files').addEventListener('click', () => this.pick('files'));
    element('open-folder').addEventListener('click', () => this.pick('folder'));
  }

  pick(kind: 'files' | 'folder'): void {
    document.exitPointerLock();
    const dialog = element('file-dialog') as HTMLInputElement;
    dialog.webkitdirectory = kind === 'folder';
    dialog.onchange = () => {
      if (dialog.files?.length) this.receive(listPicked(dialog.files));
      // Or choosing the same file again would be no change.
      dialog.value = '';
    };
    dialog.click();
  }
}

// The ways in which files reach the page: a drop, and the browser's dialog.
import { element, freePointer } from '../ui/dom.js';
import { type FileListing, listDropped } from './listing.js';

/** `files` are those at the top of the drop. `listing` also goes into its folders. */
export function onDrop(receive: (files: File[], listing: FileListing) => void): void {
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    const { dataTransfer } = event;
    const listing = dataTransfer && listDropped(dataTransfer);
    if (!listing) return;
    const files = [...dataTransfer.items].flatMap((item) => item.getAsFile() ?? []);
    receive(files, listing);
  });
}

export function pickFiles(
  { accept = '', multiple = false, folder = false }: { accept?: string; multiple?: boolean; folder?: boolean },
  receive: (files: File[]) => void,
): void {
  freePointer();
  const dialog = element('file-dialog') as HTMLInputElement;
  Object.assign(dialog, { accept, multiple, webkitdirectory: folder });
  dialog.onchange = () => {
    if (dialog.files?.length) receive([...dialog.files]);
    // Without this reset, choosing the same file again would fire no change event.
    dialog.value = '';
  };
  dialog.click();
}

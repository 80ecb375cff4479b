// The settings and the help, each in a dialog at the side of the view.
import { element, freePointer } from './dom.js';

export function openSheet(id: 'settings' | 'help'): void {
  const sheet = element<HTMLDialogElement>(id);
  freePointer();
  // Its content fills it, so only a press on the backdrop has it as target.
  sheet.onclick = ({ target }) => {
    if (target === sheet || (target as Element).closest('[data-closes]')) sheet.close();
  };
  sheet.showModal();
}

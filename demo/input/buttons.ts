// Connects the on-screen buttons to the keys that they stand for.
import { element } from '../ui/dom.js';

/** A button with a `data-key` does what that key does, and with `data-shift`, what it does with Shift. */
export function listenToButtons(press: (code: string, shiftKey: boolean) => void): void {
  const overlay = element('overlay');
  const buttonOf = ({ target }: Event): HTMLElement | null => (target as Element).closest('button');
  overlay.addEventListener('click', (event) => {
    const data = buttonOf(event)?.dataset;
    if (data?.key) press(data.key, 'shift' in data);
  });
  // Most browsers make no click of a tap while another finger is down, as one is on the stick.
  let hasClicked = false;
  overlay.addEventListener('pointerup', (event) => {
    hasClicked = event.pointerType === 'touch' && !event.isPrimary;
    if (hasClicked) buttonOf(event)?.click();
  });
  // Where a browser does send that click, it must not count twice. A click from the keyboard or a script has no
  // `detail`.
  overlay.addEventListener('click', (event) => hasClicked && event.detail > 0 && event.stopPropagation(), true);
  // A clicked button that kept the focus would be pressed again by Space, the jump key.
  overlay.addEventListener('mousedown', (event) => event.target instanceof HTMLInputElement || event.preventDefault());
  // A long press would open the context menu.
  overlay.addEventListener('contextmenu', (event) => event.preventDefault());
}

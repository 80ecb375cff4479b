// DOM helpers. All text goes in as text: names of files and materials, and URL values, must never become markup.

export const element = <T extends HTMLElement = HTMLElement>(id: string): T => document.getElementById(id) as T;

/** A phone or a tablet. */
export const hasOnlyTouch = (): boolean => matchMedia('(pointer: coarse)').matches;

/** Safari on a phone has no pointer lock. */
export const freePointer = (): void => document.exitPointerLock?.();

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, value);
  created.append(...children);
  return created;
}

// The setters below run every frame. Writing the same value again would cost a layout, and a screen reader would repeat
// it.

export function setText(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function setShown(id: string, isShown: boolean): void {
  element(id).toggleAttribute('hidden', !isShown);
}

export function setPressed(button: Element, isPressed: boolean): void {
  if (button.ariaPressed !== String(isPressed)) button.ariaPressed = String(isPressed);
}

/** `color` is sRGB, as 0xRRGGBB. */
export function swatch(color: number): HTMLElement {
  const created = create('span', { class: 'swatch' });
  created.style.backgroundColor = `#${color.toString(16).padStart(6, '0')}`;
  return created;
}

/** Opens the settings or the help, each a dialog at the side of the view. */
export function openSheet(id: 'settings' | 'help'): void {
  const sheet = element<HTMLDialogElement>(id);
  freePointer();
  // Its content fills it, so only a press on the backdrop has it as target.
  sheet.onclick = ({ target }) => {
    if (target === sheet || (target as Element).closest('[data-closes]')) sheet.close();
  };
  sheet.showModal();
}

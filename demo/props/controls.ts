import { FileChooser } from '../files/chooser.js';
import { element } from '../hud.js';
import type { KeyBindings } from '../input.js';
import type { Catalog } from './catalog.js';
import type { Hand } from './hand.js';
import type { ReadyProp } from './ready-prop.js';

const directionOf = ({ shiftKey }: KeyboardEvent): number => (shiftKey ? -1 : 1);

/** Connects drops and the HUD's buttons to the props, and returns the keys for them. */
export function bindPropControls(catalog: Catalog, hand: Hand): KeyBindings {
  async function takeInstead(loading: Promise<ReadyProp | null>): Promise<void> {
    hand.putAway();
    const prop = await loading;
    if (prop) hand.take(prop);
  }

  /** An empty hand first takes the selected prop, so that one key is enough. */
  const withProp = (act: (event: KeyboardEvent) => unknown) => async (event: KeyboardEvent) => {
    if (!hand.placement) {
      const prop = await catalog.current();
      if (!prop) return;
      hand.take(prop);
    }
    act(event);
  };

  const chooser = new FileChooser((listing) => takeInstead(catalog.open(listing)));
  element('cancel').addEventListener('click', () => catalog.cancel());
  return {
    once: {
      KeyO: ({ shiftKey }) => chooser.pick(shiftKey ? 'folder' : 'files'),
      Backspace: () => catalog.cancel(),
      KeyQ: () => takeInstead(catalog.next()),
      KeyB: () => (hand.placement ? hand.putAway() : takeInstead(catalog.current())),
      KeyE: withProp(() => hand.place()),
      KeyX: withProp(() => hand.toggleCarving()),
      KeyV: withProp(() => hand.toggleCutaway()),
      KeyT: (event) => hand.placement?.tilt('tip', directionOf(event)),
      KeyY: (event) => hand.placement?.tilt('roll', directionOf(event)),
    },
    repeating: {
      KeyR: (event) => hand.placement?.turn(directionOf(event)),
      ArrowUp: () => hand.cutaway.move(1),
      ArrowDown: () => hand.cutaway.move(-1),
    },
  };
}

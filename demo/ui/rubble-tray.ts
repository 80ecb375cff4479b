// The Rubble tool's sliders, or in their place the reason why it is off.
import { element, setShown, setText } from './dom.js';

const slider = (id: string): HTMLInputElement => element<HTMLInputElement>(id);

export class RubbleTray {
  constructor(whyOff: string | null) {
    setText('rubble-off', whyOff ?? '');
    setShown('rubble-off', whyOff !== null);
    setShown('rubble-controls', whyOff === null);
    for (const id of ['resolution', 'strength']) {
      const show = (): void => setText(`${id}-value`, slider(id).value);
      slider(id).addEventListener('input', show);
      show();
    }
  }

  get resolution(): number {
    return slider('resolution').valueAsNumber;
  }

  get strength(): number {
    return slider('strength').valueAsNumber;
  }
}

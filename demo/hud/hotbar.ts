// The row of tools, and the tray above it, which has the materials, the props or the rubble's sliders.
import type { Material } from 'karst';
import type { Prop } from '../props/prop.js';
import { RUBBLE_TOOL, TOOLS, type Tool } from '../tools/tools.js';
import { create, element, setPressed, setShown, setText, swatch } from '../ui/dom.js';

export interface Choices {
  /** Null while a prop is held, or loading. */
  tool: Tool | null;
  /** Of the brush or the prop, in metres. */
  size: number;
  materials: readonly Material[];
  material: number;
  props: readonly Prop[];
  prop: Prop;
}

/** Null is the props. */
const SLOTS = [...TOOLS, null, RUBBLE_TOOL];

const isSame = (a: Choices, b: Choices): boolean =>
  a.tool === b.tool &&
  a.size === b.size &&
  a.materials === b.materials &&
  a.material === b.material &&
  a.props === b.props &&
  a.prop === b.prop;

function slot(name: string, i: number): HTMLElement {
  const key = String(i + 1);
  const attributes = { type: 'button', 'data-key': `Digit${key}`, 'data-icon': name.toLowerCase() };
  const hint = create('kbd', { 'aria-hidden': 'true' }, key);
  return create('button', { ...attributes, 'aria-keyshortcuts': key }, create('span', {}, name), hint);
}

function choice(name: string, content: Node | string, choose: () => void): HTMLElement {
  const button = create('button', { type: 'button', title: name, 'aria-label': name }, content);
  button.addEventListener('click', choose);
  return button;
}

function pressOnly(id: string, index: number): void {
  for (const [i, button] of [...element(id).children].entries()) {
    // A long tray scrolls.
    if (i === index && button.ariaPressed === 'false') button.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    setPressed(button, i === index);
  }
}

export class Hotbar {
  onMaterial: (material: number) => void = () => {};
  onProp: (prop: Prop) => void = () => {};
  private shown: Choices | undefined;

  constructor() {
    element('tools').append(...SLOTS.map((tool, i) => slot(tool?.name ?? 'Props', i)));
  }

  update(choices: Choices): void {
    const { tool, size, materials, material, props, prop } = choices;
    if (this.shown && isSame(choices, this.shown)) return;
    if (materials !== this.shown?.materials) {
      const buttons = materials.map(({ name, color }, i) => choice(name, swatch(color), () => this.onMaterial(i)));
      element('material-list').replaceChildren(...buttons);
    }
    if (props !== this.shown?.props) {
      element('prop-list').replaceChildren(
        ...props.map((each) => choice(each.name, each.name, () => this.onProp(each))),
      );
    }
    this.shown = choices;

    setShown('materials', tool?.usesMaterial ?? false);
    setShown('props', !tool);
    setShown('rubble', tool === RUBBLE_TOOL);
    pressOnly('tools', SLOTS.indexOf(tool));
    pressOnly('material-list', material);
    pressOnly('prop-list', props.indexOf(prop));
    setText('material', materials[material]?.name ?? '');
    setText('size', `${size.toFixed(size < 10 ? 1 : 0)} m`);
    for (const side of ['left', 'right'] as const) {
      for (const id of [`${side}-hint`, `${side}-action`]) setText(id, tool?.[side].name ?? 'Place');
    }
    element('hud').classList.toggle('holding', !tool);
  }
}

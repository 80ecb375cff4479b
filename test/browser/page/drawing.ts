import { field } from 'karst';
import { at, onStage, sphere } from './stage.js';

const PLAIN = { density: field.y, materials: [{ name: 'rock', color: 0x30a040 }] };

/** A green plain, before and after a dig, and what the renderer holds along the way. */
export const drawAndDig = (options) =>
  onStage({ ...options, terrain: PLAIN }, async ({ world, view, renderer, draw, settle, look, render }) => {
    const held = () => ({ geometries: renderer.info.memory.geometries, textures: renderer.info.memory.textures });
    const visit = (x) => {
      look(at(x, 6, 14), at(x, 0, 0));
      return settle();
    };
    view.visible = false;
    await visit(0);
    const empty = held();
    view.visible = true;
    const before = draw();

    await world.edit({ type: 'dig', shape: sphere(at(0, 0, 0), 4) });
    await world.idle();
    const dug = draw();
    for (const x of [1000, 2000, 3000]) await visit(x);
    const back = await visit(0);

    const loaded = held();
    view.dispose();
    render();
    return { before, dug, back, empty, loaded, disposed: held() };
  });

/** The plain at LOD 0, before and after its page has had to grow. */
export const outgrowPage = (options) =>
  onStage(
    { ...options, terrain: PLAIN, view: { viewDistance: 60, detailDistance: 200 } },
    async ({ view, settle, look }) => {
      const visit = async () => ({
        frame: await settle(),
        vertices: view.children[0].geometry.attributes.position.count,
      });
      look(at(0, 20, 0), at(0, 0, -60));
      const small = await visit();
      view.viewer.set({ viewDistance: 140 });
      return { small, grown: await visit() };
    },
  );

/** From above: level grass at the left, level ore in the middle, and a grass cliff at the right. */
export function drawMaterials(options) {
  const { x, y, max, mul, select, sub, add } = field;
  const color = (name, value) => ({ name, color: value });
  const unused = [2, 3, 4, 5, 6, 7, 8].map((id) => color(`unused ${id}`, 0x0000ff));
  const terrain = {
    density: add(y, mul(max(sub(x, 4), 0), -2)),
    material: select(add(x, 4), 1, select(sub(x, 3), 9, 1)),
    materials: [color('rock', 0x808080), color('grass', 0x20a020), ...unused, color('ore', 0xc02020)],
  };
  return onStage({ ...options, terrain }, ({ settle, look }) => {
    look(at(0, 12, 0.01), at(0, 0, 0));
    return settle();
  });
}

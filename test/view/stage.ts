import { TerrainView } from 'karst/three';
import { allSeeingCamera, FakeGpu } from './fake-gpu.js';
import { FakeWorld } from './fake-world.js';

export const sortedIds = (items) => [...items].map(({ id }) => id).sort((a, b) => a - b);

/** A view of a fake world. `frame` updates and draws it; `settle` does so until nothing is pending. */
export function createStage({ world = new FakeWorld(), camera = allSeeingCamera(), ...options } = {}) {
  const view = new TerrainView(world, { fadeTime: 0, ...options });
  const gpu = new FakeGpu();
  const frame = () => {
    view.update(camera);
    return gpu.render(view, camera);
  };
  const settle = () => {
    for (view.update(camera); view.pending; view.update(camera)) gpu.render(view, camera, { listed: false });
    return gpu.render(view, camera);
  };
  return { world, view, gpu, camera, frame, settle };
}

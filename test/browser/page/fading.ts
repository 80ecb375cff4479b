import { field } from 'karst';
import { MeshLambertMaterial } from 'three';
import { MeshLambertNodeMaterial } from 'three/webgpu';
import { shadersBuilt } from './shaders.js';
import { at, onStage } from './stage.js';

/** A rough hall, red at LOD 0 and blue beyond. The detail distance changes, and each fade takes a second of a false clock. */
export function fadeInSealedCave({ nodes, ...options }) {
  const hall = field.add(
    field.sphere({ center: at(0, 0, 0), radius: 60 }),
    field.simplex3({ wavelength: 14, amplitude: 3 }),
  );
  const material = [0xc02020, 0x2020c0].map(
    (color) => new (nodes ? MeshLambertNodeMaterial : MeshLambertMaterial)({ color }),
  );
  const view = { viewDistance: 160, detailDistance: 8, fadeTime: 1, material };
  const terrain = { density: field.mul(hall, -1) };
  return onStage(
    { ...options, nodes, terrain, view },
    async ({ world, view, renderer, camera, sun, draw, settle, look }) => {
      renderer.shadowMap.enabled = sun.castShadow = view.castShadow = view.receiveShadow = true;
      sun.shadow.mapSize.set(32, 32);
      let time = performance.now();
      const drawAfter = (seconds, extraUpdates = 0) => {
        time += 1000 * seconds;
        performance.now = () => time;
        try {
          for (let i = 0; i < extraUpdates; i++) view.update(camera);
          return draw();
        } finally {
          delete performance.now;
        }
      };
      /** Leaves a fade at its very start. */
      const change = async (detailDistance) => {
        drawAfter(0);
        view.viewer.set({ detailDistance });
        await world.idle();
        // The upload takes several updates.
        for (let i = 0; i < 2; i++) drawAfter(0, 6);
      };

      look(at(3, -50, 24), at(3, -48, -20));
      const before = await settle();
      const atFirst = shadersBuilt();
      await change(30);
      const [halfWay, after] = [drawAfter(0.5), drawAfter(0.6)];

      await change(8);
      const digging = [];
      for (let step = 0; step < 4; step++) {
        // The first digs leave the fade alone. The last is in chunks that are fading in, and so ends it.
        const ray = { origin: at(3, -50, 24), direction: step < 3 ? at(0.2 * step, -1, -0.8) : at(0, 0.05, -1) };
        await world.editAlongRay(ray, { type: 'dig', radius: 3, reach: 150 });
        await world.idle();
        digging.push({ frame: drawAfter(0.22), pending: view.pending });
      }
      return { before, halfWay, after, digging, shaders: { atFirst, atLast: shadersBuilt() } };
    },
  );
}

import { createWorld } from 'karst';
import { TerrainView } from 'karst/three';
import { createTerrainMaterial } from 'karst/three/tsl';
import { AmbientLight, Color, DirectionalLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { WebGLNodesHandler } from 'three/addons/tsl/WebGLNodesHandler.js';
import { WebGPURenderer } from 'three/webgpu';

export const at = (x, y, z) => ({ x, y, z });
export const sphere = (center, radius) => ({ type: 'sphere', center, radius });

async function createRenderer(name, needsNodes) {
  if (name === 'classic') {
    const renderer = new WebGLRenderer();
    if (needsNodes) renderer.setNodesHandler(new WebGLNodesHandler());
    return renderer;
  }
  const renderer = await new WebGPURenderer({ forceWebGL: name === 'webgl2' }).init();
  if (name === 'webgpu' && !renderer.backend.isWebGPUBackend) throw new Error('WebGPU fell back to WebGL2.');
  return renderer;
}

/** Runs `script` on a small picture of a new world, against magenta, and then frees everything. */
export async function onStage(
  { renderer: name, triplanar = false, nodes = triplanar, view: distances, ...worldOptions },
  script,
) {
  const world = await createWorld({ workers: 1, ...worldOptions });
  const renderer = await createRenderer(name, nodes);
  renderer.setSize(240, 160);
  const material = triplanar ? createTerrainMaterial(world) : undefined;
  const view = new TerrainView(world, { viewDistance: 128, detailDistance: 32, material, ...distances });
  const camera = new PerspectiveCamera(70, 1.5, 0.1, 2000);
  const sun = new DirectionalLight(0xffffff, 2.2);
  sun.position.set(1, 1.5, 0.7);
  const scene = new Scene().add(view, sun, new AmbientLight(0xffffff, 0.8));
  scene.background = new Color(0xff00ff);

  /** One frame, as a PNG's data URL. */
  function render() {
    stepFrames(1);
    renderer.render(scene, camera);
    return renderer.domElement.toDataURL();
  }

  function draw() {
    view.update(camera);
    return render();
  }

  async function settle() {
    view.update(camera);
    await world.idle();
    while (view.pending) view.update(camera);
    return draw();
  }

  function look(from, to) {
    camera.position.copy(from);
    camera.lookAt(to.x, to.y, to.z);
  }

  try {
    return await script({ world, view, renderer, camera, sun, render, draw, settle, look });
  } finally {
    view.dispose();
    material?.dispose();
    renderer.dispose();
    await world.dispose();
  }
}

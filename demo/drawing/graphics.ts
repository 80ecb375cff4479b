// Creates the renderer, and keeps it and the camera fitted to the window.
import { type PerspectiveCamera, WebGPURenderer } from 'three/webgpu';
import type { RendererChoice } from '../world/settings.js';

/** Finer pixels than this cost a laptop more than they show. */
const MAX_PIXEL_RATIO = 1.5;

/** In degrees from top to bottom. An upright phone needs more, or it would show a mere slit from side to side. */
const FIELD_OF_VIEW = { wide: 62, upright: 80 };

export const backendName = (renderer: WebGPURenderer): string =>
  'isWebGPUBackend' in renderer.backend ? 'WebGPU' : 'WebGL2';

export const createRenderer = (choice: RendererChoice): WebGPURenderer =>
  new WebGPURenderer({ antialias: true, forceWebGL: choice === 'webgl2' });

/** Adds a canvas that fills the window. Throws an error that is fit to show to the player. */
export async function startRenderer(
  renderer: WebGPURenderer,
  choice: RendererChoice,
  camera: PerspectiveCamera,
): Promise<void> {
  try {
    await renderer.init();
  } catch (cause) {
    const missing = choice === 'webgl2' ? 'WebGL2 does not work' : 'Neither WebGPU nor WebGL2 works';
    throw new Error(`${missing} in this browser. Turn on hardware acceleration, or try another browser.`, { cause });
  }
  if (choice === 'webgpu' && backendName(renderer) !== 'WebGPU') {
    throw new Error('WebGPU does not work in this browser. Take renderer=webgpu out of the URL to use WebGL2.');
  }
  // High precision keeps the brush steady far from the origin. The terrain handles its own precision.
  renderer.highPrecision = true;

  const fit = (): void => {
    renderer.setPixelRatio(Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.fov = camera.aspect < 1 ? FIELD_OF_VIEW.upright : FIELD_OF_VIEW.wide;
    camera.updateProjectionMatrix();
  };
  fit();
  addEventListener('resize', fit);
  document.body.prepend(renderer.domElement);
}

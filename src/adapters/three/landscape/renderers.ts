// Tells three's two renderers apart, and lets the classic one draw node materials.
import {
  type Camera,
  EventDispatcher,
  LinearSRGBColorSpace,
  NoToneMapping,
  type Object3D,
  type RenderTarget,
  type WebGLRenderer,
} from 'three';
import { WebGLNodesHandler } from 'three/addons/tsl/WebGLNodesHandler.js';
import type { WebGPURenderer } from 'three/webgpu';
import { invalid } from '../../../base/check.js';
import { KarstError } from '../../../base/error.js';
import { THREE_REVISION } from '../versions.js';

export type AnyRenderer = WebGPURenderer | WebGLRenderer;

export const isClassic = (renderer: AnyRenderer): renderer is WebGLRenderer => 'isWebGLRenderer' in renderer;

export function checkRenderer(value: unknown): AnyRenderer {
  const { isWebGLRenderer, isWebGPURenderer } = (value ?? {}) as Record<string, unknown>;
  if (!isWebGLRenderer && !isWebGPURenderer) throw invalid('renderer', 'a WebGPURenderer or a WebGLRenderer', value);
  const renderer = value as AnyRenderer;
  // Nodes of one copy cannot be built by another. The renderers' own classes would add both of them to every bundle.
  if (!(renderer.xr instanceof EventDispatcher)) {
    throw new KarstError(
      'unsupported',
      'The renderer comes from another copy of three.js than karst imports, as when karst is linked from a folder. ' +
        "Install karst's tarball instead, or have the bundler use one copy, as with Vite's resolve.dedupe: ['three'].",
    );
  }
  if (isClassic(renderer) && hasLogarithmicDepth(renderer)) {
    const cause =
      'On WebGLRenderer, three.js draws node materials with no logarithmic depth, so Landscape cannot be used with';
    throw new KarstError('unsupported', `${cause} logarithmicDepthBuffer. Use reversedDepthBuffer, or WebGPURenderer.`);
  }
  return renderer;
}

/** Whether the far plane has depth 0. */
export const hasReversedDepth = (renderer: AnyRenderer): boolean =>
  (isClassic(renderer) ? renderer.capabilities : renderer).reversedDepthBuffer;

export const hasLogarithmicDepth = (renderer: AnyRenderer): boolean =>
  (isClassic(renderer) ? renderer.capabilities : renderer).logarithmicDepthBuffer;

/** three has no way to take a handler away again, so each renderer gets one, and keeps it. */
const handlers = new WeakMap<WebGLRenderer, WebGLNodesHandler>();

/** The nodes that a renderer knows. A classic one draws node materials from then on. */
export function nodeLibraryOf(renderer: AnyRenderer): WebGPURenderer['library'] {
  if (!isClassic(renderer)) return renderer.library;
  // The build leaves this undefined where the addon cannot be loaded: see scripts/older-three-plugin.ts.
  if (!WebGLNodesHandler) {
    throw new KarstError(
      'unsupported',
      "Landscape on a WebGLRenderer could not load three's WebGLNodesHandler. It needs karst to be bundled. " +
        'In Vite, install karst instead of linking it, and leave it out of optimizeDeps.exclude. Or use a WebGPURenderer.',
    );
  }
  const handler = handlers.get(renderer) ?? new WebGLNodesHandler();
  if (!handlers.has(renderer)) renderer.setNodesHandler(handler);
  handlers.set(renderer, handler);
  return (handler as unknown as { renderer: WebGPURenderer }).renderer.library;
}

/** Draws a scene into a target, whatever the game has set the renderer to clear or draw into. */
export function renderInto(renderer: AnyRenderer, target: RenderTarget, scene: Object3D, camera: Camera): void {
  // The two renderers have these members in common.
  const common = renderer as WebGPURenderer;
  const [screen, { autoClear }, { enabled }] = [common.getRenderTarget(), common, common.xr];
  common.setRenderTarget(target);
  common.autoClear = true;
  common.xr.enabled = false;
  // Before r188, the classic renderer's node materials apply these in a target too.
  const { toneMapping, outputColorSpace } = common;
  const convertsOutput = isClassic(renderer) && THREE_REVISION < 188;
  if (convertsOutput) Object.assign(renderer, { toneMapping: NoToneMapping, outputColorSpace: LinearSRGBColorSpace });
  try {
    common.render(scene, camera);
  } finally {
    if (convertsOutput) Object.assign(renderer, { toneMapping, outputColorSpace });
    common.xr.enabled = enabled;
    common.autoClear = autoClear;
    common.setRenderTarget(screen);
  }
}

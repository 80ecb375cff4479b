// Scales the number of pixels that a renderer draws, on top of the pixel ratio that the game sets.
import type { AnyRenderer } from './renderers.js';

export class ResolutionScaler {
  /** The game's own ratio, and the one that was set in its place. */
  private own = 1;
  private applied?: number;
  private scale = 1;
  private isRefused = false;

  constructor(private readonly renderer: AnyRenderer) {}

  /** Call it before a frame is drawn, as a new size clears the canvas. */
  apply(scale: number): void {
    const { renderer } = this;
    const ratio = renderer.getPixelRatio();
    if (ratio !== this.applied) [this.own, this.scale] = [ratio, 1];
    if (scale === this.scale || this.isRefused || renderer.xr.isPresenting) return;
    const { clientWidth } = renderer.domElement;
    this.scale = scale;
    this.applied = this.own * scale;
    renderer.setPixelRatio(this.applied);
    // A canvas with no size in CSS would shrink on the page.
    if (renderer.domElement.clientWidth === clientWidth) return;
    this.isRefused = true;
    renderer.setPixelRatio(this.own);
  }
}

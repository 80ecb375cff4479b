// Draws the pieces of the world's destruction, whenever it has one, and raises their dust.
import { watchDestruction } from '../../../features/destruction/registry.js';
import type { Destruction } from '../../../features/destruction/types.js';
import type { ExtensionHost, Unsubscribe } from '../../../world/extension.js';
import { PieceView } from '../pieces/piece-view.js';
import type { TerrainView } from '../view.js';
import type { Dust } from './dust/dust.js';
import type { LandscapeSettings } from './options.js';

export class Debris {
  private pieceView?: PieceView;
  private stopDust?: Unsubscribe;
  private readonly stopWatching: Unsubscribe;

  constructor(
    host: ExtensionHost,
    private readonly view: TerrainView,
    private readonly dust: Dust,
    private readonly has: LandscapeSettings['has'],
  ) {
    this.stopWatching = watchDestruction(host, (destruction) => this.show(destruction));
  }

  get hasPieces(): boolean {
    return Boolean(this.pieceView?.children.length);
  }

  dispose(): void {
    this.stopWatching();
    this.show(undefined);
  }

  private show(destruction?: Destruction<unknown>): void {
    this.pieceView?.dispose();
    this.stopDust?.();
    this.pieceView = destruction && this.has.pieces ? new PieceView(this.view, destruction) : undefined;
    this.stopDust = this.has.dust ? destruction?.on('impact', (impact) => this.dust.raise(impact)) : undefined;
  }
}

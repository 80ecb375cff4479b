// Draws the pieces of the world's destruction, whenever it has one, and raises their dust.
import { destructionOf } from '../../../features/destruction/registry.js';
import type { Destruction } from '../../../features/destruction/types.js';
import type { ExtensionHost } from '../../../world/extension.js';
import { PieceView } from '../pieces/piece-view.js';
import type { TerrainView } from '../view.js';
import type { Dust } from './dust/dust.js';
import type { LandscapeSettings } from './options.js';

export class Debris {
  private destruction?: Destruction<unknown>;
  private pieceView?: PieceView;
  private stopDust?: () => void;

  constructor(
    private readonly host: ExtensionHost,
    private readonly view: TerrainView,
    private readonly dust: Dust,
    private readonly has: LandscapeSettings['has'],
  ) {}

  get hasPieces(): boolean {
    return Boolean(this.pieceView?.children.length);
  }

  update(): void {
    const destruction = destructionOf.get(this.host);
    if (destruction === this.destruction) return;
    this.dispose();
    this.destruction = destruction;
    this.pieceView = destruction && this.has.pieces ? new PieceView(this.view, destruction) : undefined;
    this.stopDust = this.has.dust ? destruction?.on('impact', (impact) => this.dust.raise(impact)) : undefined;
  }

  dispose(): void {
    this.pieceView?.dispose();
    this.stopDust?.();
  }
}

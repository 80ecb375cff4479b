// Switches a world between meshing in its workers and on a GPU. Their last bits differ, so one of them makes all the
// chunks on show.
import { KarstError, messageOf } from '../../base/error.js';
import type { Chunk } from '../../terrain/chunk.js';
import type {
  Accelerator,
  AcceleratorHost,
  BackendSwitch,
  MeshingBackend,
  TerrainSource,
} from '../../terrain/jobs/accelerator.js';

const failure = (cause: unknown): KarstError =>
  new KarstError('gpu-failed', `The GPU cannot mesh this world. ${messageOf(cause)}`, { cause });

export class MesherSwitch implements BackendSwitch {
  accelerator: Accelerator | null = null;
  /** The back end that `accelerator` came from. */
  private backend: MeshingBackend | null = null;
  /** Counts requests, since the last one wins. */
  private requests = 0;

  constructor(
    private readonly host: Omit<AcceleratorHost<Chunk>, 'onLoss'>,
    private readonly onError: (error: KarstError) => void,
  ) {}

  async use(backend: MeshingBackend | null, source: TerrainSource): Promise<void> {
    const request = ++this.requests;
    if (backend === this.backend) return;
    const onLoss = (cause: unknown): void => {
      if (this.accelerator?.isClosed) this.changeTo(null, null);
      if (cause) this.onError(failure(cause));
    };
    const next = await backend?.accelerate(source, { ...this.host, onLoss }).catch((cause) => {
      throw failure(cause);
    });
    if (request !== this.requests) next?.close();
    // The new accelerator may have lost its device since it was made.
    else if (next && !next.isClosed) this.changeTo(backend, next);
    else this.changeTo(null, null);
  }

  close(): void {
    this.requests++;
    this.accelerator?.close();
  }

  private changeTo(backend: MeshingBackend | null, next: Accelerator | null): void {
    if (next === this.accelerator) return;
    this.accelerator?.close();
    [this.backend, this.accelerator] = [backend, next];
    this.host.planner.remeshAll();
    this.host.onBatchEnd();
  }
}

// The models that one end of a link has sent to the other. Each travels once, and the sender says when to forget it.
import { Budget } from '../../base/envelope.js';
import { KarstError } from '../../base/error.js';
import type { Edit } from '../../terrain/edit/types.js';
import { encodeModel, readModel } from '../../volume/model/encoding.js';
import type { ModelData, VoxelModel } from '../../volume/model/model.js';
import { treeBytes } from '../../volume/octree.js';
import type { MessageOf } from './protocol.js';

export type KnownModels = ReadonlyMap<string, VoxelModel>;
type ModelMessage = MessageOf<'addModel' | 'forgetModel'>;

/** What a model counts for beside its blocks, so that tiny ones are limited too. */
const MODEL_BYTES = 4096;
/** How many objects with one id keep a model from being forgotten. */
const MAX_COPIES = 4;

export const modelsIn = (edits: readonly Edit[]): VoxelModel[] =>
  edits.flatMap((edit) => ('shape' in edit && edit.shape.type === 'model' ? [edit.shape.model] : []));

const facts = new WeakMap<VoxelModel, { memory: number; packed?: Uint8Array }>();

function factsOf(model: VoxelModel): { memory: number; packed?: Uint8Array } {
  const known = facts.get(model) ?? { memory: MODEL_BYTES + treeBytes((model as ModelData).blocks) };
  facts.set(model, known);
  return known;
}

export const memoryOf = (model: VoxelModel): number => factsOf(model).memory;

/** A model is encoded once, however many clients get it. */
export function packedModel(model: VoxelModel): Uint8Array {
  const known = factsOf(model);
  known.packed ??= encodeModel(model);
  return known.packed;
}

export function rememberPacked(model: VoxelModel, bytes: Uint8Array): void {
  factsOf(model).packed ??= bytes;
}

export class SentModels {
  /** By id, the one that was used longest ago first. A piece and its undo step each have a copy of one model. */
  private readonly entries = new Map<string, { copies: WeakRef<VoxelModel>[]; memory: number }>();
  private memory = 0;

  constructor(
    private readonly maxMemory: number,
    private readonly send: (message: ModelMessage) => void,
  ) {}

  /** Sends those that the receiver lacks. Returns the `known` for the message that uses them, which must be the next. */
  share(models: readonly VoxelModel[]): KnownModels {
    const used = new Map(models.map((model) => [model.id, model]));
    const fresh = [...used.values()].filter(({ id }) => !this.entries.has(id));
    for (const [id, model] of used) {
      const others = this.entries.get(id)?.copies.filter((copy) => (copy.deref() ?? model) !== model) ?? [];
      this.memory += memoryOf(model) - (this.entries.get(id)?.memory ?? 0);
      this.entries.delete(id);
      this.entries.set(id, { copies: [...others.slice(1 - MAX_COPIES), new WeakRef(model)], memory: memoryOf(model) });
    }
    for (const id of this.entries.keys()) {
      if (this.memory <= this.maxMemory || used.has(id)) break;
      this.forget(id);
    }
    for (const model of fresh) this.send({ type: 'addModel', bytes: packedModel(model) });
    return used;
  }

  has({ id }: VoxelModel): boolean {
    return this.entries.has(id);
  }

  /** Notes a model that the receiver has from an earlier link. Unless it is used by then, the next sweep forgets it. */
  claim(id: string): void {
    if (!this.entries.has(id)) this.entries.set(id, { copies: [], memory: 0 });
  }

  /** Forgets the models that nothing on this side refers to any more. */
  sweep(): void {
    for (const [id, { copies }] of this.entries) if (!copies.some((copy) => copy.deref())) this.forget(id);
  }

  private forget(id: string): void {
    this.memory -= this.entries.get(id)?.memory ?? 0;
    this.entries.delete(id);
    this.send({ type: 'forgetModel', id });
  }
}

export class ReceivedModels {
  readonly known = new Map<string, VoxelModel>();
  private memory = 0;

  constructor(private readonly maxMemory: number) {}

  /** Returns the bytes that were unpacked. */
  receive(message: ModelMessage): number {
    const isNew = message.type === 'addModel';
    // Unpacking counts the bytes that a model is read from as well as its blocks.
    const model = isNew && readModel(message.bytes, 'A model', new Budget((2 * this.maxMemory) / 2 ** 20));
    const id = model ? model.id : (message as MessageOf<'forgetModel'>).id;
    const old = this.known.get(id);
    if (old) this.memory -= memoryOf(old);
    this.known.delete(id);
    if (!model) return 0;
    rememberPacked(model, (message as MessageOf<'addModel'>).bytes.slice());
    this.known.set(id, model);
    this.memory += memoryOf(model);
    if (this.memory <= this.maxMemory) return memoryOf(model);
    throw new KarstError('limit', `The models unpack to more than the limit of ${this.maxMemory} bytes.`);
  }
}

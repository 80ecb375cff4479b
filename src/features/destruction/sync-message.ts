// The message that takes pieces from a server to a replica. docs/reference/stored-formats.md describes the layout.
import { ByteReader, ByteWriter } from '../../base/bytes.js';
import { show } from '../../base/check.js';
import { crc32 } from '../../base/crc.js';
import { Budget, damaged, newer } from '../../base/envelope.js';
import { KarstError } from '../../base/error.js';
import { MAX_COORDINATE } from '../../base/limits.js';
import { unit } from '../../base/maths/rotation.js';
import { clamp, largestComponent, type Vec3, vec3, ZERO } from '../../base/maths/vector.js';
import { readModel } from '../../volume/model/encoding.js';
import type { ModelData } from '../../volume/model/model.js';
import { MAX_PIECES } from './check.js';
import type { LivePieces, Removal } from './live-pieces.js';
import type { Motion } from './motion.js';
import type { PieceBody } from './piece-body.js';
import { checkStored, readPoint, writePoint } from './records.js';
import type { RemovalCause } from './saved-pieces.js';

const VERSION = 2;
const NAME = 'The message of pieces';
const CAUSES: readonly RemovalCause[] = ['broken', 'merged', 'undone', 'removed'];
/** The flags of a piece: its description follows; so does its model; it has velocities; its position is float64. */
const [DESCRIBED, ENCLOSED, MOVING, DISTANT] = [1, 2, 4, 8];
/** In voxels: from this distance a float32 is coarser than 1/4,096 of a voxel, so the position is sent as float64. */
const DISTANT_FROM = 4096;
/** Steps in a unit of a quaternion, in a metre a second, and in a radian a second. */
const [TURN_STEPS, VELOCITY_STEPS, SPIN_STEPS] = [32_767, 128, 512];
/** The most steps that a speed is sent as. */
const MAX_STEPS = 1e8;
/** In MiB: what the models in one message may unpack to. */
const MAX_MEMORY = 512;
/** The most pieces in a message. A server can be past its budget for a moment. */
const MAX_COUNT = 4 * MAX_PIECES;
/** The prefix that tells the ids of pieces from those of models, in a `sent` set. */
const PIECE = '#';

/** What never changes about a piece. */
export interface PieceDescription {
  readonly model: ModelData;
  readonly scale: number;
  readonly home: Vec3;
  readonly revision: number;
}

export interface SyncMessage {
  readonly revision: number;
  /** The server's pieces, by id. */
  readonly pieces: ReadonlyMap<number, { readonly description: PieceDescription; readonly motion: Motion }>;
  readonly removals: ReadonlyMap<number, Removal>;
}

function writePiece(writer: ByteWriter, body: PieceBody, sent: Set<string>): void {
  const { id, model, scale, revision } = body.piece;
  const { position, rotation, velocity, spin } = body.read();
  const steps = [
    ...[velocity.x, velocity.y, velocity.z].map((speed) => speed * VELOCITY_STEPS),
    ...[spin.x, spin.y, spin.z].map((speed) => speed * SPIN_STEPS),
  ].map((count) => Math.round(clamp(count, -MAX_STEPS, MAX_STEPS)));
  const isNew = !sent.has(PIECE + id);
  const isEnclosed = isNew && !sent.has(model.id);
  const isMoving = steps.some((count) => count !== 0);
  const isDistant = largestComponent(position) >= DISTANT_FROM * body.env.voxelSize;
  writer.varint(id);
  writer.uint8(
    (isDistant ? DISTANT : 0) | (isNew ? DESCRIBED : 0) | (isEnclosed ? ENCLOSED : 0) | (isMoving ? MOVING : 0),
  );
  if (isNew) {
    if (isEnclosed) writer.counted(body.shape.bytes);
    else writer.countedText(model.id);
    writer.float64(scale);
    writePoint(writer, body.entry.home);
    writer.varint(revision);
    sent.add(PIECE + id).add(model.id);
  }
  if (isDistant) writePoint(writer, position);
  else for (const metres of [position.x, position.y, position.z]) writer.float32(metres);
  const [x, y, z, w] = [rotation.x, rotation.y, rotation.z, rotation.w].map((part) => Math.round(part * TURN_STEPS));
  writer.int32((y << 16) | (x & 0xffff));
  writer.int32((w << 16) | (z & 0xffff));
  if (isMoving) for (const count of steps) writer.signedVarint(count);
}

/**
 * Encodes the live pieces. Afterwards `sent` holds just what the receiver keeps: the pieces in this message, and their
 * models.
 */
export function writeMessage({ byId, removals, env }: LivePieces, sent: Set<string>): Uint8Array<ArrayBuffer> {
  const writer = new ByteWriter();
  writer.uint8(VERSION);
  writer.varint(env.host.revision);
  writer.varint(byId.size);
  for (const body of byId.values()) writePiece(writer, body, sent);
  const kept = new Set([...byId.values()].flatMap(({ piece }) => [PIECE + piece.id, piece.model.id]));
  for (const key of sent) {
    if (kept.has(key)) continue;
    sent.delete(key);
    const id = key.startsWith(PIECE) ? Number(key.slice(1)) : NaN;
    const removal = removals.get(id);
    if (!removal) continue;
    writer.varint(id);
    writer.uint8(CAUSES.indexOf(removal.cause));
    writer.varint(removal.revision);
  }
  writer.int32(crc32(writer.written));
  return writer.finish();
}

function readMotion(reader: ByteReader, flags: number): Motion {
  const position = flags & DISTANT ? readPoint(reader) : vec3(reader.float32(), reader.float32(), reader.float32());
  const [first, second] = [reader.int32(), reader.int32()];
  if (!Number.isFinite(position.x + position.y + position.z) || (first | second) === 0) {
    throw damaged(NAME, 'a pose is impossible');
  }
  const rotation = unit({ x: (first << 16) >> 16, y: first >> 16, z: (second << 16) >> 16, w: second >> 16 });
  const speed = (steps: number): Vec3 =>
    flags & MOVING
      ? vec3(reader.signedVarint() / steps, reader.signedVarint() / steps, reader.signedVarint() / steps)
      : ZERO;
  return { position, rotation, velocity: speed(VELOCITY_STEPS), spin: speed(SPIN_STEPS) };
}

function unknown(what: string): KarstError {
  const remedy = 'Give it every message, in order, and keep one `sent` set for each replica.';
  return new KarstError('unknown-model', `${NAME} names ${what}, which this replica has not been sent. ${remedy}`);
}

/** Decodes a message. `last` is the message before it, which has the descriptions that this one leaves out. */
export function readMessage(bytes: Uint8Array, last: SyncMessage | null, voxelSize: number): SyncMessage {
  const whole = new ByteReader(bytes, () => damaged(NAME, 'it is cut short'));
  const content = whole.bytes(bytes.length - 4);
  if (whole.int32() !== crc32(content)) throw damaged(NAME, 'its checksum does not match');
  const malformed = (): Error => damaged(NAME, 'its content is not pieces');
  const reader = new ByteReader(content, malformed);
  const version = reader.uint8();
  if (version > VERSION) throw newer(NAME, 'pieces', version, VERSION);
  const [revision, count] = [reader.varint(), reader.varint()];
  if (version < 1 || count > MAX_COUNT) throw malformed();

  const budget = new Budget(MAX_MEMORY);
  const models = new Map([...(last?.pieces.values() ?? [])].map(({ description: { model } }) => [model.id, model]));
  const describe = (isEnclosed: boolean): PieceDescription => {
    const id = isEnclosed ? '' : reader.countedText();
    const model = isEnclosed ? readModel(reader.counted(), 'The model of a piece', budget) : models.get(id);
    if (!model) throw unknown(`the model ${show(id)}`);
    models.set(model.id, model);
    return { model, scale: reader.float64(), home: readPoint(reader), revision: reader.varint() };
  };
  const pieces = new Map<number, { description: PieceDescription; motion: Motion }>();
  while (pieces.size < count) {
    const [id, flags] = [reader.varint(), reader.uint8()];
    if (pieces.has(id) || flags > (version === 1 ? 7 : 15)) throw malformed();
    const fresh = flags & DESCRIBED ? describe((flags & ENCLOSED) !== 0) : null;
    const description = last?.pieces.get(id)?.description ?? fresh;
    if (!description) throw unknown(`piece ${id}`);
    const motion = readMotion(reader, flags);
    if (fresh) checkStored(NAME, fresh.model, { ...motion, scale: fresh.scale }, fresh.home, voxelSize);
    else if (largestComponent(motion.position) > 2 * MAX_COORDINATE * voxelSize) throw malformed();
    pieces.set(id, { description, motion });
  }
  const removals = new Map<number, Removal>();
  while (reader.remaining > 0) {
    const [id, cause] = [reader.varint(), CAUSES[reader.uint8()]];
    if (!cause || removals.size >= MAX_COUNT) throw malformed();
    removals.set(id, { cause, revision: reader.varint() });
  }
  return { revision, pieces, removals };
}

// A server's limits, with their defaults.
import { checkBetween, checkInteger, checkMembers, checkNotNegative, checkPositive } from '../../../base/check.js';
import { MAX_DETAIL_DISTANCE, MAX_VIEW_DISTANCE } from '../../../base/limits.js';
import { MAX_VIEWERS } from '../protocol.js';
import type { ServerLimits } from '../types.js';

export type Limits = Readonly<Required<ServerLimits>>;

const MEBIBYTE = 2 ** 20;
/** This leaves room for the largest messages that a client sends of its own accord. */
const LEAST_MESSAGE_BYTES = 2 ** 14;

export function checkLimits(given: ServerLimits = {}, voxelSize: number): Limits {
  const defaults: Limits = {
    ...{ editsPerSecond: 30, editSize: 64 * voxelSize, messageBytes: MEBIBYTE / 2, modelMemory: 16 * MEBIBYTE },
    ...{ undoMemory: 4 * MEBIBYTE, viewers: 4, viewDistance: 32_768 * voxelSize, detailDistance: 256 * voxelSize },
    ...{ editTime: 0.25, timeout: 30 },
  };
  checkMembers(given, 'options.limits', Object.keys(defaults));
  const checked = (name: keyof Limits, check: (value: unknown, name: string) => number): number =>
    check(given[name] ?? defaults[name], `options.limits.${name}`);
  const upTo = (voxels: number) => (value: unknown, name: string) =>
    checkBetween(value, name, voxelSize, voxels * voxelSize);
  const orInfinity = (value: unknown, name: string): number =>
    value === Infinity ? value : checkPositive(value, name);
  return {
    editsPerSecond: checked('editsPerSecond', orInfinity),
    editTime: checked('editTime', (value, name) => checkBetween(value, name, 0.001, 1)),
    editSize: checked('editSize', orInfinity),
    messageBytes: checked('messageBytes', (value, name) => checkInteger(value, name, LEAST_MESSAGE_BYTES, 2 ** 30)),
    modelMemory: checked('modelMemory', checkNotNegative),
    undoMemory: checked('undoMemory', checkNotNegative),
    viewers: checked('viewers', (value, name) => checkInteger(value, name, 0, MAX_VIEWERS)),
    viewDistance: checked('viewDistance', upTo(MAX_VIEW_DISTANCE)),
    detailDistance: checked('detailDistance', upTo(MAX_DETAIL_DISTANCE)),
    timeout: checked('timeout', (value, name) => checkBetween(value, name, 0.01, 86_400)),
  };
}

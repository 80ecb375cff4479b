// How a worker runs a job to its end, and hands back the result.
import { transfer } from 'comlink';
import { type ErrorCode, KarstError } from '../core/error.js';
import type { ModelData } from '../model/model.js';
import { forEachBlock } from '../storage/octree.js';
import { advance, type Steps } from './steps.js';

const REPORT_MILLISECONDS = 30;

/** A refusal is returned rather than thrown, which would lose its code and end the worker. */
export type Outcome<Result> = { result: Result } | { code: ErrorCode; message: string };

/** Reports the fraction that is done, starting with 0. */
export function runToOutcome<Result>(
  steps: Steps<Result>,
  report: (fraction: number) => void,
  transferables: (result: Result) => Transferable[],
): Outcome<Result> {
  try {
    let step: IteratorResult<number, Result> = { value: 0 };
    for (; !step.done; step = advance(steps, REPORT_MILLISECONDS)) report(step.value);
    return transfer({ result: step.value }, transferables(step.value));
  } catch (error) {
    if (error instanceof KarstError) return { code: error.code as ErrorCode, message: error.message };
    throw error;
  }
}

export function resultOf<Result>(outcome: Outcome<Result>): Result {
  if ('result' in outcome) return outcome.result;
  throw new KarstError(outcome.code, outcome.message);
}

export function buffersOf({ blocks }: ModelData): Transferable[] {
  const buffers = new Set<ArrayBufferLike>();
  forEachBlock(
    blocks,
    () => true,
    ({ distances, colors }) => {
      for (const channel of [distances, colors]) if (typeof channel === 'object') buffers.add(channel.buffer);
    },
  );
  return [...buffers] as Transferable[];
}

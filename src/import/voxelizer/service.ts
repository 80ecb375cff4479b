// A Runner's worker: it runs a task to its end, and hands back the result.
import { transfer } from 'comlink';
import { type ErrorCode, KarstError } from '../../base/error.js';
import { serve } from '../../base/threads/connection.js';
import { advance, type Steps } from '../../base/threads/steps.js';
import type { ModelData } from '../../volume/model/model.js';
import { forEachBlock } from '../../volume/octree.js';
import { startKernel } from './kernel.js';

const REPORT_MILLISECONDS = 30;

/** By name. */
export type Tasks = Record<string, (input: never) => Steps<object>>;

/** A refusal is returned rather than thrown, which would lose its code and end the worker. */
export type Outcome = { result: object } | { code: ErrorCode; message: string };

export interface Service {
  run(name: string, input: unknown, kernel: WebAssembly.Module): Outcome;
}

/** Of a result that is a model. Any other is copied. */
function buffersOf({ blocks = null }: Partial<ModelData>): Transferable[] {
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

/** Reports the fraction that is done, starting with 0. */
function runToOutcome(steps: Steps<object>, report: (fraction: number) => void): Outcome {
  try {
    let step: IteratorResult<number, object> = { value: 0 };
    for (; !step.done; step = advance(steps, REPORT_MILLISECONDS)) report(step.value);
    return transfer({ result: step.value }, buffersOf(step.value));
  } catch (error) {
    if (error instanceof KarstError) return { code: error.code as ErrorCode, message: error.message };
    throw error;
  }
}

export function serveTasks(tasks: Tasks): void {
  serve(
    (report): Service => ({
      run(name, input, kernel) {
        startKernel(kernel);
        return runToOutcome(tasks[name](input as never), report);
      },
    }),
  );
}

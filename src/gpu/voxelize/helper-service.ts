import { transfer } from 'comlink';
import { type ErrorCode, KarstError } from '../../core/error.js';
import type { ModelData } from '../../model/model.js';
import { forEachBlock } from '../../storage/octree.js';
import { startKernel } from '../../voxelize/kernel.js';
import { advance, type Steps } from '../../voxelize/steps.js';
import { finish } from './finish.js';
import { repair } from './repair.js';

const REPORT_MILLISECONDS = 30;

/** The CPU passes that a job on the GPU may need. */
export const TASKS = { repair, finish };

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskResult<Name extends TaskName> =
  ReturnType<(typeof TASKS)[Name]> extends Steps<infer Result> ? Result : never;

/** A refusal is returned rather than thrown, which would lose its code and end the worker. */
export type Outcome<Result> = { result: Result } | { code: ErrorCode; message: string };

export interface HelperService {
  run(name: TaskName, input: unknown, kernel: WebAssembly.Module): Outcome<unknown>;
}

export function stepsOf<Name extends TaskName>(name: Name, input: TaskInput<Name>): Steps<TaskResult<Name>> {
  return (TASKS[name] as unknown as (input: TaskInput<Name>) => Steps<TaskResult<Name>>)(input);
}

/** What the worker offers. It reports the fraction that is done, starting with 0. */
export function createHelperService(report: (fraction: number) => void): HelperService {
  return {
    run(name, input, kernel) {
      startKernel(kernel);
      const steps = stepsOf(name, input as TaskInput<TaskName>);
      try {
        let step: IteratorResult<number, unknown> = { value: 0 };
        for (; !step.done; step = advance(steps, REPORT_MILLISECONDS)) report(step.value);
        return transfer({ result: step.value }, name === 'finish' ? buffersOf(step.value as ModelData) : []);
      } catch (error) {
        if (error instanceof KarstError) return { code: error.code as ErrorCode, message: error.message };
        throw error;
      }
    },
  };
}

function buffersOf({ blocks }: ModelData): Transferable[] {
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

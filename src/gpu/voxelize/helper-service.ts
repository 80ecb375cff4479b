import type { ModelData } from '../../model/model.js';
import { startKernel } from '../../voxelize/kernel.js';
import { buffersOf, type Outcome, runToOutcome } from '../../voxelize/outcome.js';
import type { Steps } from '../../voxelize/steps.js';
import { finish } from './finish.js';
import { repair } from './repair.js';

/** The CPU passes that a job on the GPU may need. */
export const TASKS = { repair, finish };

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskResult<Name extends TaskName> =
  ReturnType<(typeof TASKS)[Name]> extends Steps<infer Result> ? Result : never;

export interface HelperService {
  run(name: TaskName, input: unknown, kernel: WebAssembly.Module): Outcome<unknown>;
}

export function stepsOf<Name extends TaskName>(name: Name, input: TaskInput<Name>): Steps<TaskResult<Name>> {
  return (TASKS[name] as unknown as (input: TaskInput<Name>) => Steps<TaskResult<Name>>)(input);
}

/** What the worker offers. */
export function createHelperService(report: (fraction: number) => void): HelperService {
  return {
    run(name, input, kernel) {
      startKernel(kernel);
      const steps = stepsOf(name, input as TaskInput<TaskName>);
      return runToOutcome(steps, report, (result) => (name === 'finish' ? buffersOf(result as ModelData) : []));
    },
  };
}

import { checkChoice, checkMembers, invalid } from '../../base/check.js';
import { checkSignal } from '../../base/signal.js';
import type { LoadOptions, Source } from '../types.js';
import { checkCallback } from '../voxelizer/check-options.js';
import { companionReader } from './companions.js';
import { detectFormat } from './format.js';
import type { ModelFile } from './model-file.js';
import { nameOf, readSource } from './source.js';

export const LOAD_OPTIONS = ['name', 'resolve', 'root', 'up', 'onWarning', 'signal'];
const MAX_WARNINGS = 100;
const MAX_WARNING_LENGTH = 1000;

/** Checks the options, which may have `members`, reads the bytes and tells their format. */
export async function openFile(source: Source, options: LoadOptions = {}, members = LOAD_OPTIONS): Promise<ModelFile> {
  const { name = nameOf(source), up, resolve, root, onWarning } = checkMembers(options, 'options', members);
  if (typeof name !== 'string') throw invalid('options.name', 'a string', name);
  if (up !== undefined) checkChoice(up, 'options.up', ['y', 'z']);
  checkCallback(resolve, 'options.resolve');
  checkCallback(onWarning, 'options.onWarning');
  const signal = checkSignal(options.signal);
  const bytes = await readSource(source, name, signal);
  const format = detectFormat(bytes, name);
  const warnings: string[] = [];
  const warn = (cause: string): void => {
    const message = `${name}: ${cause.slice(0, MAX_WARNING_LENGTH)}.`;
    if (warnings.length === MAX_WARNINGS || warnings.includes(message)) return;
    warnings.push(message);
    onWarning?.(message);
  };
  const readCompanion = companionReader(source, { resolve, root, signal });
  return { name, bytes, format, up, signal, warnings, warn, readCompanion };
}

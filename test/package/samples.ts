// The TypeScript samples of the manual, and the examples in the source's TSDoc.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './installed.js';

export const PAGES = [
  'README.md',
  ...readdirSync(join(root, 'docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

/** `line` is that of the opening fence, counted from 1. */
export function samplesOf(page, text = readFileSync(join(root, page), 'utf8')) {
  return [...text.matchAll(/^[ \t]*```(tsx?|typescript)\b.*\n([\s\S]*?)^[ \t]*```/gm)].map((match) => ({
    page,
    line: text.slice(0, match.index).split('\n').length,
    extension: match[1] === 'tsx' ? 'tsx' : 'ts',
    code: match[2],
  }));
}

export const SOURCES = readdirSync(join(root, 'src'), { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => `src/${name}`);

/** The fenced blocks in a source file's comments, as `samplesOf` gives them. */
export function examplesOf(file, text = readFileSync(join(root, file), 'utf8')) {
  return samplesOf(file, text.replace(/^[ \t]*\*(?!\/) ?/gm, ''));
}

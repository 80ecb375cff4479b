// Checks that every relative link, anchor and picture in the manual leads somewhere.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const root = fileURLToPath(new URL('../', import.meta.url));
const read = (page) => readFileSync(join(root, page), 'utf8');

/** docs/api is TypeDoc's output, which is not kept in the repository. */
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(root, 'docs'), { recursive: true })
    .filter((name) => name.endsWith('.md') && !/^api[\\/]/.test(name))
    .map((name) => join('docs', name)),
];

const withoutCodeBlocks = (text) => text.replace(/^[ \t]*```[\s\S]*?^[ \t]*```/gm, '');

/** The anchors that GitHub gives to a page's headings. A repeated heading gets -1, -2 and so on. */
function anchorsOf(text) {
  const counts = new Map();
  return [...withoutCodeBlocks(text).matchAll(/^#+ +(.*?) *$/gm)].map(([, heading]) => {
    const words = heading.replace(/\]\(.*?\)/g, '').toLowerCase();
    const anchor = words.replace(/[^\p{L}\p{Nd} _-]/gu, '').replaceAll(' ', '-');
    const count = counts.get(anchor) ?? 0;
    counts.set(anchor, count + 1);
    return count > 0 ? `${anchor}-${count}` : anchor;
  });
}

function brokenLinks(page, text = read(page)) {
  const prose = withoutCodeBlocks(text).replace(/`[^`\n]*`/g, '');
  const links = [...prose.matchAll(/\]\(([^)\s]+)[^)]*\)/g)].map(([, link]) => link);
  return links.filter((link) => {
    if (/^[a-z]+:/.test(link)) return false;
    const [path, anchor] = decodeURIComponent(link).split('#');
    const target = join(dirname(page), path);
    if (path && !existsSync(join(root, target))) return true;
    return anchor !== undefined && !anchorsOf(path ? read(target) : text).includes(anchor);
  });
}

test("the manual's links and pictures resolve", () => {
  expect(PAGES).toContain(join('docs', 'guides', 'getting-started.md'));
  expect(PAGES.flatMap((page) => brokenLinks(page).map((link) => `${page}: ${link}`))).toEqual([]);
});

test('missing pages, anchors and pictures are found', () => {
  const text = `# \`Dig(it)\`, twice
## Dig(it), twice
[a](#digit-twice) [b](#digit-twice-1) [c](../README.md#karst) [d](https://example.com/x) \`[e](code.md)\`
[f](gone.md) [g](#digit-twice-2) [h](../README.md#gone) ![i](gallery/gone.jpg)`;
  expect(brokenLinks('docs/page.md', text)).toEqual([
    'gone.md',
    '#digit-twice-2',
    '../README.md#gone',
    'gallery/gone.jpg',
  ]);
});

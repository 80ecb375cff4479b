import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { thirdPartyNotices } from '../../scripts/notices.js';

const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

test('each bundled package gets its licence once, and the notices at the top of its sources', () => {
  const sources = ['jpeg-js/lib/decoder.js', 'jpeg-js/index.js', 'draco3dgltf/draco3dgltf.js'];
  const notices = thirdPartyNotices(['src/index.ts', ...sources.map((path) => `node_modules/${path}`)].map(inCheckout));
  const [, draco, jpeg, ...others] = notices.split('\n## ');
  expect(others).toEqual([]);
  expect(draco).toMatch(/^draco3dgltf.*Apache License.*END OF TERMS AND CONDITIONS/s);
  expect(jpeg).toMatch(/^jpeg-js.*Eugene Ware.*Copyright 2011 notmasteryet/s);
});

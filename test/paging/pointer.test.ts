import { TerrainView } from 'karst/react';
import { createElement as h } from 'react';
import { expect, test } from 'vitest';
import { openStage, until } from '../react/stage.js';
import { at, dig } from '../support/worlds.js';
import { openPair } from './pair.js';

test('the pointer misses distant edits until they are loaded, and never hits the ground that was there', async () => {
  const { paged, store, errors } = await openPair([dig(at(32, 0, 32), 8)]);
  const stage = await openStage({ camera: { position: [32.25, 800, 32.25], rotation: [-Math.PI / 2, 0, 0] } });
  const depths = [];
  const onPointerMove = ({ hit }) => depths.push(Math.round(hit.point.y));
  await stage.show({ world: paged }, h(TerrainView, { viewDistance: 900, onPointerMove }));
  store.failures = 1;
  await until(() => stage.fire('onPointerMove') ?? depths).toEqual([-8]);
  expect([stage.errors, [...errors]]).toEqual([[], ['store-failed']]);
});

// One file, so that all the cases share a device and its kernels.
import { afterAll, describe } from 'vitest';
import { openScreen } from '../../bench/headless/renderer.js';
import { gpu } from '../gpu/dawn.js';
import { drawingCases, PIXELS } from './drawing.js';
import { keepingCases } from './keeping.js';
import { pagingCases } from './paging.js';
import { physicsCases } from './physics.js';
import { savingCases } from './saving.js';

if (gpu) {
  Object.assign(globalThis, (await import('webgpu')).globals);
  const screen = await openScreen({ adapter: await gpu.requestAdapter() }, PIXELS, PIXELS);
  afterAll(() => screen.close());
  describe('physics', () => physicsCases(screen.device));
  describe('keeping', () => keepingCases(screen.device));
  describe('saving', () => savingCases(screen.device));
  describe('paging', () => pagingCases(screen.device));
  describe('drawing', () => drawingCases(screen));
} else describe.skip('rubble, without an adapter', () => {});

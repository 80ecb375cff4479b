import type { TriangleMesh } from 'karst/voxelize';
import { meshSource, type Prop } from './prop.js';

async function loadBunny(): Promise<TriangleMesh> {
  const { positions, cells } = (await import('bunny')).default;
  return { positions: new Float32Array(positions.flat()), indices: new Uint32Array(cells.flat()) };
}

async function loadTeapot(): Promise<TriangleMesh> {
  const { TeapotGeometry } = await import('three/addons/geometries/TeapotGeometry.js');
  const { attributes, index } = new TeapotGeometry(1, 8);
  return { positions: new Float32Array(attributes.position.array), indices: new Uint32Array(index?.array ?? []) };
}

export const BUILT_IN_PROPS: readonly Prop[] = [
  { name: 'bunny', open: () => loadBunny().then(meshSource) },
  { name: 'teapot', open: () => loadTeapot().then(meshSource) },
];

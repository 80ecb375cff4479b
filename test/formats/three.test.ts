import { toTriangleMesh } from 'karst/three';
import * as THREE from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { Wireframe } from 'three/addons/lines/Wireframe.js';
import { WireframeGeometry2 } from 'three/addons/lines/WireframeGeometry2.js';
import { Line2 as NodeLine2 } from 'three/addons/lines/webgpu/Line2.js';
import { Wireframe as NodeWireframe } from 'three/addons/lines/webgpu/Wireframe.js';
import { Lensflare } from 'three/addons/objects/Lensflare.js';
import { LensflareMesh } from 'three/addons/objects/LensflareMesh.js';
import { PointsNodeMaterial, SpriteNodeMaterial } from 'three/webgpu';
import { expect, test } from 'vitest';
import { volumeOf } from '../support/meshes.js';
import {
  BLUE,
  boundsOf,
  cornersOf,
  materialOf,
  near,
  QUARTERS,
  RED,
  rowsAtCorners,
  texelOf,
  WHITE,
} from './support.js';

const cube = () => new THREE.BoxGeometry(2, 2, 2);
const paint = (options = {}) => new THREE.MeshStandardMaterial(options);
const at = (x) => new THREE.Matrix4().makeTranslation(x, 0, 0);
const spanOf = (mesh, axis = 0) => boundsOf(mesh).map((corner) => corner[axis]);

test('a bare geometry: indexed, not indexed, or interleaved', () => {
  const expected = cornersOf({
    positions: cube().attributes.position.array,
    indices: Uint32Array.from(cube().index.array),
  });
  const interleaved = cube().toNonIndexed();
  const rows = new THREE.InterleavedBuffer(Float32Array.from(expected.flat().flatMap((point) => [9, ...point])), 4);
  interleaved.setAttribute('position', new THREE.InterleavedBufferAttribute(rows, 3, 1));
  for (const geometry of [cube(), cube().toNonIndexed(), interleaved]) {
    expect(cornersOf(toTriangleMesh(geometry))).toEqual(expected);
  }
  expect(toTriangleMesh(cube()).materials).toBeUndefined();
});

test('world transforms apply, mirrored ones face outward, and what is not drawn is left out', () => {
  const [shown, belowHidden, unpainted] = [paint(), paint(), paint({ visible: false })].map(
    (each) => new THREE.Mesh(cube(), each),
  );
  const hidden = Object.assign(new THREE.Group().add(belowHidden), { visible: false });
  const prop = new THREE.Group().add(shown, hidden, unpainted, new THREE.Points(cube()));
  shown.position.x = 5;
  new THREE.Group().add(prop).scale.x = -2;
  const mesh = toTriangleMesh(prop);
  expect([volumeOf(mesh), spanOf(mesh)]).toEqual(near([16, [-12, -8]]));
});

test('wide lines, sprites and flares are left out, though three.js draws them as meshes', () => {
  const line = new LineGeometry().setPositions([0, 0, 0, 5, 5, 5]);
  const card = new THREE.PlaneGeometry();
  for (const object of [
    ...[Line2, LineSegments2, NodeLine2].map((Kind) => new Kind(line)),
    ...[Wireframe, NodeWireframe].map((Kind) => new Kind(new WireframeGeometry2(cube()))),
    ...[Lensflare, LensflareMesh, THREE.Sprite].map((Kind) => new Kind()),
    new THREE.Mesh(card, new SpriteNodeMaterial()),
    new THREE.InstancedMesh(card, new PointsNodeMaterial(), 2),
  ]) {
    const mesh = toTriangleMesh(object.add(new THREE.Mesh(cube(), paint())));
    expect([mesh.indices.length, mesh.warnings], object.type).toEqual([36, undefined]);
  }
  expect(() => toTriangleMesh(line)).toThrow('no visible triangles');
});

test('instances that a shader places are left out, with a warning', () => {
  const blades = new THREE.Mesh(new THREE.InstancedBufferGeometry().copy(cube()), paint());
  blades.name = 'grass';
  const mesh = toTriangleMesh(new THREE.Mesh(cube(), paint()).add(blades));
  expect([mesh.indices.length, mesh.warnings]).toEqual([36, [expect.stringContaining('"grass" was left out')]]);
});

test('groups choose materials, within the draw range', () => {
  const geometry = cube();
  geometry.setDrawRange(9, 9);
  const mesh = toTriangleMesh(
    new THREE.Mesh(
      geometry,
      [1, 2, 0x3366cc, 4, 5, 6].map((color) => paint({ color })),
    ),
  );
  expect(cornersOf(mesh)).toEqual(cornersOf(toTriangleMesh(cube())).slice(3, 6));
  expect([0, 1, 2].map((triangle) => materialOf(mesh, triangle).color)).toEqual([2, 0x3366cc, 0x3366cc]);
});

test('instances, with their colours', () => {
  const instances = new THREE.InstancedMesh(cube(), paint(), 3);
  for (const copy of [0, 1, 2]) instances.setMatrixAt(copy, at(10 * copy));
  instances.setColorAt(1, new THREE.Color('red'));
  instances.count = 2;
  instances.scale.x = 2;
  const mesh = toTriangleMesh(instances);
  expect([volumeOf(mesh), spanOf(mesh)]).toEqual(near([32, [-2, 22]]));
  expect(rowsAtCorners(mesh, 'colors', 4).slice(35, 37)).toEqual([WHITE, RED]);
});

test('a batch, without its hidden and deleted instances', () => {
  const batch = new THREE.BatchedMesh(4, 100, 100, paint());
  const [large, small] = [cube(), new THREE.BoxGeometry()].map((geometry) => batch.addGeometry(geometry));
  for (const [id, geometry] of [large, large, large, small].entries())
    batch.setMatrixAt(batch.addInstance(geometry), at(10 * id));
  batch.deleteInstance(0).setVisibleAt(1, false);
  const mesh = toTriangleMesh(batch);
  expect([volumeOf(mesh), spanOf(mesh)]).toEqual(near([9, [19, 30.5]]));
});

test('morphs and bones are taken as posed', () => {
  const geometry = cube();
  geometry.morphAttributes.position = [cube().scale(3, 1, 1).attributes.position];
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(new Uint16Array(96), 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(new Float32Array(96).fill(0.25), 4));
  const [skinned, bone] = [new THREE.SkinnedMesh(geometry, paint()), new THREE.Bone()];
  skinned.add(bone).bind(new THREE.Skeleton([bone]));
  skinned.morphTargetInfluences[0] = 0.5;
  bone.position.y = 4;
  skinned.position.z = 7;
  expect(boundsOf(toTriangleMesh(skinned))).toEqual(
    near([
      [-2, 3, 6],
      [2, 5, 8],
    ]),
  );
});

test('vertex colours become sRGB, where the material shows them', () => {
  const geometry = cube().setAttribute('color', new THREE.Float32BufferAttribute(Array(72).fill(0.2158), 3));
  expect([...toTriangleMesh(geometry).colors.subarray(0, 4)]).toEqual([128, 128, 128, 255]);
  expect(toTriangleMesh(new THREE.Mesh(geometry, paint())).colors).toBeUndefined();
});

test.each([
  [false, RED],
  [true, BLUE],
])('a texture with flipY %s, scaled', (flipY, color) => {
  const map = Object.assign(new THREE.DataTexture(QUARTERS, 2, 2), { flipY, wrapT: THREE.RepeatWrapping });
  map.repeat.set(0.4, 0.4);
  const mesh = toTriangleMesh(new THREE.Mesh(cube(), paint({ map })));
  expect([texelOf(mesh, 0), texelOf(mesh, 1)]).toEqual([color, color]);
  expect(mesh.materials[0].texture.wrap).toEqual(['clamp', 'repeat']);
});

test('a texture that has not loaded is a warning', () => {
  const mesh = toTriangleMesh(new THREE.Mesh(cube(), paint({ map: new THREE.Texture(), color: 0x123456 })));
  expect(mesh).toMatchObject({ materials: [{ color: 0x123456 }], warnings: [expect.stringMatching(/not loaded/)] });
});

test.each([
  [/source must be/, {}],
  [/no visible triangles/, new THREE.Group()],
  [/vertex 99/, cube().setIndex([0, 1, 99])],
  [/not finite/, new THREE.Mesh(cube()).translateX(Number.NaN)],
])('refuses: %s', (message, source) => {
  expect(() => toTriangleMesh(source)).toThrow(
    expect.objectContaining({ code: 'invalid-argument', message: expect.stringMatching(message) }),
  );
});

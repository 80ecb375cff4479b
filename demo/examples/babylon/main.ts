// Mountains in Babylon.js, and a click that digs.
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { CreatePickingRay } from '@babylonjs/core/Culling/ray.core.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { Scene } from '@babylonjs/core/scene.js';
import { type Chunk, createWorld } from 'karst';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const engine = new Engine(canvas, true);
const scene = new Scene(engine);
// karst is right-handed. In Babylon's default system the world would be mirrored.
scene.useRightHandedSystem = true;
scene.clearColor.set(0.68, 0.85, 0.9, 1);
new HemisphericLight('sky', new Vector3(-0.3, 1, 1), scene).groundColor.set(0.3, 0.3, 0.3);
const camera = new FreeCamera('eye', new Vector3(-132, 125, -150), scene);
camera.setTarget(new Vector3(-190, 125, -215));
camera.fov = Math.PI / 3;
const material = new StandardMaterial('ground', scene);
material.specularColor.set(0, 0, 0);
material.sideOrientation = StandardMaterial.CounterClockWiseSideOrientation;

const world = await createWorld({ seed: 1 });
const meshes = new Map<number, Mesh>();
function addMesh({ id, origin, positions, normals, indices, colors }: Chunk): void {
  const mesh = new Mesh(`chunk ${id}`, scene);
  const data = { positions, normals, indices, colors: Float32Array.from(colors, (byte) => byte / 255) };
  Object.assign(new VertexData(), data).applyToMesh(mesh);
  mesh.position.set(origin.x, origin.y, origin.z);
  mesh.material = material;
  meshes.set(id, mesh);
}
world.on('swap', ({ added, removed }) => {
  for (const { id } of removed) {
    meshes.get(id)?.dispose();
    meshes.delete(id);
  }
  for (const chunk of added) addMesh(chunk);
});
const viewer = world.addViewer({ position: camera.position, viewDistance: 3000 });

canvas.onclick = ({ offsetX, offsetY }) => {
  const ray = CreatePickingRay(scene, offsetX, offsetY, null, camera);
  world.editAlongRay(ray, { type: 'dig', radius: 12, reach: 2000 });
};
engine.runRenderLoop(() => {
  viewer.moveTo(camera.position);
  scene.render();
});

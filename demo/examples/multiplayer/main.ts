// The page. It never edits its world: it asks the server, and draws what comes back.
import type { Edit, Vec3, VoxelModel } from 'karst';
import { TerrainView } from 'karst/three';
import { voxelize } from 'karst/voxelize';
import * as THREE from 'three';
import { joinGame } from './client.js';
import { PORT } from './protocol.js';

const HELP = 'Click to dig, and shift-click to place a ring. Open a second window to watch.';
const status = document.querySelector('p') as HTMLElement;
const say = (text: string): void => status.replaceChildren(text);

const port = Number(new URLSearchParams(location.search).get('port') ?? PORT);
const game = await joinGame(`ws://${location.hostname}:${port}`).catch((error) => {
  say(`Could not join a server on port ${port}. Start one with "npm run example:multiplayer".`);
  throw error;
});
const { world } = game;
say(HELP);
game.ended.then(say);

const view = new TerrainView(world, { viewDistance: 400 });
const sun = new THREE.DirectionalLight(0xfff4e0, 2.5);
sun.position.set(-2, 2, 1);
const scene = new THREE.Scene().add(view, sun, new THREE.HemisphereLight(0xcfe5ff, 0x40382c, 1.2));
scene.background = new THREE.Color(0xa9cdf0);
scene.fog = new THREE.Fog(scene.background, 60, 400);
const camera = new THREE.PerspectiveCamera(65, innerWidth / innerHeight, 0.5, 1000);
camera.position.copy(game.position);
camera.lookAt(0, 6, 0);

let ring: Promise<VoxelModel> | undefined;
async function ringAt(position: Vec3): Promise<Edit> {
  const { attributes, index } = new THREE.TorusGeometry(3.8, 1.3);
  const mesh = { positions: new Float32Array(attributes.position.array), indices: new Uint32Array(index?.array ?? []) };
  ring ??= voxelize(mesh, { resolution: 32 });
  return { type: 'build', shape: { type: 'model', model: await ring, position }, material: 4 };
}

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
document.body.appendChild(renderer.domElement).onclick = async ({ x, y, shiftKey }) => {
  const pointer = new THREE.Raycaster();
  pointer.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), camera);
  const center = world.raycast(pointer.ray)?.point;
  if (!center) return;
  const edit: Edit = shiftKey ? await ringAt(center) : { type: 'dig', shape: { type: 'sphere', center, radius: 4 } };
  say((await game.request(edit)) ?? HELP);
};
addEventListener('resize', () => {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
});
renderer.setAnimationLoop(() => {
  view.update(camera);
  renderer.render(scene, camera);
});

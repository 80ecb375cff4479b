// Mountains in three.js, and a click that digs.
import { createWorld } from 'karst';
import { TerrainView } from 'karst/three';
import * as THREE from 'three';

const world = await createWorld({ seed: 1 });
const view = new TerrainView(world, { viewDistance: 3000 });
const sun = new THREE.DirectionalLight(0xffffff, 2.5);
sun.position.set(0, 1, 1);
const scene = new THREE.Scene().add(view, sun, new THREE.AmbientLight());
scene.background = new THREE.Color('lightblue');
const camera = new THREE.PerspectiveCamera(60, innerWidth / innerHeight, 0.5, 5000);
camera.position.set(-132, 45, -150);
camera.lookAt(-207, 45, -192);

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
document.body.appendChild(renderer.domElement).onclick = ({ x, y }) => {
  const pointer = new THREE.Raycaster();
  pointer.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), camera);
  world.editAlongRay(pointer.ray, { type: 'dig', radius: 12, reach: 2000 });
};
renderer.setAnimationLoop(() => {
  view.update(camera);
  renderer.render(scene, camera);
});

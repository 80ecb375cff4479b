// Balls and boxes tumble into a valley, and a click digs under them.
import RAPIER from '@dimforge/rapier3d-compat';
import { createWorld, field } from 'karst';
import { createPhysics } from 'karst/rapier';
import { TerrainView } from 'karst/three';
import * as THREE from 'three';

const hills = field.sub(field.y, field.simplex2({ wavelength: 70, amplitude: 5, octaves: 3 }));
const valley = field.min(field.mul(field.add(field.abs(field.x), field.abs(field.z)), 0.3), 14);
const density = field.sub(hills, valley);
// Soil from a metre down, under grass.
const world = await createWorld({ terrain: { density, material: field.select(field.add(density, 1), 3, 1) } });

await RAPIER.init();
const rapierWorld = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const physics = createPhysics(world, RAPIER, rapierWorld, { friction: 0.8 });

const view = new TerrainView(world, { viewDistance: 400 });
const sun = new THREE.DirectionalLight(0xfff4e0, 2.5);
sun.position.set(2, 2, 1);
const scene = new THREE.Scene().add(view, sun, new THREE.HemisphereLight(0xcfe5ff, 0x40382c, 1.2));
scene.background = new THREE.Color(0xa9cdf0);
const camera = new THREE.PerspectiveCamera(50, 1, 0.5, 1000);
camera.position.set(0, 28, 40);
camera.lookAt(0, 6, 0);

const [ball, box] = [new THREE.SphereGeometry(0.8), new THREE.BoxGeometry(1.4, 1.4, 1.4)];
const things = Array.from({ length: 80 }, (_, i) => {
  const start = RAPIER.RigidBodyDesc.dynamic().setTranslation(14 * Math.cos(i), 16 + i / 4, 14 * Math.sin(i));
  const body = rapierWorld.createRigidBody(start.setAngvel({ x: 2, y: 0, z: 1 }).setAngularDamping(0.5));
  rapierWorld.createCollider(i % 2 ? RAPIER.ColliderDesc.ball(0.8) : RAPIER.ColliderDesc.cuboid(0.7, 0.7, 0.7), body);
  const color = new THREE.Color().setHSL(i / 80, 0.8, 0.5);
  const mesh = new THREE.Mesh(i % 2 ? ball : box, new THREE.MeshStandardMaterial({ color }));
  scene.add(mesh);
  return { body, mesh };
});

const renderer = new THREE.WebGLRenderer({ antialias: true });
document.body.appendChild(renderer.domElement).onclick = ({ clientX, clientY }) => {
  const pointer = new THREE.Raycaster();
  pointer.setFromCamera(new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight), camera);
  world.editAlongRay(pointer.ray, { type: 'dig', radius: 6, reach: 400 });
};

function resize(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

let simulated = 0;
renderer.setAnimationLoop((milliseconds) => {
  const now = milliseconds / 1000;
  // After a pause, the lost time is dropped.
  for (simulated = Math.max(simulated, now - 0.1); simulated < now; simulated += rapierWorld.timestep) {
    physics.update();
    rapierWorld.step();
  }
  for (const { body, mesh } of things) {
    mesh.position.copy(body.translation());
    mesh.quaternion.copy(body.rotation());
  }
  view.update(camera);
  renderer.render(scene, camera);
});

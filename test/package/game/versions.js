// Draws each part of karst on whichever three.js the game has installed.
import { createWorld, field } from 'karst';
import { Landscape } from 'karst/landscape';
import { RubbleView } from 'karst/rubble/three';
import { PieceView, Scatter, scatterLayers, TerrainView, toTriangleMesh } from 'karst/three';
import { createTerrainMaterial, Skylight } from 'karst/three/tsl';
import * as THREE from 'three';
import { WebGPURenderer } from 'three/webgpu';

/** The camera stands here, so that the origin is out of its view. */
const X = 100;
const at = (x, y, z) => ({ x: X + x, y, z });

/** Three floors, of which the top one shows. They hold more scatter than a batch first has room for. */
const floor = (top) => field.max(field.sub(field.y, top), field.sub(top - 3, field.y));
const solidBeyond = field.max(field.sub(field.y, 0.5), field.add(field.z, 16));
const terrain = {
  density: field.min(floor(0.5), floor(-7.5), floor(-15.5), solidBeyond),
  materials: [{ name: 'grass', color: 0x30a040 }],
};

/** Runs `script` on a small picture against magenta, and then frees everything. */
async function onStage(kind, script) {
  const world = await createWorld({ terrain, workers: 1 });
  const renderer =
    kind === 'classic' ? new THREE.WebGLRenderer() : new WebGPURenderer({ forceWebGL: kind === 'webgl2' });
  await renderer.init?.();
  if (kind === 'webgpu' && !renderer.backend.isWebGPUBackend) throw new Error('WebGPU fell back to WebGL2.');
  renderer.setSize(120, 80);
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0xff00ff);
  const camera = new THREE.PerspectiveCamera(70, 1.5, 0.1, 500);
  camera.position.copy(at(0, 6, 14));
  camera.lookAt(X, 0, 0);

  function render() {
    stepFrames(1);
    renderer.render(scene, camera);
    return renderer.domElement.toDataURL();
  }
  async function settle(...parts) {
    do {
      for (const part of parts) part.update(camera);
      await world.idle();
      await new Promise(setTimeout);
      for (const part of parts) part.update(camera);
    } while (parts.some((part) => part.pending));
    return render();
  }
  const dig = (radius) => world.edit({ type: 'dig', shape: { type: 'sphere', center: at(0, 0, 0), radius } });
  function addView(options) {
    const view = new TerrainView(world, { viewDistance: 64, detailDistance: 24, ...options });
    const sun = new THREE.DirectionalLight(0xffffff, 2.2);
    sun.position.set(1, 1.5, 0.7);
    sun.shadow.mapSize.set(16, 16);
    renderer.shadowMap.enabled = sun.castShadow = view.castShadow = view.receiveShadow = true;
    scene.add(view, sun, new THREE.AmbientLight(0xffffff, 0.8));
    return view;
  }

  try {
    return await script({ world, renderer, scene, camera, render, settle, dig, addView });
  } finally {
    renderer.dispose();
    await world.dispose();
  }
}

/** A view's next fade, stopped half way by a false clock. */
async function fadeHalfWay({ world, camera, render }, view, detailDistance) {
  let time = performance.now();
  performance.now = () => time;
  try {
    view.update(camera);
    render();
    view.viewer.set({ detailDistance });
    await world.idle();
    // The upload takes several updates, and a view that is not drawn skips its fades.
    for (let i = 1; i <= 12; i++) {
      view.update(camera);
      if (i % 6 === 0) render();
    }
    time += 550;
    view.update(camera);
    return render();
  } finally {
    delete performance.now;
  }
}

const drawStock = (kind) =>
  onStage(kind, async (stage) => {
    const { world, camera, render, settle, dig, addView } = stage;
    const view = addView({ fadeTime: 1 });
    const frames = { ground: await settle(view) };
    await dig(4);
    frames.dug = await settle(view);

    const stock = view.material;
    view.material = [0x2020c0, 0xc02020].map((color) => new THREE.MeshLambertMaterial({ color }));
    camera.position.y += 40;
    camera.rotation.x -= 1;
    frames.coarse = await settle(view);
    frames.fading = await fadeHalfWay(stage, view, 64);
    frames.fine = await settle(view);
    camera.position.y -= 40;
    camera.rotation.x += 1;
    view.material = stock;
    view.viewer.set({ detailDistance: 24 });

    const post = {
      geometry: new THREE.BoxGeometry(0.3, 1, 0.3),
      material: new THREE.MeshBasicMaterial({ color: 0xff0000 }),
    };
    const posts = { levels: [{ ...post, distance: 24, castShadow: true }], density: 1, headroom: 0 };
    const trees = scatterLayers.conifers({ distance: 200, cover: field.sub(-20, field.z) });
    const scatter = new Scatter(world, [posts, trees]);
    view.add(scatter);
    await settle(view);
    // Before r186, WebGPURenderer shows a change to any instances one frame late.
    const grow = () => settle(view, scatter).then(render);
    frames.planted = await grow();
    await dig(10);
    frames.uprooted = await grow();
    scatter.dispose();
    trees.dispose();

    // A chunk of the ground, lifted into the sky and turned to face the camera.
    const mesh = [...world.chunks()].find(({ lod, origin }) => lod === 0 && origin.y === 0 && origin.z === -16);
    const rotation = { x: Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 };
    const piece = { mesh, home: mesh.origin, position: at(-8, 26, -20), rotation, revision: 0 };
    new PieceView(view, { pieces: () => [piece], on: () => () => {} });
    frames.piece = await settle(view);

    view.dispose();
    frames.disposed = render();
    return frames;
  });

const drawTextured = (kind) =>
  onStage(kind, async ({ world, render, settle, dig, addView }) => {
    const skylight = new Skylight(world);
    const material = createTerrainMaterial(world, { skylight });
    const view = addView({ material }).add(skylight);
    const frames = { ground: await settle(view, skylight) };
    await dig(4);
    frames.dug = await settle(view, skylight);
    for (const part of [view, material, skylight]) part.dispose();
    frames.disposed = render();
    return frames;
  });

const drawLandscape = (kind) =>
  onStage(kind, async ({ world, renderer, scene, camera, render, settle, dig }) => {
    const landscape = new Landscape(world, renderer, { quality: 'low', viewDistance: 64 });
    scene.add(landscape);
    const draw = async () => {
      await settle({
        update: () => landscape.stream(camera),
        get pending() {
          return landscape.pending;
        },
      });
      landscape.update(camera, Infinity);
      return render();
    };
    landscape.update(camera, 0);
    const frames = { ground: await draw() };
    await dig(4);
    frames.dug = await draw();
    landscape.dispose();
    frames.disposed = render();
    return frames;
  });

function countTriangles() {
  const boxes = new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshStandardMaterial(), 3);
  return toTriangleMesh(boxes).indices.length / 3;
}

/** What each part that needs a newer three.js throws. */
const refusals = () =>
  [() => createTerrainMaterial(), () => new Skylight(), () => new RubbleView(), () => new Landscape()].map((call) => {
    try {
      return call();
    } catch ({ code, message }) {
      return { code, message };
    }
  });

window.scenes = { drawStock, drawTextured, drawLandscape, countTriangles, refusals };

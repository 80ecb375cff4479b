import { field } from 'karst';
import { PieceView } from 'karst/three';
import { Quaternion, Vector3 } from 'three';
import { FakeDestruction } from '../../view/fake-destruction.js';
import { shadersBuilt } from './shaders.js';
import { at, onStage, sphere } from './stage.js';

/** A boulder as ground, then as pieces in its place, and then carried off and turned along with the camera and the sun. */
export function carryBoulder({ renderer, offset, triplanar }) {
  const center = at(offset + 700, 9, -5);
  // A renderer forgets a shader that nothing uses, so a second boulder stays, out of sight.
  const boulders = [0, 40].map((z) => field.sphere({ center: { ...center, z: center.z + z }, radius: 6 }));
  const terrain = { density: field.min(...boulders), material: 1 };
  return onStage({ renderer, terrain, triplanar }, async ({ world, view, camera, sun, draw, settle, look }) => {
    look(at(center.x + 4, 14, 5), center);
    const frames = { ground: await settle() };
    const shaders = shadersBuilt();

    const near = () => [...world.chunks()].filter(({ origin }) => origin.z < 16);
    const destruction = new FakeDestruction();
    new PieceView(view, destruction);
    const pieces = near().map((mesh) => destruction.add({ mesh, revision: 1 }));
    await world.edit({ type: 'dig', shape: sphere(center, 12) });
    frames.loose = await settle();

    const rotation = new Quaternion().setFromAxisAngle(new Vector3(1, 2, 3).normalize(), 2);
    const carry = (point) =>
      new Vector3()
        .subVectors(point, center)
        .applyQuaternion(rotation)
        .add(at(offset, 40, 9));
    for (const piece of pieces) Object.assign(piece, { position: carry(piece.home), rotation });
    camera.position.copy(carry(camera.position));
    camera.quaternion.premultiply(rotation);
    sun.position.applyQuaternion(rotation);
    frames.carried = draw();
    return { frames, chunksLeft: near().length, newShaders: shadersBuilt() - shaders };
  });
}

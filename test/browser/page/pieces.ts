import { field } from 'karst';
import { PieceView } from 'karst/three';
import { Quaternion, Vector3 } from 'three';
import { FakeDestruction } from '../../view/fake-destruction.js';
import { shadersBuilt } from './shaders.js';
import { at, onStage, sphere } from './stage.js';

/** A boulder as ground, then as pieces in its place, and then carried off and turned along with the camera and the sun. */
export function carryBoulder({ renderer, offset, triplanar }) {
  const center = at(offset + 700, 9, -5);
  const terrain = { density: field.sphere({ center, radius: 6 }), material: 1 };
  return onStage({ renderer, terrain, triplanar }, async ({ world, view, camera, sun, draw, settle, look }) => {
    look(at(center.x + 4, 14, 5), center);
    const frames = { ground: await settle() };
    const shaders = shadersBuilt();

    const destruction = new FakeDestruction();
    new PieceView(view, destruction);
    const pieces = [...world.chunks()].map((mesh) => destruction.add({ mesh, revision: 1 }));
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
    return { frames, chunksLeft: [...world.chunks()].length, newShaders: shadersBuilt() - shaders };
  });
}

import { field } from 'karst';
import { useWalker } from 'karst/react';
import { createElement as h } from 'react';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { ORIGIN } from '../support/worlds.js';
import { expectFailure, openStage } from './stage.js';

async function openGame(worldProps = {}, options = {}) {
  const game = { stage: await openStage({ camera: { rotation: [0, 0, 0] } }), pressed: {}, walker: null };
  function Player(props) {
    game.walker = useWalker({ position: [0, 0.1, 0], controls: () => game.pressed, ...props });
  }
  game.show = (props) => game.stage.show(worldProps, h(Player, { ...options, ...props }));
  /** Holds the controls for that long, and returns the move. */
  game.press = (pressed, seconds = 1) => {
    const before = game.walker.position;
    game.pressed = pressed;
    game.stage.step(Math.round(60 * seconds));
    return new Vector3().subVectors(game.walker.position, before).toArray();
  };
  await game.show();
  if (game.walker) game.press({}, 0.5);
  return game;
}

const near = (...parts) => parts.map((part) => expect.closeTo(part, 1));

test('it walks where the camera faces, even when that looks straight down, and carries the camera', async () => {
  const { stage, press, walker } = await openGame();
  const { camera } = stage.state;
  expect(press({ forward: true })).toEqual(near(0, 0, -5));
  camera.rotation.set(-Math.PI / 2, Math.PI / 2, 0, 'YXZ');
  expect(press({ forward: true, crouch: true })).toEqual(near(-5, 0, 0));
  expect(press({ back: true, right: true })).toEqual(near(5 * Math.SQRT1_2, 0, -5 * Math.SQRT1_2));
  expect(press({ left: 0.5 })).toEqual(near(0, 0, 2.5));
  expect(camera.position.clone().sub(walker.position).toArray()).toEqual(near(0, 1.62, 0));
});

test('it jumps, and flies where the camera looks', async () => {
  const { stage, press } = await openGame();
  expect(press({ jump: true }, 0.35)).toEqual(near(0, 7 ** 2 / 40, 0));
  stage.state.camera.rotation.x = Math.PI / 6;
  expect(press({ fly: true, forward: true })).toEqual(near(0, 2.5, -5 * Math.cos(Math.PI / 6)));
  expect(press({ fly: true, jump: true })).toEqual(near(0, 5, 0));
});

test('a render keeps the walker, and new options keep its place', async () => {
  const game = await openGame();
  const { walker, stage } = game;
  game.press({ forward: true });
  await game.show({ position: [9, 9, 9], speed: 2 });
  expect(game.walker).toBe(walker);
  game.press({ forward: true });
  await game.show({ height: 1 });
  game.press({}, 0.1);
  expect(stage.state.camera.position.toArray()).toEqual(near(0, 0.9, -7));
});

test('without firstPerson, the camera stays where it is', async () => {
  const { stage, press } = await openGame({}, { firstPerson: false });
  expect(press({ right: true })).toEqual(near(5, 0, 0));
  expect(stage.state.camera.position.toArray()).toEqual([0, 0, 5]);
});

test('on a round world it walks to the far side, with the camera upright, and gives the camera back', async () => {
  const terrain = { density: field.sphere({ center: ORIGIN, radius: 20 }), center: ORIGIN };
  const game = await openGame({ terrain }, { position: [0, 20.1, 0], speed: 20 });
  const { camera, scene } = game.stage.state;
  game.press({ forward: true }, Math.PI);
  const eye = camera.getWorldPosition(new Vector3());
  expect([game.walker.grounded, eye.length()]).toEqual([true, expect.closeTo(21.6, 1)]);
  expect(eye.y).toBeLessThan(-21);
  const cameraUp = new Vector3(0, 1, 0).transformDirection(camera.matrixWorld);
  expect(cameraUp.dot(eye.clone().normalize())).toBeGreaterThan(0.999);
  // The rotation that mouse controls read and write is still level.
  expect(camera.quaternion.toArray()).toEqual([0, 0, 0, 1]);

  await game.stage.show({ terrain });
  expect([camera.parent, scene.children, camera.position]).toEqual([null, [], eye]);
});

test.each([
  ['"sped" in the options of useWalker()', { sped: 1 }],
  ['position.z must be', { position: [0, 1] }],
  ['controls must be', { controls: {} }],
  ['speed must be', { speed: -1 }],
  ['radius must be', { radius: 0 }],
  ['eyeHeight must be', { eyeHeight: 'high' }],
])('a bad option is named: %s', async (cause, options) => {
  const stage = await openStage();
  await stage.show(
    {},
    h(() => void useWalker({ position: ORIGIN, ...options })),
  );
  await expectFailure(stage, cause);
});

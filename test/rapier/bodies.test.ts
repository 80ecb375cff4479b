import { field, terrains } from 'karst';
import { describe, expect, test } from 'vitest';
import { at, DOWN, groundAt, HILLS, look } from '../support/worlds.js';
import { ball, ColliderDesc, cube, GRAVITY, heightOf, NO_RESCUE, openScene, RAPIER, RigidBodyDesc } from './scene.js';

describe('the ground is there in time', () => {
  test('on frame 0, and after a teleport, asleep or not', async () => {
    const { add, run } = await openScene(field.y, NO_RESCUE);
    const body = add(at(3, 0.51, 3), cube(), RigidBodyDesc.dynamic().setLinvel(0, -50, 0));
    run(1);
    expect(heightOf(body)).toBeGreaterThan(0.4);
    for (const x of [5000, -777]) {
      run(200);
      expect(body.isSleeping()).toBe(true);
      body.setTranslation(at(x, 0.5, x), x > 0);
      run(30, () => expect(heightOf(body)).toBeGreaterThan(0.49));
    }
  });

  test('on the alpine terrain, where it is what karst’s rays hit', async () => {
    const { world, rapierWorld, add, run } = await openScene(terrains.alpine().density, NO_RESCUE);
    const spots = Array.from({ length: 6 }, (_, i) => groundAt(world, i * 663.4 - 2000, i * i * 69.2));
    const bodies = spots.map(({ x, y, z }, i) => add(at(x, y + 2, z), i % 2 ? ball() : cube()));
    run(40);
    for (const { x, y, z } of spots) {
      const ray = new RAPIER.Ray(at(x, y + 1, z), DOWN);
      expect(rapierWorld.castRay(ray, 2, true, RAPIER.QueryFilterFlags.ONLY_FIXED).timeOfImpact).toBeCloseTo(1, 2);
    }
    run(120);
    for (const body of bodies) expect(world.densityAt(body.translation())).toBeGreaterThan(0);
  });

  test.each([
    [1, 1 / 60],
    [1, 1 / 10],
    [0.05, 1 / 60],
  ])('for bullets, at a thin floor: voxels of %d m, steps of %d s', async (voxelSize, timestep) => {
    const floor = field.max(field.y, field.sub(-2 * voxelSize, field.y));
    const { rapierWorld, add, run } = await openScene(floor, { voxelSize, ...NO_RESCUE });
    rapierWorld.timestep = timestep;
    const bullets = [60, 200, 390, 5000].flatMap((speed, i) =>
      [ball(0.05), cube(0.05)].map((shape, j) =>
        add(at(i * 50, 11 + i * 7.3, j * 50), shape, RigidBodyDesc.dynamic().setLinvel(speed / 5, -speed, 0)),
      ),
    );
    run(20, () => expect(Math.min(...bullets.map(heightOf))).toBeGreaterThan(-0.05));
  });

  const pillar = field.max(field.sphere({ center: at(40, -5, 0), radius: 5 }), -1000);
  const corners = [-1, 1].flatMap((x) => [-1, 1].flatMap((y) => [-1, 1].flatMap((z) => [40 + 3 * x, y / 2, 3 * z])));
  const quarterTurn = { x: 0, y: Math.SQRT1_2, z: 0, w: Math.SQRT1_2 };
  const still = { x: 0, y: 0, z: 0, w: 1 };
  test.each([
    ['a long beam', () => ColliderDesc.cuboid(45, 0.5, 1)],
    ['a turned beam', () => ColliderDesc.roundCuboid(1, 0.4, 45, 0.1).setRotation(quarterTurn)],
    ['a wide disc', () => ColliderDesc.cylinder(0.5, 45)],
    ['several colliders', () => [ball(), cube().setTranslation(40, 0, 0)]],
    ['a hull', () => ColliderDesc.convexHull(new Float32Array(corners))],
    [
      'a compound',
      () => ColliderDesc.compound([ball().shape, cube().shape], [at(0, 0, 0), at(40, 0, 0)], [still, still]),
    ],
  ])('under the far end of %s', async (_, shapes) => {
    const { add, run } = await openScene(pillar, NO_RESCUE);
    const body = add(at(0, 1.5, 0), shapes(), RigidBodyDesc.dynamic().enabledTranslations(false, true, false));
    body.lockRotations(true, true);
    run(60);
    expect(heightOf(body)).toBeCloseTo(0.5, 0);
  });

  test('for a body that grows', async () => {
    const { add, run } = await openScene(field.y, NO_RESCUE);
    const body = add(at(0, 41, 0));
    run(1);
    body.collider(0).setRadius(40);
    run(60);
    expect(heightOf(body)).toBeCloseTo(40, 1);
  });

  test('for a soft body', async () => {
    const { rapierWorld, run } = await openScene();
    const jelly = rapierWorld.createSoftBody(RAPIER.SoftBodyDesc.cuboid(at(99, 2, 0), at(1, 1, 1), 3, 3, 3));
    run(60);
    expect(Math.min(...jelly.particlePositions().filter((_, i) => i % 3 === 1))).toBeGreaterThan(-0.1);
  });

  test.each([
    [0.001, 0],
    [0.01, 0],
    [0.3, 0],
    [50, 0],
    [1, 30_000],
    [0.3, 30_000],
  ])('with voxels of %d m, %d m from the origin', async (voxelSize, x) => {
    const { world, rapierWorld, add, run } = await openScene(field.y, { voxelSize, ...NO_RESCUE });
    const size = Math.min(0.5, 10 * voxelSize);
    rapierWorld.lengthUnit = 2 * size;
    const bodies = [ball(size), cube(size)].map((shape, i) => add(at(x + i * 8 * size, 2 * size, -x), shape));
    run(60);
    const floor = world.raycast({ origin: at(x, size, -x), direction: DOWN }).point.y;
    for (const body of bodies) expect((heightOf(body) - floor) / size).toBeCloseTo(1, 1);
  });
});

describe('block borders', () => {
  test.each([
    ['ball', ball],
    ['box', cube],
  ])('a %s slides over level ground without a bump', async (_, shape) => {
    const { world, add, run } = await openScene(field.y, { physics: { friction: 0 } });
    const body = add(
      at(-20, groundAt(world, 0, 0).y + 0.51, -17),
      shape().setFriction(0),
      RigidBodyDesc.dynamic().setLinvel(20, 0, 15),
    );
    run(180, () => expect(Math.abs(body.linvel().y)).toBeLessThan(0.01));
    expect(body.translation().x).toBeCloseTo(40, 0);
  });

  test('a ball rolls down hills as it does on one seamless trimesh', async () => {
    const slope = field.add(
      field.add(field.y, field.mul(field.x, 0.4)),
      field.simplex2({ wavelength: 50, amplitude: 1 }),
    );
    const { world, add, run } = await openScene(slope, NO_RESCUE);
    const [vertices, indices] = [[], []];
    for (const { origin, positions, indices: own } of await look(world, at(20, -8, 0), 64)) {
      indices.push(...Array.from(own, (index) => index + vertices.length / 3));
      vertices.push(...Array.from(positions, (value, i) => value + origin['xyz'[i % 3]]));
    }
    const seamless = new RAPIER.World(GRAVITY);
    const { FIX_INTERNAL_EDGES } = RAPIER.TriMeshFlags;
    seamless.createCollider(
      ColliderDesc.trimesh(new Float32Array(vertices), new Uint32Array(indices), FIX_INTERNAL_EDGES).setContactSkin(
        0.01,
      ),
    );
    const start = { ...groundAt(world, -5, -1) };
    start.y += 0.7;
    const twin = seamless.createRigidBody(RigidBodyDesc.dynamic().setTranslation(start.x, start.y, start.z));
    seamless.createCollider(ball(), twin);
    const body = add(start);
    // Both start each step alike, or any rounding would grow with every bounce.
    const speedOf = (roller) => Math.hypot(...Object.values(roller.linvel()));
    let worst = 0;
    run(400, () => {
      seamless.step();
      worst = Math.max(
        worst,
        Math.abs(speedOf(body) - speedOf(twin)),
        Math.abs(body.translation().x - twin.translation().x),
      );
      body.setTranslation(twin.translation(), true);
      body.setRotation(twin.rotation(), true);
      body.setLinvel(twin.linvel(), true);
      body.setAngvel(twin.angvel(), true);
    });
    expect(twin.translation().x).toBeGreaterThan(35);
    expect(worst).toBeLessThan(0.1);
    seamless.free();
  });
});

describe('controllers', () => {
  test.each(['after the step', 'before the step', 'before the step, without a body'])(
    'a character walks, moved %s',
    async (how) => {
      const { world, rapierWorld, physics, add } = await openScene(field.add(field.y, field.mul(HILLS, 0.3)));
      const standing = (x, z) => at(x, groundAt(world, x, z).y + 1, z);
      const capsule = ColliderDesc.capsule(0.5, 0.4);
      const body = how.endsWith('body') ? null : add(at(0, 0, 0), capsule, RigidBodyDesc.kinematicPositionBased());
      const collider = body?.collider(0) ?? rapierWorld.createCollider(capsule);
      if (!body) physics.followCollider(collider);
      const mover = body ?? collider;
      const controller = rapierWorld.createCharacterController(0.02);
      const walk = () => {
        controller.computeColliderMovement(collider, at(0.3, -0.3, 0));
        const [from, by] = [mover.translation(), controller.computedMovement()];
        const to = at(from.x + by.x, from.y + by.y, from.z + by.z);
        if (body) body.setNextKinematicTranslation(to);
        else collider.setTranslation(to);
      };
      for (const x of [0, 3000]) {
        mover.setTranslation(standing(x, 5), true);
        rapierWorld.propagateModifiedBodyPositionsToColliders();
        for (let frame = 0; frame < 150; frame++) {
          physics.update();
          if (how.startsWith('before')) walk();
          rapierWorld.step();
          if (how.startsWith('after')) walk();
        }
        const end = mover.translation();
        expect(end.x - x).toBeGreaterThan(33);
        expect(end.y - groundAt(world, end.x, end.z).y).toBeCloseTo(0.95, 0);
      }
    },
  );

  test('a vehicle drives on long springs, and wakes when the ground under them goes', async () => {
    const { world, rapierWorld, add, run } = await openScene(field.sub(field.y, 14), NO_RESCUE);
    const chassis = add(at(0, 19.3, 8), ColliderDesc.cuboid(2, 0.2, 2).setMass(100));
    chassis.lockRotations(true, true);
    const vehicle = rapierWorld.createVehicleController(chassis);
    for (let wheel = 0; wheel < 4; wheel++) {
      vehicle.addWheel(at(wheel & 1 ? 2 : -2, 0, wheel & 2 ? 2 : -2), DOWN, at(0, 0, 1), 5, 0.4);
      vehicle.setWheelSuspensionStiffness(wheel, 30);
      vehicle.setWheelEngineForce(wheel, 200);
    }
    run(240, () => {
      vehicle.updateVehicle(rapierWorld.timestep);
      expect(heightOf(chassis)).toBeGreaterThan(19);
    });
    expect(Math.abs(chassis.translation().x)).toBeGreaterThan(40);
    chassis.sleep();
    run(2);
    expect(chassis.isSleeping()).toBe(true);
    await world.edit({
      type: 'dig',
      shape: { type: 'sphere', center: { ...chassis.translation(), y: 14 }, radius: 4 },
    });
    run(1);
    expect(chassis.isSleeping()).toBe(false);
  });
});

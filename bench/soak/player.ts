// What is done to the world at each step.
import type { Edit, EditOptions, RayTool, Shape, Vec3, VoxelModel, World } from 'karst';
import type { Destruction } from 'karst/rapier';
import { voxelize } from 'karst/voxelize';
import { box, merge, sphere } from '../../test/support/meshes.js';
import type { Dice } from './dice.js';

const DOWN = { x: 0, y: -1, z: 0 };
/** In metres: how far from the viewer's track the edits lie. */
const SPREAD = 6;

export const above = ({ x, y, z }: Vec3, height: number): Vec3 => ({ x, y: y + height, z });

/** A coloured ball, and a mushroom whose cap a dig can cut loose. */
export function makeProps(): Promise<VoxelModel[]> {
  const ball = sphere(2.5, 8);
  const colors = Uint8Array.from({ length: (ball.positions.length / 3) * 4 }, (_, i) => (i % 4 === 3 ? 255 : i * 37));
  const mushroom = merge(box([-1, -3, -1], [1, 2, 1]), box([-3, 1.5, -3], [3, 3.5, 3]));
  return Promise.all([{ ...ball, colors }, mushroom].map((mesh) => voxelize(mesh, { resolution: 12 })));
}

export class Player {
  constructor(
    private readonly world: World,
    private readonly destruction: Destruction<unknown>,
    private readonly props: readonly VoxelModel[],
  ) {}

  /** One edit near `ground`, and now and then something more. It waits for none of its calls before the next. */
  act(dice: Dice, ground: Vec3, step: number): Promise<unknown> {
    const { world, destruction } = this;
    const spot = dice.near(ground, SPREAD);
    const options: EditOptions = { undo: dice.pick([undefined, undefined, `stroke ${step >> 3}`, false] as const) };
    const calls: Promise<unknown>[] = [this.edit(dice, spot, options)];
    if (dice.chance(0.03)) {
      const undos = Math.floor(dice.between(1, 5));
      for (let i = 0; i < undos; i++) calls.push(world.undo());
      for (let i = dice.between(-1, undos); i > 0; i--) calls.push(world.redo());
    }
    // The rare events go by the step, so that the shortest run has them all.
    if (step % 200 === 5) calls.push(...this.fell(dice, spot, options));
    if (step % 200 === 20) {
      const explosion = { position: spot, radius: dice.between(2, 6), strength: dice.between(0.5, 3) };
      calls.push(destruction.explode(explosion, options));
      if (dice.chance(0.2)) calls.push(world.undo(), world.redo());
    }
    if (step % 500 === 10) {
      calls.push(destruction.drop(dice.pick(this.props), { position: above(ground, 8), rotation: dice.rotation() }));
    }
    const piece = step % 200 === 40 && dice.pick([...destruction.pieces()]);
    if (piece)
      calls.push(destruction.dig({ type: 'dig', shape: { type: 'sphere', center: piece.position, radius: 2 } }));
    return Promise.all(calls);
  }

  private edit(dice: Dice, spot: Vec3, options: EditOptions): Promise<unknown> {
    const { world } = this;
    if (dice.chance(0.05)) return world.edit([this.anyEdit(dice, spot), this.anyEdit(dice, spot)], options);
    if (dice.chance(0.9)) return world.edit(this.anyEdit(dice, spot), options);
    const tool = {
      ...this.anyAction(dice),
      radius: dice.between(1, 3),
      reach: 24,
      pierce: dice.chance(0.1),
    } as RayTool;
    return world.editAlongRay({ origin: above(spot, 10), direction: dice.near(DOWN, 0.3) }, tool, options);
  }

  /** Builds a pillar and cuts through it, so that its top falls. */
  private fell(dice: Dice, foot: Vec3, options: EditOptions): Promise<unknown>[] {
    const pillar: Shape = { type: 'capsule', from: foot, to: above(foot, 22), radius: dice.between(1, 2.5) };
    const cut: Shape = { type: 'sphere', center: above(foot, 12), radius: 4 };
    return [
      this.world.edit({ type: 'build', shape: pillar }, options),
      this.world.edit({ type: 'dig', shape: cut, detach: true }, options),
    ];
  }

  private anyAction(dice: Dice) {
    const material = Math.floor(dice.between(0, this.world.materials.length));
    const blend = dice.maybe({ blend: dice.between(0, 2) }, 0.3);
    const strength = dice.maybe({ strength: dice.between(0, 1) });
    return dice.pick([
      { type: 'dig', ...blend, ...dice.maybe({ power: dice.between(0.5, 3) }) },
      { type: 'dig', ...blend, detach: dice.chance(0.5) },
      { type: 'build', ...blend, ...dice.maybe({ material }) },
      { type: 'build', material },
      { type: 'paint', material },
      { type: 'smooth', ...strength },
      { type: 'flatten', ...strength },
    ] as const);
  }

  private anyEdit(dice: Dice, spot: Vec3): Edit {
    const [action, shape] = [this.anyAction(dice), this.anyShape(dice, spot)];
    if (action.type === 'flatten') return { ...action, shape, point: spot, normal: dice.direction() };
    return { ...action, shape };
  }

  private anyShape(dice: Dice, spot: Vec3): Shape {
    // Whole numbers put surfaces exactly on samples, which is the mesher's hardest case.
    const snap = dice.chance(0.2) ? Math.round : (value: number): number => value;
    const center = { x: snap(spot.x), y: snap(spot.y), z: snap(spot.z) };
    const radius = snap(dice.chance(0.002) ? dice.between(8, 20) : dice.between(0.6, 4));
    const turned = dice.maybe({ rotation: dice.rotation() });
    const size = { x: 2 * radius, y: snap(dice.between(1, 6)), z: snap(dice.between(1, 6)) };
    return dice.pick<Shape>([
      { type: 'sphere', center, radius },
      { type: 'box', center, size, ...turned },
      { type: 'capsule', from: center, to: dice.near(center, 5), radius: radius / 2 },
      {
        type: 'model',
        model: dice.pick(this.props),
        position: center,
        ...turned,
        ...dice.maybe({ scale: radius / 3 }),
      },
    ]);
  }
}

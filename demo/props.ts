import type { Ray, Vec3, VoxelModel, World } from 'karst';
import { loadMesh, type TriangleMesh, voxelize } from 'karst/voxelize';
import { Box3, Quaternion, Vector3 } from 'three/webgpu';
import { REACH } from './brush.js';

/** A prop's longest side, in brush radii. Below the least size, in metres, 1 m voxels lose its shape. */
const SIZE = { perRadius: 8, least: 12 };
/** The share of a prop's height that goes under the ground, so that it stands on a slope. */
const SUNK = 0.06;
const UP = new Vector3(0, 1, 0);
const DOWN = new Vector3(0, -1, 0);

interface Prop {
  name: string;
  load(): Promise<TriangleMesh>;
  model?: VoxelModel;
}

async function loadBunny(): Promise<TriangleMesh> {
  const { positions, cells } = (await import('bunny')).default;
  return { positions: new Float32Array(positions.flat()), indices: new Uint32Array(cells.flat()) };
}

async function loadTeapot(): Promise<TriangleMesh> {
  const { TeapotGeometry } = await import('three/addons/geometries/TeapotGeometry.js');
  const { attributes, index } = new TeapotGeometry(1, 8);
  return { positions: new Float32Array(attributes.position.array), indices: new Uint32Array(index?.array ?? []) };
}

/** The models that the player can stamp into the ground. Each is voxelized when it is first used. */
export class Props {
  private readonly props: Prop[] = [
    { name: 'bunny', load: loadBunny },
    { name: 'teapot', load: loadTeapot },
  ];
  private current = this.props[0];

  constructor(private readonly world: World) {}

  get currentName(): string {
    return this.current.name;
  }

  selectNext(): void {
    this.current = this.props[(this.props.indexOf(this.current) + 1) % this.props.length];
  }

  /** Stamps the current prop, or the model in `file`, which then joins the props. */
  async stamp(gaze: Ray, brushRadius: number, file?: File): Promise<void> {
    const prop: Prop = file ? { name: file.name, load: () => loadMesh(file, { name: file.name }) } : this.current;
    prop.model ??= await voxelize(await prop.load());
    if (file) {
      this.props.push(prop);
      this.current = prop;
    }

    const { model } = prop;
    const bounds = new Box3().setFromArray([model.bounds.min, model.bounds.max].flatMap(({ x, y, z }) => [x, y, z]));
    const extent = bounds.getSize(new Vector3());
    const size = Math.max(SIZE.perRadius * brushRadius, SIZE.least);
    const scale = size / Math.max(...extent);
    const rotation = new Quaternion().setFromAxisAngle(UP, Math.atan2(-gaze.direction.x, -gaze.direction.z));
    const foot = bounds.getCenter(new Vector3()).setY(bounds.min.y + SUNK * extent.y);
    const position = foot
      .multiplyScalar(-scale)
      .applyQuaternion(rotation)
      .add(this.findSite(gaze, rotation, size));
    await this.world.edit({ type: 'build', shape: { type: 'model', model, position, rotation, scale } });
  }

  /** Where the gaze meets the ground, unless the prop would swallow the player there or there is none: then just ahead. */
  private findSite(gaze: Ray, facing: Quaternion, size: number): Vec3 {
    const aimed = this.world.raycast(gaze, { maxDistance: REACH });
    if (aimed && aimed.distance > size) return aimed.point;
    const ahead = new Vector3(0, 0, -1.5 * size).applyQuaternion(facing).add(gaze.origin);
    return this.world.raycast({ origin: ahead, direction: DOWN }, { maxDistance: 2 * size })?.point ?? ahead;
  }
}

// Puts the camera at a walker's eyes.
import { type Camera, Group, type Object3D, Quaternion, Vector3 } from 'three';

const turn = new Quaternion();
const lastUp = new Vector3();

/**
 * Camera controls take +y to be up. So on a round world the camera is put in a group that turns with the ground, and
 * the controls go on turning the camera within it.
 */
export class CameraMount {
  private readonly group = new Group();
  private held: { camera: Camera; parent: Object3D | null } | null = null;

  /** For a world whose up is +y. */
  place(camera: Camera, eye: Vector3): void {
    this.release();
    camera.position.copy(eye);
    camera.parent?.worldToLocal(camera.position);
  }

  /** For a round world. */
  carry(camera: Camera, scene: Object3D, eye: Vector3, up: Vector3): void {
    const { group } = this;
    if (this.held?.camera !== camera) {
      this.release();
      this.held = { camera, parent: camera.parent };
      scene.add(group.add(camera));
    }
    // The shortest turn from the last frame's up keeps the heading steady, even over a pole.
    turn.setFromUnitVectors(lastUp.set(0, 1, 0).applyQuaternion(group.quaternion), up);
    group.quaternion.premultiply(turn).normalize();
    group.position.copy(eye);
    camera.position.set(0, 0, 0);
  }

  /** Gives the camera back to its own parent, at the place where it is. */
  release(): void {
    if (!this.held) return;
    const { camera, parent } = this.held;
    this.held = null;
    if (camera.parent === this.group) {
      camera.getWorldPosition(camera.position);
      camera.removeFromParent();
      parent?.add(camera).worldToLocal(camera.position);
    }
    this.group.removeFromParent();
  }
}

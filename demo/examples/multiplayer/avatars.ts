// Draws the other players.
import type { Vec3 } from 'karst';
import * as THREE from 'three';
import type { Presence } from './protocol.js';

const BODY = new THREE.CapsuleGeometry(0.4, 1, 4, 12).translate(0, 0.9, 0);
const VISOR = new THREE.BoxGeometry(0.55, 0.18, 0.25).translate(0, 1.5, -0.3);
const GLASS = new THREE.MeshLambertMaterial({ color: 0x1c2733 });
/** Seconds. Poses come only ten times a second, so an avatar eases toward the last. */
const EASING = 0.08;
const UP = new THREE.Vector3(0, 1, 0);

type Avatar = THREE.Mesh<THREE.BufferGeometry, THREE.Material>;

export class Avatars extends THREE.Group {
  private readonly byId = new Map<string, Avatar>();

  update(players: readonly Presence[], seconds: number, ownPosition: Vec3): void {
    for (const [id, avatar] of this.byId) {
      if (players.some((player) => player.id === id)) continue;
      avatar.removeFromParent().material.dispose();
      this.byId.delete(id);
    }
    for (const { id, position, heading } of players) {
      const share = this.byId.has(id) ? 1 - Math.exp(-seconds / EASING) : 1;
      const avatar = this.byId.get(id) ?? this.create(id);
      avatar.position.lerp(position, share);
      avatar.quaternion.slerp(new THREE.Quaternion().setFromAxisAngle(UP, heading), share);
      // Players walk through each other, and would fill each other's view.
      avatar.visible = avatar.position.distanceTo(ownPosition) > 0.8;
    }
  }

  private create(id: string): Avatar {
    const color = new THREE.Color().setHSL((Number.parseInt(id, 16) % 360) / 360, 0.9, 0.5);
    const avatar = new THREE.Mesh(BODY, new THREE.MeshLambertMaterial({ color })).add(new THREE.Mesh(VISOR, GLASS));
    this.byId.set(id, avatar);
    this.add(avatar);
    return avatar;
  }
}

// Draws a ball of fire for each explosion.
import type { Vec3 } from 'karst';
import * as THREE from 'three';

const BALL = new THREE.IcosahedronGeometry(1, 3);
/** Seconds. */
const DURATION = 0.4;

export class Flashes extends THREE.Group {
  show(point: Vec3, radius: number): void {
    const flash = new THREE.Mesh(BALL, new THREE.MeshBasicMaterial({ color: 0xffb347, transparent: true }));
    flash.position.copy(point);
    flash.scale.setScalar(radius / 2);
    this.add(flash);
  }

  update(seconds: number): void {
    for (const flash of [...this.children] as THREE.Mesh<THREE.BufferGeometry, THREE.Material>[]) {
      flash.scale.multiplyScalar(2.5 ** (seconds / DURATION));
      flash.material.opacity -= seconds / DURATION;
      if (flash.material.opacity <= 0) flash.removeFromParent().material.dispose();
    }
  }
}

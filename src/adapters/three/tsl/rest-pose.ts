// A piece is textured as if it still lay where it was cut loose. Chunks and pieces share one shader, so that the first
// piece needs no new one.
import {
  Fn,
  If,
  mix,
  normalViewGeometry,
  positionGeometry,
  positionLocal,
  positionView,
  transformNormalToView,
  uniform,
  varying,
} from 'three/tsl';
import type { Node } from 'three/webgpu';

type Vec3Node = Node<'vec3'>;

/** Make one for each material, outside any shader function. */
export class RestPose {
  private readonly isPiece = uniform(0).onObjectUpdate(({ object }) =>
    Number((object as { holdsPieces?: boolean } | null)?.holdsPieces === true),
  );
  /** The point being shaded, before any movement as a piece, relative to the object's `position`. */
  readonly position: Vec3Node = varying(mix(positionLocal, positionGeometry, this.isPiece));

  /** Takes a bumped normal from the rest pose to view space. `smooth` is the unbumped normal in the rest pose. */
  normalToView(bumped: Vec3Node, smooth: Vec3Node): Vec3Node {
    return Fn(() => {
      const [bent, turned] = [bumped.toVar(), transformNormalToView(bumped).toVar()];
      const [restStep, viewStep] = [this.position.dFdx().toVar(), positionView.dFdx().toVar()];
      const [restNormal, viewNormal] = [smooth.toVar(), normalViewGeometry.toVar()];
      // three.js does not expose an instance's rotation. It is recovered from two vectors that are known in both
      // spaces: the normal, and the step to the next pixel.
      If(this.isPiece.greaterThan(0), () => {
        const frameOf = (normal: Vec3Node, step: Vec3Node): Vec3Node[] => {
          const side = normal.cross(step).toVar();
          side.divAssign(side.length().max(1e-12));
          return [normal, side, normal.cross(side)];
        };
        const [from, to] = [frameOf(restNormal.normalize(), restStep), frameOf(viewNormal, viewStep)];
        turned.assign(to.map((axis, i): Vec3Node => axis.mul(bent.dot(from[i]))).reduce((sum, part) => sum.add(part)));
      });
      return turned.normalize();
    })();
  }
}

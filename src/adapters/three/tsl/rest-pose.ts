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

type Triple = Node<'vec3'>;

/** Make one for each material, outside any shader function. */
export class Rest {
  private readonly isPiece = uniform(0).onObjectUpdate(({ object }) =>
    Number((object as { holdsPieces?: boolean } | null)?.holdsPieces === true),
  );
  /** From the object's own position. */
  readonly position: Triple = varying(mix(positionLocal, positionGeometry, this.isPiece));

  /** Takes a bumped normal from the place of rest, where the smooth one is `smooth`, to view space. */
  normalToView(bumped: Triple, smooth: Triple): Triple {
    return Fn(() => {
      const [bent, turned] = [bumped.toVar(), transformNormalToView(bumped).toVar()];
      const [restStep, viewStep] = [this.position.dFdx().toVar(), positionView.dFdx().toVar()];
      const [restNormal, viewNormal] = [smooth.toVar(), normalViewGeometry.toVar()];
      // three keeps an instance's rotation to itself. The normal and a pixel's step are known on both sides of it.
      If(this.isPiece.greaterThan(0), () => {
        const frameOf = (normal: Triple, step: Triple): Triple[] => {
          const side = normal.cross(step).toVar();
          side.divAssign(side.length().max(1e-12));
          return [normal, side, normal.cross(side)];
        };
        const [from, to] = [frameOf(restNormal.normalize(), restStep), frameOf(viewNormal, viewStep)];
        turned.assign(to.map((axis, i): Triple => axis.mul(bent.dot(from[i]))).reduce((sum, part) => sum.add(part)));
      });
      return turned.normalize();
    })();
  }
}

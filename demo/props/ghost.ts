// The translucent preview of a held prop.
import { normalView, positionViewDirection, vec3 } from 'three/tsl';
import {
  BufferGeometry,
  GreaterDepth,
  Group,
  Mesh,
  MeshBasicNodeMaterial,
  MeshLambertNodeMaterial,
  type MeshLambertNodeMaterialParameters,
} from 'three/webgpu';

const OPACITY = { inAir: 0.82, underGround: 0.35 };
const SEE_THROUGH = { transparent: true, depthWrite: false, fog: false };

function createSkin(parameters: MeshLambertNodeMaterialParameters): MeshLambertNodeMaterial {
  const material = new MeshLambertNodeMaterial({ ...SEE_THROUGH, ...parameters });
  // A bright rim tells the ghost from a prop that has been stamped.
  const rim = normalView.dot(positionViewDirection).abs().oneMinus().saturate().pow(4);
  return Object.assign(material, { emissiveNode: vec3(0.25, 0.35, 0.45).mul(rim) });
}

/** A see-through model in its own colours, fainter where the ground hides it. */
export class Ghost {
  readonly object = new Group();
  private readonly underGround = createSkin({ opacity: OPACITY.underGround, depthFunc: GreaterDepth });
  private readonly inAir = createSkin({ opacity: OPACITY.inAir });
  /** Writes depth between the other two passes, so that only the nearest surface shows. */
  private readonly depthOnly = new MeshBasicNodeMaterial({ transparent: true, colorWrite: false });
  private geometry = new BufferGeometry();

  /** `plainColor` is what a model without colours is stamped in. */
  constructor(private readonly plainColor: number) {}

  show(geometry: BufferGeometry): void {
    if (geometry === this.geometry) return;
    this.geometry.dispose();
    this.geometry = geometry;
    const colored = geometry.hasAttribute('color');
    for (const skin of [this.underGround, this.inAir]) {
      skin.needsUpdate = skin.vertexColors !== colored;
      skin.vertexColors = colored;
      skin.color.set(colored ? 0xffffff : this.plainColor);
    }
    const passes = [this.underGround, this.depthOnly, this.inAir].map((material, renderOrder) =>
      Object.assign(new Mesh(geometry, material), { renderOrder }),
    );
    this.object.clear().add(...passes);
  }
}

// Stands in for a renderer. Like a real one, it sees only the parts of a buffer that were marked for upload.
import { Frustum, Matrix4, OrthographicCamera, Vector3 } from 'three';

/** A camera at `position` that has everything in view. */
export function allSeeingCamera(position = { x: 0, y: 0, z: 0 }) {
  const camera = new OrthographicCamera(-1e8, 1e8, 1e8, -1e8, -1e8, 1e8);
  camera.position.copy(position);
  return camera;
}

/** Cuts a draw's corners into those of each chunk. It finds where each tag ends by bisection. */
function splitByChunk(corners, tags) {
  const parts = [];
  for (let start = 0, end = 0; start < corners.length; start = end) {
    end = corners.length;
    for (let inside = start; end - inside > 1; ) {
      const middle = (inside + end) >> 1;
      if (tags[corners[middle]] === tags[corners[start]]) inside = middle;
      else end = middle;
    }
    parts.push(corners.subarray(start, end));
  }
  return parts;
}

export class FakeGpu {
  /** Of the buffers that have been made and not yet disposed. */
  residentBytes = 0;
  /** In the last frame, into buffers that already existed. */
  updatedBytes = 0;
  /** In the last frame. One call may hold many chunks. */
  drawCalls = 0;
  /** So far, of the lists that give each draw its instance. */
  textureUploads = 0;
  private readonly buffers = new Map();
  private readonly textures = new WeakMap();

  /** Returns one entry for each chunk that is drawn, unless they need not be `listed`. */
  render(view, camera, { shadowPass = false, listed = true } = {}) {
    this.updatedBytes = this.drawCalls = 0;
    view.updateMatrixWorld();
    camera.updateMatrixWorld();
    const scene = { overrideMaterial: shadowPass ? {} : null };
    const frustum = new Frustum().setFromProjectionMatrix(
      camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse),
    );
    return view
      .getObjectsByProperty('isBatchedMesh', true)
      .filter(({ visible, castShadow }) => visible && (castShadow || !shadowPass))
      .filter((page) => !page.frustumCulled || page.intersectsFrustum(frustum))
      .flatMap((page) => this.drawPage(page, scene, camera, listed))
      .filter(({ id }) => id > 0);
  }

  private drawPage(page, scene, camera, listed) {
    const { geometry } = page;
    const [indices, positions, shading] = [
      geometry.index,
      geometry.attributes.position,
      geometry.attributes.shading,
    ].map((attribute) => this.upload(attribute, geometry));
    const tags = new Uint32Array(shading.buffer);
    page.onBeforeRender({}, scene, camera, geometry, page.material);
    page.onAfterRender({}, scene, camera, geometry, page.material);
    const instances = this.uploadTexture(page._indirectTexture);
    this.drawCalls += page._multiDrawCount;
    const parts = Array.from({ length: listed ? page._multiDrawCount : 0 }, (_, draw) => {
      const start = page._multiDrawStarts[draw] / indices.BYTES_PER_ELEMENT;
      const all = indices.subarray(start, start + page._multiDrawCounts[draw]);
      return splitByChunk(all, tags).map((corners) => ({ draw, corners }));
    });
    return parts.flat().map(({ draw, corners }) => {
      const offset = new Vector3().setFromMatrixPosition(page.getMatrixAt(instances[draw], new Matrix4()));
      /** What the vertex shader computes, in float32, before the model-view matrix. */
      const local = (corner) =>
        offset.toArray().map((part, axis) => Math.fround(part + positions[corners[corner] * 3 + axis]));
      return {
        id: tags[corners[0]],
        lastId: tags[corners[corners.length - 1]],
        cornerCount: corners.length,
        page,
        material: page.material,
        local,
        world: (corner) => new Vector3(...local(corner)).applyMatrix4(page.matrixWorld).toArray(),
      };
    });
  }

  private uploadTexture(texture) {
    if (this.textures.get(texture)?.version !== texture.version) {
      this.textures.set(texture, { version: texture.version, data: texture.image.data.slice() });
      this.textureUploads++;
    }
    return this.textures.get(texture).data;
  }

  private upload(attribute, geometry) {
    let buffer = this.buffers.get(attribute);
    if (!buffer) {
      buffer = { data: attribute.array.slice(), version: attribute.version };
      this.buffers.set(attribute, buffer);
      this.residentBytes += buffer.data.byteLength;
      geometry.addEventListener('dispose', () => {
        if (this.buffers.delete(attribute)) this.residentBytes -= buffer.data.byteLength;
      });
    } else if (buffer.version !== attribute.version) {
      const { array, updateRanges } = attribute;
      for (const { start, count } of updateRanges.length > 0 ? updateRanges : [{ start: 0, count: array.length }]) {
        buffer.data.set(array.subarray(start, start + count), start);
        this.updatedBytes += count * array.BYTES_PER_ELEMENT;
      }
      buffer.version = attribute.version;
      attribute.clearUpdateRanges();
    }
    return buffer.data;
  }
}

import { Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { cosineAndSine } from '../../src/base/maths/rotation.js';
import { mapPoints, pointsOf, volumeOf } from '../support/meshes.js';
import { ball, ballGlb, dataUri, gltf } from './gltf-files.js';
import {
  BLUE,
  BRICK_VOLUME,
  boundsOf,
  brick,
  cornersOf,
  GREEN,
  load,
  materialOf,
  near,
  pngOf,
  RED,
  refusal,
  rowsAtCorners,
  texelOf,
} from './support.js';

const moved = (matrix) => cornersOf(mapPoints(brick, (point) => new Vector3(...point).applyMatrix4(matrix).toArray()));

describe('shape', () => {
  test.each(['none', 'draco', 'meshopt'])('a GLB with the codec %s keeps its shape and colours', async (codec) => {
    const mesh = await load(Buffer.concat([await ballGlb(codec), Buffer.from('trailing')]));
    expect(boundsOf(mesh)).toEqual(
      near(
        [
          [9, -1, -1],
          [11, 1, 1],
        ],
        3,
      ),
    );
    expect(volumeOf(mesh)).toBeCloseTo(volumeOf(ball), 2);
    expect([...mesh.colors.subarray(0, 4)]).toEqual([255, 128, 0, 255]);
    expect(texelOf(mesh, 5)).toEqual(GREEN);
  });

  test('nested transforms apply in order, shear included', async () => {
    const turn = new Quaternion(1, 2, 3, 4).normalize();
    const shear = new Matrix4().makeShear(0.5, 0, 0, 0, 0, 0.25).setPosition(7, 8, 9);
    const mesh = await load(
      gltf(({ json, node }) => {
        Object.assign(node, { translation: [1, 2, 3], rotation: turn.toArray(), scale: [2, 3, 4] });
        json.scenes[0].nodes = [json.nodes.push({ matrix: shear.elements, children: [0] }) - 1];
      }),
    );
    const own = new Matrix4().compose(new Vector3(1, 2, 3), turn, new Vector3(2, 3, 4));
    expect(cornersOf(mesh)).toEqual(near(moved(own.premultiply(shear))));
  });

  test.each([
    [-1, 1],
    [1, -1],
    [-1, -1],
  ])('a parent scaled by %i and a child by %i still face outward', async (outer, inner) => {
    const mesh = await load(
      gltf(({ json, node }) => {
        node.scale = [1, inner, 1];
        json.scenes[0].nodes = [json.nodes.push({ scale: [outer, 1, 1], children: [0] }) - 1];
      }),
    );
    expect(volumeOf(mesh)).toBeCloseTo(BRICK_VOLUME);
  });

  test('instances are all placed; other scenes, hidden nodes and lines are not', async () => {
    const mesh = await load(
      gltf(({ json, node, primitive, accessor }) => {
        const TRANSLATION = accessor(Float32Array.of(0, 0, 0, 10, 0, 0), 'VEC3');
        const SCALE = accessor(Float32Array.of(1, 1, 1, -1, 1, 1), 'VEC3');
        Object.assign(node, {
          scale: [2, 1, 1],
          extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION, SCALE } } },
        });
        json.meshes[0].primitives.push({ ...primitive, mode: 1 });
        json.nodes.push({ mesh: 0 }, { mesh: 0, extensions: { KHR_node_visibility: { visible: false } } });
        Object.assign(json, { scenes: [{ nodes: [1] }, { nodes: [0, 2] }], scene: 1 });
      }),
    );
    expect(volumeOf(mesh)).toBeCloseTo(4 * BRICK_VOLUME);
    expect(boundsOf(mesh)).toEqual([
      [-3, 0, 0.25],
      [23, 2, 3],
    ]);
  });

  test.each([
    [4, [0, 1, 2]],
    [5, [0, 1, 2, 1, 3, 2, 2, 3, 4]],
    [6, [0, 1, 2, 0, 2, 3, 0, 3, 4]],
  ])('five vertices without indices, in mode %i', async (mode, indices) => {
    const mesh = await load(
      gltf(({ json, primitive }) => {
        Object.assign(primitive, { mode, indices: undefined });
        json.accessors[0].count = 5;
      }),
    );
    expect(cornersOf(mesh)).toEqual(cornersOf({ ...brick, indices: Uint32Array.from(indices) }));
  });

  test('interleaved, quantized and sparse accessors', async () => {
    const mesh = await load(
      gltf(({ json, view }) => {
        const rows = Int16Array.from(pointsOf(brick).flatMap((point) => [99, ...point.map((part) => part * 8000)]));
        const indices = { bufferView: view(Uint8Array.of(7)), componentType: 5121 };
        const sparse = { count: 1, indices, values: { bufferView: view(Int16Array.of(-32768, 32767, 0)) } };
        const bufferView = view(rows, { byteStride: 8 });
        Object.assign(json.accessors[0], { bufferView, byteOffset: 2, componentType: 5122, normalized: true, sparse });
      }),
    );
    const scaled = pointsOf(brick).map((point) => point.map((part) => (part * 8000) / 32767));
    expect(pointsOf(mesh)).toEqual(near(scaled.with(7, [-1, 1, 0])));
  });

  test('morph weights and a skin pose the mesh, whose own node then does not move it', async () => {
    const mesh = await load(
      gltf(({ json, node, primitive, accessor }) => {
        primitive.targets = [{ POSITION: accessor(new Float32Array(24).fill(2), 'VEC3') }];
        primitive.attributes.JOINTS_0 = accessor(
          new Uint8Array(32).map((_, i) => i % 2),
          'VEC4',
        );
        primitive.attributes.WEIGHTS_0 = accessor(new Float32Array(32).fill(0.25), 'VEC4');
        const bind = new Matrix4().makeScale(2, 2, 2).elements;
        json.skins = [{ joints: [1, 2], inverseBindMatrices: accessor(Float32Array.from([...bind, ...bind]), 'MAT4') }];
        json.nodes.push({ translation: [10, 0, 0], children: [2] }, { translation: [0, 8, 0] });
        Object.assign(node, { skin: 0, weights: [0.5], translation: [500, 0, 0] });
      }),
    );
    expect(cornersOf(mesh)).toEqual(near(moved(new Matrix4().makeScale(2, 2, 2).setPosition(12, 6, 2))));
  });

  test('a deep chain of nodes, far from the origin', async () => {
    const mesh = await load(
      gltf(({ json }) => {
        for (let i = 0; i < 12_000; i++) json.nodes.push({ children: [i], translation: [1e5, 0, 0] });
        json.scenes = undefined;
      }),
    );
    expect(mesh.precisePositions[0]).toBe(1.2e9 - 1.5);
  });

  test('an external buffer with an escaped name, in JSON with a BOM; one that no mesh needs may be missing', async () => {
    const text = gltf(({ json }) => {
      json.buffers[0].uri = 'my%20data/points.bin';
      json.buffers.push({ uri: 'animation.bin' });
    });
    expect(await load(`\ufeff${text}`, { 'my data/points.bin': brick.positions.buffer })).toEqual(brick);
  });
});

describe('colour', () => {
  const textured = (change) =>
    gltf((tools) => {
      const { json, primitive, accessor } = tools;
      const use = { index: 0 };
      primitive.material = 0;
      primitive.attributes.TEXCOORD_0 = accessor(new Float32Array(16).fill(0.25), 'VEC2');
      json.materials = [{ pbrMetallicRoughness: { baseColorFactor: [1, 0.2158, 0, 1], baseColorTexture: use } }];
      Object.assign(json, { textures: [{ source: 0 }], images: [{ uri: dataUri(pngOf()) }] });
      change({ ...tools, use });
    });

  test('factors become sRGB, samplers give the wrap, and a primitive without a material stays plain', async () => {
    const mesh = await load(
      textured(({ json, primitive }) => {
        json.textures[0].sampler = 0;
        json.samplers = [{ wrapS: 33071, wrapT: 33648 }];
        json.meshes[0].primitives.push({ ...primitive, material: undefined });
      }),
    );
    expect(materialOf(mesh, 0)).toMatchObject({ color: 0xff8000, texture: { wrap: ['clamp', 'mirror'] } });
    expect(texelOf(mesh, 0)).toEqual(RED);
    expect(materialOf(mesh, 12)).toEqual({});
  });

  test('KHR_texture_transform scales, turns and moves the uv set that it names', async () => {
    const mesh = await load(
      textured(({ use, primitive, accessor }) => {
        primitive.attributes.TEXCOORD_1 = accessor(new Float32Array(16).fill(0.1), 'VEC2');
        use.extensions = {
          KHR_texture_transform: { texCoord: 1, scale: [2, 3], rotation: Math.PI / 2, offset: [0, 1] },
        };
      }),
    );
    expect(rowsAtCorners(mesh, 'uvs', 2)[0]).toEqual(near([0.3, 0.8]));
    expect(texelOf(mesh, 0)).toEqual(BLUE);
  });

  test("a transform's cosine and sine agree with Math's", () => {
    for (let angle = -20; angle < 20; angle += 0.37) {
      expect(cosineAndSine(angle)).toEqual([Math.cos(angle), Math.sin(angle)].map((part) => expect.closeTo(part, 13)));
    }
  });

  test('a specular-glossiness material shows its diffuse colour', async () => {
    const mesh = await load(
      textured(({ json, use }) => {
        const diffuse = { diffuseFactor: [0, 1, 1, 1], diffuseTexture: use };
        json.materials = [{ extensions: { KHR_materials_pbrSpecularGlossiness: diffuse } }];
      }),
    );
    expect([materialOf(mesh, 0).color, texelOf(mesh, 0)]).toEqual([0x00ffff, RED]);
  });

  test('required extensions for looks, and a texture that cannot be decoded, leave the shape', async () => {
    const mesh = await load(
      textured(({ json }) => {
        json.extensionsRequired = ['KHR_texture_basisu', 'KHR_materials_unlit', 'KHR_lights_punctual'];
        json.textures = [{ extensions: { KHR_texture_basisu: { source: 0 } } }];
        json.images[0].uri = dataUri(Buffer.from('«KTX 20»'.padEnd(80), 'latin1'));
      }),
    );
    expect(mesh).toMatchObject({
      ...brick,
      materials: [{ color: 0xff8000 }],
      warnings: [expect.stringMatching(/KTX2/)],
    });
  });
});

describe('bad input', () => {
  const doubling = Array.from({ length: 40 }, (_, i) => ({ children: [i, i] }));
  test.each([
    ['invalid-file', /cycle/, ({ node }) => (node.children = [0])],
    ['invalid-file', /cycle/, ({ json }) => json.nodes.push({ children: [2] }, { children: [1] })],
    ['limit', /nodes/, ({ json }) => (json.scenes[0].nodes = [json.nodes.push(...doubling) - 1])],
    ['invalid-file', /node 5/, ({ node }) => (node.children = [5])],
    ['invalid-file', /mesh 3/, ({ node }) => (node.mesh = 3)],
    ['invalid-file', /scale is not 3 finite/, ({ node }) => (node.scale = [1, null, 1])],
    ['invalid-file', /not a finite 32-bit/, ({ node }) => (node.scale = [1e39, 1, 1])],
    ['invalid-file', /NaN/, ({ json }) => (json.buffers[0].uri = dataUri(brick.positions.with(4, Number.NaN)))],
    ['invalid-file', /vertex 7, but its mesh has 7/, ({ json }) => (json.accessors[0].count = 7)],
    ['invalid-file', /too small/, ({ json }) => (json.accessors[0].count = 9)],
    [
      'invalid-file',
      /too small/,
      ({ json }) => Object.assign(json.accessors[0], { count: 2e9, bufferView: undefined }),
    ],
    ['invalid-file', /outside the 96 bytes/, ({ json }) => (json.bufferViews[0].byteLength = 1e9)],
    ['invalid-file', /no triangles/, ({ primitive }) => (primitive.mode = 0)],
    ['invalid-file', /no triangles/, ({ json }) => (json.scenes = [{}])],
    ['invalid-file', /not glTF/, ({ json }) => (json.asset = undefined)],
    ['unreadable', /"gone.bin"/, ({ json }) => (json.buffers[0].uri = 'gone.bin')],
    ['unsupported', /version "1.0"/, ({ json }) => (json.asset.version = '1.0')],
    ['unsupported', /ACME_geometry/, ({ json }) => (json.extensionsRequired = ['ACME_geometry'])],
    [
      'invalid-file',
      /more than its meshopt data/,
      ({ json }) => {
        const packed = { buffer: 0, byteLength: 96, count: 1e8, byteStride: 12, mode: 'ATTRIBUTES' };
        json.bufferViews[0].extensions = { EXT_meshopt_compression: packed };
      },
    ],
    [
      'invalid-file',
      /Draco data .* is damaged/,
      ({ primitive, view }) => {
        const bufferView = view(Uint8Array.of(...Buffer.from('DRACO'), 2, 2, 1, 1, 0, 0, 0, 8, 255, 255, 255, 99));
        primitive.extensions = { KHR_draco_mesh_compression: { bufferView, attributes: { POSITION: 0 } } };
      },
    ],
    [
      'limit',
      /5000000 triangles/,
      ({ node, accessor }) => {
        const TRANSLATION = accessor(new Int8Array(3 * 420_000), 'VEC3');
        node.extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } };
      },
    ],
  ])('is refused with %s: %s', async (code, cause, change) => {
    await expect(load(gltf(change))).rejects.toMatchObject(refusal(code, cause));
  });

  test('a file that is cut short says so', async () => {
    const glb = await ballGlb();
    for (const cut of [glb.subarray(0, 10), glb.subarray(0, -4), gltf().slice(0, -9)]) {
      await expect(load(cut)).rejects.toMatchObject(refusal('invalid-file', /cut short/));
    }
  });
});

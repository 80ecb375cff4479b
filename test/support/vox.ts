// Writes MagicaVoxel files, from the published format.
const int32 = (...values) => Buffer.from(Int32Array.from(values).buffer);
const text = (value) => Buffer.concat([int32(value.length), Buffer.from(value)]);
const attributes = (entries = {}) =>
  Buffer.concat([int32(Object.keys(entries).length), ...Object.entries(entries).flat().map(text)]);

export function chunk(kind, ...parts) {
  const content = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(kind), int32(content.length, 0), content]);
}

export const shape = (size, voxels) =>
  Buffer.concat([chunk('SIZE', int32(...size)), chunk('XYZI', int32(voxels.length), Buffer.from(voxels.flat()))]);
export const transform = (id, child, { frame = {}, layer = 0, own = {} } = {}) =>
  chunk('nTRN', int32(id), attributes(own), int32(child, -1, layer, 1), attributes(frame));
export const group = (id, children) => chunk('nGRP', int32(id), attributes(), int32(children.length, ...children));
export const shapeNode = (id, index) => chunk('nSHP', int32(id), attributes(), int32(1, index), attributes());
export const layer = (id, own) => chunk('LAYR', int32(id), attributes(own), int32(-1));
export const palette = (...colors) =>
  chunk('RGBA', ...Array.from({ length: 256 }, (_, i) => Buffer.from([...(colors[i] ?? [0, 0, 0]), 255])));

export function voxFile(...chunks) {
  const children = Buffer.concat(chunks);
  return Buffer.concat([Buffer.from('VOX '), int32(150), Buffer.from('MAIN'), int32(0, children.length), children]);
}

/** Every voxel of a box for which `indexAt` is not zero. */
export function boxOfVoxels([sizeX, sizeY, sizeZ], indexAt = (_x, _y, _z) => 1) {
  const voxels = Array.from({ length: sizeX * sizeY * sizeZ }, (_, i) => {
    const cell = [i % sizeX, Math.floor(i / sizeX) % sizeY, Math.floor(i / sizeX / sizeY)];
    return [...cell, indexAt(...cell)];
  });
  return shape(
    [sizeX, sizeY, sizeZ],
    voxels.filter((voxel) => voxel[3] !== 0),
  );
}

// Material libraries. Only the diffuse colour and its texture can show in voxels.
import { messageOf } from '../../../base/error.js';
import { throwIfAborted } from '../../../base/signal.js';
import { packColor, toByte } from '../../srgb.js';
import type { ModelFile } from '../shared/model-file.js';
import { parseDecimal, textOf, unquote } from '../shared/text.js';

export interface DiffuseMap {
  /** The paths to try: relative to the library, and then as written. */
  paths: string[];
  scale: number[];
  offset: number[];
  clamp: boolean;
}

export interface MtlMaterial {
  color?: number;
  map?: DiffuseMap;
}

/** A channel from 0 to 1 may be pushed past 1, for a glow. */
const BRIGHTEST_FRACTION = 8;

/** An option with its values: up to three numbers, or one word. */
const MAP_OPTION =
  /^-(?:(o|s|t|mm|bm|boost|texres)((?:\s+[+-]?[\d.,]+(?:e[+-]?\d+)?(?=\s)){1,3})|(clamp|blendu|blendv|cc|imfchan|type|colorspace)\s+(\S+))\s+/i;

/** Reads the libraries of the `mtllib` statements, and returns the way to look a material up. */
export async function readLibraries(
  file: ModelFile,
  statements: Iterable<string>,
): Promise<(name: string) => MtlMaterial | undefined> {
  const materials = new Map<string, MtlMaterial>();
  const attempted = new Map<string, string | undefined>();
  /** Returns the reason for a failure. */
  const read = async (path: string): Promise<string | undefined> => {
    if (attempted.has(path)) return attempted.get(path);
    try {
      attempted.set(path, undefined);
      const text = textOf(await file.readCompanion(path));
      if (!/newmtl/i.test(text)) throw new Error('it defines no materials');
      parseMtl(text, path.replace(/[^/\\]*$/, ''), materials);
    } catch (error) {
      throwIfAborted(file.signal);
      attempted.set(path, messageOf(error));
    }
    return attempted.get(path);
  };

  let isComplete = true;
  for (const statement of statements) {
    // Spaces may be part of one name, or stand between several.
    const whole = unquote(statement);
    if (whole === '' || (await read(whole)) === undefined) continue;
    const several = whole.replace(/\s#.*/, '').split(/(?<=\.mtl"?)\s+/i, 64);
    for (const path of several.map(unquote)) {
      const reason = await read(path);
      if (reason === undefined) continue;
      isComplete = false;
      file.warn(`the material library "${path}" was left out: ${reason}`);
    }
  }

  const loosely = (name: string): string => name.replace(/ #.*/, '').toLowerCase();
  const byLooseName = new Map([...materials].map(([name, material]) => [loosely(name), material]));
  return (name) => {
    const material = materials.get(name) ?? byLooseName.get(loosely(name));
    if (!material && name && isComplete && materials.size > 0) file.warn(`no library defines the material "${name}"`);
    return material;
  };
}

function parseMtl(text: string, folder: string, materials: Map<string, MtlMaterial>): void {
  let material: MtlMaterial = {};
  for (const [line] of text.matchAll(/[^\r\n]+/g)) {
    const [first, ...values] = line.trim().split(/\s+/, 64);
    const keyword = first.toLowerCase();
    if (keyword === 'newmtl') {
      material = {};
      materials.set(unquote(values.join(' ')), material);
    } else if (keyword === 'kd') {
      const [red, green, blue] = values.map((value) => parseDecimal(value.split('#')[0]));
      const channels = Number.isFinite(green + blue) ? [red, green, blue] : [red, red, red];
      // A few programs write channels from 0 to 255.
      const white = Math.max(...channels) > BRIGHTEST_FRACTION ? 255 : 1;
      if (Number.isFinite(red)) material.color = packColor(channels.map((channel) => toByte(channel / white)));
    } else if (keyword === 'map_kd' && values.length > 0) {
      material.map = parseMap(line.trim().slice(keyword.length).trim(), folder);
    }
  }
}

function parseMap(text: string, folder: string): DiffuseMap {
  const map: DiffuseMap = { paths: [], scale: [1, 1], offset: [0, 0], clamp: false };
  let rest = text;
  for (let option = MAP_OPTION.exec(rest); option; option = MAP_OPTION.exec(rest)) {
    const name = (option[1] ?? option[3]).toLowerCase();
    const values = (option[2] ?? option[4]).trim().split(/\s+/);
    const [u, v] = values.map(parseDecimal);
    if (name === 's') map.scale = [u || 1, v || 1];
    else if (name === 'o') map.offset = [u || 0, v || 0];
    else if (name === 'clamp') map.clamp = values[0].toLowerCase() === 'on';
    rest = rest.slice(option[0].length);
  }
  const path = unquote(rest.replace(/(\.\w{3,4}"?)\s+#.*/, '$1'));
  map.paths = folder ? [folder + path, path] : [path];
  return map;
}

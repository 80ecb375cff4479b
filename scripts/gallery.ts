// `npm run gallery`: renders the README's pictures from the engine. Given views, it renders those instead.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { encode as encodePng } from 'fast-png';
import jpeg from 'jpeg-js';
import { findAdapter, openScreen } from '../bench/headless/renderer.js';
import { openStage } from '../bench/headless/stage.js';
import { QUALITIES } from '../demo/drawing/quality.js';
import { PRESETS, type PresetName } from '../demo/world/presets.js';
import { parsePose } from '../demo/world/settings.js';
import { drawReadme } from './readme-picture.js';
import { SHOTS, type Shot } from './shots.js';

const JPEG_QUALITY = 82;
/** The picture of the README's example, which chooses its own view and quality. */
const README = 'example';
const USAGE =
  'npm run gallery -- [--size 1280x720] [--quality high] [--out FOLDER] [--png] [NAME | LAND:SEED:X,Y,Z,YAW,PITCH]...';

function fail(cause: string): never {
  console.error(`${cause}\nUsage: ${USAGE}`);
  process.exit(2);
}

function readShot(text: string, index: number): Shot {
  const [preset, seed, camera = ''] = text.split(':');
  const pose = parsePose(camera);
  if (pose && Object.hasOwn(PRESETS, preset))
    return { name: `view-${index}`, preset: preset as PresetName, seed: Number(seed), pose };
  return SHOTS.find(({ name }) => name === text) ?? fail(`"${text}" is neither a picture's name nor a view.`);
}

interface Image {
  width: number;
  height: number;
  data: Uint8Array;
}

function halved({ width, height, data }: Image): Image {
  const half = { width: width >> 1, height: height >> 1 };
  const mean = (_: number, i: number): number => {
    const at = 8 * (((i >> 2) % half.width) + width * Math.floor(i / 4 / half.width)) + (i & 3);
    return (data[at] + data[at + 4] + data[at + 4 * width] + data[at + 4 * width + 4] + 2) >> 2;
  };
  return { ...half, data: new Uint8Array(4 * half.width * half.height).map(mean) };
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    size: { type: 'string', default: '1280x720' },
    quality: { type: 'string', default: 'high' },
    out: { type: 'string', default: 'docs/gallery' },
    png: { type: 'boolean', default: false },
  },
});
const [width, height] = values.size.split('x').map(Number);
if (!(width >= 1 && height >= 1)) fail(`"${values.size}" is no size.`);
const quality = QUALITIES.find((name) => name === values.quality) ?? fail(`There is no quality "${values.quality}".`);
const names = positionals.length > 0 ? positionals : [README, ...SHOTS.map(({ name }) => name)];
const shots = names.filter((name) => name !== README).map(readShot);
const adapter =
  (await findAdapter()) ?? fail("There is no GPU. Set VK_DRIVER_FILES to Chromium's vk_swiftshader_icd.json.");

const screen = await openScreen(adapter, width, height);
mkdirSync(values.out, { recursive: true });

function save(name: string, data: Uint8Array, isSmall = false): void {
  const image = isSmall ? halved({ width, height, data }) : { width, height, data };
  const path = join(values.out, `${name}.${values.png ? 'png' : 'jpg'}`);
  writeFileSync(path, values.png ? encodePng(image) : jpeg.encode(image, JPEG_QUALITY).data);
  const { triangles, drawCalls } = screen.renderer.info.render;
  console.log(`${path}: ${triangles} triangles in ${drawCalls} draws`);
}

if (names.includes(README)) save(README, await drawReadme(screen));
for (const { name, preset, seed, pose, isSmall, prepare } of shots) {
  const stage = await openStage(screen, preset, seed, { quality });
  await prepare?.(stage);
  await stage.goTo(pose);
  save(name, await stage.picture(), isSmall);
  await stage.close();
}
screen.close();

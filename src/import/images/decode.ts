// Image files to pixels. A browser's own decoders round JPEG in ways of their own, so they are only the last resort.

import jpeg from 'jpeg-js';
import { KarstError, messageOf } from '../../base/error.js';
import { transfer } from '../../base/threads/messages.js';
import type { Service } from '../../base/threads/service.js';
import type { MeshTexture } from '../types.js';
import { decodeBmp, decodeTga } from './bitmaps.js';
import type { ImageHeader } from './header.js';
import { drawnPixels, shrink } from './pixels.js';
import { decodePng } from './png.js';

/** jpeg-js needs over 20 bytes for each pixel. */
const MAX_JPEG_PIXELS = 4096 * 6144;

const DECODERS = { png: decodePng, jpeg: decodeJpeg, bmp: decodeBmp, tga: decodeTga };

/** Decodes an image, and shrinks it to `maxSide`. Its errors do not name the model. */
export async function decodeImage(bytes: Uint8Array, header: ImageHeader, maxSide: number): Promise<MeshTexture> {
  const { format, width, height } = header;
  const needsBrowser = format === 'webp' || (format === 'jpeg' && width * height > MAX_JPEG_PIXELS);
  const data = needsBrowser ? await decodeInBrowser(bytes, header) : DECODERS[format](bytes, header);
  if (data.length !== width * height * 4) throw new Error('its header and its pixels disagree');
  return shrink({ width, height, data }, maxSide);
}

function decodeJpeg(bytes: Uint8Array, { width, height }: ImageHeader): Uint8Array {
  // The limits hold it to the size that was checked, whatever later headers say.
  const limits = { maxResolutionInMP: (width * height + 1) / 1e6, maxMemoryUsageInMB: 4 + (width * height) / 32_768 };
  return jpeg.decode(bytes, { useTArray: true, ...limits }).data;
}

async function decodeInBrowser(bytes: Uint8Array, { format, width, height }: ImageHeader): Promise<Uint8Array> {
  if (typeof createImageBitmap !== 'function' || typeof OffscreenCanvas !== 'function') {
    throw new Error(`only a browser can decode ${format === 'webp' ? 'WebP. Use PNG or JPEG' : 'a JPEG this large'}`);
  }
  const bitmap = await createImageBitmap(new Blob([bytes.slice()]), { colorSpaceConversion: 'none' });
  try {
    return drawnPixels(bitmap, width, height);
  } finally {
    bitmap.close();
  }
}

const jobs = {
  async decode(...job: Parameters<typeof decodeImage>): Promise<MeshTexture> {
    const image = await decodeImage(...job).catch((error) => {
      throw new KarstError('invalid-file', messageOf(error));
    });
    return transfer(image, [image.data.buffer]);
  },
};

/** The silence limit is long, since a decoder reports no progress and a slow phone may take many seconds. */
export const imageService: Service<null, typeof jobs> = { name: 'images', silenceLimit: 60, create: () => jobs };

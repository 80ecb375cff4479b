import { expose, transfer } from 'comlink';
import { parentEndpoint } from '../../../base/threads/platform.js';
import { decodeImage } from './decode.js';

const decodeAndTransfer: typeof decodeImage = async (...job) => {
  const image = await decodeImage(...job);
  return transfer(image, [image.data.buffer]);
};

expose(decodeAndTransfer, parentEndpoint());

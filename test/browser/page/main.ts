import { digInSealedCave } from './cave.js';
import { drawAndDig, drawMaterials } from './drawing.js';
import { creepPastBoulders, lookDownOnSeams, rebaseUnderTextures } from './far.js';
import { fingerprint } from './fingerprint.js';

window.scenes = {
  creepPastBoulders,
  digInSealedCave,
  drawAndDig,
  drawMaterials,
  fingerprint,
  lookDownOnSeams,
  rebaseUnderTextures,
};

import { digInSealedCave } from './cave.js';
import { drawAndDig, drawMaterials } from './drawing.js';
import { editInEveryWay, openSave } from './edited.js';
import { creepPastBoulders, lookDownOnSeams, rebaseUnderTextures } from './far.js';
import { fingerprint } from './fingerprint.js';

window.scenes = {
  creepPastBoulders,
  digInSealedCave,
  drawAndDig,
  drawMaterials,
  editInEveryWay,
  fingerprint,
  lookDownOnSeams,
  openSave,
  rebaseUnderTextures,
};

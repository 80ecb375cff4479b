import { alpine } from './alpine.js';
import { canyon } from './canyon.js';
import { flat } from './flat.js';
import { islands } from './islands.js';
import { planet } from './planet.js';

export const terrains = Object.freeze({ alpine, canyon, islands, planet, flat });

// The builders of `field` by their own names, which keeps the terrains' formulas short.
import { field } from '../field/field.js';

export const { x, y, z, simplex2, simplex3, sphere, warp } = field;
export const { add, sub, mul, div, min, max, abs, floor, sqrt, mix, smoothMin, smoothMax, select, curve } = field;

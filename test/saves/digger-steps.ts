import { field } from 'karst';

export const terrain = { density: field.y };

/** One edit in two far places, so that half of it would show. */
export const stepOf = (revision) =>
  [-500, 500].map((z) => ({ type: 'dig', shape: { type: 'sphere', center: { x: revision, y: -20, z }, radius: 2 } }));

// Three built-in terrains as they once were, so that figures stay comparable while those change.
import type { Field, Material, Terrain } from 'karst';
import alpine from './alpine.json' with { type: 'json' };
import canyon from './canyon.json' with { type: 'json' };
import islands from './islands.json' with { type: 'json' };

/** A number is a constant, and a string is the index of an earlier node. */
type Reference = number | string;

interface FrozenTerrain {
  density: Reference;
  material: Reference;
  materials: Material[];
  nodes: { op: string; args?: Reference[] }[];
}

function thaw({ density, material, materials, nodes }: FrozenTerrain): Terrain {
  const fields: Field[] = [];
  const fieldOf = (reference: Reference): Field =>
    typeof reference === 'number' ? reference : fields[Number(reference)];
  for (const node of nodes) fields.push({ ...node, args: node.args?.map(fieldOf) } as Field);
  return { density: fieldOf(density), material: fieldOf(material), materials };
}

export const FROZEN_TERRAINS = { alpine: thaw(alpine), canyon: thaw(canyon), islands: thaw(islands) };

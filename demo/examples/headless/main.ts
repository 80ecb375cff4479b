// A mine in Node, kept on disk: each run sinks the shaft further. Usage: npm run example:headless -- [DIRECTORY]
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createWorld, type EditResult } from 'karst';
import { fileStore } from 'karst/node';

const directory = process.argv[2] ?? join(tmpdir(), 'karst-mine');
// The seed counts only the first time: after that, the store has its own.
const world = await createWorld({ seed: 1, store: fileStore(directory) });
console.log(`Opened ${directory} at revision ${world.revision}, checksum ${await world.checksum()}`);

const down = { origin: { x: 850, y: 600, z: 190 }, direction: { x: 0, y: -1, z: 0 } };
const floor = (): string | undefined => world.raycast(down)?.point.y.toFixed(1);
console.log(`The shaft starts at y = ${floor()}`);

// Cubic metres by material. It is stored with the edits, so the two stay in step.
const kept = world.getData('stock');
const stock: Record<string, number> = kept ? JSON.parse(new TextDecoder().decode(kept)) : {};
world.on('edit', ({ removed, added }) => {
  for (const [index, { name }] of world.materials.entries()) {
    stock[name] = (stock[name] ?? 0) + (removed[index] ?? 0) - (added[index] ?? 0);
  }
  world.setData('stock', new TextEncoder().encode(JSON.stringify(stock)));
});

for (let swing = 0; swing < 10; swing++) await world.editAlongRay(down, { type: 'dig', radius: 3, reach: 1000 });

// An undo reports what it put back, so the listener takes the blast's yield out of the stock again.
const total = (volumes: EditResult['removed'] = {}): string =>
  Object.values(volumes)
    .reduce((sum, volume) => sum + volume, 0)
    .toFixed(0);
const blast = await world.editAlongRay(down, { type: 'dig', radius: 12, reach: 1000 });
const undone = await world.undo();
console.log(`A blast took ${total(blast?.removed)} m³, and undo put ${total(undone?.added)} m³ back`);

console.log(`The shaft ends at y = ${floor()}`);
for (const [name, volume] of Object.entries(stock)) if (volume >= 1) console.log(`  ${name}: ${volume.toFixed(0)} m³`);
console.log(`Closing at revision ${world.revision}, checksum ${await world.checksum()}`);
// Stores what is left, and ends the workers, so that Node exits.
await world.dispose();

// `postgres-digger.ts URL NAME COUNT`: digs in a postgresStore, and prints each revision that resolves.
import { writeSync } from 'node:fs';
import { createWorld } from 'karst';
import { postgresStore } from 'karst/node';
import pg from 'pg';
import { stepOf, terrain } from './digger-steps.js';

const [connectionString, name, count] = process.argv.slice(2);
const pool = new pg.Pool({ connectionString, allowExitOnIdle: true });
const world = await createWorld({ workers: 0, terrain, store: postgresStore(pool, name) });
world.on('error', (error) => {
  writeSync(1, `${error.code} ${error.cause.code}\n`);
  process.exit();
});
for (let i = 0; i < Number(count); i++) writeSync(1, `${(await world.edit(stepOf(world.revision))).revision}\n`);

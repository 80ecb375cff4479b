// `npm run tables`, from the root of the repository.
import { writeFileSync } from 'node:fs';
import { generateTables } from './generate.js';

writeFileSync('tables/cell-tables.ts', generateTables());

// `npm run tables`, from the root of the repository.
import { writeFileSync } from 'node:fs';
import { generateRecipes, generateTables } from './generate.js';

writeFileSync('tables/cell-tables.ts', generateTables());
writeFileSync('src/kernels/assembly/mesher/recipes.ts', generateRecipes());

import { readFileSync } from 'node:fs';
import { Converter, ReflectionKind } from 'typedoc';

const { exports } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'));

const INTERNALS = 'not exported';

const entries = Object.entries(exports).flatMap(([name, { types }]) =>
  types
    ? [{ name: name.replace('.', 'karst'), file: types.replace('./dist/types/', '').replace(/\.d\.ts$/, '.ts') }]
    : [],
);

/** TypeDoc names a module by its file, and a game imports it by another name. */
function nameModulesAsImported({ converter }) {
  converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const module of project.getChildrenByKind(ReflectionKind.Module)) {
      module.name = entries.find(({ file }) =>
        [`src/${module.name}.ts`, `src/${module.name}/index.ts`].includes(file),
      ).name;
    }
  });
}

/** The plugin for missing exports follows private members too, and those of these classes lead to the whole engine. */
function dropInternalsOfViews({ converter }) {
  converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const module of project.getChildrenByKind(ReflectionKind.Module)) {
      const internals = /three/.test(module.name) && module.getChildByName([INTERNALS]);
      if (internals) project.removeReflection(internals);
    }
  });
}

export default {
  tsconfig: 'tsconfig.build.json',
  entryPoints: entries.map(({ file }) => file),
  out: 'docs/api',
  // The first also shows the types that signatures use but no entry point exports.
  plugin: ['typedoc-plugin-missing-exports', dropInternalsOfViews, nameModulesAsImported],
  internalModule: INTERNALS,
  readme: 'none',
  disableSources: true,
  excludeExternals: true,
  excludeInternal: true,
  // `npm run types` has done that.
  skipErrorChecking: true,
  treatWarningsAsErrors: true,
};

import { readFileSync } from 'node:fs';
import { Converter, ReflectionKind } from 'typedoc';

const { exports } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'));

const entryPoints = Object.values(exports).flatMap(({ types }) =>
  types ? [types.replace('./dist/types/', '').replace(/\.d\.ts$/, '.ts')] : [],
);

/** TypeDoc names a module by its file, and a game imports it by another name. */
function nameModulesAsImported({ converter }) {
  converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const module of project.getChildrenByKind(ReflectionKind.Module)) {
      module.name = module.name === 'index' ? 'karst' : `karst/${module.name}`;
    }
  });
}

/** Before the plugin for missing exports, which would else follow their types into the whole engine. */
function dropPrivateMembers({ converter }) {
  const drop = ({ project }) => {
    for (const member of Object.values(project.reflections))
      if (member.flags.isPrivate) project.removeReflection(member);
  };
  converter.on(Converter.EVENT_RESOLVE_BEGIN, drop, Number.MAX_SAFE_INTEGER);
}

export default {
  tsconfig: 'tsconfig.build.json',
  entryPoints,
  out: 'docs/reference',
  // The first also shows the types that signatures use but no entry point exports.
  plugin: ['typedoc-plugin-missing-exports', dropPrivateMembers, nameModulesAsImported],
  internalModule: 'not exported',
  readme: 'none',
  disableSources: true,
  excludeExternals: true,
  excludeInternal: true,
  // `npm run types` has done that.
  skipErrorChecking: true,
  treatWarningsAsErrors: true,
};

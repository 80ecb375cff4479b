// Short names that tell models apart.

/** For "a/b/c.obj": "c.obj", "b/c.obj" and "a/b/c.obj". */
const endingsOf = (path: string): string[] => path.split('/').map((_, i, parts) => parts.slice(-1 - i).join('/'));

/** For each path, its shortest ending that is not `taken` and that no other path has. Failing that, it is numbered. */
export function nameModels(paths: readonly string[], taken: readonly string[]): string[] {
  const uses = new Map<string, number>();
  for (const ending of paths.flatMap(endingsOf)) uses.set(ending, (uses.get(ending) ?? 0) + 1);
  const names = new Set(taken);
  return paths.map((path) => {
    let name = endingsOf(path).find((ending) => uses.get(ending) === 1 && !names.has(ending)) ?? path;
    for (let copy = 2; names.has(name); copy++) name = path.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
    names.add(name);
    return name;
  });
}

// Makes props of the files that a player gives.
import { loadMesh, loadModel } from 'karst/voxelize';
import type { GivenFile } from '../files/gather.js';
import { nameModels } from '../files/names.js';
import { findCompanion, findModels } from '../files/search.js';
import { SAVE_SIGNATURE } from '../saving/save-file.js';
import { meshSource, type Prop, type PropFiles } from './prop.js';

/** `search` finds the companions that are not among `files` yet, and they are then added to those. */
export function fileProp(files: PropFiles, search?: (path: string) => File | undefined): Prop {
  const { name, model, companions } = files;

  async function resolve(path: string): Promise<Uint8Array> {
    const companion = companions.get(path) ?? search?.(path);
    if (!companion) throw new Error('it must be dropped or picked together with the model');
    const bytes = new Uint8Array(await companion.arrayBuffer());
    companions.set(path, companion);
    return bytes;
  }

  return {
    name,
    files,
    async open({ signal, onWarning, onProgress }) {
      const signature = await model.slice(0, 8).text();
      if (signature === SAVE_SIGNATURE) throw new Error('It is a saved world: open it with Import.');
      const isVox = signature.startsWith('VOX ');
      if (!isVox && signature !== 'KARSTMDL') {
        // `resolve` finds only files that the player gave, so a model may look in any folder.
        return meshSource(await loadMesh(model, { signal, onWarning, resolve, root: '/' }));
      }
      const voxels = await loadModel(model, { signal, onWarning, onProgress });
      return { style: isVox ? 'blocky' : 'smooth', toModel: async () => voxels };
    },
  };
}

async function isSameFile(a: File, b: File | undefined): Promise<boolean> {
  if (a.name !== b?.name || a.size !== b.size) return false;
  try {
    const [ours, theirs] = [new Uint8Array(await a.arrayBuffer()), new Uint8Array(await b.arrayBuffer())];
    return ours.every((byte, i) => byte === theirs[i]);
  } catch {
    // A file that has changed on the disk since it was given cannot be read.
    return false;
  }
}

/** Whether `model` and its neighbours have all that a prop was made from. They may have more, such as a lost texture. */
async function isGivenAgain(old: PropFiles, model: GivenFile, given: readonly GivenFile[]): Promise<boolean> {
  if (!(await isSameFile(old.model, model.file))) return false;
  for (const [path, companion] of old.companions) {
    if (!(await isSameFile(companion, findCompanion(given, model, path)?.file))) return false;
  }
  return true;
}

/**
 * A prop for each model among the files, best first. One that repeats a prop of `existing` has that prop's id and
 * name, and the others have names that no prop has.
 */
export async function propsFromFiles(given: readonly GivenFile[], existing: readonly Prop[]): Promise<Prop[]> {
  const models = findModels(given);
  const names = nameModels(
    models.map(({ path }) => path),
    existing.map(({ name }) => name),
  );
  const unmatched = new Set(existing.flatMap(({ files }) => files ?? []));
  const props: Prop[] = [];
  for (const [i, model] of models.entries()) {
    let identity = { id: [Date.now(), i, Math.random()], name: names[i] };
    for (const old of unmatched) {
      if (!(await isGivenAgain(old, model, given))) continue;
      unmatched.delete(old);
      identity = old;
      break;
    }
    const files = { ...identity, model: model.file, companions: new Map() };
    props.push(fileProp(files, (path) => findCompanion(given, model, path)?.file));
  }
  return props;
}

import { loadMesh, loadModel } from 'karst/voxelize';
import type { GivenFile } from '../files/gather.js';
import { findCompanion, findModels } from '../files/search.js';
import { SAVE_SIGNATURE } from '../saving/save-file.js';
import { meshSource, type Prop } from './prop.js';

function fileProp(given: GivenFile, files: readonly GivenFile[], name: string): Prop {
  async function resolve(path: string): Promise<Uint8Array> {
    const companion = findCompanion(files, given, path);
    if (!companion) throw new Error('it must be dropped or picked together with the model');
    return new Uint8Array(await companion.file.arrayBuffer());
  }

  return {
    name,
    async open(options) {
      const { file } = given;
      const signature = await file.slice(0, 8).text();
      if (signature === SAVE_SIGNATURE) throw new Error('It is a saved world: open it with Import.');
      const isVox = signature.startsWith('VOX ');
      if (!isVox && signature !== 'KARSTMDL') {
        const { onWarning, signal } = options;
        // `resolve` knows only the files that the player gave, so a model may use any of them.
        return meshSource(await loadMesh(file, { onWarning, signal, resolve, root: '/' }));
      }
      const model = await loadModel(file, options);
      return { style: isVox ? 'blocky' : 'smooth', toModel: async () => model };
    },
  };
}

/** A prop for each model among the files, best first. Where there are several, their paths tell them apart. */
export function propsFromFiles(files: readonly GivenFile[]): Prop[] {
  const models = findModels(files);
  return models.map((given) => fileProp(given, files, models.length > 1 ? given.path : given.file.name));
}

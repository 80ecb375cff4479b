// The demo's tools, history and physics on a small world, with no page. A test must mock demo/destruction/rapier.js.
import { loadModel } from 'karst/voxelize';
import { Vector3 } from 'three/webgpu';
import { onTestFinished } from 'vitest';
import { Pieces } from '../../demo/destruction/pieces.js';
import { dropProp } from '../../demo/props/drop.js';
import { LANDS } from '../../demo/scenery/lands.js';
import { Bombs } from '../../demo/tools/bombs.js';
import { Brush } from '../../demo/tools/brush.js';
import { History } from '../../demo/worksite/history.js';
import { Tally } from '../../demo/worksite/tally.js';
import { boxOfVoxels, voxFile } from '../support/vox.js';
import { at, openWorld } from '../support/worlds.js';

export const downAt = (x, z = 0) => ({ origin: at(x, 30, z), direction: at(0, -1, 0) });

export async function openSite(density, eye = at(0, 8, 60)) {
  const world = await openWorld(density);
  const cube = await loadModel(voxFile(boxOfVoxels([4, 4, 4], () => 1)));
  const [land, notices, waits, edits] = [LANDS.alpine, [], [], []];
  const notify = (text) => notices.push(text);
  const onError = ({ message }) => notify(message);
  const player = { pose: { eye }, walker: { position: eye, moveTo() {} } };
  const pieces = new Pieces(world, land, player, {
    onLoad() {},
    onWait: (is) => waits.push(is),
    onNotice: notify,
    onError,
  });
  const tally = new Tally(world);
  const history = new History(world, tally, { canFall: () => Boolean(pieces.destruction), onChange() {} });
  const site = { world, land, pieces, history, crumbler: { shake() {} }, scenery: { dust: { trail() {} } } };
  const bombs = new Bombs(site, onError);
  const brush = new Brush({ ...site, bombs }, onError);
  world.on('edit', (result) => edits.push(result.edits[0].type));
  onTestFinished(() => pieces.close());

  /** In tenths of a second. */
  async function play(frames) {
    for (let frame = 0; frame < frames; frame++) {
      pieces.update(0.1);
      bombs.update(0.1);
      await history.idle();
      await pieces.destruction?.idle();
    }
  }

  return {
    ...{ ...site, bombs, brush, tally, player, notices, waits, edits, play },
    use(action, gaze) {
      brush.press(action, gaze);
      return history.idle();
    },
    /** A 4 m cube. */
    drop: (position) => dropProp(site, { notify }, 'cube', cube, { position: new Vector3().copy(position) }),
    live: () => [...pieces.destruction.pieces()],
  };
}

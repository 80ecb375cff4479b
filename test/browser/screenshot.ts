// Renders the demo without a GPU: `node scripts/run.mjs test/browser/screenshot.ts NAME [QUERY] [WIDTHxHEIGHT] [hud]`.

import { openDemo } from './demo-page.js';
import { launch } from './launch.js';
import { serve } from './servers.js';

const [name = 'demo', query = '', size = '1280x720', hud] = process.argv.slice(2);
const [width, height] = size.split('x').map(Number);
const server = await serve('demo', 'screenshot');
const browser = await launch();
try {
  const demo = await openDemo(browser, `${server.url}?${query}`, { width, height });
  if (demo.problems.length === 0) {
    if (hud) await demo.settle().then(() => demo.step(2));
    await demo.picture(name, { hud: hud === 'hud' });
    console.log(`test/output/${name}.png`, await demo.page.evaluate(() => JSON.stringify(game.player.pose)));
  }
  for (const problem of demo.problems) console.error(problem);
  process.exitCode = demo.problems.length > 0 ? 1 : 0;
} finally {
  await browser.close();
  await server.close();
}

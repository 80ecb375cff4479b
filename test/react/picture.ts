// Takes the picture in the React guide from the example itself: `node scripts/run.mjs test/react/picture.ts`.
import { openPage, waitFor } from '../browser/chromium.js';
import { launch, WEBGL_ONLY } from '../browser/launch.js';
import { serve } from '../browser/servers.js';

const [server, browser] = [await serve('demo', 'react-picture'), await launch(WEBGL_ONLY)];
try {
  const { page, problems } = await openPage(browser, 'about:blank', { width: 800, height: 450 });
  page.setDefaultTimeout(900_000);
  // The example has no hooks, so they are added to its compiled code. 'auto' would draw less on a software GPU.
  await page.route('**/examples/react/app.tsx', async (route) => {
    const response = await route.fetch();
    const body = (await response.text())
      .replace('useWalker({', 'window.walker = $&')
      .replace('onClick: dig', "$&, quality: 'default', ref: (view) => void Object.assign(window, { view, world })");
    await route.fulfill({ response, body });
  });
  await page.goto(`${server.url}examples/react/`);
  await waitFor(page, () => window.view);
  await page.evaluate(async () => {
    const { camera } = view.__r3f.root.getState();
    walker.step(10, { velocity: { x: 0, y: 0, z: 0 } });
    camera.position.copy(walker.position).y += 1.62;
    const direction = { x: -Math.sin(0.85), y: -0.27, z: -Math.cos(0.85) };
    await world.editAlongRay({ origin: camera.position, direction }, { type: 'dig', radius: 2, reach: 12 });
    do {
      view.stream(camera);
      await world.idle();
      await new Promise((resolve) => setTimeout(resolve, 20));
    } while (view.pending);
    view.update(camera, Infinity);
    stepFrames(2);
  });
  await page.screenshot({ path: 'docs/gallery/guides/react.jpg', quality: 80, style: 'p { display: none }' });
  console.log(problems);
} finally {
  await browser.close();
  await server.close();
}

// Tells a hot reload's remount from the game's own. React reports both alike, so the bundler has to be asked.

interface HotApis {
  hot?: { on(event: string, listener: () => void): void };
  webpackHot?: { addStatusHandler(listener: () => void): void };
}

/** In milliseconds. React Refresh remounts components some tens of milliseconds after the bundler's update. */
const REFRESH_TIME = 1000;

let timer: ReturnType<typeof setTimeout> | null = null;

function noteUpdate(): void {
  if (timer) clearTimeout(timer);
  timer = setTimeout(() => {
    timer = null;
  }, REFRESH_TIME);
}

// Bundlers look for these exact expressions, and drop them from a production build.
if ((import.meta as HotApis).hot) {
  for (const event of ['vite:beforeUpdate', 'vite:afterUpdate']) (import.meta as HotApis).hot?.on(event, noteUpdate);
}
if ((import.meta as HotApis).webpackHot) (import.meta as HotApis).webpackHot?.addStatusHandler(noteUpdate);

export const isHotReloading = (): boolean => timer !== null;

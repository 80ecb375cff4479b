let built = 0;
for (const [owner, method] of [
  [WebGL2RenderingContext.prototype, 'linkProgram'],
  [GPUDevice.prototype, 'createRenderPipeline'],
]) {
  const build = owner[method];
  owner[method] = function (...args) {
    built++;
    return build.apply(this, args);
  };
}

/** On this page, by any renderer. */
export const shadersBuilt = () => built;

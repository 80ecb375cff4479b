export const nullIfMissing = (error: NodeJS.ErrnoException): null | Promise<never> =>
  error.code === 'ENOENT' ? null : Promise.reject(error);

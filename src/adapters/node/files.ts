// Small helpers for Node's file API.
import type { FileHandle } from 'node:fs/promises';

export const nullIfMissing = (error: NodeJS.ErrnoException): null | Promise<never> =>
  error.code === 'ENOENT' ? null : Promise.reject(error);

/** One call may write only a part, as on a disk that is nearly full. */
export async function writeAt(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}

/** Runs `work` on the file, and closes the file whatever happens. */
export async function using<Result>(file: FileHandle, work: (file: FileHandle) => Promise<Result>): Promise<Result> {
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}

// Small helpers for Node's file API.
import { readSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';

export const nullIfMissing = (error: NodeJS.ErrnoException): null | Promise<never> =>
  error.code === 'ENOENT' ? null : Promise.reject(error);

/** One call may write only a part, as on a disk that is nearly full. */
export async function writeAt(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}

/** Gives fewer bytes only where the file ends. */
export async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(length);
  for (let done = 0; done < length; ) {
    const { bytesRead } = await file.read(bytes, done, length - done, position + done);
    if (bytesRead === 0) return bytes.subarray(0, done);
    done += bytesRead;
  }
  return bytes;
}

export function readAtSync(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  for (let done = 0; done < length; ) {
    const bytesRead = readSync(descriptor, bytes, done, length - done, position + done);
    if (bytesRead === 0) return bytes.subarray(0, done);
    done += bytesRead;
  }
  return bytes;
}

/** Makes a renaming durable. Windows cannot open a directory, and has no need to. */
export async function syncDirectory(directory: string): Promise<void> {
  if (process.platform !== 'win32') await using(await open(directory), (folder) => folder.sync());
}

/** Runs `work` on the file, and closes the file whatever happens. */
export async function using<Result>(file: FileHandle, work: (file: FileHandle) => Promise<Result>): Promise<Result> {
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}

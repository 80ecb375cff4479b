// Lists the files of a drop or of a file dialog, with those inside folders.

/** More than this is a mistake, such as a home folder, and would take minutes to list. */
const MAX_FILES = 10_000;

export interface GivenFile {
  /** From the top of what was given, with forward slashes. */
  path: string;
  file: File;
}

/** Starts the listing, which for a folder takes time. */
export type FileListing = (signal: AbortSignal) => Promise<GivenFile[]>;

const withPath = (file: File): GivenFile => ({ path: file.webkitRelativePath || file.name, file });

async function* childrenOf(folder: FileSystemDirectoryEntry): AsyncGenerator<FileSystemEntry> {
  const reader = folder.createReader();
  // Entries come in batches, and an empty one is the end.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    yield* batch;
  }
}

async function collect(entry: FileSystemEntry, found: GivenFile[], signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  if (entry.isDirectory) {
    for await (const child of childrenOf(entry as FileSystemDirectoryEntry)) {
      // Skips .git, and the "._model.obj" that macOS leaves beside a model.
      if (!child.name.startsWith('.')) await collect(child, found, signal);
    }
    return;
  }
  if (found.length === MAX_FILES) throw new Error(`There are more than ${MAX_FILES}. Drop only the model's folder.`);
  // An entry that cannot be read, such as a broken link, must not hide the others.
  const file = await new Promise<File | null>((resolve) =>
    (entry as FileSystemFileEntry).file(resolve, () => resolve(null)),
  );
  if (file) found.push({ path: entry.fullPath.slice(1), file });
}

/** Call it during the drop event, as the browser empties `transfer` afterwards. Null for a drop of text or a link. */
export function listDropped(transfer: DataTransfer): FileListing | null {
  const items = [...transfer.items]
    .filter(({ kind }) => kind === 'file')
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  if (items.length === 0) return null;
  return async (signal) => {
    const found: GivenFile[] = [];
    for (const { entry, file } of items) {
      if (entry?.isDirectory) await collect(entry, found, signal);
      else if (file) found.push(withPath(file));
    }
    return found;
  };
}

export function listPicked(files: readonly File[]): FileListing {
  const found = files.map(withPath);
  return async () => found;
}

// Finds the records of one commit. Nothing that a commit points to ever changes, so later writes do not disturb it.
import type { Pointer } from './frames.js';
import type { LogFile } from './log-file.js';
import type { Commit, IndexNode } from './nodes.js';

/** Records are read in groups of at most this many, which end once they have this many bytes. */
const GROUP_RECORDS = 256;
const GROUP_BYTES = 2 ** 19;

/** The pointer under which the key must be, if it is anywhere. */
function follow({ isLeaf, pointers }: IndexNode, key: string): Pointer | null {
  const pointer = pointers.findLast((each) => each.key <= key);
  return pointer && (!isLeaf || pointer.key === key) ? pointer : null;
}

export class LogReader {
  constructor(
    readonly file: LogFile,
    readonly commit: Commit,
  ) {}

  getSync(key: string): Uint8Array | null {
    for (let pointer = this.commit.root; pointer; ) {
      const node = this.file.nodeSync(pointer);
      pointer = follow(node, key);
      if (pointer && node.isLeaf) return this.file.recordSync(pointer);
    }
    return null;
  }

  async get(key: string): Promise<Uint8Array | null> {
    for (let pointer = this.commit.root; pointer; ) {
      const node = await this.file.node(pointer);
      pointer = follow(node, key);
      if (pointer && node.isLeaf) return (await this.file.records([pointer]))[0][1];
    }
    return null;
  }

  /** The records whose keys start with none of the prefixes, in the order of their keys, a few at a time. */
  async *groups(skip: readonly string[] = []): AsyncGenerator<[key: string, record: Uint8Array][]> {
    let [group, bytes]: [Pointer[], number] = [[], 0];
    for await (const leaf of this.leaves(skip)) {
      for (const pointer of leaf) {
        group.push(pointer);
        bytes += pointer.length;
        if (group.length < GROUP_RECORDS && bytes < GROUP_BYTES) continue;
        yield await this.file.records(group);
        [group, bytes] = [[], 0];
      }
    }
    yield await this.file.records(group);
  }

  /** The pointers of each leaf in turn. With `onDamage`, a node that cannot be read is reported and passed over. */
  leaves(skip: readonly string[], onDamage?: (error: unknown) => void): AsyncGenerator<Pointer[]> {
    const { file, commit } = this;
    /** `next` is the first key after those under `parent`. */
    async function* under(parent: Pointer | null, next?: string): AsyncGenerator<Pointer[]> {
      const node = parent && (await file.uncachedNode(parent).catch(onDamage));
      if (!node) return;
      const { isLeaf, pointers } = node;
      if (isLeaf) return yield pointers.filter(({ key }) => !skip.some((prefix) => key.startsWith(prefix)));
      for (const [i, child] of pointers.entries()) {
        const after = pointers[i + 1]?.key ?? next;
        // All the keys between two that share a prefix have it too.
        if (!skip.some((prefix) => child.key.startsWith(prefix) && after?.startsWith(prefix)))
          yield* under(child, after);
      }
    }
    return under(commit.root);
  }
}

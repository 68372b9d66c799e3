import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../../shared/base/errors.ts';
import { msg } from '../../../shared/base/messages.ts';
import { PLAIN_FORMAT } from '../../../shared/base/text/encoding.ts';
import type { RunSetup } from '../../../shared/events/events.ts';
import { writeReader } from '../../../shared/run/reader/unfold.ts';
import { stageWrite } from '../../platform/disk.ts';
import { ancestorsOf, descendantsOf } from '../../store/lineage.ts';
import type { Store } from '../../store/store.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { isSameVersion, type WorkspaceVersion } from '../run/file-version.ts';

/** In a fork's folder: the writes of an original that was deleted, since its log goes and its files stay. */
const KEPT_WRITES = 'original-writes.json';

/** Writes of one file with no change by anybody else between them. */
export interface WriteSeries {
  before: WorkspaceVersion;
  after: WorkspaceVersion;
  /** A long document that is still being streamed, so the file may be ahead of the log. */
  isOpen?: boolean;
}

/** Follows a run's writes to the workspace, oldest first for each path, reading each event once. */
class Writes {
  readonly byPath = new Map<string, WriteSeries[]>();
  private readonly writeOf = writeReader();
  private lastSeq = 0;
  private streamed: string | null = null;

  catchUp({ log }: StoredRun): this {
    for (const event of log.read({ from: this.lastSeq + 1 })) {
      this.lastSeq = event.seq;
      if (event.type === 'tool_result' && event.effect.deliverable) this.stream(event.effect.deliverable.path);
      if (event.type === 'notice' && event.kind === 'written') this.stream(null);
      const write = this.writeOf(event);
      if (!write) continue;
      const before = { text: write.before, form: write.beforeForm };
      const after = { text: write.after, form: write.afterForm };
      // A write that changes nothing is how the log takes in a person's edit of a long document.
      if (isSameVersion(before, after)) continue;
      const earlier = this.byPath.get(write.path) ?? [];
      const last = earlier.at(-1);
      const latest = { before, after, isOpen: write.path === this.streamed };
      const goesOn = last && isSameVersion(last.after, before);
      this.byPath.set(write.path, goesOn ? earlier.with(-1, { ...latest, before: last.before }) : [...earlier, latest]);
    }
    return this;
  }

  private stream(path: string | null): void {
    const empty = { before: { text: '' }, after: { text: '' } };
    for (const each of [this.streamed, path].filter((each) => each !== null)) {
      const series = this.byPath.get(each) ?? [];
      this.byPath.set(each, [...series.slice(0, -1), { ...(series.at(-1) ?? empty), isOpen: each === path }]);
    }
    this.streamed = path;
  }
}

/** Gives the writes of a fork's first ancestor, the only one whose writes go to the workspace itself. */
export function originalWrites(store: Store, fork: StoredRun): () => ReadonlyMap<string, WriteSeries[]> {
  const id = ancestorsOf(store.db, fork.lineage.run).at(-1)?.id ?? '';
  const setup = fork.setup();
  const writes = new Writes();
  let kept: Map<string, WriteSeries[]> | undefined;
  return () => {
    const original = store.find(id);
    if (original) return sharesWorkspace(original, setup) ? writes.catchUp(original).byPath : new Map();
    const file = join(setup.memoryDir, KEPT_WRITES);
    kept ??= existsSync(file) ? new Map(JSON.parse(readFileSync(file, 'utf8'))) : writes.byPath;
    return kept;
  };
}

/** Call before a run is deleted. */
export function keepWritesForForks(store: Store, run: StoredRun): void {
  const forks = descendantsOf(store.db, run.lineage.run)
    .map((id) => store.run(id).setup())
    .filter((setup) => sharesWorkspace(run, setup) && existsSync(setup.memoryDir));
  if (forks.length === 0) return;
  const text = JSON.stringify([...new Writes().catchUp(run).byPath]);
  for (const { memoryDir } of forks) {
    try {
      stageWrite(join(memoryDir, KEPT_WRITES), text, PLAIN_FORMAT).commit();
    } catch (error) {
      throw unwritableFork(memoryDir, error);
    }
  }
}

export function unwritableFork(memoryDir: string, error: unknown): UserError {
  const fix = msg`Check that the workspace is writable and that the disk has space.`;
  return new UserError(msg`Cannot write the fork’s files in ${memoryDir}: ${messageOf(error)}.`, fix, 'storage');
}

export function inheritKeptWrites(parent: StoredRun, fork: RunSetup): void {
  const { memoryDir, workspace, overlay } = parent.setup();
  const file = join(memoryDir, KEPT_WRITES);
  if (parent.digest().imported || workspace !== fork.workspace || !overlay || !existsSync(file)) return;
  copyFileSync(file, join(fork.memoryDir, KEPT_WRITES));
}

/** An imported log could name any path, and a fork writes only to its own folder. */
function sharesWorkspace(original: StoredRun, fork: RunSetup): boolean {
  const { workspace, overlay } = original.setup();
  return !original.digest().imported && !overlay && workspace === fork.workspace;
}

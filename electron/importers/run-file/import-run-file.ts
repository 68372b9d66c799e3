import { createHash } from 'node:crypto';
import { setImmediate as nextTick } from 'node:timers/promises';
import { UserError } from '../../../shared/base/errors.ts';
import { msg } from '../../../shared/base/messages.ts';
import { paced } from '../../../shared/base/pacing.ts';
import type { RunEvent } from '../../../shared/events/events.ts';
import { entriesOf, RequestChain } from '../../../shared/run/file/entries.ts';
import type { RunEntry, RunFileHeader } from '../../../shared/run/file/run-file.ts';
import { addBookmarks } from '../../store/bookmarks.ts';
import { runLockName } from '../../store/locks.ts';
import { unfinishedImports } from '../../store/preferences.ts';
import { allowBack } from '../../store/sessions/deleted-sessions.ts';
import { newEdition, rewind } from '../../store/sessions/rewind.ts';
import { SessionTables } from '../../store/sessions/session-tables.ts';
import type { Store } from '../../store/store.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { repriceRun } from '../repricing/reprice.ts';
import { readRunFile } from './read-run-file.ts';

/** An id names a lock file, and is typed into commands. */
const SAFE_ID = /^[a-z0-9][a-z0-9_-]{0,63}$/;
const EVENTS_PER_WRITE = 50;

/** A run file that has been checked, and the run that it is or would become. */
export interface CheckedRunFile {
  id: string;
  /** False where the store already held all of it. */
  write(): Promise<boolean>;
}

interface Source {
  path: string;
  name: string;
  digest: string;
  header: RunFileHeader;
}

/** Reads the whole file, and writes nothing. A refusal calls the file `name`. */
export async function checkRunFile(store: Store, path: string, name = path): Promise<CheckedRunFile> {
  const content = new ContentDigest();
  const ancestors = new Set<string>();
  let start: RunEvent | undefined;
  let turns = 0;
  const header = await readRunFile(path, name, (entry) => {
    content.add(entry);
    start ??= entry.event;
    turns = Math.max(turns, entry.event.turn);
    if (entry.event.type === 'run_forked') ancestors.add(entry.event.from);
  });
  const source = { path, name, digest: content.finish(), header };

  const otherId = createHash('sha256').update(`${header.id}\n${source.digest}`).digest('hex').slice(0, 12);
  const ids = SAFE_ID.test(header.id) && !ancestors.has(header.id) ? [header.id, otherId] : [otherId];
  const writing = (id: string, kept: number): CheckedRunFile => ({
    id,
    write: () => writeLocked(store, id, source, kept),
  });
  for (const id of ids) {
    if (unfinishedImports.get(store, id)) discardUnfinished(store, id, name);
    const run = store.find(id);
    if (!run) continue;
    const here = run.digest();
    if (here.lastSeq >= header.events && (await digestOf(run, header.events)) === source.digest)
      return { id, write: async () => false };
    // Another agent's run is amended and priced anew as it goes on, so two exports of it need not begin alike.
    const isSameSession =
      start?.type === 'run_started' && start.setup.foreign?.source === here.source && start.time === here.startedAt;
    const isLater = (turns - here.turns || header.events - here.lastSeq) > 0;
    if (isSameSession && !isLater) return { id, write: async () => false };
    if (!here.imported || new SessionTables(store.db, run.lineage.run).row()) continue;
    if (
      here.lastSeq < header.events &&
      (await digestOf(run, here.lastSeq)) === (await digestOfStart(source, here.lastSeq))
    )
      return writing(id, here.lastSeq);
    if (isSameSession) return writing(id, 0);
  }

  const id = ids.find((candidate) => !store.find(candidate));
  if (id) return writing(id, 0);
  throw new UserError(
    msg`Run ${otherId} has the id that ${name} needs.`,
    msg`Delete that run, then import the file again.`,
  );
}

async function writeLocked(store: Store, id: string, source: Source, kept: number): Promise<true> {
  const lock = store.locks.acquire(runLockName(id));
  if (!lock) throw beingImported(source.name);
  try {
    await write(store, id, source, kept);
    repriceRun(store, { key: store.run(id).lineage.run, id });
  } catch (error) {
    lock.release();
    if (unfinishedImports.get(store, id)) discardUnfinished(store, id, source.name);
    throw error;
  }
  lock.release();
  return true;
}

/** In short transactions, so that a run being driven meanwhile is never kept waiting. `kept` events are there already. */
async function write(store: Store, id: string, file: Source, kept: number): Promise<void> {
  const { header } = file;
  const content = new ContentDigest();
  const requests = new RequestChain();
  const batch: RunEntry[] = [];
  let run = store.find(id);
  const append = (entry: RunEntry): void => {
    const segments = requests.unpack(entry);
    if (entry.event.seq <= kept) return;
    if (run && entry.event.seq === 1) {
      newEdition(store.db, run.lineage.run);
      rewind(store.db, run, null);
      run = store.writable(run.lineage.run, id);
    }
    if (run) run.append(entry.event, segments);
    else {
      run = store.create(id, entry.event as RunEvent<'run_started'>, { masked: header.masked });
      unfinishedImports.set(store, id, true);
    }
  };

  await readRunFile(file.path, file.name, async (entry) => {
    content.add(entry);
    if (batch.push(entry) < EVENTS_PER_WRITE) return;
    store.db.write(() => batch.splice(0).forEach(append));
    await nextTick();
  });
  if (content.finish() !== file.digest) {
    throw new UserError(msg`${file.name} changed while it was being read.`, msg`Import it again.`);
  }
  store.db.write(() => {
    batch.forEach(append);
    if (run?.digest().title === null) run.rename(header.title ?? '');
    if (run) addBookmarks(store, run, header.bookmarks);
    unfinishedImports.set(store, id, null);
  });
}

function discardUnfinished(store: Store, id: string, name: string): void {
  const run = store.find(id);
  if (run?.isDriven()) throw beingImported(name);
  if (run) store.delete(id);
  allowBack(store.db, id);
  unfinishedImports.set(store, id, null);
}

function beingImported(name: string): UserError {
  return new UserError(msg`${name} is already being imported.`, msg`Wait for that import to end.`, 'busy');
}

async function digestOf(run: StoredRun, events: number): Promise<string> {
  const content = new ContentDigest();
  for await (const entry of paced(entriesOf(run.log, events))) content.add(entry);
  return content.finish();
}

async function digestOfStart({ path, name }: Source, events: number): Promise<string> {
  const content = new ContentDigest();
  await readRunFile(path, name, (entry) => {
    if (entry.event.seq <= events) content.add(entry);
  });
  return content.finish();
}

/** Covers what the store keeps of a run, and is the same however a file happens to spell it. */
class ContentDigest {
  private readonly hash = createHash('sha256');
  private readonly given = new RequestChain();
  private readonly canonical = new RequestChain();

  add(entry: RunEntry): void {
    const { seq, turn, time, agent, parentAgent, type, ...data } = entry.event;
    const body = this.canonical
      .pack(entry.event, this.given.unpack(entry))
      .body?.map((piece) =>
        Array.isArray(piece) ? piece : [piece.origin, piece.source?.seq, piece.source?.turn, piece.tokens, piece.text],
      );
    this.hash.update(JSON.stringify([seq, turn, time, agent, parentAgent, type, data, body], withSortedKeys));
  }

  finish(): string {
    return this.hash.digest('hex');
  }
}

/** A file's fields come in the schema's order, and the store's in the order that they were written. */
function withSortedKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

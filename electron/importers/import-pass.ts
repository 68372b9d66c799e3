import { statSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../../shared/base/errors.ts';
import { messagesOf, msg, type Words } from '../../shared/base/messages.ts';
import type { ImportProgress } from '../../shared/run/import-result.ts';
import { maskOf } from '../platform/key-mask.ts';
import { otherForm } from '../platform/zstandard.ts';
import { staysDeleted } from '../store/sessions/deleted-sessions.ts';
import { type FileRecord, fileRecord, filesOfRun } from '../store/sessions/source-files.ts';
import type { Store } from '../store/store.ts';
import type { DocumentFormat, Format, LineFormat, StoredSession, StoreFormat } from './contract/format.ts';
import { BATCH_SCALES, Batch, inParts } from './files/batch.ts';
import {
  discover,
  type FoundFile,
  type Recognised,
  type RefusedFile,
  recognise,
  unreadable,
} from './files/discover.ts';
import { askBack, hasAllFiles } from './files/earlier-imports.ts';
import type { ReadingHost } from './files/file-context.ts';
import { FileReading, type KeptReader, type Reading } from './files/file-reading.ts';
import { addressOf, splitAddress } from './files/session-address.ts';
import { readStored } from './files/store-reading.ts';
import type { BatchSink } from './writer/batch-writer.ts';

export interface ImportParts {
  store: Store;
  sink: BatchSink;
  /** By path, for files that are being followed. */
  readers: Map<string, KeptReader>;
}

export interface ReadOptions {
  /** Leaves the runs showing as running, until `close`. */
  follow?: boolean;
  /** Makes the runs that the person deleted again. Without it, only a file that is named alone is taken to ask that. */
  restore?: boolean;
  /** Gives each run of the result its problems. */
  summaries?: boolean;
  onProgress?(progress: ImportProgress): void;
  /** Asked between batches. What was committed stays, and a later import adds the rest. */
  isCancelled?(): boolean;
  /** Configured keys, which are masked wherever a foreign log holds them. */
  keys?: readonly string[];
}

/** Carries a cancellation, or with a cause a fault of the store, past what only refuses one file. */
export class ImportHalted extends Error {}

interface Cursor {
  reading: FileReading;
  /** Of the slice that waits. */
  bytes: number;
  done: boolean;
}

/** One pass over some paths. */
export class ImportPass {
  /** The ids of all the runs that the files hold, deleted ones too. */
  readonly runs = new Set<string>();
  readonly warnings: Words[] = [];
  /** The ids of those that have changed. */
  readonly changed = new Set<string>();
  /** Whether any file was a trace. */
  hasRead = false;
  private readonly store: Store;
  private readonly sink: BatchSink;
  private readonly batch = new Batch();
  /** The batch that the sink is at. */
  private writing: Promise<string[]> = Promise.resolve([]);
  private readonly kept: Map<string, KeptReader>;
  private readonly options: ReadOptions;
  private readonly host: ReadingHost;
  private readonly files: FoundFile[];
  private readonly listed: Set<string>;
  private readonly refusals: RefusedFile[];
  private readonly documents: (FoundFile & Recognised)[] = [];
  /** Each store's sessions, by its path. */
  private readonly stores = new Map<string, StoredSession[]>();
  private readonly done = { path: '', files: 0, bytes: 0, bytesRead: 0, inFile: 0 };
  private totalBytes: number;

  constructor(
    parts: ImportParts,
    paths: readonly string[],
    options: ReadOptions,
    private readonly onWritten: (changed: string[]) => void,
  ) {
    ({ store: this.store, sink: this.sink, readers: this.kept } = parts);
    ({ files: this.files, refusals: this.refusals } = discover(paths));
    const isAlone = !options.follow && this.files.length === 1 && this.files[0]?.named;
    this.options = { ...options, restore: options.restore ?? isAlone };
    this.listed = new Set(this.files.map(({ path }) => path));
    this.totalBytes = this.files.reduce((total, { size }) => total + size, 0);
    this.host = {
      taken: new Set(),
      mask: maskOf(options.keys ?? []),
      filesOf: (format) => this.documents.filter((file) => file.format === format).map(({ path }) => path),
    };
  }

  get refused(): RefusedFile[] {
    return this.refusals.filter(({ path }) => !this.host.taken.has(path));
  }

  async run(): Promise<void> {
    // Reading a run again adds its other files to the list.
    for (let next = 0; next < this.files.length; ) {
      for (; next < this.files.length; next++) {
        const file = this.files[next] as FoundFile;
        const found = this.host.taken.has(file.path) ? null : recognise(this.store, file);
        if (found && 'message' in found) this.refusals.push(found);
        const known = found && 'format' in found ? { ...file, ...found } : null;
        if (known && known.format !== 'run-file' && known.format.layout === 'document') this.documents.push(known);
        else await this.read(file, known?.format);
      }
      this.documents.sort(
        (a, b) => Number(a.order > b.order) - Number(a.order < b.order) || (a.path < b.path ? -1 : 1),
      );
      for (const file of this.documents)
        await this.read(file, this.host.taken.has(file.path) ? undefined : file.format);
      this.documents.length = 0;
    }
    await this.commit([]);
    await this.drain();
  }

  /** Waits until all that was sent is written. */
  async drain(): Promise<void> {
    await this.writing;
  }

  private async read(file: FoundFile, format?: Recognised['format']): Promise<void> {
    const { path, named, size } = file;
    try {
      if (format) this.done.path = path;
      if (format === 'run-file') await this.readRunFile(file);
      else if (format?.layout === 'store') await this.readStore(file, format);
      else if (format) await this.readSession(path, format);
      this.hasRead ||= format !== undefined;
    } catch (error) {
      if (error instanceof ImportHalted || (error instanceof UserError && error.code === 'storage')) throw error;
      const message = String(messageOf(error)).includes(path)
        ? messageOf(error)
        : msg`${path} cannot be imported. ${messageOf(error)}`;
      this.host.taken.delete(path);
      const fix = error instanceof UserError ? error.advice : msg`Check that the file is whole.`;
      this.refusals.push({ path, named, message, fix });
    }
    Object.assign(this.done, { files: this.done.files + 1, bytes: this.done.bytes + size, inFile: 0 });
  }

  private async readRunFile({ path, size }: FoundFile): Promise<void> {
    await this.commit([]);
    await this.drain();
    const { checkRunFile } = await import('./run-file/import-run-file.ts');
    const { id, write } = await checkRunFile(this.store, path);
    this.admit(id);
    if (!staysDeleted(this.store.db, id) && (await write())) this.changed.add(id);
    this.done.bytesRead += size;
  }

  /** Reads a file and those that it includes side by side, so that their steps are written roughly in time order. */
  private async readSession(path: string, format: DocumentFormat | LineFormat): Promise<void> {
    const cursors: Cursor[] = [];
    const opened: FileReading[] = [];
    const open = (each: string): void => {
      const reading = this.open(each, format);
      if (!reading) return;
      opened.push(reading);
      const cursor = { reading, bytes: 0, done: false };
      advance(cursor);
      this.readAgain(reading, format);
      cursors.push(cursor);
    };
    const advance = (cursor: Cursor): void => {
      const { done = false, value = 0 } = cursor.reading.slices.next();
      Object.assign(cursor, { done, bytes: value });
      for (const included of cursor.reading.context.included) {
        if (this.host.taken.has(included)) continue;
        try {
          open(included);
        } catch (error) {
          if (!codeOf(error) && !(error instanceof UserError)) throw error;
          this.warnings.push(unreadable({ path: included, named: false }, error).message);
        }
      }
    };

    try {
      open(path);
      const nextAt = ({ reading }: Cursor): number => reading.context.nextAt ?? -1;
      while (cursors.length > 0) {
        const cursor = cursors.reduce((a, b) => (nextAt(b) < nextAt(a) ? b : a));
        await this.take(cursor);
        if (!cursor.done) advance(cursor);
        else cursors.splice(cursors.indexOf(cursor), 1);
      }
    } finally {
      for (const reading of opened) reading.close();
    }
    for (const reading of opened) this.finish(reading);
    // The newest session is shown at once.
    if (this.batch.isFull || !this.hasRead) await this.commit([]);
  }

  /** Reads all of a store's sessions, newest first, or the one that an address names along with its subagents. */
  private async readStore({ path, size }: FoundFile, format: StoreFormat): Promise<void> {
    const { file, session: wanted } = splitAddress(path);
    const all = this.stores.get(file) ?? format.sessions(file).sort((a, b) => b.changedAt - a.changedAt);
    this.stores.set(file, all);
    const sessions = all.filter(({ id, run }) => !wanted || id === wanted || run === wanted);
    if (wanted && sessions.length === 0)
      throw new UserError(msg`There is no session at ${path}.`, msg`Choose one from the list.`, 'not_found');
    for (const session of sessions) {
      const address = addressOf(file, session.id);
      if (this.host.taken.has(address)) continue;
      const reading = readStored(this.host, { file, format, session }, this.recordOf(address));
      this.readAgain(reading, format);
      await this.take({ reading, bytes: 0 });
      this.done.inFile += size / sessions.length;
      this.finish(reading);
      if (this.batch.isFull || !this.hasRead) await this.commit([]);
      this.hasRead = true;
    }
  }

  /** Takes a file up, along with the runs that it went into before. */
  private recordOf(path: string): FileRecord | null {
    this.host.taken.add(path);
    const saved = fileRecord(this.store.db, path);
    for (const id of saved?.runs ?? []) this.admit(id);
    return this.options.restore ? fileRecord(this.store.db, path) : saved;
  }

  /** Null for a file that holds only deleted runs. */
  private open(path: string, format: DocumentFormat | LineFormat): FileReading | null {
    const { store } = this;
    const saved = this.recordOf(path);
    if (saved?.runs.length && format.layout === 'lines' && saved.runs.every((id) => staysDeleted(store.db, id)))
      return null;
    const reading = new FileReading(this.host, path, format, saved, this.kept.get(path));
    this.kept.delete(path);
    // A log may have grown since it was read in its other form, plain or compressed.
    const twin = reading.hasMore ? fileRecord(store.db, otherForm(path)) : null;
    if (twin?.atEnd?.steps) for (const id of twin.runs) reading.context.tell(id, { grown: otherForm(path) });
    return reading;
  }

  /**
   * Where a file of a run is gone, what the older reader made of that one stays. So does a run whose steps would go to
   * a deleted one. Call it once the file has named its run.
   */
  private readAgain({ context, saved }: Reading, { version }: Format): void {
    const named = [...context.runs.keys()];
    if (!saved || (saved.version ?? 0) >= version) return;
    if (named.length > 0 && named.every((id) => staysDeleted(this.store.db, id)) && !this.options.restore) return;
    for (const id of saved.runs) {
      // Version 1 did not note which spans came from files, and which were received.
      const mayHoldMore = saved.source === 'otel' && saved.version === undefined;
      if (!mayHoldMore && hasAllFiles(this.store, id)) context.tell(id, { afresh: true });
      this.list(filesOfRun(this.store.db, id));
    }
  }

  private async take({ reading, bytes }: { reading: Reading; bytes: number }): Promise<void> {
    this.done.bytesRead += bytes;
    this.done.inFile += bytes;
    for (const delivery of reading.context.drain()) {
      if (delivery.steps.length > 0) this.admit(delivery.run);
      for (const part of inParts(delivery)) {
        const rest = this.batch.add(part, bytes);
        bytes = 0;
        if (!rest) continue;
        await this.commit([rest.run]);
        this.batch.add(rest);
      }
    }
  }

  private finish(reading: Reading): void {
    const { context, record, saved, kept } = reading;
    const isReread = saved && (saved.version ?? 0) < (record.version ?? 0) && record.runs.length === 1;
    const formerRuns = isReread ? saved.runs.filter((id) => !record.runs.includes(id)) : [];
    if (reading.changed) this.batch.finish({ path: context.path, record, siblings: [...context.siblings], formerRuns });
    // What is said of the end of a followed file is soon untrue.
    this.warnings.push(
      ...messagesOf(record).warnings,
      ...(this.options.follow ? [] : messagesOf(record.atEnd).warnings),
    );
    if (kept && this.options.follow) this.kept.set(context.path, kept);
  }

  private admit(id: string): void {
    if (this.runs.has(id)) return;
    this.runs.add(id);
    if (this.options.restore) this.list(askBack(this.store, id));
  }

  private list(paths: readonly string[]): void {
    for (const path of paths) {
      const stats = this.listed.has(path) ? undefined : statSync(splitAddress(path).file, { throwIfNoEntry: false });
      if (!stats?.isFile()) continue;
      this.listed.add(path);
      this.files.push({ path, size: stats.size, changedAt: stats.mtimeMs, named: false });
      this.totalBytes += stats.size;
    }
  }

  /** Sends the batch, and waits for the one before it, or for the first itself. `unfinished` runs show as running meanwhile. */
  private async commit(unfinished: string[]): Promise<void> {
    const { done, options, writing: before } = this;
    const { follow = false } = options;
    const isFirst = this.batch.scale === BATCH_SCALES.first;
    const givesWay = !this.store.isAlone();
    this.batch.scale = givesWay ? BATCH_SCALES.shared : BATCH_SCALES.alone;
    const write = async (): Promise<string[]> => {
      try {
        const changed = await this.sink.write({
          ...this.batch.drain(),
          open: follow ? [...this.runs] : unfinished,
          follow,
          givesWay,
        });
        for (const id of changed) this.changed.add(id);
        return changed;
      } catch (cause) {
        throw new ImportHalted(String(messageOf(cause)), { cause });
      }
    };
    this.writing = write();
    // A fault is met by whoever waits for it next.
    this.writing.catch(() => {});
    this.onWritten(await before);
    if (isFirst) await this.writing;
    options.onProgress?.({
      path: done.path,
      share: Math.min(1, (done.bytes + done.inFile) / (this.totalBytes || 1)),
      bytesRead: done.bytesRead,
      filesDone: Math.min(done.files, this.files.length - 1),
      files: this.files.length,
      run: unfinished.find((id) => this.changed.has(id)) ?? null,
    });
    if (options.isCancelled?.()) throw new ImportHalted('Cancelled.');
  }
}

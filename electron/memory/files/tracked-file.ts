import { messageOf, UserError } from '../../../shared/base/errors.ts';
import { TooLarge } from '../../../shared/base/limits.ts';
import { msg } from '../../../shared/base/messages.ts';
import { spliceBetween, type TextChange } from '../../../shared/base/text/change.ts';
import { encodeText, PLAIN_FORMAT, type TextFormat } from '../../../shared/base/text/encoding.ts';
import { changedLines } from '../../../shared/base/text/hunks.ts';
import { mergeText } from '../../../shared/base/text/merge.ts';
import type { EventDraft } from '../../../shared/events/events.ts';
import { type Author, type MemoryFile, memoryFileLimit } from '../../../shared/memory/memory-files.ts';
import { type FilePast, findOlderCopy } from '../../../shared/run/reader/older-copy.ts';
import { appendText, type DiskText, MISSING, readText, sizeOf, stageWrite, stampOf } from '../../platform/disk.ts';
import { isMarkedAsEditOfCurrent, removeEditMark } from './edit-mark.ts';

export type RecordMemory = (
  draft: EventDraft<'memory_version' | 'memory_conflict' | 'older_copy_merged' | 'diagnostic'>,
) => void;

/** What has been recorded so far. */
export interface MemoryLog {
  past(file: MemoryFile): FilePast;
  /** Hides keys, as the log does. */
  mask(text: string): string;
}

const NO_LOG: MemoryLog = { past: () => [], mask: (text) => text };

// A whole copy is stored once the changes since the last one number a 64th of the text's length. Storage then grows
// in line with the run, and rebuilding a version takes steps in line with its size.
const CHARACTERS_PER_CHANGE = 64;

/** One memory file on disk, every version of which is recorded before it is written. */
export class TrackedFile {
  text = '';
  private format: TextFormat = PLAIN_FORMAT;
  private stamp = '';
  private changesSinceWhole = 0;
  /** Null where it is not known. Looking at the end of a text that was added to copies all of it. */
  private endsInNewline: boolean | null = null;

  /** `diskAuthor` is the author of what other programs write. */
  constructor(
    private readonly file: MemoryFile,
    private readonly path: string,
    private readonly record: RecordMemory,
    private readonly log = NO_LOG,
    private readonly diskAuthor: Author = 'person',
  ) {}

  /** Adopts the file as it is, or creates it. */
  begin(template: string): void {
    const disk = this.read();
    this.format = disk.format;
    if (disk.text.trim()) {
      this.commit('person', disk.text, { whole: disk.text }, { initial: true });
      this.stamp = disk.stamp;
      return;
    }
    const staged = this.writing(() => stageWrite(this.path, template, this.format));
    this.commit('harness', template, { whole: template }, { initial: true });
    this.writing(() => staged.commit());
  }

  /**
   * Takes up from the log's last version. `unwritten` is the version before, where a crash may have come between
   * recording the last one and writing it.
   */
  resume(logged: string, unwritten: string | null): void {
    const disk = this.read();
    this.format = disk.format;
    this.text = this.log.mask(disk.text) === this.log.mask(logged) ? disk.text : logged;
    if (unwritten !== null && disk.text === unwritten) {
      this.writing(() => stageWrite(this.path, logged, this.format).commit());
    }
  }

  /** The file's stamp on disk where it is not the one last read; else null. */
  pendingStamp(): string | null {
    const stamp = stampOf(this.path);
    return stamp === this.stamp ? null : stamp;
  }

  /** An editor that saves by rename or by truncating leaves the file missing or empty for a moment. */
  looksHalfSaved(): boolean {
    return this.text !== '' && this.pendingStamp() !== null && this.read().text === '';
  }

  /** Writes the last version again, where the file was removed. */
  rewrite(): void {
    this.writing(() => stageWrite(this.path, this.text, this.format).commit());
  }

  /** Records whatever another program changed as a version. With `mayWrite`, a save of an older copy is merged. */
  sync(mayWrite = true): void {
    // The plan is always read, since a coarse file clock could hide an edit; the others can be long.
    if (this.file !== 'plan' && this.pendingStamp() === null) return;
    const disk = this.read();
    if (disk.stamp !== MISSING && disk.text) this.format = disk.format;
    if (disk.text !== this.text && mayWrite && this.mergeOlderCopy(disk)) {
      this.sync();
      return;
    }
    if (disk.text !== this.text) {
      this.commit(this.diskAuthor, disk.text, undefined, { fromDisk: true });
      removeEditMark(this.path);
    }
    this.stamp = disk.stamp;
  }

  /** Replaces the text with `change` of it, starting over if another program saves meanwhile. */
  update(author: Author, change: (current: string) => string): void {
    for (;;) {
      this.sync();
      const next = withoutNul(change(this.text));
      if (next === this.text) return;
      this.requireRoom(encodeText(next, this.format).length);
      const staged = this.writing(() => stageWrite(this.path, next, this.format));
      try {
        if (this.pendingStamp() !== null) continue;
        const before = this.text;
        let overtaken = false;
        this.commitThenWrite(author, next, undefined, () => {
          // Recording may have waited for the database, so the file is looked at once more.
          overtaken = this.pendingStamp() !== null;
          if (!overtaken) staged.commit();
        });
        if (!overtaken) return;
        this.commit('harness', before);
      } finally {
        staged.discard();
      }
    }
  }

  /** Adds lines at the end, at a cost that does not grow with the file. */
  append(author: Author, lines: string): void {
    this.sync();
    const insert =
      (this.text === '' || (this.endsInNewline ?? this.text.endsWith('\n')) ? '' : '\n') + withoutNul(lines);
    // An empty file may need its folder or its byte-order mark again.
    if (this.text === '') {
      this.update(author, (current) => current + insert);
      return;
    }
    this.requireRoom(sizeOf(this.path) + encodeText(insert, this.format).length);
    const change = { at: this.text.length, remove: 0, insert };
    this.commitThenWrite(author, this.text + insert, change, () => {
      const overtaken = this.pendingStamp() !== null;
      appendText(this.path, insert, this.format);
      // The old stamp makes the next `sync` record what another program saved meanwhile.
      if (!overtaken) this.stamp = stampOf(this.path);
    });
  }

  /** False where the text on disk was made from the last version, or loses nothing of it. */
  private mergeOlderCopy({ text: saved, stamp }: DiskText): boolean {
    const { file, log } = this;
    const older = findOlderCopy(
      log.mask(saved),
      log.mask(this.text),
      () => log.past(file),
      this.diskAuthor !== 'person',
    );
    if (!older || isMarkedAsEditOfCurrent(this.path, saved)) return false;
    const merged = mergeText({ base: older.base, person: saved, other: this.text }).text;
    if (merged === saved) return false;
    this.requireRoom(encodeText(merged, this.format).length);
    const staged = this.writing(() => stageWrite(this.path, merged, this.format));
    try {
      if (stampOf(this.path) !== stamp) return true;
      // First, so that after a crash or a further save the text on disk is known for what it is.
      this.record({ type: 'older_copy_merged', file, baseTurn: older.turn, saved, merged });
      if (merged !== this.text) this.commit(this.diskAuthor, merged, undefined, { fromDisk: true });
      if (stampOf(this.path) === stamp) this.writing(() => staged.commit());
      return true;
    } finally {
      staged.discard();
    }
  }

  /** What could not be read back is never written. */
  private requireRoom(bytes: number): void {
    const limit = memoryFileLimit(this.file);
    if (bytes > limit) throw new TooLarge(msg`${this.path} would be`, limit);
  }

  private commitThenWrite(author: Author, next: string, change: TextChange | undefined, write: () => void): void {
    const before = this.text;
    this.commit(author, next, change);
    try {
      this.writing(write);
    } catch (error) {
      this.commit('harness', before);
      throw error;
    }
  }

  private commit(author: Author, next: string, known?: TextChange, marks?: { initial?: true; fromDisk?: true }): void {
    const due = this.changesSinceWhole * CHARACTERS_PER_CHANGE > next.length;
    const splice = known ?? spliceBetween(this.text, next);
    const change = due ? { whole: next } : splice;
    const { added, removed } =
      known && 'insert' in known ? changedLines('', known.insert) : changedLines(this.text, next);
    const counts = { added: added.length, removed: removed.length };
    this.record({ type: 'memory_version', file: this.file, author, change, ...counts, ...marks });
    this.text = next;
    this.endsInNewline = known && 'insert' in known && known.insert ? known.insert.endsWith('\n') : null;
    this.changesSinceWhole = 'whole' in change ? 0 : this.changesSinceWhole + 1;
  }

  private read(): DiskText {
    try {
      return readText(this.path, memoryFileLimit(this.file));
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError(
        msg`Cannot read ${this.path}: ${messageOf(error)}.`,
        msg`Make it a readable text file.`,
        'storage',
      );
    }
  }

  private writing<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw new UserError(
        msg`Cannot write ${this.path}: ${messageOf(error)}.`,
        msg`Check that its folder is writable and that the disk has space.`,
        'storage',
      );
    }
  }
}

/** With one in it, the file would be refused as binary when it is next read. */
function withoutNul(text: string): string {
  return text.replaceAll('\0', '\ufffd');
}

import { messageOf, UserError } from '../../../shared/base/errors.ts';
import { LIMITS, MEGABYTE } from '../../../shared/base/limits.ts';
import { joinWords, messagesOf, msg, worded } from '../../../shared/base/messages.ts';
import { parseJson } from '../../platform/json.ts';
import type { FileRecord } from '../../store/sessions/source-files.ts';
import type { DocumentFormat, LineFormat, LineReader } from '../contract/format.ts';
import { type Line, LogFile } from '../formats/common/text-file.ts';
import { Clock } from '../join/sighting.ts';
import { documentIn } from './document.ts';
import { FileContext, type ReadingHost } from './file-context.ts';

/** The files of a session take turns by this much. */
const SLICE_BYTES = 128 * 1024;

/** A short log is quickly shown to its reader again, so its state is not worth the disk. */
const BYTES_A_BYTE_OF_STATE = 200;

/** A reader that saves no state, with how far it has read. */
export interface KeptReader {
  context: FileContext;
  reader: LineReader<unknown>;
  offset: number;
}

/** Whether a file still begins with what was read of it. */
export function continues(file: LogFile, record: FileRecord): boolean {
  return (file.isCompressed || record.offset <= file.size) && record.fingerprint === file.fingerprint(record.offset);
}

export type Reading = Pick<FileReading, 'context' | 'saved' | 'record' | 'changed' | 'kept'>;

/** One pass over what is new in one file. */
export class FileReading {
  readonly context: FileContext;
  /** Up to date once `slices` is done. */
  readonly record: FileRecord;
  readonly slices: Generator<number, void>;
  /** False where the file is as it was. */
  changed = true;
  kept?: KeptReader;
  private readonly file: LogFile;

  constructor(
    host: ReadingHost,
    path: string,
    format: DocumentFormat | LineFormat,
    /** The file's record from before, whatever that is worth now. */
    readonly saved: FileRecord | null,
    kept?: KeptReader,
  ) {
    const file = new LogFile(path);
    const { source, variant, version } = format;
    const blank = { offset: 0, lines: 0, fingerprint: '', state: null, runs: [], included: [], warnings: [] };
    const goesOn = format.layout === 'lines' && saved?.version === version && continues(file, saved);
    const clock = { at: 0, n: 0 };
    this.file = file;
    this.record = goesOn
      ? saved
      : { source, variant, version, size: -1, ...blank, clock, atEnd: { warnings: [], steps: false } };
    // With no line read yet, a reader's state rests on a guess at which run the file belongs to.
    if (this.record.offset === 0) this.record.state = null;
    this.kept = goesOn && kept?.offset === saved.offset && saved.offset > 0 ? kept : undefined;
    this.context = this.kept?.context ?? new FileContext(host, path, format);
    this.context.host = host;
    for (const included of this.record.included) this.context.included.add(included);
    this.slices = format.layout === 'lines' ? this.readLines(format) : this.readDocument(format);
  }

  get hasMore(): boolean {
    return this.record.size !== this.file.size;
  }

  close(): void {
    this.file.close();
  }

  private *readDocument(format: DocumentFormat): Generator<number, void> {
    const { context, file } = this;
    const { host } = context;
    const document = documentIn(file, host.mask, format.chatter);
    const others = format.together ? host.filesOf(format).filter((path) => !host.taken.has(path)) : null;
    if (this.saved?.atEnd?.steps) for (const run of this.saved.runs) context.tell(run, { grown: context.path });
    format.read(others ? [document, ...others.map((path) => context.take(path))] : document, context);
    this.record.offset = file.size;
    this.record.atEnd.steps = context.settled !== null;
    Object.assign(this.record, worded({ warnings: context.warnings }));
    this.finish();
    yield file.size;
  }

  /** Yields the number of bytes that each slice took. */
  private *readLines(format: LineFormat): Generator<number, void> {
    const { context, file, record } = this;
    for (const companion of format.companions?.(context.path) ?? []) context.include(companion);
    this.changed = this.hasMore;
    if (!this.changed) return;
    if (record.atEnd.steps) for (const run of record.runs) context.tell(run, { grown: context.path });

    const reader = this.kept?.reader ?? this.reopen(format);
    Object.assign(context, { stage: 'read', warnings: [...messagesOf(record).warnings] });
    context.clock = new Clock(format.unordered ?? false, record.clock);
    let sliced = record.offset;
    let hasGiven = false;
    for (const line of file.lines(record.offset)) {
      context.line = record.lines + 1;
      if (!this.readLine(reader, line)) break;
      record.offset = line.end;
      record.lines += Number(line.whole);
      // The first slice is short, since it may wait long for its turn.
      if (line.end - sliced < SLICE_BYTES && (hasGiven || context.nextAt === undefined)) continue;
      hasGiven = true;
      yield line.end - sliced;
      sliced = line.end;
    }

    const json = JSON.stringify(reader.pause());
    const state = json.length * BYTES_A_BYTE_OF_STATE < record.offset ? JSON.parse(json) : null;
    const { at, n } = context.clock;
    Object.assign(record, worded({ state, clock: { at, n }, warnings: context.warnings }));
    Object.assign(context, { stage: 'end', line: 0, warnings: [] });
    reader.end?.();
    record.atEnd = worded({ warnings: context.warnings, steps: context.clock.n > n });
    this.kept = state === null ? { context, reader, offset: record.offset } : undefined;
    this.finish();
    yield record.offset - sliced;
  }

  private reopen(format: LineFormat): LineReader<unknown> {
    const { context, record } = this;
    const reader = format.open(context, record.state);
    if (record.state !== null || record.offset === 0) return reader;
    Object.assign(context, { stage: 'replay', line: 1 });
    for (const line of this.file.lines(0)) {
      this.readLine(reader, line);
      context.line++;
      if (line.end >= record.offset) break;
    }
    return reader;
  }

  private finish(): void {
    const { context, file, record } = this;
    record.size = file.size;
    record.fingerprint = file.fingerprint(record.offset);
    record.included = [...context.included];
    // An empty file's run is only a guess.
    if (record.offset > 0) record.runs = [...new Set([...record.runs, ...context.runs.keys()])];
  }

  /** False for a last line that is still being written. */
  private readLine(reader: LineReader<unknown>, { text, notText, whole }: Line): boolean {
    if (text === null) {
      if (whole && notText) this.context.warn(msg`Skipped this line. ${joinWords([notText.words, notText.advice])}`);
      else if (whole) this.context.warn(msg`Skipped a line of more than ${LIMITS.lineBytes / MEGABYTE} MB.`);
      return whole;
    }
    // Joining files leaves their byte-order marks in the middle, and `trim` takes those too.
    const json = this.context.host.mask(text.trim());
    if (json === '') return whole;
    let value: unknown;
    try {
      value = parseJson(json);
    } catch (error) {
      // Such a file would otherwise pass for one line that is still being written.
      if (!whole && json.includes('}\r{')) {
        throw new UserError(msg`Its lines end in a carriage return alone.`, msg`Save it with LF or CRLF line ends.`);
      }
      if (whole && reader.other?.(json)) return true;
      if (whole)
        this.context.warn(
          msg`Skipped this line. ${error instanceof UserError ? error.words : msg`It is not valid JSON.`}`,
        );
      if (whole) reader.damaged?.(json);
      return whole;
    }
    if (!whole && typeof value !== 'object') return false;
    try {
      reader.record(value, json);
    } catch (error) {
      this.context.warn(msg`Skipped this line. ${messageOf(error)}`);
    }
    return true;
  }
}

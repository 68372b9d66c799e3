import { existsSync } from 'node:fs';
import { format, parse } from 'node:path';
import { messageOf, UserError, WordedError } from '../../../shared/base/errors.ts';
import { msg, worded } from '../../../shared/base/messages.ts';
import { encodeText } from '../../../shared/base/text/encoding.ts';
import type { RunEvent } from '../../../shared/events/events.ts';
import { join } from '../../agent/long-output/join.ts';
import { appendText, type DiskText, readText, stageWrite, stampOf } from '../../platform/disk.ts';
import { writtenAt } from '../../tools/support/overlay.ts';
import { assertWritable, locate } from '../../tools/support/paths.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { fileWritten, isSameVersion, versionOf } from './file-version.ts';
import type { OpenRun } from './open-run.ts';
import { toolContext } from './tool-context.ts';

/** The newest characters may be half a key, a remark before a tool call, or the start of an anchor. */
const HELD_BACK = 600;
const LEAST_APPEND = 400;

/** Keeps the deliverable on disk in step with the log, and ahead of it while a segment streams. */
export class DeliverableFile {
  /** Set while a segment is asked for: what has gone into the file, and how this process left it. */
  private live: { streamed: string; seen: number; stamp: string } | null = null;
  /** Once this process has seen the file match the log, any later difference is the person's. */
  private inStep = false;

  constructor(
    private readonly open: OpenRun,
    private readonly context: ToolContext,
  ) {}

  /** Between calls: takes off what a killed process had streamed, or takes in the person's edit. */
  sync(): void {
    const { state, journal, mask } = this.open;
    const { current, streamedFrom } = state.writing;
    if (!current || this.live) return;
    const disk = this.read();
    const text = mask(disk.text);
    this.inStep ||= text === current.text;
    if (streamedFrom === null || this.inStep) {
      const saved = versionOf(encodeText(disk.text, disk.format), mask);
      const logged = { text: current.text, form: current.form ?? {} };
      if (!isSameVersion(saved, logged)) journal.record(fileWritten(current.path, saved, saved));
    } else this.restore(text.startsWith(current.text.slice(0, streamedFrom)));
  }

  observe(event: RunEvent): void {
    const { current, unsettled } = this.open.state.writing;
    if (!current) return;
    if (event.type === 'model_request' && event.purpose === 'segment')
      this.live = { streamed: '', seen: 0, stamp: stampOf(this.location()) };
    const isOver = event.type === 'model_error' || (event.type === 'model_reply' && !unsettled);
    if (event.type !== 'segment_written' && !(isOver && this.live)) return;
    const from = current.text.length - (event.type === 'segment_written' ? event.text.length : 0);
    const untouched = this.live
      ? this.live.stamp === stampOf(this.location())
      : this.open.mask(this.read().text).startsWith(current.text.slice(0, from));
    this.live = null;
    this.restore(untouched);
  }

  /** `reply` is all of it so far, with keys masked. */
  stream(reply: string): void {
    const { live } = this;
    const { current } = this.open.state.writing;
    if (!live || !current || reply.length < Math.max(live.seen, HELD_BACK) + LEAST_APPEND) return;
    live.seen = reply.length;
    const text = join(current, reply.slice(0, -HELD_BACK).replace(/[\ud800-\udbff]$/, ''), true).text;
    try {
      const location = this.location();
      if (!text.startsWith(live.streamed) || stampOf(location) !== live.stamp) return;
      const { encoding, newline = '\n' } = current.form ?? {};
      if (encoding === 'bytes') return;
      appendText(location, text.slice(live.streamed.length), { encoding: encoding ?? 'utf-8', bom: false, newline });
      Object.assign(live, { streamed: text, stamp: stampOf(location) });
    } catch {
      // The segment is written whole when it ends, and a fault is reported then.
    }
  }

  /** Makes the file what the log says. A change that the person made meanwhile is kept beside it. */
  private restore(untouched: boolean): void {
    const { state, journal, mask } = this.open;
    const { path, text } = state.writing.current ?? { path: '', text: '' };
    const location = this.location();
    const disk = this.read();
    this.inStep = true;
    if (mask(disk.text) === text) return;
    const copy = untouched || disk.text === '' ? null : unusedCopyOf(location);
    try {
      if (copy) stageWrite(copy, disk.text, disk.format).commit();
      // Appending keeps the file the same one for a program that follows it.
      const isPrefix = disk.text !== '' && text.startsWith(mask(disk.text));
      const { mixed: _, ...format } = disk.format;
      if (isPrefix) appendText(location, text.slice(disk.text.length), format);
      else stageWrite(location, text, disk.format).commit();
    } catch (error) {
      throw unusable(path, error);
    }
    if (!copy) return;
    const message = msg`${path} changed while a segment was being written. That version is kept as ${parse(copy).base}.`;
    const fix = msg`Copy over what you want of it. Pause the run before you edit a deliverable.`;
    journal.record(worded({ type: 'diagnostic', kind: 'merge_conflict', message, fix, about: null }));
  }

  private read(): DiskText {
    try {
      return readText(this.location());
    } catch (error) {
      throw error instanceof UserError ? error : unusable(this.open.state.writing.current?.path ?? '', error);
    }
  }

  /** Checked each time, since a link may have taken the file's place. */
  private location(): string {
    const path = this.open.state.writing.current?.path ?? '';
    const target = locate(path, this.context);
    if (target.kind !== 'workspace' || target.shown !== path)
      throw unusable(path, new WordedError(msg`a link now stands in its path`));
    assertWritable(path, target, this.context);
    return writtenAt(target.absolute, this.context);
  }
}

/** For a run that is changed without being resumed: takes off what a killed process had streamed. */
export function dropHalfSegment(open: OpenRun): void {
  if (open.state.writing.streamedFrom === null) return;
  new DeliverableFile(open, toolContext(open, open.host.home, AbortSignal.abort())).sync();
}

function unusable(path: string, error: unknown): UserError {
  const fix = msg`Make it a writable file again, with space on its disk, and resume the run. The log has its text.`;
  return new UserError(msg`Cannot write ${path}: ${messageOf(error)}.`, fix, 'storage');
}

function unusedCopyOf(location: string): string {
  const { dir, name, ext } = parse(location);
  for (let count = 1; ; count++) {
    const copy = format({ dir, name: `${name}.edited-${count}`, ext });
    if (!existsSync(copy)) return copy;
  }
}

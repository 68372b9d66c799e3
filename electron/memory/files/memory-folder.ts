import { existsSync } from 'node:fs';
import { toProblem, UserError } from '../../../shared/base/errors.ts';
import { messagesOf, msg, worded } from '../../../shared/base/messages.ts';
import { withPlainLineEnds } from '../../../shared/base/text/line-ends.ts';
import { type Merge, mergeText } from '../../../shared/base/text/merge.ts';
import { forEachMemoryFile, MEMORY_FILES, type MemoryFile } from '../../../shared/memory/memory-files.ts';
import type { AgentMemory } from '../../tools/tool.ts';
import { initialText, unreadFindings } from './templates.ts';
import { type MemoryLog, type RecordMemory, TrackedFile } from './tracked-file.ts';

/** A file's last recorded text; see `TrackedFile.resume`. */
export interface LoggedText {
  text: string;
  unwritten: string | null;
  /** What the agent takes it to say, where the person has changed it unseen. */
  believed?: string | undefined;
}

/** The three files, written by agent, person and harness without any of them losing another's lines. */
export class MemoryFolder implements AgentMemory {
  private readonly files: Record<MemoryFile, TrackedFile>;
  /** Each file as the agent believes it to be: the base of its three-way merges. */
  private readonly believed: Record<MemoryFile, string> = forEachMemoryFile(() => '');
  /** Texts that tools have read for the agent, which it sees only with the next request. */
  private readonly shown = new Map<MemoryFile, string>();
  private readonly changing = new Map<MemoryFile, string | null>();
  private readonly failing = new Set<MemoryFile>();

  constructor(
    readonly paths: Record<MemoryFile, string>,
    private readonly record: RecordMemory,
    log?: MemoryLog,
  ) {
    this.files = forEachMemoryFile((file) => new TrackedFile(file, paths[file], record, log));
  }

  /** Creates or adopts each file, or takes it up where the log has a version of it. */
  open(goal: string, logged: Partial<Record<MemoryFile, LoggedText>> = {}): void {
    const gone = this.isGone();
    for (const file of MEMORY_FILES) {
      const last = logged[file];
      if (last) this.files[file].resume(last.text, gone ? '' : last.unwritten);
      else this.files[file].begin(initialText(file, goal));
      this.believed[file] = last?.believed ?? this.files[file].text;
    }
    if (!logged.findings) this.believed.findings = unreadFindings(this.files.findings.text);
  }

  /** Records what other programs changed. A file that cannot be read keeps its last text, with a warning. */
  sync(): void {
    this.putBackIfGone();
    for (const file of MEMORY_FILES) this.tolerating(file, () => this.files[file].sync());
  }

  /** Like `sync`, but only for files that have kept still since the last call, so that no half save is recorded. */
  poll(): void {
    // Not put back here: a folder is removed file by file, and writing into it would make that fail.
    if (this.isGone()) return;
    for (const file of MEMORY_FILES) {
      this.tolerating(file, () => {
        const stamp = this.files[file].pendingStamp();
        if (stamp !== null && stamp === this.changing.get(file)) this.files[file].sync();
        this.changing.set(file, stamp);
      });
    }
  }

  isPlanHalfSaved(): boolean {
    try {
      return this.files.plan.looksHalfSaved();
    } catch {
      // The `sync` that follows reports it.
      return false;
    }
  }

  /** Call as a request goes out: the agent now sees what was read for it, and the plan if that is recited whole. */
  requestSent(planRecitedWhole: boolean): void {
    for (const [file, text] of this.shown) this.believed[file] = text;
    this.shown.clear();
    if (planRecitedWhole) this.believed.plan = this.files.plan.text;
  }

  read(file: MemoryFile, options?: { whole: boolean }): string {
    this.putBackIfGone();
    this.files[file].sync();
    if (options?.whole) this.shown.set(file, this.files[file].text);
    return this.files[file].text;
  }

  write(file: MemoryFile, proposed: string): Merge {
    const text = withPlainLineEnds(proposed);
    const base = this.believed[file];
    const { conflicts } = this.merge(file, 'agent', (current) =>
      mergeText({ base, person: current, other: text, carriesTicks: false }),
    );
    if (conflicts > 0) this.record({ type: 'memory_conflict', file, proposed: text });
    this.believe(file, text);
    return { text: this.files[file].text, conflicts };
  }

  edit(file: MemoryFile, change: (text: string) => string | null): Merge | null {
    const intended = change(this.believed[file]);
    if (change(this.read(file)) === null) return intended === null ? null : this.write(file, intended);
    this.files[file].update('agent', (current) => change(current) ?? current);
    if (intended !== null) this.believe(file, intended);
    return { text: this.files[file].text, conflicts: 0 };
  }

  append(file: MemoryFile, text: string): void {
    this.putBackIfGone();
    this.files[file].append('agent', text);
    this.believe(file, this.believed[file] + text);
  }

  /** A save from the window: the person's change from `base` to `text`, laid over the file as it is now. */
  savePersonEdit(file: MemoryFile, base: string, text: string): Merge {
    return this.merge(file, 'person', (current) => mergeText({ base, person: text, other: current }));
  }

  /** Puts an earlier text back, as the harness. */
  restore(file: MemoryFile, text: string): void {
    this.putBackIfGone();
    this.files[file].update('harness', () => text);
    this.believe(file, text);
  }

  logProgress(lines: string): void {
    this.putBackIfGone();
    this.tolerating('progress', () => this.files.progress.append('harness', lines));
  }

  private merge(file: MemoryFile, author: 'agent' | 'person', merge: (current: string) => Merge): Merge {
    this.putBackIfGone();
    let conflicts = 0;
    this.files[file].update(author, (current) => {
      const merged = merge(current);
      conflicts = merged.conflicts;
      return merged.text;
    });
    return { text: this.files[file].text, conflicts };
  }

  /** Tidying the folder away is no edit, so the files are then written again as they were last recorded. */
  private putBackIfGone(): void {
    if (this.isGone()) for (const file of MEMORY_FILES) this.tolerating(file, () => this.files[file].rewrite());
  }

  private isGone(): boolean {
    return !MEMORY_FILES.some((file) => existsSync(this.paths[file]));
  }

  private believe(file: MemoryFile, text: string): void {
    this.believed[file] = text;
    this.shown.delete(file);
  }

  /** Warns once for each file, and lets the run go on. */
  private tolerating(file: MemoryFile, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (this.failing.has(file)) return;
      this.failing.add(file);
      const { message, fix } = messagesOf(toProblem(error));
      const advice = error instanceof UserError ? fix : msg`Check ${this.paths[file]}.`;
      this.record(worded({ type: 'diagnostic', kind: 'memory_unreadable', message, fix: advice, about: null }));
    }
  }
}

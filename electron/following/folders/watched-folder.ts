import { existsSync, statSync } from 'node:fs';
import { toProblem, UserError } from '../../../shared/base/errors.ts';
import { msg, worded } from '../../../shared/base/messages.ts';
import { mergeText } from '../../../shared/base/text/merge.ts';
import type { EventDraft, RunEvent, RunSetup } from '../../../shared/events/events.ts';
import { MAIN_AGENT } from '../../../shared/events/sources.ts';
import { forEachMemoryFile, MEMORY_FILES, type MemoryFile } from '../../../shared/memory/memory-files.ts';
import { type MemoryLog, TrackedFile } from '../../memory/files/tracked-file.ts';
import { maskStrings } from '../../platform/key-mask.ts';
import type { RunCommand } from '../../store/commands.ts';
import type { Lock } from '../../store/locks.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { attestationOf } from './attestation.ts';
import { requireSafeFile } from './find-plans.ts';

/** An editor that saves by renaming or truncating leaves a file missing or empty for a moment. */
const POLLS_WHILE_EMPTY = 10;

/**
 * Records the versions of a plan's files, under the run's lock. It writes a file only for the person's own edit, or
 * to merge a save of an older copy. There are no model calls here, so each change is a turn, which is what playback steps through.
 */
export class WatchedFolder {
  isClosed = false;
  private readonly setup: RunSetup;
  private readonly files: Record<MemoryFile, TrackedFile>;
  private readonly resumed = new Set<MemoryFile>();
  private readonly changing = new Map<MemoryFile, { stamp: string; polls: number }>();
  private readonly reported = new Set<string>();
  /** Set while a new run takes in the files as it found them. */
  private adopting: boolean;

  constructor(
    private readonly run: StoredRun,
    private readonly lock: Lock,
    private readonly mask: (text: string) => string,
  ) {
    this.setup = run.setup();
    const log: MemoryLog = { past: (file) => run.memory.past(file), mask };
    this.files = forEachMemoryFile(
      (file) => new TrackedFile(file, this.setup.memoryPaths[file], (draft) => this.record(draft), log, 'outside'),
    );
    const { ending, budget, lastSeq } = run.digest();
    if (ending) this.record({ type: 'run_resumed', budget });
    this.adopting = lastSeq === 1;
    // What changed while nothing watched is many saves, and is taken as it is.
    for (const file of MEMORY_FILES) this.tolerating(() => this.ready(file).sync(false));
    this.adopting = false;
  }

  poll(): void {
    for (const file of MEMORY_FILES) this.tolerating(() => this.syncOnceStill(file));
    for (const { id, command } of this.run.commands.inState('sent')) {
      if (this.isClosed) return;
      try {
        this.run.commands.answer(id, { result: this.obey(command) });
      } catch (error) {
        this.run.commands.answer(id, { error: toProblem(error) });
      }
    }
    if (this.isClosed) this.close();
  }

  /** Without a `stop`, the run stays open for the next process to take up. */
  close(): void {
    this.isClosed = true;
    this.lock.release();
  }

  private obey(command: RunCommand): unknown {
    if (command.kind === 'edit') {
      let conflicts = 0;
      const tracked = this.ready(command.file);
      tracked.update('person', (current) => {
        const merged = mergeText({ base: command.base, person: command.text, other: current });
        conflicts = merged.conflicts;
        return merged.text;
      });
      return { text: this.mask(tracked.text), conflicts };
    }
    if (command.kind !== 'stop') {
      throw new UserError(
        msg`This is a folder of planning files, with no agent to steer.`,
        msg`Edit the plan instead.`,
      );
    }
    for (const file of MEMORY_FILES) this.tolerating(() => this.ready(file).sync(false));
    const message = msg`You stopped watching.`;
    this.record(worded({ type: 'run_ended', status: 'stopped', reason: 'stopped_by_person', message, fix: null }));
    this.isClosed = true;
    return null;
  }

  private syncOnceStill(file: MemoryFile): void {
    const stamp = this.files[file].pendingStamp();
    if (stamp === null) return;
    const last = this.changing.get(file);
    const polls = last?.stamp === stamp ? last.polls + 1 : 0;
    this.changing.set(file, { stamp, polls });
    if (polls === 0) return;
    const tracked = this.ready(file);
    if (polls >= POLLS_WHILE_EMPTY || !tracked.looksHalfSaved())
      tracked.sync(file !== 'plan' || !attestationOf(this.setup.workspace, this.setup.memoryPaths.plan));
  }

  /** The file, once it is known to be safe to touch and has been taken up from the log's last version. */
  private ready(file: MemoryFile): TrackedFile {
    const { workspace, memoryDir, memoryPaths } = this.setup;
    // A folder that was moved or unmounted is no edit, and must not blank the panes.
    if (!existsSync(memoryDir)) {
      throw new UserError(
        msg`The folder ${memoryDir} is gone.`,
        msg`Its history is kept. Put it back, or stop watching.`,
      );
    }
    requireSafeFile(workspace, memoryPaths[file]);
    if (!this.resumed.has(file)) {
      const logged = this.run.memory.textAt(file, this.run.digest().lastSeq);
      this.files[file].resume(logged, null);
      this.resumed.add(file);
    }
    return this.files[file];
  }

  private tolerating(work: () => void): void {
    try {
      work();
    } catch (error) {
      const { code, ...fault } = toProblem(error);
      if (this.reported.has(fault.message)) return;
      this.reported.add(fault.message);
      this.record({ type: 'diagnostic', kind: 'memory_unreadable', ...fault, about: null });
    }
  }

  private record(draft: EventDraft): void {
    const { lastSeq, turns, updatedAt } = this.run.views.digest() ?? this.run.digest();
    const header = { seq: lastSeq + 1, turn: turns, time: Date.now(), agent: MAIN_AGENT, parentAgent: null };
    const event = { ...header, ...maskStrings(draft, this.mask) } as RunEvent;
    if (event.type === 'memory_version') {
      if (this.adopting) event.initial = true;
      else event.turn++;
      // A change that was made while nothing watched is dated by its file.
      const path = this.setup.memoryPaths[event.file];
      const changed = event.author === 'outside' ? statSync(path, { throwIfNoEntry: false })?.mtimeMs : undefined;
      if (changed) event.time = Math.min(event.time, Math.max(updatedAt, Math.round(changed)));
    }
    this.run.append(event);
  }
}

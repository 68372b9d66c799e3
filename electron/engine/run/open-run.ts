import { randomBytes } from 'node:crypto';
import { UserError } from '../../../shared/base/errors.ts';
import { msg, type Words, worded } from '../../../shared/base/messages.ts';
import type { RunEvent, RunSetup } from '../../../shared/events/events.ts';
import { PLANNING_FOLDER } from '../../../shared/events/sources.ts';
import { MEMORY_FILES, type MemoryFile } from '../../../shared/memory/memory-files.ts';
import { Interruption } from '../../agent/agent.ts';
import { Journal } from '../../agent/journal.ts';
import { RunState } from '../../agent/state.ts';
import type { Host } from '../../host/host.ts';
import { CallPricer } from '../../importers/repricing/call-pricer.ts';
import { PriceBook } from '../../importers/writer/models.ts';
import { type LoggedText, MemoryFolder } from '../../memory/files/memory-folder.ts';
import { ProgressLog } from '../../memory/files/progress-log.ts';
import { hashOf } from '../../store/blobs.ts';
import type { Lock } from '../../store/locks.ts';
import { runLockName } from '../../store/locks.ts';
import { memoryOwners } from '../../store/preferences.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { runMask } from './mcp.ts';
import { MergeBases } from './merge-bases.ts';

function lockMemory({ store }: Host, setup: RunSetup): Lock {
  const lock = store.locks.acquire(
    `memory-${Buffer.from(hashOf(setup.memoryPaths.plan), 'base64url').toString('hex')}`,
  );
  if (lock) return lock;
  const owner = memoryOwners.get(store, setup.memoryPaths.plan);
  throw new UserError(
    msg`Run ${owner} is working in the memory folder ${setup.memoryDir}.`,
    msg`Stop that run first, or use another memory folder.`,
    'busy',
  );
}

/** An imported run names folders and endpoints that the person never chose, so nothing may act on them. */
export function requireOwnRun(run: StoredRun): void {
  const { imported, source } = run.digest();
  if (!imported && source === PLANNING_FOLDER) {
    throw new UserError(
      msg`Run ${run.id} is a folder of planning files, with no agent.`,
      msg`To edit them, watch it again.`,
    );
  }
  if (!imported) return;
  throw new UserError(
    msg`Run ${run.id} is an imported copy, and cannot be changed.`,
    msg`Fork it, or start a new run.`,
  );
}

/** A run that this process holds the locks of, and so may add to: its journal and its three files. */
export class OpenRun {
  readonly state: RunState;
  readonly journal: Journal;
  readonly memory: MemoryFolder;
  readonly mask: (text: string) => string;
  onEvent: (event: RunEvent) => void = () => {};
  private readonly progress = new ProgressLog();
  isClosed = false;

  /** Takes the locks before `record` makes the run, so that it never shows as interrupted. */
  static create(host: Host, setup: RunSetup, record: (id: string) => StoredRun): OpenRun {
    const id = randomBytes(6).toString('hex');
    return OpenRun.locked(host, id, setup, () => record(id));
  }

  /** `setup` is the one that it is to go on with. */
  static open(host: Host, run: StoredRun, setup = run.setup()): OpenRun {
    requireOwnRun(run);
    return OpenRun.locked(host, run.id, setup, () => run);
  }

  private static locked(host: Host, id: string, setup: RunSetup, runOf: () => StoredRun): OpenRun {
    const lock = host.store.locks.acquire(runLockName(id));
    if (!lock) throw new UserError(msg`Run ${id} is being driven already.`, msg`Steer it, or stop it first.`, 'busy');
    const locks = [lock];
    try {
      locks.push(lockMemory(host, setup));
      return new OpenRun(host, runOf(), locks, setup.model);
    } catch (error) {
      for (const held of locks) held.release();
      throw error;
    }
  }

  private constructor(
    readonly host: Host,
    readonly run: StoredRun,
    private readonly locks: Lock[],
    model: RunSetup['model'],
  ) {
    const setup = run.setup();
    this.mask = runMask(host, { ...setup, model });
    this.state = new RunState();
    const prices = new PriceBook(host.store);
    const pricer = new CallPricer(run.log, setup, prices);
    this.journal = new Journal({
      state: this.state,
      place: (_, lastSeq) => ({ seq: lastSeq + 1, time: Date.now() }),
      mask: this.mask,
      sink: {
        append: (event, segments) => {
          if (this.isClosed) throw new Interruption();
          if (event.type === 'model_reply') prices.refresh();
          // The loop keeps to its frozen price, so that it replays. The views take one that was set since.
          run.append(event, segments, pricer.take(event));
        },
        event: (seq) => run.log.get(seq),
        segments: (seq) => run.log.segments(seq),
      },
      onEvent: (event) => {
        this.progress.note(event);
        this.onEvent(event);
      },
    });
    this.memory = new MemoryFolder(setup.memoryPaths, (draft) => this.journal.record(draft), {
      past: (file) => run.memory.past(file),
      mask: this.mask,
    });
    this.memory.open(setup.goal, this.restore());
    memoryOwners.set(host.store, setup.memoryPaths.plan, run.id);
  }

  /** Lines are gathered and written together, which keeps progress.md to about one version a turn. */
  flushProgress(): void {
    const lines = this.progress.take();
    if (lines) this.memory.logProgress(lines);
  }

  /** Only the first fault is told, and the run goes on. */
  warnOfMemory(message: Words, fix: Words): void {
    if (this.state.raised.has('memory_unreadable')) return;
    this.journal.record(worded({ type: 'diagnostic', kind: 'memory_unreadable', message, fix, about: null }));
  }

  /** Nothing more is recorded after this. */
  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    for (const lock of this.locks) lock.release();
  }

  /** Replays the log into the state, and returns the last recorded text of each file. */
  private restore(): Partial<Record<MemoryFile, LoggedText>> {
    const versioned = new Set<MemoryFile>();
    let unwritten: { file: MemoryFile; text: string } | null = null;
    let ended = false;
    const mergeBases = new MergeBases();
    for (const event of this.run.log.read({ asRecorded: true })) {
      const isVersion = event.type === 'memory_version';
      const ours = isVersion && event.author !== 'person';
      if (isVersion) versioned.add(event.file);
      if (event.type === 'run_ended' || event.type === 'run_resumed') ended = event.type === 'run_ended';
      const before = isVersion ? this.state.files[event.file] : '';
      unwritten = ours && !ended ? { file: event.file, text: before } : null;
      this.journal.restore(event);
      mergeBases.see(event, this.state, before);
      // What was noted after the last write of progress.md stays noted, so a crash loses no line of it.
      if (ours && event.file === 'progress' && event.author === 'harness' && !event.initial) this.progress.take();
      this.progress.note(event);
    }
    return Object.fromEntries(
      MEMORY_FILES.filter((file) => versioned.has(file)).map((file) => [
        file,
        {
          text: this.state.files[file],
          unwritten: unwritten?.file === file ? unwritten.text : null,
          believed: mergeBases.outdated.get(file),
        },
      ]),
    );
  }
}

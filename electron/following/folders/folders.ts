import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import type { PlanFolder } from '../../../shared/api/following.ts';
import { messageOf, UserError } from '../../../shared/base/errors.ts';
import { msg } from '../../../shared/base/messages.ts';
import { inert } from '../../../shared/base/terminal.ts';
import type { RunEvent } from '../../../shared/events/events.ts';
import { settingsSchema } from '../../../shared/events/settings.ts';
import { MAIN_AGENT, PLANNING_FOLDER, SOURCE_NAMES } from '../../../shared/events/sources.ts';
import { type Host, keyMask } from '../../host/host.ts';
import { absolutePath } from '../../platform/data-folder.ts';
import { maskStrings } from '../../platform/key-mask.ts';
import { runLockName } from '../../store/locks.ts';
import { planningFolderRuns } from '../../store/preferences.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { findPlans, noPlans, planPaths } from './find-plans.ts';
import { WatchedFolder } from './watched-folder.ts';

const POLL_MS = 100;
const POLLS_PER_TAKE_UP = 20;

/** The planning folders that this process watches. */
export class Folders {
  private readonly watched = new Map<string, WatchedFolder>();
  private timer: NodeJS.Timeout | undefined;
  private takesUp = false;
  private polls = 0;

  constructor(private readonly host: Host) {}

  /** Opens the plan in `dir`, or else the project's foremost. A plan that was opened before keeps its run. */
  open(path: string, dir?: string): StoredRun {
    const { store } = this.host;
    const found = findPlans(path);
    const plan = dir ? found.plans.find((each) => each.dir === absolutePath(dir, found.project)) : found.plans[0];
    if (!plan && dir && found.plans.length > 0) {
      const names = found.plans.map(({ name }) => name).join(', ');
      throw new UserError(msg`There is no plan in ${dir}.`, msg`Choose one of: ${names}.`, 'not_found');
    }
    if (!plan) throw noPlans(found);
    const known = store.find(planningFolderRuns.get(store, plan.dir) ?? '');
    const id = known?.id ?? randomBytes(6).toString('hex');
    this.hold(id, () => {
      if (known) return known;
      const first = maskStrings(startEvent(found.project, plan), keyMask(this.host));
      planningFolderRuns.set(store, plan.dir, id);
      return store.create(id, first);
    });
    return store.run(id);
  }

  /** From now on, takes up every open folder that no process watches. */
  watch(): void {
    this.takesUp = true;
    this.takeUp();
    this.startPolling();
  }

  poll(): void {
    for (const [id, folder] of this.watched) {
      this.surviving(id, () => folder.poll());
      if (folder.isClosed) this.watched.delete(id);
    }
    if (this.takesUp && (this.watched.size === 0 || ++this.polls % POLLS_PER_TAKE_UP === 0)) this.takeUp();
  }

  close(): void {
    clearTimeout(this.timer);
    for (const folder of this.watched.values()) folder.close();
    this.watched.clear();
  }

  private takeUp(): void {
    const { store } = this.host;
    for (const id of Object.values(planningFolderRuns.all(store))) {
      this.surviving(id, () => {
        const run = this.watched.has(id) ? null : store.find(id);
        if (run?.digest().status === 'interrupted') this.hold(id, () => run);
      });
    }
  }

  /** Does nothing where this or another process watches it already. */
  private hold(id: string, runOf: () => StoredRun): void {
    const { store } = this.host;
    const lock = store.locks.isHeld(runLockName(id)) ? null : store.locks.acquire(runLockName(id));
    if (!lock) return;
    try {
      const run = runOf();
      this.watched.set(id, new WatchedFolder(run, lock, keyMask(this.host)));
      // Its status follows the lock, which no event records.
      store.db.write(() => run.views.touch());
    } catch (error) {
      this.watched.delete(id);
      lock.release();
      throw error;
    }
    this.startPolling();
  }

  /** With no folder to watch, it wakes only to take one up. */
  private startPolling(): void {
    clearTimeout(this.timer);
    const waitMs = this.watched.size > 0 ? POLL_MS : POLL_MS * POLLS_PER_TAKE_UP;
    this.timer = setTimeout(() => {
      this.startPolling();
      this.poll();
    }, waitMs).unref();
  }

  /** Where the log cannot be written, the run shows as not watched until a later try succeeds. */
  private surviving(id: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      console.error(inert(`The folder of run ${id} is not being watched. ${messageOf(error)}`));
      this.watched.get(id)?.close();
    }
  }
}

function startEvent(project: string, { dir, name, goal }: PlanFolder): RunEvent<'run_started'> {
  const label = SOURCE_NAMES[PLANNING_FOLDER];
  const place = name === '.' ? basename(project) : `${basename(project)}/${name}`;
  return {
    ...{ seq: 1, turn: 0, time: Date.now(), agent: MAIN_AGENT, parentAgent: null },
    type: 'run_started',
    setup: {
      goal: goal ?? place,
      harnessVersion: label,
      workspace: project,
      settingsFile: null,
      memoryDir: dir,
      memoryPaths: planPaths(dir),
      // No model is known, so lists show the folder in its place.
      model: { name: place, provider: 'chat', id: '', protocol: 'chat', baseUrl: null, apiKeyEnv: null },
      contextWindow: null,
      price: null,
      settings: settingsSchema.parse({}),
      system: '',
      tools: [],
      wording: {},
      foreign: { source: PLANNING_FOLDER, notRecorded: ['request', 'system', 'tools', 'usage'] },
    },
  };
}

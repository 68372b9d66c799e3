import { type Lock, runLockName } from '../../store/locks.ts';
import { allowBack, heirOf, staysDeleted } from '../../store/sessions/deleted-sessions.ts';
import { pinnedBookmarks } from '../../store/sessions/pinned-bookmarks.ts';
import { SessionTables, unsettledSessions } from '../../store/sessions/session-tables.ts';
import type { Store } from '../../store/store.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { handOverBookmarks } from './bookmark-pins.ts';
import type { Delivery } from './delivery.ts';
import { PriceBook } from './models.ts';
import type { SessionState } from './session-state.ts';
import { SessionUpdate } from './session-update.ts';

/** Joins what sources deliver into runs. A run that it holds shows as running; any other ends as its last steps say. */
export class StepWriter {
  private readonly prices: PriceBook;
  private readonly locks = new Map<string, Lock>();

  constructor(private readonly store: Store) {
    this.prices = new PriceBook(store);
  }

  /** Commits them all together, but for those of deleted runs. Returns the ids of the runs that changed. */
  write(deliveries: readonly Delivery[]): string[] {
    const byRun = new Map<string, Delivery[]>();
    for (const delivery of deliveries)
      if (!byRun.get(delivery.run)?.push(delivery)) byRun.set(delivery.run, [delivery]);
    const { db } = this.store;
    return db.write(() =>
      [...byRun].flatMap(([id, own]) => (!staysDeleted(db, id) && this.update(id, own) ? [id] : [])),
    );
  }

  /** Writes a run's events again from its steps, at today's prices. False for a run that has only its log. */
  rewrite(runId: string): boolean {
    return this.store.db.write(() => this.update(runId, [], { whole: true }));
  }

  /** Brings up to date the runs whose inheritance another run's change or deletion touched, and drops empty ones. */
  settle(): void {
    const { store } = this;
    for (const id of unsettledSessions(store.db)) store.db.write(() => this.update(id, []));
    for (const id of unsettledSessions(store.db)) {
      const run = store.find(id);
      if (run?.digest().lastSeq === 1 && !run.isDriven()) dropEmptied(store, run);
    }
  }

  /** Does nothing where another writer holds it, since the run shows as running then too. */
  hold(runId: string): void {
    const name = runLockName(runId);
    if (this.locks.has(runId) || this.store.locks.isHeld(name)) return;
    const lock = this.store.locks.acquire(name);
    if (!lock) return;
    this.locks.set(runId, lock);
    this.announce(runId);
  }

  held(): string[] {
    return [...this.locks.keys()];
  }

  /** Ends the run as its last steps say, unless another writer is still at it. */
  release(runId: string): void {
    const lock = this.locks.get(runId);
    this.locks.delete(runId);
    try {
      this.store.db.write(() => this.update(runId, [], lock && { isOpen: false }));
    } finally {
      lock?.release();
    }
    if (lock) this.announce(runId);
  }

  /** Lets go of runs whose logs were not read to the end, so that they show as interrupted. */
  abandon(): void {
    const locks = [...this.locks];
    this.locks.clear();
    for (const [, lock] of locks) lock.release();
    for (const [runId] of locks) this.announce(runId);
  }

  close(): void {
    for (const runId of this.held()) this.release(runId);
  }

  private update(id: string, deliveries: Delivery[], options: { isOpen?: boolean; whole?: boolean } = {}): boolean {
    const { isOpen = this.locks.has(id) || this.store.locks.isHeld(runLockName(id)), whole } = options;
    this.prices.refresh();
    return new SessionUpdate(this.store, id, { prices: this.prices, isOpen, whole }).apply(deliveries);
  }

  /** A run's status follows its lock, which no event records. */
  private announce(runId: string): void {
    this.store.db.write(() => this.store.find(runId)?.views.touch());
  }
}

/** Deletes a run. The calls that other sessions inherited from it become their own. */
export function deleteRun(store: Store, id: string): void {
  store.delete(id);
  new StepWriter(store).settle();
}

/** Removes a run that has no step left. What the person added goes to the run that has its steps, or else it stays. */
function dropEmptied(store: Store, run: StoredRun): void {
  const { db } = store;
  const key = run.lineage.run;
  const heir = store.find(heirOf(db, run.id) ?? '');
  if (!heir && (run.digest().title || pinnedBookmarks(db, key).length > 0)) return;
  const { firstCall = null }: SessionState = JSON.parse(new SessionTables(db, key).row()?.state ?? '{}');
  if (heir) db.write(() => handOverBookmarks(db, run, heir, firstCall));
  store.delete(run.id);
  allowBack(db, run.id);
}

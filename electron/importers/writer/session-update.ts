import { preview } from '../../../shared/base/format.ts';
import type { RunEvent } from '../../../shared/events/events.ts';
import { DERIVED_VERSION } from '../../store/schema.ts';
import { newEdition, rewind } from '../../store/sessions/rewind.ts';
import { type SessionRow, SessionTables } from '../../store/sessions/session-tables.ts';
import type { Store } from '../../store/store.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { arrange } from '../join/arrange.ts';
import { joinFacts } from '../join/facts.ts';
import { join } from '../join/join.ts';
import { endOf, linksOf } from '../join/links.ts';
import { type Sighting, VIA } from '../join/sighting.ts';
import { pinBookmarks, pinOfTurn } from './bookmark-pins.ts';
import type { Delivery } from './delivery.ts';
import { recordEnding } from './ending.ts';
import { Inheritance, seniorityOf } from './inheritance.ts';
import type { PriceBook } from './models.ts';
import { demoted, stepsOfLog } from './older-reading.ts';
import type { Mark } from './pages.ts';
import { RunJournal } from './run-journal.ts';
import { newRunState } from './run-state.ts';
import { newSessionState, readState, type SessionState, stateJson } from './session-state.ts';
import { openingOf, startEvent } from './setup.ts';
import { StoredSteps } from './stored-steps.ts';
import { writePages } from './write-pages.ts';

const LONGEST_TITLE = 200;
/** The kinds of source that tell of each call. */
const IN_FULL = VIA.log | VIA.proxy | VIA.otlp;

export interface UpdateOptions {
  prices: PriceBook;
  /** Whether the run may yet go on, and so gets no ending. */
  isOpen: boolean;
  /** Writes every event again, though no step has changed. */
  whole?: boolean;
}

/**
 * Brings one run up to date with what its sources deliver, within a write transaction. The end of its log is taken
 * apart into steps, joined with the new ones, and written again from the page where the two first differ. So the log is
 * always the one that all of its steps would give, had they come at once.
 */
export class SessionUpdate {
  /** Null for a new run. */
  private readonly stored: StoredSteps | null;
  private readonly row?: SessionRow;
  private readonly start?: RunEvent<'run_started'>;
  /** Whether all that an older reader gave is being dropped. */
  private isAfresh = false;

  constructor(
    private readonly store: Store,
    private readonly id: string,
    private readonly options: UpdateOptions,
  ) {
    const found = store.find(id);
    this.stored = found && new StoredSteps(store.db, store.writable(found.lineage.run, id));
    this.row = this.stored?.tables.row();
    this.start = found?.log.get(1) as RunEvent<'run_started'> | undefined;
  }

  /** True where the run is new or has changed. */
  apply(deliveries: readonly Delivery[]): boolean {
    const { store, id, stored, row } = this;
    const { prices } = this.options;
    const source = deliveries[0]?.origin.source;
    const state = this.start ? readState(row?.state, this.start) : source && newSessionState(source);
    if (!state || (!row && deliveries.every(({ steps, afresh }) => steps.length === 0 && !(stored && afresh))))
      return false;

    let { before, after } = this.joined(state, deliveries);
    const found = openingOf(after, (sighting) => stored?.withText(sighting) ?? sighting);
    const { goal = found.goal, model = found.model, time = found.time } = this.hasFirstPage() ? found : state.opening;
    state.opening = { goal, model, time };
    const start = startEvent(state.source, state.facts, state.opening, {
      prices,
      importedAt: this.start?.time ?? Date.now(),
    });
    const key = (stored?.run ?? store.create(id, start, { masked: 0 })).lineage.run;

    const seniority = seniorityOf(id, state, after.at(-1));
    const inheritance = new Inheritance(store.db, key, state);
    if (stored && this.isAfresh) {
      inheritance.forgetAll();
      state.firstCall = pinOfTurn(stored.run, 1);
    }
    if (row?.unsettled) state.inherited ??= '';
    inheritance.replace(this.isAfresh ? [] : before, after);
    const isOutdated =
      [inheritance.settle(seniority, row?.seniority), this.options.whole, state.derived !== DERIVED_VERSION].some(
        Boolean,
      ) ||
      (this.start !== undefined && JSON.stringify(start) !== JSON.stringify(this.start));
    if (stored && isOutdated) {
      const earlier = stored.loadFrom(1);
      [before, after] = [earlier.concat(before), earlier.concat(after)];
    }

    const same = isOutdated ? 0 : sharedStart(before, after);
    const changed = !stored || isOutdated || same < before.length || same < after.length;
    if (changed) this.write(key, state, { start, after, same, amends: same < before.length }, inheritance);
    else if (stored) this.end(stored.run, state);
    const renamed = this.rename(key, state);
    const isEmpty = after.length === 0 && this.hasFirstPage();
    const saved: SessionRow = { seniority, unsettled: isEmpty ? 1 : null, state: stateJson(state) };
    if (JSON.stringify(saved) !== JSON.stringify(row)) new SessionTables(store.db, key).putRow(saved);
    return changed || renamed;
  }

  private hasFirstPage(): boolean {
    return (this.stored?.pages[0]?.seq ?? 1) === 1;
  }

  /** The stored steps that the deliveries may change, and what they become. */
  private joined(state: SessionState, deliveries: readonly Delivery[]): { before: Sighting[]; after: Sighting[] } {
    const { stored } = this;
    let told = deliveries.flatMap(({ steps }) => steps);
    const grown = deliveries.flatMap((delivery) => delivery.grown ?? []);
    const version = deliveries.reduce((most, delivery) => Math.max(most, delivery.version ?? 0), state.version);
    const isOlder = stored !== null && (!this.row || (version > state.version && (state.kinds & VIA.log) > 0));
    if (isOlder) state.kinds |= VIA.kept;
    this.isAfresh = (state.kinds & VIA.kept) > 0 && deliveries.some(({ afresh }) => afresh);
    state.version = version;
    for (const { facts, origin, via, steps, mayBeRecorded } of deliveries) {
      if (mayBeRecorded) state.mayBeRecorded = true;
      if (!steps.every(isOutline)) state.kinds |= VIA[via];
      if (facts) state.facts = joinFacts(state.facts, { notRecorded: origin.notRecorded, ...facts }, via);
    }
    const endsOutline = state.outlined && (state.kinds & IN_FULL) > 0;
    if (state.kinds & IN_FULL) {
      told = told.filter((sighting) => !isOutline(sighting));
      delete state.outlined;
    } else if (told.some(isOutline)) state.outlined = true;
    if (!stored) return { before: [], after: arrange(join([], told, (sighting) => sighting)) };

    if (!this.row) stored.adopt(stepsOfLog(stored.run));
    else if (isOlder || this.isAfresh || endsOutline) stored.loadFrom(1);
    else stored.reach(told, [...told.flatMap((sighting) => linksOf(sighting, state.kinds)), ...grown.map(endOf)]);
    const before = stored.steps;
    let known = before.filter(({ tentative }) => !tentative || !grown.includes(tentative));
    if (endsOutline) known = known.filter((sighting) => !isOutline(sighting));
    if (isOlder) known = demoted(known.map(stored.withText));
    if (this.isAfresh) {
      known = known.flatMap((each) => (each.seen === VIA.kept ? [] : [{ ...each, seen: each.seen & ~VIA.kept }]));
      state.kinds &= ~VIA.kept;
    }
    return { before, after: arrange(join(known, told, stored.withText)) };
  }

  /** The first `same` steps of `after` are as they were stored. */
  private write(
    key: number,
    state: SessionState,
    change: { start: RunEvent<'run_started'>; after: Sighting[]; same: number; amends: boolean },
    inheritance: Inheritance,
  ): void {
    const { store, stored } = this;
    const { db } = store;
    let steps = change.after;
    let mark: Mark | null = null;
    let repin: ((run: StoredRun) => void) | undefined;
    if (stored) {
      const { page, skipped } = stored.pageOfStep(change.same - 1);
      steps = stored.detach(steps.slice(skipped));
      mark = page?.mark ?? null;
      repin = pinBookmarks(db, stored.run);
      stored.run.views.touch();
      if (change.amends || stored.run.views.digest()?.ending) newEdition(db, key);
      stored.tables.dropPages(page?.seq ?? 1, page !== stored.pages.at(-1));
      rewind(db, stored.run, mark);
    }

    const run = store.writable(key, this.id);
    if (stored && !mark) run.append(change.start);
    const journal = new RunJournal(run, change.start.setup, mark?.state ?? newRunState());
    const around = { prices: this.options.prices, ownerOf: inheritance.ownerOf };
    writePages(journal, new SessionTables(db, key), { steps, isFirst: !mark }, around);
    state.end = { turn: journal.state.turn, rest: journal.state.rest };
    state.derived = DERIVED_VERSION;
    if (!this.options.isOpen) recordEnding(journal.batch, state);
    journal.batch.finish();
    repin?.(run);
  }

  private end(run: StoredRun, state: SessionState): void {
    if (this.options.isOpen) return;
    const batch = run.batch(false);
    recordEnding(batch, state);
    batch.finish();
  }

  /** A name that the person gave the run stays. */
  private rename(key: number, state: SessionState): boolean {
    const title = state.facts.values.title && preview(state.facts.values.title, LONGEST_TITLE);
    if (!title || title === state.title) return false;
    const run = this.store.writable(key, this.id);
    const isOurs = [null, state.title].includes(run.views.digest()?.title);
    state.title = title;
    if (isOurs) run.rename(title);
    return isOurs;
  }
}

function isOutline({ step }: Sighting): boolean {
  return step.outline !== undefined;
}

function sharedStart(before: readonly Sighting[], after: readonly Sighting[]): number {
  const differs = before.findIndex((sighting, at) => sighting !== after[at]);
  return differs === -1 ? before.length : differs;
}

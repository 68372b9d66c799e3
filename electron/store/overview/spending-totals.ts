import { dayOf, startOfDay } from '../../../shared/analysis/overview/days.ts';
import { type OriginsReport, sumOrigins } from '../../../shared/analysis/overview/origins.ts';
import {
  type Cell,
  firstDayOf,
  matching,
  type OverviewFilter,
  type OverviewReport,
  projectOf,
  reportOf,
  type TurnOrder,
} from '../../../shared/analysis/overview/report.ts';
import { addSpending, figuresOf, type Spending } from '../../../shared/analysis/overview/spending.ts';
import type { OriginsQuery, SpentTurn, TurnsQuery } from '../../../shared/api/overview.ts';
import type { RouteOutputs } from '../../../shared/api/routes.ts';
import type { TokenTotals } from '../../../shared/events/usage.ts';
import type { Store } from '../store.ts';
import { indexCalls } from './call-index.ts';
import { RunOrigins, type StoredRunRow } from './run-origins.ts';

/** Every time zone's midnight falls on one of these. */
const QUARTER_HOUR_MS = 900_000;

/** The overview's other questions wait this long at most, and for the run that is being read. */
const READING_MS = 700;

const SUMS = `
  sum(calls) AS calls, sum(input) AS input, sum(cache_read) AS cacheRead, sum(cache_write) AS cacheWrite,
  sum(output) AS output, sum(usd) AS usd,
  total(calls * (usd IS NULL)) AS unpriced, total(max(calls, 1) * (usd IS NOT NULL AND NOT complete)) AS inexact,
  total(calls * (prompt IS NOT NULL)) AS cacheReported, total(prompt) AS promptTokens,
  total(iif(prompt IS NULL, 0, cache_read)) AS cachedTokens,
  count(missed) AS judged, total(missed) AS misses, total(missed AND lost IS NULL) AS unpricedMisses,
  total(lost) AS missUsd`;

const RANKS: Record<TurnOrder, string> = {
  cost: 'sum(usd)',
  cache: 'sum(prompt - cache_read)',
  lost: 'sum(lost)',
};

type Sums = Omit<Spending, 'usage'> & TokenTotals;

/** Answers the overview's questions on the calling thread. Only the runs that changed are read again. */
export class SpendingTotals {
  private readonly runs = new Map<number, StoredRunRow & { cells: Cell[] }>();
  private readonly runOrigins: RunOrigins;
  private revision = -1;

  constructor(private readonly store: Store) {
    this.runOrigins = new RunOrigins(store);
  }

  report(filter: OverviewFilter, now = Date.now()): OverviewReport {
    return reportOf(matching(this.cells(), filter, now));
  }

  turns(query: TurnsQuery, now = Date.now()): RouteOutputs['GET /api/overview/turns'] {
    const { ledger, order, day, model = null } = query;
    const cells = matching(this.cells(), query, now).filter(
      (cell) => cell.ledger === ledger && (order !== 'lost' || cell.spending.misses > 0),
    );
    const first = day ?? firstDayOf(query, now);
    const turns = `
      FROM spent_calls WHERE run IN (SELECT value FROM json_each(?)) AND seq > 0 AND simulated = ? AND time >= ? AND time < ?
      AND model = coalesce(?, model) GROUP BY run, turn ${order === 'lost' ? 'HAVING max(missed)' : ''}`;
    const values = [
      JSON.stringify([...new Set(cells.map(({ run }) => run))]),
      Number(ledger === 'simulated'),
      first ? startOfDay(first) : 0,
      day ? startOfDay(day, 1) : Number.MAX_SAFE_INTEGER,
      model,
    ];
    const { db } = this.store;
    const rows = db.all<Sums & Pick<SpentTurn, 'turn' | 'seq' | 'time' | 'model'> & { run: number }>(
      `SELECT run, turn, coalesce(max(iif(missed, seq, NULL)), max(seq)) AS seq, min(time) AS time,
       group_concat(DISTINCT model) AS model, ${SUMS} ${turns}
       ORDER BY ${RANKS[order]} DESC NULLS LAST, min(time) DESC, run, turn LIMIT ?`,
      ...[...values, query.count],
    );
    return {
      total: db.get<{ total: number }>(`SELECT count(*) AS total FROM (SELECT 1 ${turns})`, ...values)?.total ?? 0,
      turns: rows.map(({ run, turn, seq, time, model, ...sums }) => ({
        ...{ run: this.runs.get(run)?.id ?? '', turn, seq, time, model },
        ...figuresOf(spendingOf(sums)),
      })),
    };
  }

  /** Each call reads some more of the period's runs. Only the last has sums. */
  async origins(query: OriginsQuery, now = Date.now(), forMs = READING_MS): Promise<OriginsReport> {
    const { ledger, top } = query;
    const cells = matching(this.cells(), query, now).filter((cell) => cell.ledger === ledger);
    const runs = [...new Set(cells.map(({ run }) => run))].flatMap((key) => this.runs.get(key) ?? []);
    const left = await this.runOrigins.read(runs, forMs);
    const progress = { read: runs.length - left, runs: runs.length };
    if (left > 0) return { ...progress, sums: null };
    const first = firstDayOf(query, now) ?? '';
    const parts = runs.flatMap((run) =>
      (this.runOrigins.daysOf(run) ?? [])
        .filter((part) => part.day >= first && part.ledger === ledger)
        .map(({ spent }) => ({ run: run.id, project: projectOf(run.workspace), spent })),
    );
    return { ...progress, sums: sumOrigins(parts, top) };
  }

  private cells(): Cell[] {
    const { store, revision: since } = this;
    const revision = store.revision();
    const deleted = store.db.all<{ key: number }>('SELECT key FROM runs WHERE deleted > ?', since);
    for (const { key } of deleted) {
      this.runs.delete(key);
      this.runOrigins.forget(key);
    }
    const changed = store.db.all<StoredRunRow>(
      `SELECT key, id, edition, digest ->> 'lastSeq' AS lastSeq, digest ->> 'workspace' AS workspace
       FROM digests JOIN runs ON key = run WHERE revision > ? OR run NOT IN (SELECT run FROM spent_until)`,
      since,
    );
    for (const row of changed) {
      const run = store.find(row.id);
      if (!run) continue;
      indexCalls(store, run, row.lastSeq);
      const known = this.runs.get(row.key);
      if (known?.lastSeq === row.lastSeq && known.edition === row.edition) continue;
      this.runs.set(row.key, { ...row, cells: this.cellsOf(row) });
    }
    this.revision = revision;
    return [...this.runs.values()].flatMap(({ cells }) => cells);
  }

  private cellsOf({ key: run, workspace }: StoredRunRow): Cell[] {
    const project = projectOf(workspace);
    const rows = this.store.db.all<Sums & { model: string; simulated: number; time: number }>(
      `SELECT model, simulated, min(time) AS time, ${SUMS} FROM spent_calls WHERE run = ?
       GROUP BY model, simulated, time / ${QUARTER_HOUR_MS}`,
      run,
    );
    const cells = new Map<string, Cell>();
    for (const { model, simulated, time, ...sums } of rows) {
      const day = dayOf(time);
      const name = `${day} ${simulated} ${model}`;
      const known = cells.get(name);
      const spending = spendingOf(sums);
      if (known) known.spending = addSpending(known.spending, spending);
      else cells.set(name, { run, day, model, project, ledger: simulated ? 'simulated' : 'real', spending });
    }
    return [...cells.values()];
  }
}

function spendingOf({ input, cacheRead, cacheWrite, output, ...rest }: Sums): Spending {
  return { ...rest, usage: { input, cacheRead, cacheWrite, output } };
}

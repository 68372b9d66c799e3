import type { CacheReport, CallCost } from '../../../shared/events/cost.ts';
import type { EventType, RunEvent } from '../../../shared/events/events.ts';
import type { IgnoredBy } from '../../../shared/events/handlers.ts';
import type { ModelSpec } from '../../../shared/events/models.ts';
import { promptTokens, type TokenTotals } from '../../../shared/events/usage.ts';
import { ownUsd } from '../../../shared/run/cost-bound.ts';
import { billedUsage } from '../../../shared/run/projection/bill.ts';
import { FENCE } from '../blobs.ts';
import { expanded } from '../compact-events.ts';
import type { Store } from '../store.ts';
import type { StoredRun } from '../stored-run.ts';

/** Keeps each write transaction short. */
const EVENTS_AT_ONCE = 5000;

interface EventRow {
  seq: number;
  turn: number;
  time: number;
  type: EventType;
  data: string;
  repriced: string | null;
}

interface Outcome {
  usage: TokenTotals | null;
  cost: Pick<CallCost, 'usd' | 'complete'> | null;
  cache: CacheReport | null;
}

/** Brings the table `spent_calls` up to event `lastSeq`. A fork's inherited calls stay with the run that paid for them. */
export function indexCalls(store: Store, run: StoredRun, lastSeq: number): void {
  const { db } = store;
  const key = run.lineage.run;
  const indexed = (): number => db.get<{ seq: number }>('SELECT seq FROM spent_until WHERE run = ?', key)?.seq ?? 0;
  if (indexed() >= lastSeq) return;
  const { model } = run.setup();
  while (indexed() < lastSeq) {
    db.write(() => {
      const from = indexed();
      const to = Math.max(from, Math.min(lastSeq, from + EVENTS_AT_ONCE));
      const rows = db.all<EventRow>(
        `SELECT seq, turn, time, type, data, repriced FROM events WHERE run = ? AND seq > ? AND seq <= ?
         AND +type IN ('model_request', 'model_reply', 'model_error', 'run_totals', 'run_forked') ORDER BY seq`,
        ...[key, from, to],
      );
      const indexer = new Indexer(store, run, model);
      for (const row of rows) indexer.take(row);
      if (to === lastSeq) indexer.putStatedCost();
      db.run('INSERT OR REPLACE INTO spent_until (run, seq) VALUES (?, ?)', key, to);
    });
  }
}

class Indexer {
  private readonly requests = new Map<number, RunEvent<'model_request'>>();

  constructor(
    private readonly store: Store,
    private readonly run: StoredRun,
    private readonly model: ModelSpec,
  ) {}

  take({ data, repriced, ...header }: EventRow): void {
    // Large texts stay behind their hashes, since only counts are wanted here. Without their fences the row is JSON.
    const event: RunEvent =
      header.type === 'model_request' && (data.includes(FENCE) || data.includes('"called"'))
        ? this.run.log.get(header.seq)
        : Object.assign(
            expanded(header.type, JSON.parse(data.replaceAll(FENCE, ''))),
            repriced && JSON.parse(repriced),
            header,
          );
    switch (event.type) {
      case 'model_request':
        this.requests.set(event.seq, event);
        break;
      case 'model_reply':
        if (event.inherited) break;
        // A reply that grew is recorded again in full, and so takes the place of its earlier row.
        this.putCall(event.request, { usage: billedUsage(event.reply), cost: event.cost, cache: event.cache });
        break;
      case 'model_error': {
        const { failure, cost } = event;
        // A call that was stopped or broke off may be billed without our being told how much.
        const unreported = failure === null || failure.kind === 'incomplete_stream';
        const billed = failure?.usage && cost ? { ...cost, complete: cost.complete && !unreported } : null;
        if (billed || unreported)
          this.putCall(event.request, { usage: failure?.usage ?? null, cost: billed, cache: null });
        break;
      }
      case 'run_totals': {
        const calls = Math.max(1, this.clear());
        this.put({ ...event, turn: null }, this.model, calls, { usage: event.usage, cost: event.cost, cache: null });
        break;
      }
      case 'run_forked':
        // A fork that was read from a file stores what it inherited among its own events.
        this.clear();
        break;
      default:
        event satisfies IgnoredBy<'overview'>;
    }
  }

  /** What the client's own total adds to the calls that have a price, as one inexact row that is no call. */
  putStatedCost(): void {
    this.store.db.run('DELETE FROM spent_calls WHERE run = ? AND seq = 0', this.run.lineage.run);
    const digest = this.run.views.digest();
    if (!digest?.incompleteCost?.some(({ kind }) => kind === 'stated' || kind === 'unlogged')) return;
    const cost = { usd: (digest.cost.usd ?? 0) - (ownUsd(digest) ?? 0), complete: false };
    this.put({ seq: 0, turn: null, time: digest.startedAt }, this.model, 0, { usage: null, cost, cache: null });
  }

  /** Returns the number of calls removed. */
  private clear(): number {
    const sql = 'DELETE FROM spent_calls WHERE run = ? RETURNING calls';
    return this.store.db.all<{ calls: number }>(sql, this.run.lineage.run).reduce((sum, { calls }) => sum + calls, 0);
  }

  private putCall(seq: number, outcome: Outcome): void {
    const request = this.requests.get(seq) ?? this.run.log.get(seq);
    if (request?.type === 'model_request') this.put(request, request.called?.model ?? this.model, 1, outcome);
  }

  private put(
    { seq, turn, time }: { seq: number; turn: number | null; time: number },
    model: ModelSpec,
    calls: number,
    { usage, cost, cache }: Outcome,
  ): void {
    const missed = cache && cache.verdict !== 'unknown' ? Number(cache.verdict === 'miss') : null;
    this.store.db.run(
      'INSERT OR REPLACE INTO spent_calls VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)',
      ...[this.run.lineage.run, seq, turn, time, model.name, Number(model.provider === 'offline'), calls],
      ...[usage?.input, usage?.cacheRead, usage?.cacheWrite, usage?.output].map((count) => count ?? null),
      usage && usage.cacheRead !== null ? promptTokens(usage) : null,
      ...[cost?.usd ?? null, Number(cost?.complete ?? false), missed, missed ? (cache?.miss?.usdLost ?? null) : null],
    );
  }
}

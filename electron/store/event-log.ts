import type { EventDraft, EventHeader, EventType, RunEvent } from '../../shared/events/events.ts';
import type { MeasuredSegment } from '../../shared/events/request.ts';
import type { LogReader, SeqRange } from '../../shared/run/reader/reader.ts';
import type { Blobs, BlobUse } from './blobs.ts';
import { compacted, expanded } from './compact-events.ts';
import { type Database, ROWS_A_STATEMENT } from './database.ts';
import { END, type Lineage, type LogRange } from './lineage.ts';
import { type StoredTree, TreeReader, writeTree } from './request-tree.ts';

type EventRow = [
  seq: number,
  turn: number,
  time: number,
  agent: string,
  parentAgent: string | null,
  type: EventType,
  data: string,
  /** The hash of a request's tree, or of a result's text where that is kept apart. */
  body: string | null,
  /** Fields that take the place of the recorded ones, by a price that became known later. */
  repriced: string | null,
];

export type Repriced = Partial<EventDraft<'model_reply' | 'model_error' | 'run_totals' | 'diagnostic'>>;

type Called = NonNullable<EventDraft<'model_request'>['called']>;

const PAGE = 500;
const LARGE_IN_FOREIGN_LOG = 1500;
/** A tool's arguments are both in the reply and in the call. */
const LARGE_IN_CALL = 500;
// `OR FAIL` spares SQLite a journal for each statement. A failure takes back the whole transaction anyway.
const INSERT = 'INSERT OR FAIL INTO events (run, seq, turn, time, agent, parent_agent, type, data, body) VALUES';
const COLUMNS = 9;
const SELECT = 'SELECT seq, turn, time, agent, parent_agent, type, data, body, repriced FROM events';

/** The events of one run, with the body of each request. */
export class EventLog implements LogReader {
  private readonly trees: TreeReader;
  private lastTree: StoredTree | null = null;
  /** The values of rows that wait for `flush`. */
  private queued: unknown[] = [];
  /** For each model but the run's own, the request that spells it out with its price. */
  private readonly spelledOut = new Map<Called['model'], { price: Called['price']; seq: number }>();

  constructor(
    private readonly db: Database,
    private readonly blobs: Blobs,
    private readonly lineage: Lineage,
  ) {
    this.trees = new TreeReader(blobs);
  }

  /** Call inside a write transaction, and `rolledBack` if that fails. */
  insert(event: RunEvent, segments?: readonly MeasuredSegment[]): void {
    const { seq, turn, time, agent, parentAgent, type, ...data } = event;
    const use = { run: this.lineage.run, seq };
    this.queue(event, type, this.blobs.pack(use, JSON.stringify(data)), this.treeOf(use, segments));
    this.flush();
  }

  /**
   * For a foreign log; `flush` before the transaction ends. Its short texts stay in their rows, since few of them come
   * again in a recorded request. Where no request is recorded, a long result is not even escaped to match one.
   */
  insertDraft(
    header: EventHeader,
    draft: EventDraft,
    hasRequests: boolean,
    segments?: readonly MeasuredSegment[],
  ): void {
    const use = { run: this.lineage.run, seq: header.seq };
    const isApart =
      !hasRequests &&
      draft.type === 'tool_result' &&
      draft.text.length >= LARGE_IN_FOREIGN_LOG &&
      draft.text.isWellFormed();
    const large = draft.type === 'model_reply' || draft.type === 'tool_call' ? LARGE_IN_CALL : LARGE_IN_FOREIGN_LOG;
    const stored = isApart ? { ...draft, text: '' } : this.withoutKnownModel(draft, header.seq);
    const packed = this.blobs.pack(use, JSON.stringify(compacted(stored)), large);
    this.queue(header, draft.type, packed, isApart ? this.blobs.put(use, draft.text) : this.treeOf(use, segments));
  }

  flush(): void {
    const { queued } = this;
    if (queued.length === 0) return;
    this.queued = [];
    this.db.insertAll(INSERT, COLUMNS, queued);
  }

  /** Null goes back to what was recorded, which never changes. */
  reprice(seq: number, fields: Repriced | null): void {
    const sql = 'UPDATE events SET repriced = ? WHERE run = ? AND seq = ?';
    this.db.run(sql, fields && JSON.stringify(fields), this.lineage.run, seq);
  }

  rolledBack(): void {
    this.lastTree = null;
    this.spelledOut.clear();
  }

  get(seq: number): RunEvent | null {
    return this.lineage.latest(seq, seq, (span) => this.page(span)[0]);
  }

  /** In order. Many times as quick as a `get` for each. */
  getAll(seqs: readonly number[]): RunEvent[] {
    if (seqs.length === 0) return [];
    this.flush();
    const sql = `${SELECT} WHERE run = ? AND seq IN (SELECT value FROM json_each(?) WHERE value BETWEEN ? AND ?) ORDER BY seq`;
    return this.lineage.spans.flatMap(({ run, from, to }) =>
      this.toEvents(this.db.lists<EventRow>(sql, run, `[${seqs}]`, from, to)),
    );
  }

  /** Reads a page at a time, so that a long log is never in memory at once. */
  *read({ from = 1, to = END, asRecorded = false }: SeqRange & { asRecorded?: boolean } = {}): Generator<RunEvent> {
    for (const span of this.lineage.within(from, to)) {
      for (let next = span.from; ; ) {
        const events = this.page({ ...span, from: next }, asRecorded);
        yield* events;
        if (events.length < PAGE) break;
        next = (events.at(-1)?.seq ?? END) + 1;
      }
    }
  }

  ofType<T extends EventType>(type: T, turn?: number): RunEvent<T>[] {
    this.flush();
    return this.lineage.spans
      .flatMap(({ run, to }) =>
        this.db.lists<EventRow>(
          `${SELECT} INDEXED BY events_by_type
           WHERE run = ? AND type = ? AND turn BETWEEN ? AND ? AND seq <= ? ORDER BY turn, seq`,
          ...[run, type, turn ?? 0, turn ?? END, to],
        ),
      )
      .map((row) => this.toEvent(row) as RunEvent<T>);
  }

  lastBefore<T extends EventType>(type: T, seq: number): RunEvent<T> | null {
    this.flush();
    const sql = `${SELECT} WHERE run = ? AND seq <= ? AND +type = ? ORDER BY seq DESC LIMIT 1`;
    const row = this.lineage.latest(1, seq - 1, ({ run, to }) => this.db.lists<EventRow>(sql, run, to, type)[0]);
    return row && (this.toEvent(row) as RunEvent<T>);
  }

  segments(requestSeq: number): MeasuredSegment[] {
    this.flush();
    const sql = "SELECT body FROM events WHERE run = ? AND seq = ? AND type != 'tool_result'";
    return this.db.read(() => {
      const row = this.lineage.latest(requestSeq, requestSeq, ({ run }) =>
        this.db.get<{ body: string | null }>(sql, run, requestSeq),
      );
      return row?.body ? this.trees.read(row.body) : [];
    });
  }

  /** A model and its price take 600 bytes, so a request gives the `seq` of an earlier one that has the same. */
  private withoutKnownModel(draft: EventDraft, seq: number): { type: EventType; called?: Called | number } {
    if (draft.type !== 'model_request' || !draft.called) return draft;
    const { model, price } = draft.called;
    const earlier = this.spelledOut.get(model);
    if (earlier?.price === price) return { ...draft, called: earlier.seq };
    this.spelledOut.set(model, { price, seq });
    return draft;
  }

  private queue(header: EventHeader, type: EventType, packed: string, body: string | null): void {
    const { seq, turn, time, agent, parentAgent } = header;
    this.queued.push(this.lineage.run, seq, turn, time, agent, parentAgent, type, packed, body);
    if (this.queued.length === COLUMNS * ROWS_A_STATEMENT) this.flush();
  }

  private treeOf(use: BlobUse, segments?: readonly MeasuredSegment[]): string | null {
    if (!segments) return null;
    this.lastTree = writeTree(this.blobs, use, segments, this.lastTree);
    return this.lastTree.root;
  }

  private page({ run, from, to }: LogRange, asRecorded = false): RunEvent[] {
    this.flush();
    const sql = `${SELECT} WHERE run = ? AND seq BETWEEN ? AND ? ORDER BY seq LIMIT ${PAGE}`;
    return this.toEvents(this.db.lists<EventRow>(sql, run, from, to), asRecorded);
  }

  /** Outside a transaction, SQLite would take and release its lock for each stored text. */
  private toEvents(rows: readonly EventRow[], asRecorded = false): RunEvent[] {
    const convert = (): RunEvent[] => rows.map((row) => this.toEvent(row, asRecorded));
    return rows.length > 1 ? this.db.read(convert) : convert();
  }

  private toEvent(
    [seq, turn, time, agent, parentAgent, type, data, body, repriced]: EventRow,
    asRecorded = false,
  ): RunEvent {
    const fields = expanded(type, JSON.parse(this.blobs.unpack(data)), { seq, turn, time, agent, parentAgent, type });
    if (repriced && !asRecorded) Object.assign(fields, JSON.parse(repriced));
    if (typeof fields.called === 'number')
      fields.called = (this.get(fields.called) as RunEvent<'model_request'>).called;
    if (body && type === 'tool_result') fields.text = this.blobs.get(body);
    return fields as unknown as RunEvent;
  }
}

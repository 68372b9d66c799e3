import { facetOf } from '../../shared/analysis/playback/filter.ts';
import type { RowPlace } from '../../shared/run/outline-views.ts';
import { callRow, type ViewTables } from '../../shared/run/projection/project.ts';
import type { CallStart } from '../../shared/run/projection/rows.ts';
import type { MemoryHistory } from '../../shared/run/reader/memory-history.ts';
import type { LogReader, ViewReader } from '../../shared/run/reader/reader.ts';
import type { MemoryDiff, RunDigest, StreamingReply, TraceRow, TurnTotals } from '../../shared/run/views.ts';
import type { Database } from './database.ts';
import { END, type Lineage } from './lineage.ts';
import { putListEntry } from './list-entry.ts';

const REVISION = "(SELECT value FROM counters WHERE name = 'revision')";
const ROWS = 'SELECT position, seq, row AS json, end_seq AS endSeq FROM trace_rows';

/** A row, or only where a call's two events are. Those are in other agents' runs, which have no forks. */
export interface StoredRow {
  position: number;
  seq: number;
  json: string | null;
  endSeq: number | null;
}

/**
 * A run's derived tables, all of which can be rebuilt from the log. A fork reads its ancestors' rows and turns, and
 * stores one of them again only to change it.
 */
export class RunViews implements ViewTables, ViewReader {
  private readonly run: number;

  constructor(
    private readonly db: Database,
    private readonly log: LogReader,
    private readonly memory: MemoryHistory,
    private readonly lineage: Lineage,
  ) {
    this.run = lineage.run;
  }

  /** Tells every process that watches the store that this run changed. Call it first in a write. */
  touch(): void {
    this.db.run("UPDATE counters SET value = value + 1 WHERE name = 'revision'");
    this.db.run(`UPDATE digests SET revision = ${REVISION} WHERE run = ?`, this.run);
  }

  digest(): RunDigest | null {
    return this.one('SELECT digest AS json FROM digests WHERE run = ?', this.run);
  }

  putDigest(digest: RunDigest): void {
    this.db.run(
      `INSERT INTO digests (run, revision, digest) VALUES (?, ${REVISION}, ?)
       ON CONFLICT (run) DO UPDATE SET digest = excluded.digest`,
      ...[this.run, JSON.stringify(digest)],
    );
    putListEntry(this.db, this.run, digest);
  }

  streaming(): StreamingReply | null {
    return this.one('SELECT streaming AS json FROM digests WHERE run = ?', this.run);
  }

  putStreaming(reply: StreamingReply | null): void {
    this.db.run('UPDATE digests SET streaming = ? WHERE run = ?', reply && JSON.stringify(reply), this.run);
  }

  rows(from: number, count: number): TraceRow[] {
    const sql = `${ROWS} WHERE run = ? AND +seq <= ? AND position BETWEEN ? AND ?`;
    const rows = this.lineage.spans.flatMap(({ run, to }) =>
      this.db.all<StoredRow>(sql, run, to, from, from + count - 1).map((row) => this.toRow(row)),
    );
    return lastOfEach(rows, ({ index }) => index);
  }

  rowOpenedBy(seq: number): TraceRow | null {
    // Left to choose, SQLite walks every row of the run by the primary key.
    const sql = `${ROWS} INDEXED BY trace_rows_by_seq WHERE run = ? AND seq = ?`;
    return this.lineage.latest(seq, END, ({ run }) => {
      const row = this.db.get<StoredRow>(sql, run, seq);
      return row && this.toRow(row);
    });
  }

  places(from: number): RowPlace[] {
    const sql = `SELECT json_group_array(json_array(facet, seq, turn, agent) ORDER BY position) AS json
                 FROM trace_rows CROSS JOIN events USING (run, seq)
                 WHERE run = ? AND position >= ? AND +seq BETWEEN ? AND ?`;
    return this.lineage.spans.flatMap((span) => this.one<RowPlace[]>(sql, span.run, from, span.from, span.to) ?? []);
  }

  putRow(row: TraceRow): void {
    this.db.run(
      `INSERT OR REPLACE INTO trace_rows (run, position, seq, revision, facet, row)
       VALUES (?, ?, ?, ${REVISION}, ?, ?)`,
      ...[this.run, row.index, row.seq, facetOf(row), JSON.stringify(row)],
    );
  }

  /** For rows that are not stored yet, in order. Only the first has a revision, as readers ask for the first change. */
  addRows(rows: readonly (StoredRow & { facet: string })[]): void {
    const revision = this.db.get<{ value: number }>(`SELECT ${REVISION} AS value`)?.value;
    const values: unknown[] = [];
    for (const { position, seq, facet, json, endSeq } of rows)
      values.push(this.run, position, seq, values.length === 0 ? revision : null, facet, json, endSeq);
    this.db.insertAll(
      'INSERT OR FAIL INTO trace_rows (run, position, seq, revision, facet, row, end_seq) VALUES',
      7,
      values,
    );
  }

  firstRowChangedSince(revision: number): number | null {
    const row = this.db.get<{ position: number | null }>(
      'SELECT min(+position) AS position FROM trace_rows WHERE run = ? AND revision > ?',
      ...[this.run, revision],
    );
    return row?.position ?? null;
  }

  turns(from: number, to = END): TurnTotals[] {
    const turns = this.turnsBySpan(from, to).flatMap((json): TurnTotals[] => JSON.parse(json));
    return lastOfEach(turns, ({ turn }) => turn);
  }

  /** The same as JSON. The chart asks for every turn, and parsing them would take longer than reading them. */
  turnsJson(from: number, to = END): string {
    if (this.lineage.spans.length > 1) return JSON.stringify(this.turns(from, to));
    return this.turnsBySpan(from, to).join('');
  }

  private turnsBySpan(from: number, to: number): string[] {
    const sql = `SELECT group_concat(totals) AS list FROM (
                   SELECT totals FROM turn_totals WHERE run = ? AND seq <= ? AND turn BETWEEN ? AND ? ORDER BY turn)`;
    return this.lineage.spans.map(
      (span) => `[${this.db.get<{ list: string | null }>(sql, span.run, span.to, from, to)?.list ?? ''}]`,
    );
  }

  turn(turn: number): TurnTotals | null {
    return this.turns(turn, turn)[0] ?? null;
  }

  putTurn(totals: TurnTotals, seq: number): void {
    this.db.run(
      `INSERT INTO turn_totals (run, turn, seq, totals) VALUES (?, ?, ?, ?)
       ON CONFLICT (run, turn) DO UPDATE SET totals = excluded.totals`,
      ...[this.run, totals.turn, seq, JSON.stringify(totals)],
    );
  }

  /** For turns that are not stored yet. */
  addTurns(turns: readonly { totals: TurnTotals; seq: number }[]): void {
    const values: unknown[] = [];
    for (const { totals, seq } of turns) values.push(this.run, totals.turn, seq, JSON.stringify(totals));
    this.db.insertAll('INSERT OR FAIL INTO turn_totals (run, turn, seq, totals) VALUES', 4, values);
  }

  memoryDiff(seq: number): MemoryDiff {
    return this.memory.diff(seq);
  }

  private one<T>(sql: string, ...values: unknown[]): T | null {
    const json = this.db.get<{ json: string | null }>(sql, ...values)?.json;
    return json ? JSON.parse(json) : null;
  }

  private toRow({ position, seq, json, endSeq }: StoredRow): TraceRow {
    if (json !== null) return JSON.parse(json);
    return callRow(position, this.log.get(seq) as CallStart, this.log.get(endSeq ?? 0));
  }
}

/** In the order of their keys. A later run's entry wins. */
function lastOfEach<T>(entries: T[], keyOf: (entry: T) => number): T[] {
  return [...new Map(entries.map((entry) => [keyOf(entry), entry])).values()].sort((a, b) => keyOf(a) - keyOf(b));
}

import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { UserError } from '../../shared/base/errors.ts';
import type { Store } from './store.ts';
import type { StoredRun } from './stored-run.ts';

const QUICKLY = { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } };

/** JSON texts by name, worked out from a run's events up to `seq`. */
export interface AnswerSet {
  edition: number;
  seq: number;
  texts: Record<string, string>;
}

/** A row of the table `folds`, for the run with this key. */
export type KeptFold = { key: number; edition: number; seq: number; name: string; result: Buffer | string };

/** Null unless it is of the run as it stands. */
export function keptAnswer({ db }: Store, run: StoredRun, name: string): string | null {
  const sql = 'SELECT result FROM folds WHERE run = ? AND name = ? AND seq = ?';
  const kept = db.get<{ result: Buffer }>(sql, run.lineage.run, name, run.digest().lastSeq);
  return kept ? brotliDecompressSync(kept.result).toString() : null;
}

/** The last that was kept, of whatever edition, with the number of events that it covers. */
export function earlierAnswer({ db }: Store, run: StoredRun, name: string): { seq: number; text: string } | null {
  const sql = 'SELECT abs(seq) AS seq, result FROM folds WHERE run = ? AND name = ?';
  const kept = db.get<{ seq: number; result: Buffer }>(sql, run.lineage.run, name);
  return kept ? { seq: kept.seq, text: brotliDecompressSync(kept.result).toString() } : null;
}

export function keepAnswers(store: Store, run: StoredRun, { edition, seq, texts }: AnswerSet): void {
  const packed = Object.entries(texts).map(([name, text]) => ({ name, result: brotliCompressSync(text, QUICKLY) }));
  keepFolds(
    store,
    packed.map((answer) => ({ key: run.lineage.run, edition, seq, ...answer })),
  );
}

/** Leaves out those of a run that has been amended or deleted meanwhile. */
export function keepFolds({ db }: Store, folds: readonly KeptFold[]): void {
  const sql = `INSERT OR REPLACE INTO folds (run, name, seq, result)
    SELECT key, ?, ?, ? FROM runs WHERE key = ? AND edition = ? AND deleted IS NULL`;
  try {
    db.write(() => {
      for (const { name, seq, result, key, edition } of folds) db.run(sql, name, seq, result, key, edition);
    });
  } catch (error) {
    // A store that cannot be written can still be read, and they are then worked out again.
    if (!(error instanceof UserError)) throw error;
  }
}

/** The runs of that length that changed after a revision, and lack any of those answers. The last to change comes last. */
export function runsLacking({ db }: Store, names: readonly string[], revision: number, leastEvents: number): string[] {
  const sql = `SELECT id FROM digests JOIN runs ON key = run
    WHERE revision > ? AND digest ->> 'lastSeq' >= ? AND ? > (
      SELECT count(*) FROM folds
      WHERE folds.run = runs.key AND name IN (SELECT value FROM json_each(?)) AND seq = digest ->> 'lastSeq')
    ORDER BY revision`;
  return db.all<{ id: string }>(sql, revision, leastEvents, names.length, JSON.stringify(names)).map(({ id }) => id);
}

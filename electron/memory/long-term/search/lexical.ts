import type { Database } from '../../../store/database.ts';
import { type Filter, PASSES, type Scores, valuesOf } from '../records/filter.ts';
import type { Row } from '../records/rows.ts';
import { matchAny, wordsOf } from '../records/terms.ts';

const SHARED_WORDS = 0.6;
const PROBES = 8;
const CANDIDATES = 10;

/** The best records by BM25, best first. */
export function lexicalScores(db: Database, terms: readonly string[], filter: Filter, count: number): Scores {
  if (terms.length === 0) return new Map();
  const rows = db.all<{ id: number; score: number }>(
    `SELECT id, -bm25(words) AS score FROM words CROSS JOIN records INDEXED BY records_reach ON id = words.rowid
     WHERE words MATCH ? AND ${PASSES} ORDER BY score DESC, id DESC LIMIT ?`,
    ...[matchAny(terms), ...valuesOf(filter), count],
  );
  return new Map(rows.map(({ id, score }) => [id, score]));
}

/** Records that share most of a text's words. One changed word can turn a fact around, so none counts as the same. */
export function similarTo(db: Database, text: string, workspace: string | null, hidden: readonly number[]): Row[] {
  const words = new Set(wordsOf(text));
  // Long words are rare, and so quick to look up.
  const probes = [...words].sort((a, b) => b.length - a.length).slice(0, PROBES);
  return [...lexicalScores(db, probes, { reach: workspace ?? '', kind: null, hidden }, CANDIDATES).keys()]
    .flatMap((key) => db.get<Row>('SELECT * FROM records WHERE id = ?', key) ?? [])
    .filter((row) => {
      const others = wordsOf(row.text);
      const shared = others.filter((word) => words.has(word)).length;
      return shared / (words.size + others.length - shared) >= SHARED_WORDS;
    })
    .slice(0, 3);
}

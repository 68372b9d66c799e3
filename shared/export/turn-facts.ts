import { groupBy } from '../base/collections.ts';
import { isInherited } from '../run/parents.ts';
import type { RunReader } from '../run/reader/reader.ts';
import type { TraceRow, TurnTotals } from '../run/views.ts';

export interface TurnFacts {
  totals: TurnTotals;
  rows: TraceRow[];
  /** True for a turn that was billed to another run. */
  inherited: boolean;
}

/** Each turn's totals with its rows of the trace. */
export function* turnFacts(run: RunReader): Generator<TurnFacts> {
  const digest = run.digest();
  const all = run.views.rows(0, digest.rowCount);
  const rows = groupBy(all, ({ turn }) => turn);
  for (const totals of run.views.turns(1)) {
    yield { totals, rows: rows.get(totals.turn) ?? [], inherited: isInherited(digest, totals) };
  }
}

export function rowsOfKind<K extends TraceRow['kind']>(rows: TraceRow[], kind: K): Extract<TraceRow, { kind: K }>[] {
  return rows.filter((row): row is Extract<TraceRow, { kind: K }> => row.kind === kind);
}

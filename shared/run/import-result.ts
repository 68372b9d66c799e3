import type { Worded } from '../base/messages.ts';
import { addKnown, addTokens, NO_TOKENS } from '../events/usage.ts';
import type { RunDigest } from './views.ts';

export type ImportTotals = Pick<RunDigest, 'turns' | 'toolCalls' | 'usage' | 'cost'>;

export interface ImportResult<Run extends RunDigest = RunDigest> extends Worded {
  runs: Run[];
  totals: ImportTotals;
  /** The ids of those of `runs` that are new or gained something. The others were already here. */
  added: string[];
  /** The ids of runs that were left out, because the person deleted them. */
  deleted: string[];
  /** Each names its file, and its line where it has one. */
  warnings: string[];
  /** Files that were given by name, and could not be read at all. */
  refused: string[];
  cancelled: boolean;
}

export interface ImportProgress {
  path: string;
  /** From 0 to 1. */
  share: number;
  /** Leaves out what an earlier import had read. */
  bytesRead: number;
  filesDone: number;
  files: number;
  /** A run whose first turns are stored, and whose log is still being read. */
  run: string | null;
}

export function totalsOf(runs: readonly RunDigest[]): ImportTotals {
  return runs.reduce<ImportTotals>(
    (totals, run) => ({
      turns: totals.turns + run.turns - (run.parent?.turn ?? 0),
      toolCalls: totals.toolCalls + run.toolCalls - (run.parent?.toolCalls ?? 0),
      usage: addTokens(totals.usage, run.usage),
      cost: { usd: addKnown(totals.cost.usd, run.cost.usd), complete: totals.cost.complete && run.cost.complete },
    }),
    { turns: 0, toolCalls: 0, usage: NO_TOKENS, cost: { usd: null, complete: true } },
  );
}

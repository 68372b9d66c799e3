import type { Checkpoint, RollbackOutcome } from '../../shared/api/branching.ts';
import type { Merge } from '../../shared/base/text/merge.ts';
import type { Change } from '../store/commands.ts';
import { takeCheckpoint } from './branching/checkpoints.ts';
import { rollBack } from './branching/rollback.ts';
import type { OpenRun } from './run/open-run.ts';

export interface ChangeResults {
  edit: Merge;
  /** Null where a running run will take it at the end of its turn. */
  checkpoint: Checkpoint | null;
  rollback: RollbackOutcome;
}

/** Makes a person's change to a run, whether a driver holds it or it is at rest. */
export function applyChange(open: OpenRun, change: Change): ChangeResults[Change['kind']] {
  if (change.kind === 'checkpoint') return takeCheckpoint(open, 'request', change.label);
  if (change.kind === 'rollback') return rollBack(open, change);
  const { text, conflicts } = open.memory.savePersonEdit(change.file, change.base, change.text);
  return { text: open.mask(text), conflicts };
}

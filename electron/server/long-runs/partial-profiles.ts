import { LRUCache } from 'lru-cache';
import type { StoredRun } from '../../store/stored-run.ts';
import type { RunFolds } from './run-folds.ts';
import { type RouteQuery, SUMMARY } from './stages.ts';

/** Working one out holds up the pass, so it stands for this many times as long as it took, and a second at least. */
const REST = { times: 4, leastMs: 1000 };

interface Standing {
  edition: number;
  standsUntil: number;
}

/** The profiles of long runs' first turns, which are shown while the first pass reads the rest. */
export class PartialProfiles {
  private readonly standing = new LRUCache<string, Standing>({ max: 16 });

  constructor(private readonly folds: Pick<RunFolds, 'renewSoFar' | 'answerSoFar'>) {}

  /** Null where the whole answer is to be had. Only the summary moves on, so that the tables are always of its turns. */
  async answer({ id, edition }: StoredRun, question: RouteQuery): Promise<string | null> {
    const known = this.standing.get(id);
    const isOld = known?.edition !== edition || Date.now() >= known.standsUntil;
    if (question[0] === SUMMARY && isOld) await this.renew(id, edition);
    return this.standing.has(id) ? this.folds.answerSoFar(question, id) : null;
  }

  /** Call whenever the summary comes from elsewhere. */
  drop(id: string): void {
    this.standing.delete(id);
  }

  private async renew(id: string, edition: number): Promise<void> {
    const started = Date.now();
    const standing = { edition, standsUntil: Infinity };
    this.standing.set(id, standing);
    try {
      await this.folds.renewSoFar(id);
    } finally {
      standing.standsUntil = Date.now() + Math.max(REST.leastMs, (Date.now() - started) * REST.times);
    }
  }
}

import { LRUCache } from 'lru-cache';
import type { StoredRun } from '../../store/stored-run.ts';
import type { RunFolds } from './run-folds.ts';
import { SUMMARY_NAME } from './stages.ts';

/** Working one out holds up the pass, so it stands for this many times as long as it took, and a second at least. */
const REST = { times: 4, leastMs: 1000 };

interface Standing {
  edition: number;
  texts: ReturnType<RunFolds['soFar']>;
  standsUntil: number;
}

/** The profiles of long runs' first turns, which are shown while the first pass reads the rest. */
export class PartialProfiles {
  private readonly standing = new LRUCache<string, Standing>({ max: 16 });

  constructor(private readonly folds: Pick<RunFolds, 'soFar'>) {}

  /** Null where the whole answer is to be had. Only the summary moves on, so that the tables are always of its turns. */
  async answer({ id, edition }: StoredRun, name: string): Promise<string | null> {
    const known = this.standing.get(id);
    const isOld = known?.edition !== edition || Date.now() >= known.standsUntil;
    if (name === SUMMARY_NAME && isOld) this.renew(id, edition);
    return (await this.standing.get(id)?.texts)?.[name] ?? null;
  }

  /** Call whenever the summary comes from elsewhere. */
  drop(id: string): void {
    this.standing.delete(id);
  }

  private renew(id: string, edition: number): void {
    const started = Date.now();
    const standing = { edition, texts: this.folds.soFar(id), standsUntil: Infinity };
    this.standing.set(id, standing);
    standing.texts.then(
      () => {
        standing.standsUntil = Date.now() + Math.max(REST.leastMs, (Date.now() - started) * REST.times);
      },
      () => this.drop(id),
    );
  }
}

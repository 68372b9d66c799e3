import { dayOf, timeZone } from '../../../shared/analysis/overview/days.ts';
import { type SpentByGrouping, spentOf } from '../../../shared/analysis/overview/origins.ts';
import type { Ledger } from '../../../shared/analysis/overview/report.ts';
import { addKnown } from '../../../shared/events/usage.ts';
import { LEDGER } from '../../../shared/run/ledger/ledger.ts';
import { type KeptFold, keepFolds } from '../kept-answers.ts';
import type { Store } from '../store.ts';

/** Its name in the table `folds`, whose rows lapse when their run is amended or deleted. */
const NAME = 'origins';

export interface StoredRunRow {
  key: number;
  id: string;
  lastSeq: number;
  edition: number;
  workspace: string;
}

export interface SpentOnDay {
  day: string;
  ledger: Ledger;
  spent: SpentByGrouping;
}

interface Kept {
  /** Another zone has other days. */
  timeZone: string;
  days: SpentOnDay[];
}

type Result = Pick<Kept, 'days'> & Pick<StoredRunRow, 'lastSeq' | 'edition'>;

interface CallsOnDay extends Omit<SpentOnDay, 'spent'> {
  seqs: Set<number>;
  usd: number | null;
}

/** What each run spent on each origin, tool, file and server, day by day. Its calls must be in `spent_calls`. */
export class RunOrigins {
  private readonly results = new Map<number, Result>();

  constructor(private readonly store: Store) {}

  /** Undefined until the run, as it is now, has been read. */
  daysOf({ key, lastSeq, edition }: StoredRunRow): SpentOnDay[] | undefined {
    const known = this.results.get(key);
    return known?.lastSeq === lastSeq && known.edition === edition ? known.days : undefined;
  }

  forget(key: number): void {
    this.results.delete(key);
  }

  /**
   * Reads new runs for about `forMs`, and returns how many are left. Runs that only grew come last, and all at once,
   * since a live one would otherwise always be left.
   */
  async read(runs: readonly StoredRunRow[], forMs: number): Promise<number> {
    const [until, zone] = [performance.now() + forMs, timeZone()];
    const hasGrown = (run: StoredRunRow): boolean => this.results.get(run.key)?.edition === run.edition;
    const wanted = runs.filter((run) => !this.daysOf(run));
    const [grown, fresh] = [wanted.filter(hasGrown), wanted.filter((run) => !hasGrown(run))];
    const workedOut: KeptFold[] = [];
    const take = async (run: StoredRunRow): Promise<void> => {
      const stored = this.stored(run, zone);
      const days = stored ?? (await this.workOut(run));
      if (!days) return;
      const { key, lastSeq, edition } = run;
      this.results.set(key, { lastSeq, edition, days });
      if (stored) return;
      const kept: Kept = { timeZone: zone, days };
      workedOut.push({ key, edition, seq: lastSeq, name: NAME, result: JSON.stringify(kept) });
    };
    for (const run of fresh) {
      await take(run);
      if (performance.now() >= until) break;
    }
    if (fresh.every((run) => this.daysOf(run))) for (const run of grown) await take(run);
    if (workedOut.length > 0) keepFolds(this.store, workedOut);
    return wanted.filter((run) => !this.daysOf(run)).length;
  }

  private stored({ key, lastSeq }: StoredRunRow, zone: string): SpentOnDay[] | undefined {
    const sql = 'SELECT result FROM folds WHERE run = ? AND name = ? AND seq = ?';
    const row = this.store.db.get<{ result: string }>(sql, key, NAME, lastSeq);
    const kept: Kept | undefined = row && JSON.parse(row.result);
    return kept?.timeZone === zone ? kept.days : undefined;
  }

  /** Undefined where the run was amended or deleted meanwhile. */
  private async workOut({ key, id, lastSeq, edition, workspace }: StoredRunRow): Promise<SpentOnDay[] | undefined> {
    const isSame = (): boolean => this.store.find(id)?.edition === edition;
    const run = this.store.find(id);
    if (run?.edition !== edition) return undefined;
    try {
      const fold = await run.folds.reach(LEDGER, lastSeq);
      const digest = run.digest();
      const days = this.callsByDay(key).map(({ day, ledger, seqs, usd }) => ({
        day,
        ledger,
        spent: spentOf(fold.readPart(seqs, usd, digest), workspace),
      }));
      return isSame() ? days : undefined;
    } catch (error) {
      if (isSame()) throw error;
      return undefined;
    }
  }

  /** The very calls that the overview's totals count. Those with no price stay apart, so that a sum can say so. */
  private callsByDay(key: number): CallsOnDay[] {
    const days = new Map<string, CallsOnDay>();
    const calls = this.store.db.all<{ seq: number; time: number; simulated: number; usd: number | null }>(
      'SELECT seq, time, simulated, usd FROM spent_calls WHERE run = ?',
      key,
    );
    for (const { seq, time, simulated, usd } of calls) {
      const day = dayOf(time);
      const name = `${day} ${simulated} ${usd === null}`;
      const part = days.get(name) ?? { day, ledger: simulated ? 'simulated' : 'real', seqs: new Set(), usd: null };
      days.set(name, part);
      part.seqs.add(seq);
      part.usd = addKnown(part.usd, usd);
    }
    return [...days.values()];
  }
}

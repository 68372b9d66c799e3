import { LRUCache } from 'lru-cache';
import { isLive } from '../../../shared/run/reader/live.ts';
import { type AnswerSet, earlierAnswer, keptAnswer, runsLacking } from '../../store/kept-answers.ts';
import type { Store } from '../../store/store.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import type { RunFolds } from './run-folds.ts';
import { KEPT_NAMES, STAGES, SUMMARY_NAME } from './stages.ts';

/** While nobody looks at a run that goes on, its answers wait this many times as long as they last took. */
const REST_TIMES = 20;
/** An earlier profile stands in only if it covers this share of the events. */
const LEAST_COVERED = 0.95;
/** Long enough for the window to draw what it asked for, and for the next key. */
const GIVE_WAY_MS = 750;

/** The first stage, as last worked out. */
interface Latest extends AnswerSet {
  restsUntil: number;
}

/** Has each long run folded as it grows, and its answers kept when it comes to rest. */
export class AnswerKeeper {
  /** The next stage of each run that has one. The last run comes first. */
  private readonly due = new Map<string, number>();
  /** Those whose profile is being looked at. */
  private readonly wanted = new Set<string>();
  private readonly latest = new LRUCache<string, Latest>({ max: 16 });
  /** How long the first stage has taken so far. */
  private readonly spentMs = new Map<string, number>();
  /** Those that are folded, and whose answers wait. */
  private readonly resting = new Set<string>();
  private revision = -1;
  private givesWayUntil = 0;
  private working: Promise<void> | null = null;

  constructor(
    private readonly store: Store,
    private readonly folds: Pick<RunFolds, 'proceed' | 'keep'>,
    private readonly closing: AbortSignal,
    private readonly leastEvents: number,
  ) {}

  /** Takes up the runs that have changed. Resolves when nothing is left to do for now. */
  async look(): Promise<void> {
    const [since, revision] = [this.revision, this.store.revision()];
    for (const id of this.resting) if (!this.rests(id)) this.begin(id);
    if (revision !== since)
      for (const id of runsLacking(this.store, KEPT_NAMES.flat(), since, this.leastEvents)) this.begin(id);
    this.revision = revision;
    await this.work();
  }

  /** Puts a run first. Its folds are then at hand for whatever is clicked next. */
  want(id: string): void {
    this.wanted.add(id);
    this.begin(id);
    void this.work();
  }

  isWanted(id: string): boolean {
    return this.wanted.has(id) && !this.closing.aborted;
  }

  /** The person is moving about a run, so work that nobody waits for stops for a moment. */
  giveWay(): void {
    this.givesWayUntil = Date.now() + GIVE_WAY_MS;
  }

  /** An answer of the first stage, for a run that has since gone on a little. */
  earlier(run: StoredRun, name: string): { text: string; isBehind: boolean } | null {
    const [latest, { lastSeq }] = [this.latest.get(run.id), run.digest()];
    if (!KEPT_NAMES[0]?.includes(name)) return null;
    // The window asks again only for as long as the summary says that it is behind.
    if (name !== SUMMARY_NAME && keptAnswer(this.store, run, SUMMARY_NAME)) return null;
    const known = latest ? { seq: latest.seq, text: latest.texts[name] } : earlierAnswer(this.store, run, name);
    if (!known?.text || known.seq < lastSeq * LEAST_COVERED) return null;
    return { text: known.text, isBehind: known.seq !== lastSeq || latest?.edition !== run.edition };
  }

  private begin(id: string): void {
    this.resting.delete(id);
    this.due.delete(id);
    this.due.set(id, 0);
  }

  private rests(id: string): boolean {
    return Date.now() < (this.latest.get(id)?.restsUntil ?? 0);
  }

  private next(): string | undefined {
    if (this.closing.aborted) return undefined;
    return [...this.wanted].at(-1) ?? (Date.now() < this.givesWayUntil ? undefined : [...this.due.keys()].at(-1));
  }

  private work(): Promise<void> {
    const drain = async (): Promise<void> => {
      for (let id = this.next(); id !== undefined; id = this.next()) {
        // A fault is shown to whoever asks for the answer.
        await this.step(id).catch(() => this.drop(id));
      }
    };
    this.working ??= drain().finally(() => {
      this.working = null;
    });
    return this.working;
  }

  private drop(id: string): void {
    for (const each of [this.due, this.wanted, this.spentMs]) each.delete(id);
  }

  private async step(id: string): Promise<void> {
    const run = this.store.find(id);
    const [recorded, stage] = [run?.views.digest(), this.due.get(id) ?? 0];
    if (!run || !recorded || stage === STAGES.length) return this.drop(id);
    const goesOn = isLive(recorded);
    const isKept = !this.wanted.has(id) && KEPT_NAMES[stage]?.every((name) => keptAnswer(this.store, run, name));
    if (isKept) this.due.set(id, stage + 1);
    else if (stage > 0) {
      // A run that was killed is unfinished too, but has no driver.
      if (goesOn && run.isDriven()) return this.drop(id);
      if (!(await this.folds.proceed(id, stage))) return;
      await this.folds.keep(id, stage);
      if (this.due.get(id) === stage) this.due.set(id, stage + 1);
    } else if (goesOn && this.rests(id) && !this.wanted.has(id)) {
      // A new edition would be folded from its start.
      const isCheap = this.latest.get(id)?.edition === run.edition;
      for (const each of isCheap ? [0, STAGES.length - 1] : []) if (!(await this.folds.proceed(id, each))) return;
      this.drop(id);
      this.resting.add(id);
    } else await this.firstStage(id);
  }

  private async firstStage(id: string): Promise<void> {
    const started = Date.now();
    const answers = (await this.folds.proceed(id, 0)) && (await this.folds.keep(id, 0));
    const spentMs = (this.spentMs.get(id) ?? 0) + Date.now() - started;
    if (!answers) return void this.spentMs.set(id, spentMs);
    this.latest.set(id, { ...answers, restsUntil: Date.now() + spentMs * REST_TIMES });
    this.spentMs.delete(id);
    this.wanted.delete(id);
    const run = this.store.run(id);
    this.due.set(id, Number(run.edition === answers.edition && run.digest().lastSeq === answers.seq));
  }
}

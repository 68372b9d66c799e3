import { LRUCache } from 'lru-cache';
import { type Profile, profileSoFar } from '../../../shared/analysis/profile/profile.ts';
import { profileHandlers } from '../../../shared/api/profile-handlers.ts';
import { readingHandlers } from '../../../shared/api/reading-handlers.ts';
import { LEDGER } from '../../../shared/run/ledger/ledger.ts';
import { type AnswerSet, keepAnswers, keptAnswer } from '../../store/kept-answers.ts';
import type { Store } from '../../store/store.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { KEPT_NAMES, nameOf, type RouteQuery, STAGES } from './stages.ts';

/** Few, since whatever else the person opens waits between these calls. */
const EVENTS_A_CALL = 300;

/** Holds the folds of long runs, and answers from them. It takes one call at a time. */
export class RunFolds {
  private readonly handlers = readingHandlers((id) => this.open(id));
  /** The folds of 100,000 events take over 100 MB. */
  private readonly held = new LRUCache<string, StoredRun>({ max: 3, dispose: (run) => run.folds.forget() });
  private readonly partial = new WeakMap<StoredRun, Profile>();

  /** `leastEvents` is the length of a long run. */
  constructor(
    private readonly store: Store,
    private readonly leastEvents: number,
  ) {}

  /** As JSON, which is cheaper than objects to pass between threads. */
  async answer(question: RouteQuery, id: string): Promise<string> {
    const name = nameOf(question);
    if (!KEPT_NAMES.flat().includes(name)) return this.workOut(question, id);
    // The app may be closed before this one's stage comes.
    return (await this.keepAll([question], id)).texts[name] as string;
  }

  /** Folds a little more of what a stage needs. True once nothing is left. */
  proceed(id: string, stage: number): Promise<boolean> {
    return this.open(id).folds.proceed(STAGES[stage]?.folds ?? [], EVENTS_A_CALL);
  }

  /** Profiles the turns that are folded, for `answerSoFar`. Not where the rest takes only a moment. */
  async renewSoFar(id: string): Promise<void> {
    await this.proceed(id, 0);
    const run = this.open(id);
    const profile = run.folds.unseen(LEDGER) < this.leastEvents ? null : await profileSoFar(run);
    if (profile?.turnsRead) this.partial.set(run, profile);
    else this.partial.delete(run);
  }

  /** Null where there is no such profile. */
  async answerSoFar(question: RouteQuery, id: string): Promise<string | null> {
    const run = this.open(id);
    const profile = this.partial.get(run);
    if (!profile) return null;
    const handlers = profileHandlers(
      () => run,
      async () => profile,
    );
    return this.workOut(question, id, handlers);
  }

  /** Has the detectors read a little more. True once they have read it all, and what they found is saved. */
  async detect(id: string): Promise<boolean> {
    const run = this.store.run(id);
    const { lastSeq } = run.digest();
    const to = lastSeq - run.detections.unseen(lastSeq) + EVENTS_A_CALL;
    if (to < lastSeq) await run.detections.prepare(to);
    else run.summary();
    return to >= lastSeq;
  }

  /** Answers a stage's questions, all of one moment of the run, and keeps the answers. */
  keep(id: string, stage: number): Promise<AnswerSet> {
    this.partial.delete(this.open(id));
    return this.keepAll(STAGES[stage]?.questions ?? [], id);
  }

  private async keepAll(questions: readonly RouteQuery[], id: string): Promise<AnswerSet> {
    const answers = await this.store.db.readAcrossAwaits(async () => {
      const run = this.open(id);
      const texts: AnswerSet['texts'] = {};
      for (const question of questions) {
        const name = nameOf(question);
        texts[name] = keptAnswer(this.store, run, name) ?? (await this.workOut(question, id));
      }
      return { edition: run.edition, seq: run.digest().lastSeq, texts };
    });
    keepAnswers(this.store, this.open(id), answers);
    return answers;
  }

  private async workOut([route, input]: RouteQuery, id: string, handlers: object = this.handlers): Promise<string> {
    return JSON.stringify(await Reflect.get(handlers, route)({ ...input, id }));
  }

  private open(id: string): StoredRun {
    const run = this.store.run(id);
    this.held.set(run.id, run);
    return run;
  }
}

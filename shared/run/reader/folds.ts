import { pacer } from '../../base/pacing.ts';
import type { CountTokens } from '../../base/text/tokenizer.ts';
import type { RunEvent } from '../../events/events.ts';
import type { RunDigest } from '../views.ts';
import type { RunReader } from './reader.ts';

/** Something that is worked out from a run's events, one at a time. */
export interface EventFold<Result = unknown> {
  see(event: RunEvent): void;
  /** As of the last event seen, which `digest` describes. */
  read(digest: RunDigest): Result;
}

export interface FoldKind<F extends EventFold = EventFold> {
  name: string;
  start(run: RunReader): F;
  /** Whether `Folds.countTokens` should be loaded for it. That takes about half a second, once in a process. */
  wantsTokenizer?(run: RunDigest): boolean;
}

type ResultOf<F extends EventFold> = ReturnType<F['read']>;

interface Folding {
  fold: EventFold;
  lastSeq: number;
}

const EVENTS_A_STEP = 400;

/** The folds of one run. Each begins when it is first asked for, and goes on from there as the run grows. */
export class Folds {
  /** Once a fold has wanted it. An exported page has none. */
  countTokens: CountTokens | undefined;
  private readonly foldings = new Map<string, Folding>();
  private readonly results = new Map<string, { seq: number; result: unknown }>();

  constructor(
    private readonly run: RunReader,
    private readonly loadTokenizer?: () => Promise<CountTokens>,
  ) {}

  /** Does the work of `read` in one pass for them all, and in steps between which the process serves others. */
  async prepare(...kinds: FoldKind[]): Promise<void> {
    await this.advanceInSteps(kinds, this.run.digest().lastSeq);
  }

  /** Does `prepare` for at most so many events. True once none is left. */
  async proceed(kinds: FoldKind[], events: number): Promise<boolean> {
    const { lastSeq } = this.run.digest();
    const to = leastSeen(kinds.map((kind) => this.foldingOf(kind, lastSeq))) + events;
    await this.advanceInSteps(kinds, to);
    return to >= lastSeq;
  }

  /** How many events it has yet to see. */
  unseen(kind: FoldKind): number {
    const { lastSeq } = this.run.digest();
    return lastSeq - this.foldingOf(kind, lastSeq).lastSeq;
  }

  /** Gives back their memory. */
  forget(): void {
    this.foldings.clear();
    this.results.clear();
  }

  /** Whoever gets it may not change it. */
  read<F extends EventFold>(kind: FoldKind<F>): ResultOf<F> {
    const digest = this.run.digest();
    const known = this.results.get(kind.name);
    if (known?.seq === digest.lastSeq) return known.result as ResultOf<F>;
    const folding = this.foldingOf(kind, digest.lastSeq);
    this.advance([folding], digest.lastSeq);
    const result = folding.fold.read(digest);
    this.results.set(kind.name, { seq: digest.lastSeq, result });
    return result as ResultOf<F>;
  }

  /** The fold itself, once it has seen the event `seq`. It may have seen more. */
  async reach<F extends EventFold>(kind: FoldKind<F>, seq: number): Promise<F> {
    const [folding] = await this.advanceInSteps([kind], seq);
    return (folding as Folding).fold as F;
  }

  /** A fold that is past the run's end saw events that were then taken back. */
  private foldingOf(kind: FoldKind, runEnd: number): Folding {
    const known = this.foldings.get(kind.name);
    const folding = known && known.lastSeq <= runEnd ? known : { fold: kind.start(this.run), lastSeq: 0 };
    this.foldings.set(kind.name, folding);
    return folding;
  }

  private async advanceInSteps(kinds: FoldKind[], seq: number): Promise<Folding[]> {
    const digest = this.run.digest();
    if (kinds.some((kind) => kind.wantsTokenizer?.(digest))) this.countTokens ??= await this.loadTokenizer?.();
    const foldings = kinds.map((kind) => this.foldingOf(kind, this.run.digest().lastSeq));
    const end = Math.min(seq, digest.lastSeq);
    const pause = pacer();
    for (let to = leastSeen(foldings); to < end; await pause()) {
      to = Math.min(to + EVENTS_A_STEP, end);
      this.advance(foldings, to);
    }
    return foldings;
  }

  private advance(foldings: Folding[], to: number): void {
    const from = leastSeen(foldings) + 1;
    if (from > to) return;
    for (const event of this.run.log.read({ from, to })) {
      for (const folding of foldings) {
        if (event.seq <= folding.lastSeq) continue;
        folding.fold.see(event);
        folding.lastSeq = event.seq;
      }
    }
  }
}

function leastSeen(foldings: Folding[]): number {
  return Math.min(...foldings.map(({ lastSeq }) => lastSeq));
}

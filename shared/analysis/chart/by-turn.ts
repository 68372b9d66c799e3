import { groupBy } from '../../base/collections.ts';
import { preview } from '../../base/format.ts';
import { MAIN_AGENT } from '../../events/sources.ts';
import { ledgerOf } from '../../run/ledger/ledger.ts';
import type { LedgerCall, TokensByOrigin } from '../../run/ledger/types.ts';
import type { RunReader } from '../../run/reader/reader.ts';
import { outlineOf } from '../playback/outline.ts';
import { FACTS, taskOf } from '../profile/facts.ts';
import { lengthOf, timingOf, union } from '../profile/time.ts';
import type { Span, TimeProfile } from '../profile/types.ts';

const NAME_LENGTH = 80;

/** A moment that several share goes to the first of them. */
export const TIME_KINDS = ['model', 'tools', 'mixed', 'waiting', 'subagent'] as const satisfies Span['kind'][];
export type TimeKind = (typeof TIME_KINDS)[number];

/** One turn's amounts, by origin or by kind. */
export interface TurnParts<Parts> {
  turn: number;
  parts: Parts;
  estimated?: true;
}

export type TurnContext = TurnParts<TokensByOrigin>;
export type TurnTime = TurnParts<Partial<Record<TimeKind, number>>>;

export interface TimeByTurn {
  turns: TurnTime[];
  /** Agents that work side by side count once here, so it may be less than the sum of the turns. */
  whole: Omit<TimeProfile, 'slowest' | 'totals'>;
}

export interface NamedAgent {
  agent: string;
  label: string;
}

/** The prompt of each turn that was answered: that of its last attempt, as in the Request tab. */
export async function contextByTurn(run: RunReader): Promise<TurnContext[]> {
  const isAttempt = (call?: LedgerCall): boolean => call?.purpose === 'turn' || call?.purpose === 'retry';
  const calls = new Map<number, LedgerCall>();
  for (const call of (await ledgerOf(run)).calls)
    if (isAttempt(call) || !isAttempt(calls.get(call.turn))) calls.set(call.turn, call);
  return [...calls.values()].map(({ turn, byOrigin, estimated }) => ({
    turn,
    parts: byOrigin,
    ...(estimated && { estimated }),
  }));
}

/** Milliseconds. A turn that the log does not time is left out. */
export async function timeByTurn(run: RunReader): Promise<TimeByTurn> {
  await run.folds.prepare(FACTS);
  const { clock } = run.folds.read(FACTS);
  const agents = new Map(run.views.turns(1).map(({ turn, agent = MAIN_AGENT }) => [turn, agent]));
  const byTurn = groupBy(clock.spans, (span) => {
    // A person's message is logged in the latest turn, which may be a subagent's.
    let turn = span.turn;
    while (span.kind === 'waiting' && turn > 1 && agents.get(turn) !== span.agent) turn--;
    return Math.max(1, turn);
  });
  const { slowest: _, totals: __, ...whole } = timingOf(clock, run.views).time;
  return { turns: [...byTurn].map(([turn, spans]) => turnTime(turn, spans)), whole };
}

function turnTime(turn: number, spans: Span[]): TurnTime {
  const parts: TurnTime['parts'] = {};
  let before = 0;
  for (const [at, kind] of TIME_KINDS.entries()) {
    if (!spans.some((span) => span.kind === kind)) continue;
    const covered = lengthOf(union(spans.filter((span) => TIME_KINDS.indexOf(span.kind) <= at)));
    if (covered > before) parts[kind] = covered - before;
    before = covered;
  }
  return { turn, parts, ...(spans.some(({ estimated }) => estimated) && { estimated: true }) };
}

/** Each by its task, since some logs label them all with the name of their client. */
export function subagentsOf(run: RunReader): NamedAgent[] {
  return [...outlineOf(run).sections.values()]
    .filter(({ kind }) => kind === 'subagent')
    .map((each) => ({ agent: run.log.get(each.seq)?.agent ?? '', label: preview(taskOf(run.log, each), NAME_LENGTH) }));
}

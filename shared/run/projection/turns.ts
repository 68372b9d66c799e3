import type { RunEvent } from '../../events/events.ts';
import type { IgnoredBy } from '../../events/handlers.ts';
import { MAIN_AGENT } from '../../events/sources.ts';
import { addKnown, addTokens, NO_TOKENS } from '../../events/usage.ts';
import { outcomeOf } from '../approval.ts';
import type { TurnMark, TurnTotals } from '../views.ts';
import { isUnreported } from './bill.ts';
import { billOf } from './run-digest.ts';

export function emptyTurn(turn: number, firstRow: number): TurnTotals {
  return { turn, firstRow, usage: NO_TOKENS, usd: null, usdParts: null, marks: [] };
}

/** Returns `totals` itself where the event changes nothing. */
export function advanceTurn(totals: TurnTotals, event: RunEvent): TurnTotals {
  if (event.type === 'model_request') return withAgent(totals, event);
  const mark = markOf(event);
  const marked = mark && !totals.marks.includes(mark) ? { ...totals, marks: [...totals.marks, mark] } : totals;
  const bill = billOf(event);
  const unreported = isUnreported(event);
  if (!bill) return unreported ? { ...marked, incomplete: true } : marked;
  const { usd, parts, complete, lowerBound } = bill.cost;
  const before = totals.usdParts;
  const next: TurnTotals = {
    turn: totals.turn,
    firstRow: totals.firstRow,
    marks: marked.marks,
    usage: addTokens(totals.usage, bill.usage),
    usd: addKnown(totals.usd, usd),
    usdParts: before && parts ? (addTokens(before, parts) as typeof parts) : (before ?? parts),
  };
  if (totals.agent) next.agent = totals.agent;
  if (event.type === 'model_reply' && event.inherited) next.inherited = true;
  const replaces = event.type === 'model_reply' && event.replaces;
  if (!complete || unreported || (totals.incomplete && !replaces)) next.incomplete = true;
  if (lowerBound || (totals.lowerBound && !replaces)) next.lowerBound = true;
  return next;
}

/** A call that goes beside the conversation, in a turn that has had its own, does not change whose the turn is. */
function withAgent(totals: TurnTotals, { agent }: RunEvent): TurnTotals {
  const isTaken = totals.agent !== undefined || totals.usd !== null || totals.usage.output !== null;
  return isTaken || agent === MAIN_AGENT ? totals : { ...totals, agent };
}

function markOf(event: RunEvent): TurnMark | null {
  switch (event.type) {
    case 'memory_version':
      if (event.initial) return null;
      return event.author === 'person' ? 'edit' : event.file === 'plan' ? 'plan' : null;
    case 'model_reply':
      return event.cache.verdict === 'miss' && !event.replaces ? 'miss' : null;
    case 'model_error':
      return event.failure ? 'error' : null;
    case 'tool_result':
      return ['error', 'unknown'].includes(outcomeOf(event)) ? 'error' : null;
    case 'segment_written':
      return event.anchor && 'anchor';
    case 'clearing':
    case 'compaction':
      return 'clearing';
    default:
      event satisfies IgnoredBy<'marks'>;
      return null;
  }
}

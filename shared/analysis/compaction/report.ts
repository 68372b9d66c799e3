import { UserError } from '../../base/errors.ts';
import { msg } from '../../base/messages.ts';
import type { RunEvent } from '../../events/events.ts';
import { ITEM_LABELS } from '../../run/ledger/labels.ts';
import { contextOfTurn, ledgerOf } from '../../run/ledger/ledger.ts';
import type { CarriedItem, ContextOrigin, LedgerCall, LedgerItem, TokensByOrigin } from '../../run/ledger/types.ts';
import type { LogReader, RunReader } from '../../run/reader/reader.ts';
import { readCall } from '../../run/tool-calls/read-call.ts';
import { concernsAt } from './concerns.ts';
import type { CompactionReport, Reread } from './types.ts';

/** A file's lines, or the whole of anything else. */
interface ReadRange {
  source: string;
  from: number;
  to: number;
}

/** Tools whose call only looks something up, so that the same call again is a second reading. */
const LOOKS_UP = /fetch|search|grep|glob|^ls$|list_/i;

/** What the compaction with that `seq` took out of its agent's context, and what came of that. */
export async function reportCompaction(run: RunReader, seq: number): Promise<CompactionReport> {
  const event = run.log.get(seq);
  if (event?.type !== 'compaction')
    throw new UserError(
      msg`Event ${seq} of run ${run.id} is no compaction.`,
      msg`Pick a row of its trace.`,
      'not_found',
    );
  const ledger = await ledgerOf(run);
  const others = run.log.ofType('compaction').filter(({ agent }) => agent === event.agent);
  const since = others.findLast((other) => other.seq < seq)?.seq ?? 0;
  const until = others.find((other) => other.seq > seq)?.seq ?? Number.POSITIVE_INFINITY;
  const own = ledger.calls.filter(
    ({ agent, purpose }) => agent === event.agent && !['side', 'probe'].includes(purpose),
  );
  const itemsOf = async (call?: LedgerCall): Promise<CarriedItem[] | undefined> =>
    call && (await contextOfTurn(run, call.turn, call.seq)).items;

  const before = (await itemsOf(own.findLast((call) => call.seq < seq && call.seq > since))) ?? [];
  const after = await itemsOf(own.find((call) => call.seq > seq && call.seq < until && call.purpose !== 'compaction'));
  const stayed = after ?? before.filter((item) => alwaysStays(item, run));
  const keys = new Set(stayed.map(keyOf));
  const left = before.filter((item) => !keys.has(keyOf(item)) && !asksForSummary(item, run));
  const leftByOrigin: TokensByOrigin = {};
  for (const { origin, tokens } of left)
    leftByOrigin[origin as ContextOrigin] = (leftByOrigin[origin as ContextOrigin] ?? 0) + tokens;

  const later = ledger.items.filter((item) => item.agent === event.agent && item.seq > seq && item.seq < until);
  return {
    left: left.toSorted((a, b) => b.tokens - a.tokens),
    leftByOrigin,
    concerns: await concernsAt(run, event, stayed),
    wentOn: after !== undefined,
    readAgain: rereadsOf(run.log, left, later),
  };
}

function keyOf({ seq, origin, label }: CarriedItem): string {
  return `${seq} ${origin} ${label}`;
}

function alwaysStays({ origin, label }: CarriedItem, run: RunReader): boolean {
  if (origin === 'person') return !run.setup().foreign;
  return origin === 'system' || origin === 'tools' || label === ITEM_LABELS.unloggedStart;
}

function asksForSummary({ origin, seq }: CarriedItem, run: RunReader): boolean {
  return origin === 'injected' && (run.log.get(seq) as RunEvent<'notice'> | null)?.kind === 'compact';
}

/** The `later` results that read what one that `left` had. Only the first reading of each range is the compaction's doing. */
function rereadsOf(log: LogReader, left: readonly CarriedItem[], later: readonly LedgerItem[]): Reread[] {
  const lost = left.flatMap((item) => rangesOf(log, item).map((range) => ({ ...range, turn: item.turn })));
  const regained: ReadRange[] = [];
  const rereads: Reread[] = [];
  for (const item of later) {
    const ranges = rangesOf(log, item).filter((range) => !regained.some((known) => covers(known, range)));
    const earlier = lost.findLast((known) => ranges.some((range) => overlaps(known, range)));
    if (!earlier && !(item.tool === 'restore_result' && ranges[0])) continue;
    regained.push(...ranges);
    const { origin, label, turn, seq, row, tool, file, tokens, estimated, usd } = item;
    rereads.push({
      origin,
      label,
      turn,
      seq,
      row,
      tool,
      file,
      tokens,
      estimated,
      usd,
      earlierTurn: earlier?.turn ?? null,
    });
  }
  return rereads.sort((a, b) => (b.usd ?? 0) - (a.usd ?? 0) || b.tokens - a.tokens);
}

function rangesOf(log: LogReader, { origin, label, seq, row }: CarriedItem): ReadRange[] {
  if (origin !== 'tool_result' || label === ITEM_LABELS.cleared) return [];
  const [call, result] = [log.get(row), log.get(seq)];
  if (call?.type !== 'tool_call' || result?.type !== 'tool_result' || result.outcome !== 'ok') return [];
  const { reads } = readCall(call);
  const isLookUp = result.effect.read !== undefined || call.name === 'restore_result' || LOOKS_UP.test(call.name);
  if (reads.length === 0) return isLookUp ? [{ source: `${call.name} ${call.arguments}`, from: 1, to: Infinity }] : [];
  return reads.map(({ path, range }) => ({ source: path, from: range?.from ?? 1, to: range?.to ?? Infinity }));
}

function overlaps(a: ReadRange, b: ReadRange): boolean {
  return isSameSource(a, b) && a.from <= b.to && b.from <= a.to;
}

function covers(a: ReadRange, b: ReadRange): boolean {
  return isSameSource(a, b) && a.from <= b.from && a.to >= b.to;
}

/** One call may spell a path in full, and another from the workspace. */
function isSameSource({ source: a }: ReadRange, { source: b }: ReadRange): boolean {
  return a === b || (a.startsWith('/') && a.endsWith(`/${b}`)) || (b.startsWith('/') && b.endsWith(`/${a}`));
}

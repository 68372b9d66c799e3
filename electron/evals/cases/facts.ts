import { describeRepeat, Sameness } from '../../../shared/analysis/detectors/sameness.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { plural } from '../../../shared/base/format.ts';
import { msg, type Words } from '../../../shared/base/messages.ts';
import { readableText } from '../../../shared/cost/request/readable.ts';
import type { TraceFacts } from '../../../shared/evals/assertions.ts';
import type { RunEvent } from '../../../shared/events/events.ts';
import type { Origin, Segment } from '../../../shared/events/request.ts';
import { addTokens, cachedShare, NO_TOKENS } from '../../../shared/events/usage.ts';
import { replyText } from '../../../shared/run/projection/rows.ts';
import { advanceDigest, billOf, startDigest } from '../../../shared/run/projection/run-digest.ts';
import type { RunReader } from '../../../shared/run/reader/reader.ts';

const UNREAD: ReadonlySet<Origin> = new Set(['syntax', 'marker', 'parameter']);

export function requireTurn(run: RunReader, turn: number): void {
  const { turns } = run.digest();
  if (turn >= 1 && turn <= turns) return;
  throw new UserError(msg`Run ${run.id} has no turn ${turn}.`, msg`It has ${plural(turns, 'turn')}.`, 'not_found');
}

export function* eventsTo(run: RunReader, last: number, first = 0): Generator<RunEvent> {
  for (const event of run.log.read()) if (event.turn >= first && event.turn <= last) yield event;
}

export function readableParts(segments: readonly Segment[]): string[] {
  return segments.filter(({ origin }) => !UNREAD.has(origin)).map(readableText);
}

/** The parts of the main agent's request in that turn; null where the log has no bodies. */
export function recordedContext(run: RunReader, turn: number): string[] | null {
  const request = run.log.ofType('model_request', turn).findLast(({ parentAgent }) => parentAgent === null);
  return request?.bytes ? readableParts(run.log.segments(request.seq)) : null;
}

export function factsOfRun(run: RunReader, first: number, turn: number): TraceFacts {
  requireTurn(run, turn);
  const context = recordedContext(run, turn) ?? conversationBefore(run, turn);
  return {
    ...factsOfEvents(eventsTo(run, turn, first)),
    ...(!isCostComplete(run, first, turn) && { usd: null }),
    context: context.join('\n'),
    estimated: run.digest().simulated,
  };
}

/** As the header judges it, so a call that broke off or that the log lacks counts too. */
export function isCostComplete(run: RunReader, first: number, last: number): boolean {
  const digest = startDigest(run.id, run.log.get(1) as RunEvent<'run_started'>);
  for (const event of eventsTo(run, last, first)) {
    // A fork's bill starts afresh, but a case counts the turns that it inherited.
    if (event.type === 'run_forked' && !digest.cost.complete) return false;
    advanceDigest(digest, event);
  }
  return digest.cost.complete;
}

/** Where a log has no requests, the context is taken to be all that was said since its last compaction. */
function conversationBefore(run: RunReader, turn: number): string[] {
  let said = [run.setup().goal];
  for (const event of eventsTo(run, turn)) {
    if (event.parentAgent !== null) continue;
    if (event.type === 'model_request' && event.turn === turn) break;
    if (event.type === 'compaction') said = [];
    if (event.type === 'model_reply') said.push(replyText(event.reply.blocks));
    else if (event.type === 'tool_call') said.push(event.arguments);
    else if ('text' in event) said.push(event.text);
  }
  return said;
}

/** Finds loops, in each agent's calls apart. */
export class LoopFinder {
  first: Words | null = null;
  private readonly agents = new Map<string, Sameness>();

  constructor(private staleLimit?: number) {}

  see(event: RunEvent): void {
    if (this.first) return;
    if (event.type === 'rollback') this.agents.clear();
    const sameness = this.agents.get(event.agent) ?? new Sameness();
    this.agents.set(event.agent, sameness);
    sameness.staleLimit = this.staleLimit ?? sameness.staleLimit;
    const repeat = sameness.see(event);
    this.staleLimit = sameness.staleLimit;
    if (repeat) this.first = describeRepeat(repeat);
  }
}

export function factsOfEvents(events: Iterable<RunEvent>): Omit<TraceFacts, 'context' | 'estimated'> {
  const calls = new Map<number, TraceFacts['calls'][number]>();
  const loops = new LoopFinder();
  const amounts: (number | null)[] = [];
  let usage = NO_TOKENS;
  for (const event of events) {
    loops.see(event);
    if (event.type === 'tool_call')
      calls.set(event.seq, { tool: event.name, arguments: event.arguments, declined: false });
    const declined = event.type === 'tool_result' && event.outcome === 'declined' && calls.get(event.call);
    if (declined) declined.declined = true;
    const bill = billOf(event);
    if (!bill) continue;
    amounts.push(bill.cost.usd);
    usage = addTokens(usage, bill.usage);
  }
  return { calls: [...calls.values()], loop: loops.first, usd: totalOf(amounts), cachedShare: cachedShare(usage) };
}

/** A sum with a gap in it would pass for less than it is. */
export function totalOf(amounts: readonly (number | null | undefined)[]): number | null {
  const known = amounts.filter((amount) => typeof amount === 'number');
  return known.length > 0 && known.length === amounts.length ? known.reduce((sum, amount) => sum + amount, 0) : null;
}

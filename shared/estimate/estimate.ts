import { sumOf } from '../base/collections.ts';
import { formatTokens } from '../base/format.ts';
import { type Message, messagesOf, msg, worded } from '../base/messages.ts';
import { PER_MILLION, ratesFor } from '../cost/price-call.ts';
import type { Approach, CallGroup, Estimate, ModelFacts } from './types.ts';

/** The steps as given, as one call, and, where that cannot be, as the fewest calls that can. `time` picks the rates. */
export function estimate(steps: CallGroup[], facts: ModelFacts, parallel: number, time: number): Estimate {
  const approach = (kind: Approach['kind'], calls: readonly CallGroup[]): Approach => {
    const bills = calls.map((step) => billOf(step, facts, parallel, time));
    const input = Math.round(sumOf(calls, (step) => step.calls * step.input));
    const output = Math.round(sumOf(calls, (step) => step.calls * step.output));
    const obstacles = calls.flatMap((step) => obstaclesOf(step, facts));
    const limitsKnown = facts.contextWindow !== null && facts.outputLimit !== null;
    return worded({
      kind,
      calls: sumOf(calls, (step) => step.calls),
      input,
      cacheRead: sumOf(bills, (bill) => bill.cacheRead),
      output,
      tokens: input + output,
      usd: facts.price && sumOf(bills, (bill) => bill.usd),
      ms: facts.speed && sumOf(bills, (bill) => bill.ms),
      fits: obstacles.length > 0 ? false : limitsKnown || null,
      obstacles,
    });
  };

  const small = approach('small', steps);
  const large = approach('large', [merged(steps, 1)]);
  const fewest = large.fits === false ? fewestCalls(steps, facts) : null;
  const approaches = [small, large, ...(fewest ? [approach('fewest', [merged(steps, fewest)])] : [])];
  return { ...facts, steps, parallel, totalTokens: small.tokens, approaches };
}

/** The same work in equal calls. A shared start is sent once, but every call needs the longest. */
function merged(steps: readonly CallGroup[], calls: number): CallGroup {
  const shared = steps.reduce((most, step) => Math.max(most, step.shared), 0);
  const input = sumOf(steps, (step) => step.shared + step.calls * (step.input - step.shared));
  const output = sumOf(steps, (step) => step.calls * step.output);
  return worded({
    name: msg`One large call`,
    calls,
    input: shared + (input - shared) / calls,
    output: output / calls,
    shared,
  });
}

/** Null where no number of calls fits. */
function fewestCalls(steps: readonly CallGroup[], { contextWindow, outputLimit }: ModelFacts): number | null {
  const { input, output, shared } = merged(steps, 1);
  const room = (contextWindow ?? Infinity) - shared;
  return room > 0 ? Math.ceil(Math.max(output / (outputLimit ?? Infinity), (input - shared + output) / room)) : null;
}

function obstaclesOf(step: CallGroup, { contextWindow, outputLimit }: ModelFacts): Message[] {
  const { name, input, output } = messagesOf(step);
  const isOver = (tokens: number, limit: number | null): boolean => limit !== null && Math.round(tokens) > limit;
  const [needed, written] = [formatTokens(input + output), formatTokens(output)];
  return [
    isOver(input + output, contextWindow) &&
      msg`${name} needs ${needed} tokens, and the window is ${formatTokens(contextWindow)}.`,
    isOver(output, outputLimit) &&
      msg`${name} writes ${written} tokens, and the output limit is ${formatTokens(outputLimit)}.`,
  ].filter((obstacle) => obstacle !== false);
}

function billOf(
  { calls, input, output, shared }: CallGroup,
  { price, speed, cacheMinimum }: ModelFacts,
  parallel: number,
  time: number,
): { cacheRead: number; usd: number; ms: number } {
  // Calls that start together cannot read what the others have yet to write.
  const readers = Math.max(0, calls - parallel);
  const cached = readers > 0 && shared >= cacheMinimum ? shared : 0;
  const [cacheRead, cacheWrite] = [cached * readers, cached * (calls - readers)];
  const rates = price && ratesFor(price, input, time);
  const millionths = rates
    ? calls * ((input - cached) * rates.input + output * rates.output) +
      cacheRead * rates.cacheRead +
      cacheWrite * rates.cacheWrite
    : 0;
  const callMs = speed ? speed.firstTokenMs + (output * 1000) / speed.tokensPerSecond : 0;
  return { cacheRead, usd: millionths / PER_MILLION, ms: Math.ceil(calls / parallel) * callMs };
}

import { withGaps } from '../../cost/gaps.ts';
import type { ModelReply } from '../../events/conversation.ts';
import type { Bill, RunEvent } from '../../events/events.ts';
import { addTokens, type TokenTotals, type Usage } from '../../events/usage.ts';
import { ownUsd } from '../cost-bound.ts';
import { statedDifference } from '../stated-totals.ts';
import type { RunDigest } from '../views.ts';
import { namesOfMissing } from './missing-calls.ts';

/** A reply's tokens, with those of the calls that ran within it. */
export function billedUsage({ usage, billing }: Pick<ModelReply, 'usage' | 'billing'>): Usage {
  const others = billing?.otherCalls?.map((other) => other.usage);
  return others ? { ...usage, ...others.reduce<TokenTotals>(addTokens, usage) } : usage;
}

/**
 * Holds our sum against the client's own total. Tokens that no call has make it incomplete, and while a rate is missing
 * the client's total stands in for it. Where no total vouches for the sum, a call that the log lacks makes it incomplete.
 */
export function putStatedCost(run: RunDigest): void {
  const difference = statedDifference(run, run.cost.usd);
  if (!difference && !run.missingCalls) return;
  const add = (kind: 'unlogged' | 'stated', usd: number | null, name = ''): void => {
    run.cost = { usd, complete: false };
    run.incompleteCost = withGaps(run.incompleteCost, [{ kind, name }]);
  };
  if (difference?.kind !== 'same' && difference?.kind !== 'priced')
    for (const name of namesOfMissing(run.missingCalls)) add('unlogged', run.cost.usd, name);
  if (!difference || difference.kind === 'inherited') return;
  if (difference.kind === 'unlogged') add('unlogged', run.cost.usd);
  const usd = difference.statedUsd ?? 0;
  if (usd <= (run.cost.usd ?? 0) || !run.incompleteCost?.some(({ kind, name }) => name && kind !== 'unlogged')) return;
  run.pricedUsd = run.cost.usd;
  add('stated', usd);
}

/** Undoes `putStatedCost`, so that further calls add to our own sum. */
export function takeStatedCost(run: RunDigest): void {
  if (!(run.stated || run.missingCalls) || !run.incompleteCost) return;
  const left = run.incompleteCost.filter(({ kind }) => kind !== 'stated' && kind !== 'unlogged');
  run.cost = { usd: ownUsd(run), complete: left.length === 0 };
  run.incompleteCost = left.length > 0 ? left : undefined;
  run.pricedUsd = undefined;
}

/** What `bill` adds to one that was already counted for the same call. */
export function billBeyond(bill: Bill, counted: Bill): Bill {
  const { usage, cost } = bill;
  return {
    usage: difference(usage, counted.usage),
    cost: {
      ...cost,
      usd: less(cost.usd, counted.cost.usd),
      parts: cost.parts && difference(cost.parts, counted.cost.parts),
      cacheSavedUsd: less(cost.cacheSavedUsd, counted.cost.cacheSavedUsd),
      recitationUsd: less(cost.recitationUsd, counted.cost.recitationUsd),
    },
  };
}

/** A call that was stopped or broke off may be billed without our being told how much. */
export function isUnreported(event: RunEvent): boolean {
  return event.type === 'model_error' && (!event.failure || event.failure.kind === 'incomplete_stream');
}

/** Whether the call's output count is missing, or too low for its text. */
export function lacksOutput({ usage, cost }: Bill): boolean {
  return usage.output === null || cost.lowerBound === true;
}

function less(amount: number | null, counted: number | null | undefined): number | null {
  return amount === null ? null : amount - (counted ?? 0);
}

function difference<T extends Record<keyof T, number | null>>(amounts: T, counted: T | null): T {
  const names = Object.keys(amounts) as (keyof T)[];
  return Object.fromEntries(names.map((name) => [name, less(amounts[name], counted?.[name])])) as T;
}

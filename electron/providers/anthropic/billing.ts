import { isUnusual } from '../../../shared/cost/terms.ts';
import type { Billing } from '../../../shared/events/conversation.ts';
import type { Usage } from '../../../shared/events/usage.ts';
import { asArray, asCount, asObject, asText } from '../../platform/json.ts';

/** The top-level counts are the sum of these kinds of iteration, and leave out the others. */
const COUNTED = new Set<unknown>([undefined, 'message', 'fallback_message']);

/** The counts of a `usage` object, as they stand at its top level. */
export function countsIn(value: unknown): Usage {
  const usage = asObject(value);
  const { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long } = asObject(usage.cache_creation);
  const byLifetime = (asCount(short) ?? 0) + (asCount(long) ?? 0);
  const written = asCount(usage.cache_creation_input_tokens);
  return {
    input: asCount(usage.input_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite: written || byLifetime || written,
    cacheWriteLong: asCount(long),
    output: asCount(usage.output_tokens),
    reasoning: asCount(asObject(usage.output_tokens_details).thinking_tokens),
  };
}

/** All else in a `usage` object that changes the bill of a call to `model`; undefined where nothing does. */
export function billingIn(value: unknown, model: string | null): Billing | undefined {
  const usage = asObject(value);
  const billing: Billing = {};
  if (isUnusual(usage.speed)) billing.speed = usage.speed;
  if (isUnusual(usage.service_tier)) billing.serviceTier = usage.service_tier;
  if (isUnusual(usage.inference_geo)) billing.region = usage.inference_geo;
  for (const [name, given] of Object.entries(asObject(usage.server_tool_use))) {
    const uses = asCount(given);
    if (uses) billing.serverTools = { ...billing.serverTools, [name.replace(/_requests$/, '')]: uses };
  }
  const hops = asArray(usage.iterations).map(asObject);
  for (const iteration of hops) {
    if (COUNTED.has(iteration.type)) continue;
    const own = asText(iteration.model) ?? (iteration.type === 'compaction' ? model : null);
    billing.otherCalls = [...(billing.otherCalls ?? []), { model: own, usage: countsIn(iteration) }];
  }
  // After a fallback the counts mix two models, and the reply does not say what the one that declined was billed.
  if (hops.some(({ type }) => type === 'fallback_message')) {
    const declined = asText(hops.find(({ type }) => type === 'message')?.model) ?? null;
    billing.otherCalls = [...(billing.otherCalls ?? []), { model: declined, usage: countsIn({}) }];
  }
  return Object.keys(billing).length > 0 ? billing : undefined;
}

import { promptTokens } from '../../../../shared/events/usage.ts';
import type { Call, SpanActivity } from './activities.ts';
import { textOf } from './messages.ts';
import { ancestorsOf, type CountedCall, type OtelTrace, wrappersOf } from './trace.ts';

export type CallActivity = SpanActivity<'model'>;

const RECENT_CALLS = 64;
const GIST_LENGTH = 200;
/** LangChain makes up ids for replies, which no other record of the call shares. */
const MADE_UP_ID = /^(lc_)?run-/;

/**
 * The new model spans that are calls: those with no call inside them, and inside none that was already counted.
 * Each takes what it lacks from a span that wraps it alone.
 */
export function innermostCalls(trace: OtelTrace, fresh: readonly SpanActivity[]): CallActivity[] {
  const models = fresh.filter((activity) => activity.role === 'model');
  const counted = new Set(trace.calls.map(({ id }) => id));
  const wrapping = new Set([...counted, ...models.map(({ id }) => id)].flatMap((id) => wrappersOf(trace, id)));
  const calls = models.filter(({ id }) => !wrapping.has(id) && !wrappersOf(trace, id).some((at) => counted.has(at)));

  const callsInside = new Map<string, number>();
  for (const id of [...counted, ...calls.map((call) => call.id)]) {
    for (const wrapper of ancestorsOf(trace, id)) callsInside.set(wrapper, (callsInside.get(wrapper) ?? 0) + 1);
  }
  const byId = new Map(fresh.map((activity) => [activity.id, activity]));
  for (const inner of calls.filter(({ error }) => error === null)) {
    for (const wrapper of wrappersOf(trace, inner.id).map((id) => byId.get(id))) {
      if (wrapper && 'call' in wrapper && wrapper.call && callsInside.get(wrapper.id) === 1) {
        inner.call = merged(inner.call, wrapper.call);
      }
    }
  }
  return calls;
}

/**
 * The groups whose tokens no span inside them accounts for. One with no call inside stands for a call; one whose calls
 * have no counts gives totals.
 */
export function unaccountedGroups(
  trace: OtelTrace,
  groups: readonly SpanActivity<'group'>[],
): { calls: CallActivity[]; totals: CallActivity[] } {
  const outer = new Set(groups.flatMap(({ id }) => ancestorsOf(trace, id)));
  const placed = trace.calls.map((call) => ({ call, ancestors: ancestorsOf(trace, call.id) }));
  const found = { calls: [] as CallActivity[], totals: [] as CallActivity[] };
  for (const group of groups) {
    if (!group.call || outer.has(group.id)) continue;
    const inside = placed.filter(({ call, ancestors }) => {
      if (ancestors.includes(group.id)) return true;
      // Where a span between the two was lost, only their times relate them.
      const top = ancestors.at(-1);
      const isAdrift = top !== undefined && !trace.links[top] && !ancestorsOf(trace, group.id).includes(top);
      return isAdrift && call.start >= group.start && call.end <= group.end;
    });
    if (inside.some(({ call }) => call.size !== null)) continue;
    found[inside.length === 0 ? 'calls' : 'totals'].push({ ...group, role: 'model', call: group.call });
  }
  return found;
}

/** Notices one call that two instrumentations recorded, in unrelated branches or even traces. */
export class CallCounter {
  private recent: { counted: CountedCall; activity: CallActivity }[] = [];

  /** False for a second record, whose details go to the first. Give calls in the order that they began. */
  count(trace: OtelTrace, activity: CallActivity): boolean {
    const counted = describe(activity);
    trace.calls.push(counted);
    const first = this.recent.find((other) => isSameCall(other.counted, counted));
    if (!first) {
      this.recent = [...this.recent.slice(1 - RECENT_CALLS), { counted, activity }];
      return true;
    }
    first.counted.recorders.push(...counted.recorders);
    first.activity.call = merged(first.activity.call, activity.call);
    return false;
  }
}

function describe({ id, scope, name, start, end, call }: CallActivity): CountedCall {
  const { usage, responseId, ours } = call;
  return {
    id,
    recorders: [ours ? scope : `${scope} ${name.split(' ')[0]}`],
    start,
    end,
    size: usage && `${promptTokens(usage)} ${usage.output}`,
    responseId: ours || MADE_UP_ID.test(responseId ?? '') ? null : responseId,
    gist: gistOf(call),
  };
}

function gistOf({ model, news, blocks }: Call): CountedCall['gist'] {
  const opening = (text: string): string => text.replace(/\s+/g, '').slice(0, GIST_LENGTH);
  const called = blocks.flatMap((block) => (block.type === 'tool_call' ? [block.name] : []));
  return {
    model: (typeof model === 'string' ? model : (model?.id ?? '')).replace(/^.*[/:]/, ''),
    asked: opening(textOf(news.findLast(({ role }) => role === 'user')?.blocks ?? [])),
    said: opening(textOf(blocks.filter(({ type }) => type === 'text')) + called.join()),
  };
}

/** An id alone is not enough, since local servers reuse theirs; nor are counts, since like calls run side by side. */
function isSameCall(a: CountedCall, b: CountedCall): boolean {
  if (a.start > b.end || b.start > a.end) return false;
  if (a.responseId && b.responseId) return a.responseId === b.responseId && (a.size === b.size || !a.size || !b.size);
  if (b.recorders.some((recorder) => a.recorders.includes(recorder))) return false;
  return a.size !== null && b.size !== null ? a.size === b.size : looksAlike(a, b);
}

/** They share most of their time, and nothing that both of them say differs. One may be cut short or dated. */
function looksAlike(a: CountedCall, b: CountedCall): boolean {
  const shared = Math.min(a.end, b.end) - Math.max(a.start, b.start);
  const agree = (part: keyof CountedCall['gist']): boolean =>
    a.gist[part].startsWith(b.gist[part]) || b.gist[part].startsWith(a.gist[part]);
  return shared > Math.min(a.end - a.start, b.end - b.start) / 2 && agree('model') && agree('asked') && agree('said');
}

function merged(call: Call, other: Call): Call {
  const knowsCache = ({ usage }: Call): boolean => Boolean(usage && usage.cacheRead !== null);
  const sameSize = call.usage && other.usage && promptTokens(call.usage) === promptTokens(other.usage);
  return {
    ...call,
    model: call.model ?? other.model,
    usage: !call.usage || (sameSize && !knowsCache(call) && knowsCache(other)) ? other.usage : call.usage,
    usd: call.usd ?? other.usd,
    terms: { ...other.terms, ...call.terms },
    responseId: call.responseId ?? other.responseId,
    system: call.system || other.system,
    tools: call.tools.length > 0 ? call.tools : other.tools,
    news: call.news.length > 0 ? call.news : other.news,
    blocks: call.blocks.length > 0 ? call.blocks : other.blocks,
  };
}

import { LIMITS } from '../../../../shared/base/limits.ts';
import type { TokenTotals } from '../../../../shared/events/usage.ts';

/** A call that has become a turn, with enough to know a second record of it. */
export interface CountedCall {
  id: string;
  /** The instrumentation and name of each span that recorded it. */
  recorders: string[];
  start: number;
  end: number;
  /** Its prompt and output tokens; null where it had none. */
  size: string | null;
  responseId: string | null;
  /** Its model's id, and how its last message and its reply begin. Each is empty where the span does not say. */
  gist: { model: string; asked: string; said: string };
}

/** A tool call, which a model's reply, a span or both may tell of. */
export interface KnownTool {
  key: string;
  callId: string;
  name: string;
  /** A digest of its arguments. */
  given: string;
  agent: string | undefined;
  asked: boolean;
  span: string | null;
  /** The instrumentation that made its span, and when that ended. */
  spanned?: { scope: string; end: number };
  /** Set where its span ended without saying the result, which the next call's input may yet do. */
  ran?: { time: number | null; durationMs: number };
  answered: boolean;
}

/** What later spans need to know of a trace's earlier ones. */
export interface OtelTrace {
  id: string;
  /** The key of its run, fixed at its first step. */
  run: string | null;
  conversation: string | null;
  /** By span id. */
  links: Record<string, { parent: string | null; tool?: true; agentName?: string }>;
  calls: CountedCall[];
  tools: KnownTool[];
  /** How many of its tool calls went by each id or name. */
  uses: Map<string, number>;
  /** The tokens of agents whose calls have none of their own. */
  totals?: TokenTotals;
}

export function newTrace(id: string): OtelTrace {
  return { id, run: null, conversation: null, links: {}, calls: [], tools: [], uses: new Map() };
}

/** Nearest first. The last may be a span that has not arrived. */
export function ancestorsOf({ links }: OtelTrace, id: string): string[] {
  const ancestors: string[] = [];
  for (let at = links[id]?.parent; at && at !== id && ancestors.length < LIMITS.nesting; at = links[at]?.parent) {
    ancestors.push(at);
  }
  return ancestors;
}

/** Whether a span's parent is the span itself, or lies within it. */
export function closesCircle(trace: OtelTrace, id: string, parent: string | null): boolean {
  return parent !== null && (parent === id || ancestorsOf(trace, parent).includes(id));
}

/** The ancestors that could be the same call. Past a tool, a model's span is a call of its own, which ran that tool. */
export function wrappersOf(trace: OtelTrace, id: string): string[] {
  const ancestors = ancestorsOf(trace, id);
  const tool = ancestors.findIndex((ancestor) => trace.links[ancestor]?.tool);
  return tool === -1 ? ancestors : ancestors.slice(0, tool);
}

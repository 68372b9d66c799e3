import { msg, worded } from '../../../../shared/base/messages.ts';
import { addTokens, NO_TOKENS } from '../../../../shared/events/usage.ts';
import type { RunFacts, Step } from '../../contract/steps.ts';
import { isEndStatus } from '../common/endings.ts';
import { activityOf, type SpanActivity } from './activities.ts';
import { type CallActivity, CallCounter, innermostCalls, unaccountedGroups } from './counting.ts';
import { modelSteps, otherSteps, silentResults, timeOf, toolEndSteps, toolStartSteps } from './narration.ts';
import type { OtelSpan } from './spans.ts';
import { closesCircle, newTrace, type OtelTrace } from './trace.ts';

export interface RunSteps {
  facts: RunFacts;
  steps: Step[];
}

interface OpenTrace {
  trace: OtelTrace;
  /** Arrived since the last look. */
  fresh: SpanActivity[];
  /** Groups with tokens. They wait for the end, since the calls that they add up may yet arrive. */
  groups: SpanActivity<'group'>[];
  root: SpanActivity | null;
}

/** A place in a run's order. */
interface Moment {
  time: number;
  activity: SpanActivity;
  trace: OtelTrace;
  steps(): Step[];
}

const REMEMBERED_TRACES = 200;

/** Turns spans, given in any order and at any time, into each run's steps. A call is counted once. */
export class SpanAssembler {
  private readonly open = new Map<string, OpenTrace>();
  private readonly counter = new CallCounter();

  add(span: OtelSpan): void {
    const open = this.open.get(span.traceId) ?? { trace: newTrace(span.traceId), fresh: [], groups: [], root: null };
    const { trace } = open;
    // An exporter sends a batch again when it misses the answer.
    if (trace.links[span.id]) return;
    // Calls in a circle would each pass for a wrapper of the others, and none would count.
    const activity = activityOf(closesCircle(trace, span.id, span.parentId) ? { ...span, parentId: null } : span);
    this.open.delete(trace.id);
    this.open.set(trace.id, open);
    const { parentId, role, agentName, conversation } = activity;
    trace.links[span.id] = {
      parent: parentId,
      ...(role === 'tool' && { tool: true }),
      ...(agentName && { agentName }),
    };
    trace.conversation ??= conversation ?? null;
    if (role !== 'plumbing') open.fresh.push(activity);
    if (activity.role === 'group' && activity.call) open.groups.push(activity);
    if (parentId === null && (!open.root || activity.end > open.root.end)) open.root = activity;
  }

  /** The steps of the spans added since the last time, by when each began. `isOver` says which traces have no more. */
  take(isOver: (traceId: string) => boolean): RunSteps[] {
    const traces = [...this.open.values()];
    const ended = traces.filter(({ trace }) => isOver(trace.id));
    const moments = traces.flatMap(momentsOfWork);
    const callsOf = ({ trace, fresh }: OpenTrace): Moment[] =>
      fresh.length > 0 ? innermostCalls(trace, fresh).map((call) => momentOfCall(trace, call)) : [];
    const counted = (calls: Moment[]): Moment[] =>
      calls.sort(inOrder).filter(({ trace, activity }) => this.counter.count(trace, activity as CallActivity));
    const calls = counted(traces.flatMap(callsOf));
    const standIns = ended.map((open) => momentsOfGroups(open, traces));
    const timeline = [
      ...moments,
      ...calls,
      ...counted(standIns.flatMap((found) => found.calls)),
      ...standIns.flatMap((found) => found.totals),
    ];

    const runs = new Map<string, RunSteps>();
    const runOf = (trace: OtelTrace): RunSteps => {
      trace.run ??= trace.conversation ? `conversation:${trace.conversation}` : `trace:${trace.id}`;
      const run = runs.get(trace.run) ?? { facts: { key: trace.run }, steps: [] };
      runs.set(trace.run, run);
      return run;
    };
    for (const { trace, activity, steps } of timeline.sort(inOrder)) {
      const run = runOf(trace);
      run.facts = { ...factsOf(activity), ...run.facts };
      for (const step of steps()) run.steps.push(step);
    }
    for (const { trace } of ended) if (trace.run) runOf(trace).steps.push(...silentResults(trace.tools));
    for (const [trace, root] of lastRoots(ended)) runOf(trace).steps.push(...endingOf(root));

    for (const open of traces) open.fresh = [];
    for (const open of ended) Object.assign(open, { groups: [], root: null });
    for (const { trace } of ended.slice(0, -REMEMBERED_TRACES)) this.open.delete(trace.id);
    return [...runs.values()].filter(({ steps }) => steps.length > 0);
  }

  runOf(traceId: string): string | null {
    return this.open.get(traceId)?.trace.run ?? null;
  }
}

function momentOfCall(trace: OtelTrace, activity: CallActivity): Moment {
  return { time: activity.start, activity, trace, steps: () => modelSteps(trace, activity) };
}

function momentsOfWork({ trace, fresh }: OpenTrace): Moment[] {
  return fresh.flatMap((activity): Moment[] => {
    const at = (time: number, steps: () => Step[]): Moment => ({ time, activity, trace, steps });
    if (activity.role === 'other') return [at(activity.start, () => otherSteps(trace, activity))];
    if (activity.role !== 'tool') return [];
    return [
      at(activity.start, () => toolStartSteps(trace, activity)),
      at(activity.end, () => toolEndSteps(trace, activity)),
    ];
  });
}

function momentsOfGroups(
  { trace, groups }: OpenTrace,
  all: readonly OpenTrace[],
): { calls: Moment[]; totals: Moment[] } {
  if (groups.length === 0) return { calls: [], totals: [] };
  const { calls, totals } = unaccountedGroups(trace, groups);
  const totalsStep = ({ id, call: { model, usage } }: CallActivity): Step => {
    trace.totals = addTokens(trace.totals ?? NO_TOKENS, usage ?? NO_TOKENS);
    // A run's totals replace those before them, so they cover all of its traces.
    const sum = all.reduce(
      (sofar, { trace: other }) => (other.run === trace.run ? addTokens(sofar, other.totals ?? NO_TOKENS) : sofar),
      NO_TOKENS,
    );
    const name = typeof model === 'string' ? model : (model?.id ?? null);
    return { type: 'totals', key: `${trace.id}:${id}`, model: name, usage: sum };
  };
  return {
    calls: calls.map((call) => momentOfCall(trace, call)),
    totals: totals.map((activity) => ({ time: activity.end, activity, trace, steps: () => [totalsStep(activity)] })),
  };
}

/** Equal times are settled by the spans themselves, never by their arrival, so that every reading gives one order. */
function inOrder({ time: at, activity: a }: Moment, { time: bt, activity: b }: Moment): number {
  const rank = ({ role }: SpanActivity): number => (role === 'model' ? 0 : 1);
  return at - bt || a.start - b.start || rank(a) - rank(b) || (a.id < b.id ? -1 : a.id > b.id ? 1 : 0);
}

function factsOf(activity: SpanActivity): Omit<RunFacts, 'key'> {
  const call = activity.role === 'model' ? activity.call : null;
  const harness = activity.service?.startsWith('unknown_service') ? undefined : activity.service;
  return {
    ...(harness && { harness }),
    ...(call?.system && { system: call.system }),
    ...(call?.tools.length && { tools: call.tools }),
  };
}

/** A conversation ends as its last trace does. */
function lastRoots(ended: readonly OpenTrace[]): [OtelTrace, SpanActivity][] {
  const last = new Map<string, [OtelTrace, SpanActivity]>();
  for (const { trace, root } of ended) {
    if (root && trace.run && root.end >= (last.get(trace.run)?.[1].end ?? 0)) last.set(trace.run, [trace, root]);
  }
  return [...last.values()];
}

function endingOf({ traceId, id, end, error, status: ours }: SpanActivity): Step[] {
  const status = ours ?? (error === null ? 'finished' : 'failed');
  if (!isEndStatus(status)) return [];
  const message = error ?? msg`The trace ended.`;
  return [worded({ type: 'ending', key: `${traceId}:${id}`, time: timeOf(end), status, message })];
}

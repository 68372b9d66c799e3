import { createHash } from 'node:crypto';
import { isHookText } from '../../../../shared/plan/hook-text.ts';
import type { Step } from '../../contract/steps.ts';
import type { SpanActivity, ToolRun } from './activities.ts';
import type { CallActivity } from './counting.ts';
import { decoded, textOf, written } from './messages.ts';
import { ancestorsOf, type KnownTool, type OtelTrace } from './trace.ts';

type ToolFacts = Pick<ToolRun, 'callId' | 'name' | 'arguments'>;

/** A call and its span are never far apart, and a long trace must not be searched whole for each. */
const TOOLS_IN_REACH = 256;
const HANDOFF = /^handoff\b|\.handoff$/i;

export function modelSteps(trace: OtelTrace, activity: CallActivity): Step[] {
  const { call, start, end, error } = activity;
  const key = `${trace.id}:${activity.id}`;
  const steps = placement(trace, activity);
  const agent = agentOf(trace, activity);
  const header = { time: timeOf(start), ...(agent && { agent }) };

  for (const { id, text } of call.news.flatMap(({ results }) => results)) {
    const tool = inReach(trace).find(({ callId, answered }) => callId === id && !answered);
    if (tool) steps.push(resultStep(tool, { text, time: header.time, durationMs: null, ...tool.ran }));
  }
  steps.push(...silentResults(inReach(trace).filter((tool) => tool.agent === agent)));
  for (const { role, name, blocks, position } of call.news) {
    const text = textOf(blocks);
    if (!text || role === 'tool') continue;
    // A retry, or another step of a chain, sends the same message again.
    const said = `${call.ours ? key : `${trace.id}:${agent ?? ''}`}:${position}:${digest(text)}`;
    if (isHookText(text)) steps.push({ type: 'context', key: said, ...header, label: 'Hook', text, recitation: true });
    else if (role === 'user') steps.push({ type: 'message', key: said, ...header, text });
    else steps.push({ type: 'context', key: said, ...header, label: name ?? 'System message', text });
  }

  const { model, usage, blocks, stop, purpose, responseId, firstTokenMs } = call;
  if (error !== null)
    return [...steps, { type: 'model_error', key, ...header, model, failure: { message: error, usage } }];
  const timing = { firstTokenMs, durationMs: Math.round(end - start) };
  const reply = {
    model,
    blocks,
    usage: usage ?? {},
    purpose,
    responseId,
    reportedUsd: call.usd,
    ...call.terms,
    ...(stop && { stop }),
  };
  steps.push({ type: 'model_call', key, ...header, ...reply, ...timing, sharesTurn: purpose === 'compaction' });

  for (const block of call.ours ? [] : blocks) {
    if (block.type !== 'tool_call') continue;
    const facts = { callId: block.id, name: block.name, arguments: block.arguments };
    const tool = findTool(trace, facts, ({ asked }) => !asked) ?? addTool(trace, facts, agent, end, steps);
    tool.asked = true;
  }
  return steps;
}

export function toolStartSteps(trace: OtelTrace, activity: SpanActivity<'tool'>): Step[] {
  const { tool: facts, id, parentId, scope, start, end } = activity;
  // A framework's span for a tool often wraps the tool's own.
  const isNested = (span: string): boolean => span === parentId || trace.links[span]?.parent === id;
  if (inReach(trace).some(({ span, name }) => span && name === facts.name && isNested(span))) return [];

  const isFree = ({ span }: KnownTool): boolean => span === null;
  const known = findTool(trace, facts, isFree) ?? handoffOf(inReach(trace).filter(isFree), facts);
  const isUnderWay = ({ spanned }: KnownTool): boolean =>
    Boolean(spanned && spanned.scope !== scope && start < spanned.end);
  // A second instrumentation's span of a tool that is running.
  const twin = findTool(trace, facts, isUnderWay);
  if (twin && (!known || known.given !== argumentsDigest(facts))) return [];

  const steps = placement(trace, activity);
  const tool = known ?? addTool(trace, facts, agentOf(trace, activity), start, steps);
  Object.assign(tool, { span: id, spanned: { scope, end } });
  return steps;
}

/** The model asks for a handoff by calling a tool, but its span is named for the agent that takes over. */
function handoffOf(free: readonly KnownTool[], { name, callId }: ToolFacts): KnownTool | undefined {
  if (callId || !HANDOFF.test(name)) return undefined;
  const open = free.filter(({ answered }) => !answered);
  return open.find((tool) => /^transfer_to_/.test(tool.name)) ?? open.at(-1);
}

export function toolEndSteps(
  trace: OtelTrace,
  { tool: { result, declined }, id, start, end, error }: SpanActivity<'tool'>,
): Step[] {
  const tool = trace.tools.findLast(({ span }) => span === id);
  if (!tool || tool.answered || result === null) return [];
  const ran = { time: timeOf(end), durationMs: Math.round(end - start) };
  const outcome = declined ? 'declined' : error === null ? 'ok' : 'error';
  if (result) return [resultStep(tool, { text: result, outcome, ...ran })];
  tool.ran = ran;
  return [];
}

/** The results of tools that are known to have run, though nothing says what they gave. */
export function silentResults(tools: readonly KnownTool[]): Step[] {
  return tools.flatMap((tool) => (tool.ran && !tool.answered ? [resultStep(tool, { text: '', ...tool.ran })] : []));
}

export function otherSteps(trace: OtelTrace, activity: SpanActivity<'other'>): Step[] {
  const { id, kind, json, start } = activity;
  const agent = agentOf(trace, activity);
  const header = { key: `${trace.id}:${id}`, time: timeOf(start), ...(agent && { agent }) };
  return [...placement(trace, activity), { type: 'unknown', ...header, kind, json }];
}

export function timeOf(milliseconds: number): number | null {
  return Math.round(milliseconds) || null;
}

/** Work inside a tool call is a subagent's, which is named by that call. */
function agentOf(trace: OtelTrace, { id }: SpanActivity): string | undefined {
  const tools = ancestorsOf(trace, id).filter((ancestor) => trace.links[ancestor]?.tool);
  return tools.map((tool) => trace.tools.findLast(({ span }) => span === tool)).find(Boolean)?.key;
}

function placement(trace: OtelTrace, activity: SpanActivity): Step[] {
  const agent = agentOf(trace, activity);
  const tool = agent && trace.tools.findLast(({ key }) => key === agent);
  if (!tool) return [];
  const path = [activity.id, ...ancestorsOf(trace, activity.id)];
  const names = path.slice(0, path.indexOf(tool.span ?? '')).map((id) => trace.links[id]?.agentName);
  const label = names.find(Boolean) ?? tool.name;
  return [{ type: 'subagent', key: agent, agent, time: timeOf(activity.start), label, call: tool.key }];
}

/** By id where both have one. Otherwise by name, and among several by arguments. */
function findTool(trace: OtelTrace, facts: ToolFacts, isFree: (tool: KnownTool) => boolean): KnownTool | undefined {
  const free = inReach(trace).filter(isFree);
  const named = free.filter(({ name, callId }) => name === facts.name && !(callId && facts.callId));
  const given = argumentsDigest(facts);
  return (
    free.find(({ callId }) => callId && callId === facts.callId) ??
    named.find((tool) => tool.given === given) ??
    named.find(({ answered }) => !answered) ??
    named.at(-1)
  );
}

function addTool(
  trace: OtelTrace,
  facts: ToolFacts,
  agent: string | undefined,
  time: number,
  steps: Step[],
): KnownTool {
  const { callId, name } = facts;
  // Some providers number their calls afresh in each reply.
  const repeats = trace.uses.get(callId || name) ?? 0;
  trace.uses.set(callId || name, repeats + 1);
  const key = `${trace.id}:${callId || name}:${repeats}`;
  const tool = { key, callId, name, given: argumentsDigest(facts), agent, asked: false, span: null, answered: false };
  trace.tools.push(tool);
  const header = { key, time: timeOf(time), ...(agent && { agent }) };
  steps.push({ type: 'tool_call', ...header, name, arguments: facts.arguments, ...(callId && { callId }) });
  return tool;
}

function resultStep(tool: KnownTool, result: Omit<Step<'tool_result'>, 'type' | 'key' | 'call'>): Step {
  tool.answered = true;
  return { type: 'tool_result', key: tool.key, call: tool.key, ...(tool.agent && { agent: tool.agent }), ...result };
}

function inReach({ tools }: OtelTrace): KnownTool[] {
  return tools.slice(-TOOLS_IN_REACH);
}

function argumentsDigest(facts: ToolFacts): string {
  return digest(written(decoded(facts.arguments)));
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 12);
}

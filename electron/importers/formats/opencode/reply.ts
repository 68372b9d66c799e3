import type { ReplyBlock, StopReason } from '../../../../shared/events/conversation.ts';
import { asObject, asText, type JsonObject, jsonText } from '../../../platform/json.ts';
import type { ReadContext } from '../../contract/format.ts';
import type { Step, StepHeader, StepName } from '../../contract/steps.ts';
import { contentText } from '../common/content.ts';
import { stopped } from '../common/endings.ts';
import { asMoment, asNumber } from '../common/figures.ts';
import { digest } from '../common/keys.ts';
import { failureOf, isAbort } from './failure.ts';
import { countedIn } from './tokens.ts';
import { toolCallOf, toolSteps } from './tools.ts';
import { createdAt, type OpenCodeMessage } from './transcript.ts';

export interface ReplyContext {
  /** Of the client that began the session. */
  version: string | undefined;
  context: Pick<ReadContext, 'warn'>;
  /** The first step that stays in the context, behind a summary. */
  keptBy(summary: JsonObject): StepName | undefined;
  unknown(record: JsonObject, kind: string, at: StepHeader): Step;
}

/** The parts of one call. Early versions keep all the calls of a turn in one message. */
interface Call {
  parts: JsonObject[];
  /** What has its counts. */
  end?: JsonObject;
}

const SAID = new Set<unknown>(['text', 'reasoning', 'tool']);
const KNOWN = new Set<unknown>([...SAID, 'step-start', 'step-finish', 'snapshot', 'patch', 'retry', 'file', 'agent']);
const STOPS = new Map<unknown, StopReason>([
  ['length', 'length'],
  ['content-filter', 'refusal'],
]);
const MAKERS = new Set(['anthropic', 'openai', 'google', 'deepseek']);

export function isComplete({ time, error }: JsonObject): boolean {
  return asObject(time).completed !== undefined || Boolean(error);
}

/** The steps of one assistant message. */
export function replySteps(message: OpenCodeMessage, at: StepHeader, around: ReplyContext): Step[] {
  const { info, parts } = message;
  const model = asText(info.modelID) ?? null;
  const keyed = (index: number): StepHeader => ({ ...at, key: `${at.key} ${index}` });
  const steps = parts.flatMap((part, index): Step[] => {
    const time = createdAt(part) ?? at.time;
    return part.type === 'retry'
      ? [{ type: 'model_error', ...keyed(index), time, model, failure: { ...failureOf(part.error), retryable: true } }]
      : [];
  });
  const isSummary = info.summary === true;
  const calls = callsIn(message).flatMap((call, index) =>
    callSteps(info, call, { ...keyed(index), time: index === 0 ? at.time : startOf(call) }, around),
  );
  const answered = calls.filter((step) => step.type === 'model_call');
  // A summary that was moved over from OpenCode 1 has lost its call.
  if (!isSummary || answered.some(({ usage }) => usage.input !== undefined)) steps.push(...calls);
  for (const [index, part] of parts.entries())
    if (part.type && !KNOWN.has(part.type)) steps.push(around.unknown(part, String(part.type), keyed(index)));

  const end = { ...at, time: asMoment(asObject(info.time).completed) };
  const retry = asObject(info.retry);
  if (isAbort(info.error)) steps.push(stopped(end));
  else if (info.error) steps.push({ type: 'model_error', ...end, model, failure: failureOf(info.error) });
  else if (!isComplete(info)) {
    if (retry.error) steps.push({ type: 'model_error', ...end, model, failure: failureOf(retry.error) });
    if (!info.finish) steps.push({ type: 'ending', ...end, status: null, message: '' });
  } else if (isSummary) {
    const summary = contentText(parts.flatMap(({ type, text }) => (type === 'text' ? [text] : [])));
    steps.push({ type: 'compaction', ...end, summary, keeps: around.keptBy(info) });
  }
  return steps;
}

function callsIn({ info, parts }: OpenCodeMessage): Call[] {
  const calls: Call[] = [];
  for (const part of parts) {
    if (calls.length === 0 || (calls.at(-1)?.end && /^step-/.test(String(part.type)))) calls.push({ parts: [] });
    const call = calls.at(-1) as Call;
    call.parts.push(part);
    if (part.type === 'step-finish') call.end = part;
  }
  // A message's own counts are those of its last call.
  return calls.some(({ end }) => end) ? calls : [{ parts, end: { ...info, reason: info.finish } }];
}

function startOf({ parts }: Call): number | null {
  return parts.map((part) => asMoment(asObject(part.time ?? asObject(part.state).time).start)).find(Boolean) ?? null;
}

function callSteps(info: JsonObject, { parts, end = {} }: Call, at: StepHeader, around: ReplyContext): Step[] {
  const { usage, overlaps } = countedIn(end.tokens, info, around.version, around.context);
  const blocks = parts.flatMap(blocksOf);
  const tools = toolSteps(
    parts.filter(({ type }) => type === 'tool'),
    at,
  );
  // The client itself runs a command that the person typed after `!`, and a task that a slash command names.
  const isClients =
    !parts.some(({ type }) => type === 'step-start') && blocks.every(({ type }) => type === 'tool_call');
  if (usage.input === undefined && (blocks.length === 0 || isClients)) return tools;

  const { created, streamed, completed } = asObject(info.time);
  const [began, ended] = [asMoment(created), asMoment(streamed)];
  const provider = asText(info.providerID);
  const call: Step = {
    type: 'model_call',
    ...at,
    model: asText(info.modelID) ?? null,
    blocks,
    usage,
    stop: STOPS.get(end.reason),
    ...(info.summary === true && { purpose: 'compaction' }),
    ...(provider && !MAKERS.has(provider) && { seller: provider }),
    durationMs: began === null || ended === null ? null : ended - began,
    // It is zero for a subscription, and for a model that the client has no price for.
    estimatedUsd: (!overlaps && asNumber(end.cost)) || null,
    copiedWith: { line: digest(usage, blocks), time: asMoment(completed) ?? at.time ?? null },
  };
  return [call, ...tools];
}

function blocksOf(part: JsonObject): ReplyBlock[] {
  const text = asText(part.text) ?? '';
  if (part.type === 'tool') return [{ type: 'tool_call', ...toolCallOf(part) }];
  if (part.type === 'reasoning') return [{ type: 'reasoning', text }];
  if (part.type === 'file') return [{ type: 'other', kind: 'file', json: jsonText({ ...part, url: undefined }) }];
  return part.type === 'text' && text ? [{ type: 'text', text }] : [];
}

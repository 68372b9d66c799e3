import { messagesOf, msg } from '../../shared/base/messages.ts';
import { droppedHistory } from '../../shared/cost/cache/dropped-history.ts';
import { describeMiss, explainCache } from '../../shared/cost/cache/explain.ts';
import { priceCall } from '../../shared/cost/price-call.ts';
import { tokensIn } from '../../shared/cost/request/request-meter.ts';
import { priceUnder } from '../../shared/cost/terms.ts';
import type { ModelFailure, ModelReply } from '../../shared/events/conversation.ts';
import type { CallCost } from '../../shared/events/cost.ts';
import type { CallPurpose, RunEvent } from '../../shared/events/events.ts';
import type { MeasuredSegment } from '../../shared/events/request.ts';
import type { StreamingReply } from '../../shared/run/views.ts';
import { ModelError, type ReplyDelta } from '../providers/model.ts';
import { type Agent, warn } from './agent.ts';
import { retryDelay } from './policies/retry.ts';
import type { PreparedRequest } from './prompt.ts';

type RequestEvent = RunEvent<'model_request'>;
export type AttemptOutcome = RunEvent<'model_reply'> | RunEvent<'model_error'>;

/** Sends one request, and records it with its reply or its failure. */
export async function attemptCall(
  agent: Agent,
  prepared: PreparedRequest,
  purpose: CallPurpose,
  attempt: number,
): Promise<AttemptOutcome> {
  const { clock, control } = agent;
  const { segments } = prepared;
  const request = recordRequest(agent, prepared, purpose, attempt);

  const sentAt = clock.now();
  const streaming: StreamingReply = { request: request.seq, text: '', reasoning: '', tools: [] };
  let firstTokenMs: number | null = null;
  const onDelta = (delta: ReplyDelta): void => {
    firstTokenMs ??= clock.now() - sentAt;
    if (delta.type === 'tool_call') streaming.tools.push(delta.name);
    else streaming[delta.type] += delta.text;
    control.showStreaming(streaming);
  };

  let reply: ModelReply;
  try {
    reply = await agent.model.send(prepared, { signal: control.signal, onDelta });
  } catch (error) {
    if (control.signal.aborted) return recordFailure(agent, request, segments, null);
    if (error instanceof ModelError) return recordFailure(agent, request, segments, error.failure);
    throw error;
  }
  return recordReply(agent, request, segments, reply, { firstTokenMs, durationMs: clock.now() - sentAt });
}

export function recordRequest(
  { journal }: Agent,
  { url, headers, segments }: PreparedRequest,
  purpose: CallPurpose,
  attempt: number,
): RequestEvent {
  const bytes = segments.reduce((sum, segment) => sum + Buffer.byteLength(segment.text), 0);
  return journal.record(
    { type: 'model_request', purpose, attempt, url, headers, bytes, estimatedTokens: tokensIn(segments) },
    segments,
  );
}

function recordFailure(
  agent: Agent,
  request: RequestEvent,
  segments: MeasuredSegment[],
  failure: ModelFailure | null,
): AttemptOutcome {
  const failed = failedAttempt(agent, request, segments, failure);
  const event = agent.journal.record({ type: 'model_error', request: request.seq, ...failed });
  if (failure?.refused) {
    const fix = msg`Nothing needs doing. The attempt before this note has the server’s own words.`;
    warn(agent, { kind: 'provider_warning', message: messagesOf(failure).fix, fix }, request.seq);
  }
  return event;
}

function recordReply(
  agent: Agent,
  request: RequestEvent,
  segments: MeasuredSegment[],
  reply: ModelReply,
  timing: { firstTokenMs: number | null; durationMs: number },
): AttemptOutcome {
  const { journal, state } = agent;
  const { model } = state.setup;
  const calls = successiveCalls(agent, request, segments, reply);
  const cache = explainCache(calls);
  const cost = costOf(agent, request, segments, reply);
  const { seq, purpose } = request;
  const event = journal.record({ type: 'model_reply', request: seq, purpose, reply, cost, cache, ...timing });

  // Gemini often misses for no reason that anyone can mend, which is worth saying once.
  const isRoutine =
    model.protocol === 'gemini' && cache.miss?.cause === 'unexplained' && state.raised.has('cache_miss');
  if (cache.verdict === 'miss' && cache.miss && !isRoutine) {
    warn(agent, { kind: 'cache_miss', ...describeMiss(cache.miss) }, seq);
  }
  const dropped = state.raised.has('history_dropped') ? null : droppedHistory(calls);
  if (dropped) warn(agent, { kind: 'history_dropped', ...dropped }, seq);
  for (const message of messagesOf(reply).warnings) {
    warn(agent, { kind: 'provider_warning', message, fix: msg`See what was sent under Request.` }, seq);
  }
  return event;
}

/** What a failed attempt cost, and how long to wait before the next. */
export function failedAttempt(
  agent: Agent,
  request: RequestEvent,
  segments: MeasuredSegment[],
  failure: ModelFailure | null,
): Pick<RunEvent<'model_error'>, 'attempt' | 'failure' | 'cost' | 'retryInMs'> {
  const { attempt } = request;
  const { setup, retries } = agent.state;
  return {
    attempt,
    failure,
    cost: failure?.usage ? costOf(agent, request, segments, { usage: failure.usage, reportedUsd: null }) : null,
    retryInMs: failure && retryDelay(failure, attempt, setup.settings.model_options.max_attempts, retries),
  };
}

/** A call beside the one before it, whose cache it should have read. */
export function successiveCalls(
  { journal, state }: Agent,
  request: RequestEvent,
  segments: MeasuredSegment[],
  reply: ModelReply,
) {
  const { model, price } = state.setup;
  const callOf = (sent: RequestEvent, parts: MeasuredSegment[], { usage, providerCacheMiss }: ModelReply) => ({
    segments: parts,
    usage,
    startedAt: sent.time,
    providerCacheMiss,
  });
  // The offline model's simulated cache does not outlive the stretch of the run that filled it.
  const last = model.provider === 'offline' && state.resumedSinceLastCall ? null : state.lastCall;
  return {
    previous: last && {
      model: last.model,
      ...callOf(last.request, journal.segments(last.request.seq), last.reply.reply),
    },
    current: { model, ...callOf(request, segments, reply) },
    rewritten: state.rewrittenSinceLastCall,
    price: priceUnder(price, reply.billing).price,
  };
}

export function costOf(
  { state }: Agent,
  request: RequestEvent,
  segments: MeasuredSegment[],
  billed: Pick<ModelReply, 'usage' | 'reportedUsd' | 'billing'>,
): CallCost {
  const { model, price } = state.setup;
  return priceCall({ ...billed, model: model.id, price, time: request.time, segments });
}

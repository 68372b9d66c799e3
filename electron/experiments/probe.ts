import { explainCache } from '../../shared/cost/cache/explain.ts';
import type { ContextItem } from '../../shared/events/conversation.ts';
import type { Agent } from '../agent/agent.ts';
import { costOf, failedAttempt, recordRequest, successiveCalls } from '../agent/attempt.ts';
import { compose } from '../agent/policies/recitation.ts';
import { type PreparedRequest, promptOf } from '../agent/prompt.ts';
import { say } from '../agent/wording.ts';
import { ModelError } from '../providers/model.ts';

/** What the next turn would be sent, with the question after it. The tools stay, so that the cache holds. */
export function prepareProbe({ state, model, meter, journal }: Agent): PreparedRequest {
  const prompt = promptOf(state);
  const { enabled, inject_position } = state.setup.settings.context_engineering.recitation_hook;
  const source = { seq: state.lastTurnReply?.seq ?? 1, turn: journal.turn };
  const recites = enabled && inject_position === 'end' && !state.context.recitation;
  const recitation: ContextItem[] = recites ? [{ kind: 'recitation', text: compose(state).text, source }] : [];
  const question: ContextItem = { kind: 'notice', text: say(state.setup.wording, 'probe'), source };
  const request = model.encode({ ...prompt, items: [...prompt.items, ...recitation, question] });
  return { ...request, segments: meter.measure(request.segments) };
}

/** Sends a probe and records it. Returns the wait before another try, or null where there is to be none. */
export async function sendProbe(agent: Agent, prepared: PreparedRequest, attempt: number): Promise<number | null> {
  const { journal, clock, control } = agent;
  const { segments } = prepared;
  const purpose = 'probe';
  const request = recordRequest(agent, prepared, purpose, attempt);

  let firstTokenMs: number | null = null;
  const onDelta = (): void => {
    firstTokenMs ??= clock.now() - request.time;
  };
  const reply = await agent.model.send(prepared, { signal: control.signal, onDelta }).catch((error: unknown) => {
    if (control.signal.aborted) return null;
    if (error instanceof ModelError) return error;
    throw error;
  });

  if (reply === null || reply instanceof ModelError) {
    const failed = failedAttempt(agent, request, segments, reply?.failure ?? null);
    journal.record({ type: 'model_error', request: request.seq, purpose, ...failed });
    return failed.retryInMs;
  }
  const cache = explainCache(successiveCalls(agent, request, segments, reply));
  const cost = costOf(agent, request, segments, reply);
  const timing = { firstTokenMs, durationMs: clock.now() - request.time };
  journal.record({ type: 'model_reply', request: request.seq, purpose, reply, cost, cache, ...timing });
  return null;
}

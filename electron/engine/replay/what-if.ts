import { setImmediate as nextTick } from 'node:timers/promises';
import type { PolicyEstimate, ReplayDifference, WhatIfReport } from '../../../shared/api/branching.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { formatCount } from '../../../shared/base/format.ts';
import { msg, worded } from '../../../shared/base/messages.ts';
import { type CountTokens, loadTokenizer } from '../../../shared/base/text/tokenizer.ts';
import { priceCall } from '../../../shared/cost/price-call.ts';
import { RequestMeter, tokensIn } from '../../../shared/cost/request/request-meter.ts';
import type { ContextItem } from '../../../shared/events/conversation.ts';
import type { RunEvent } from '../../../shared/events/events.ts';
import { isProbe } from '../../../shared/events/probes.ts';
import type { MeasuredSegment } from '../../../shared/events/request.ts';
import type { Policies } from '../../../shared/events/settings.ts';
import { addKnown, promptTokens } from '../../../shared/events/usage.ts';
import type { RunReader } from '../../../shared/run/reader/reader.ts';
import type { PolicyContext } from '../../agent/agent.ts';
import { Journal } from '../../agent/journal.ts';
import { clearIfDue } from '../../agent/policies/clearing.ts';
import { recite } from '../../agent/policies/recitation.ts';
import { prepareRequest } from '../../agent/prompt.ts';
import { RunState } from '../../agent/state.ts';
import { overlay, parseSettings, requireSettingsFile } from '../../settings/settings-file.ts';
import { requestDifference } from './difference.ts';
import { encoderOf } from './encoder.ts';
import { replayNotes } from './replay.ts';
import { SimulatedCache } from './simulated-cache.ts';

export interface PolicyChange {
  config?: string | undefined;
  settings?: Record<string, unknown> | undefined;
}

type OnRequest = (recorded: RunEvent<'model_request'>, segments: MeasuredSegment[]) => void;

/** What another recitation or clearing policy would have sent and cost, had the model answered just as it did. */
export async function whatIf(run: RunReader, change: PolicyChange, onRequest?: OnRequest): Promise<WhatIfReport> {
  const notes = replayNotes(run);
  const { settings, contextWindow } = run.setup();
  const policies = changedPolicies(run, change);
  const countTokens = await loadTokenizer();
  let firstDifference = null as ReplayDifference | null;
  let requests = 0;
  const baseline = await estimate(run, settings.context_engineering, countTokens);
  const alternative = await estimate(run, policies, countTokens, (recorded, segments) => {
    firstDifference ??= requestDifference(recorded, run.log.segments(recorded.seq), segments);
    if (!firstDifference) requests++;
    onRequest?.(recorded, segments);
  });

  notes.push(
    msg`An estimate: the replies are the recorded ones, and the cache is simulated. A model may answer otherwise.`,
  );
  if (run.log.ofType('compaction').length > 0) notes.push(msg`Compactions stay where they were recorded.`);
  if (contextWindow !== null && alternative.largestPrompt > contextWindow) {
    notes.push(
      msg`The largest prompt would not have fitted the model’s window of ${formatCount(contextWindow)} tokens.`,
    );
  }
  const recordedUsd = run.digest().cost.usd;
  return worded({
    identical: !firstDifference,
    firstDifference,
    requests,
    notes,
    estimate: { recordedUsd, baseline, alternative },
  });
}

function changedPolicies(run: RunReader, { config, settings = {} }: PolicyChange): Policies {
  const recorded = run.setup().settings;
  const values = overlay(config ? requireSettingsFile(config).values : {}, settings);
  const { recitation_hook, clearing } = (values.context_engineering ?? {}) as Record<string, unknown>;
  if (recitation_hook === undefined && clearing === undefined) {
    throw new UserError(
      msg`${config ?? msg`The request`} sets no recitation or clearing policy.`,
      msg`Set "recitation_hook" or "clearing" under "context_engineering". To try anything else, fork the run.`,
    );
  }
  const changed = overlay(recorded, { context_engineering: { recitation_hook, clearing } });
  return parseSettings(changed, () => msg`In the policy to try`).context_engineering;
}

/** Feeds the recorded events to the real policies, in place of the recitations and clearings that were recorded. */
async function estimate(
  run: RunReader,
  policies: Policies,
  countTokens: CountTokens,
  onRequest?: OnRequest,
): Promise<PolicyEstimate> {
  const own = run.log.ofType('run_forked').at(-1) ?? (run.log.get(1) as RunEvent<'run_started'>);
  const setup = { ...own.setup, settings: { ...own.setup.settings, context_engineering: policies } };
  const state = new RunState();
  const totals = { promptTokens: 0, cacheReadTokens: 0, recitationTokens: 0, largestPrompt: 0, clearings: 0 };
  const result: PolicyEstimate = { ...totals, usd: null, turns: [] };
  let unrecordedSeq = 0;
  const journal = new Journal({
    state,
    place: () => ({ seq: --unrecordedSeq, time: own.time }),
    mask: (text) => text,
    sink: { append: () => {}, event: () => null, segments: () => [] },
  });
  const model = { encode: encoderOf(state) };
  const agent: PolicyContext = { journal, state, model, countTokens, meter: new RequestMeter(countTokens) };
  const cache = new SimulatedCache(setup.model);
  let handover: ContextItem | undefined;
  let sent: { request: RunEvent<'model_request'>; segments: MeasuredSegment[] } | null = null;
  let turn = own.turn;

  for (const event of run.log.read({ to: run.digest().lastSeq })) {
    if (event.seq <= own.seq) {
      journal.restore(event.seq === own.seq ? { ...own, setup } : event);
      continue;
    }
    if (isProbe(event)) continue;
    if (event.turn > turn) {
      await nextTick();
      turn = event.turn;
      journal.enterTurn(turn);
      const carried = state.context.items;
      clearIfDue(agent);
      if (state.context.items !== carried) result.clearings++;
    }
    if (event.type === 'recitation' || (event.type === 'clearing' && event.trigger !== 'overflow')) continue;
    if (event.type === 'notice' && event.kind === 'compact')
      handover = { kind: 'notice', text: event.text, source: event };
    if (event.type === 'model_request') {
      recite(agent);
      const { segments } = prepareRequest(agent, event.purpose === 'compaction' ? handover : undefined);
      sent = { request: event, segments };
      onRequest?.(event, segments);
    }
    if (event.type === 'model_reply' && sent) addCall(result, state, cache, sent, event);
    journal.restore(event);
  }
  return result;
}

function addCall(
  result: PolicyEstimate,
  { setup }: RunState,
  cache: SimulatedCache,
  { request, segments }: { request: RunEvent<'model_request'>; segments: MeasuredSegment[] },
  { reply, turn }: RunEvent<'model_reply'>,
): void {
  // The recorded call tells how many of the provider's tokens one of ours makes.
  const scale = (promptTokens(reply.usage) ?? request.estimatedTokens) / Math.max(1, request.estimatedTokens);
  const prompt = Math.round(tokensIn(segments) * scale);
  const read = cache.serve(segments, request.time, scale);
  const usage = { ...reply.usage, input: 0, cacheRead: read, cacheWrite: prompt - read, cacheWriteLong: null };
  const billed = cache.stores(prompt) ? usage : { ...usage, input: prompt - read, cacheWrite: 0 };
  const { usd } = priceCall({
    ...reply,
    usage: billed,
    price: setup.price,
    time: request.time,
    reportedUsd: null,
    segments,
  });

  result.promptTokens += prompt;
  result.cacheReadTokens += read;
  result.recitationTokens += Math.round(tokensIn(segments.filter(({ origin }) => origin === 'recitation')) * scale);
  result.largestPrompt = Math.max(result.largestPrompt, prompt);
  result.usd = addKnown(result.usd, usd);
  const known = result.turns.at(-1)?.turn === turn ? result.turns.pop() : undefined;
  result.turns.push({
    turn,
    promptTokens: (known?.promptTokens ?? 0) + prompt,
    usd: addKnown(known?.usd ?? null, usd),
  });
}

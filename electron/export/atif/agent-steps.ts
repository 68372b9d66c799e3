import type { ReplyBlock } from '../../../shared/events/conversation.ts';
import type { Bill, RunEvent } from '../../../shared/events/events.ts';
import type { IgnoredBy } from '../../../shared/events/handlers.ts';
import { outcomeOf } from '../../../shared/run/approval.ts';
import { replyText } from '../../../shared/run/projection/rows.ts';
import { billOf } from '../../../shared/run/projection/run-digest.ts';
import { attempt } from '../../importers/formats/common/attempt.ts';
import { isObject, type JsonObject, parseJson } from '../../platform/json.ts';
import { metricsOf } from './metrics.ts';

/** An agent step: one turn, with every call that was billed to it. */
interface Turn {
  event: RunEvent;
  model: string | undefined;
  /** By the `seq` of the event, since a later one may replace it. */
  replies: Map<number, ReplyBlock[]>;
  bills: Map<number, Bill>;
  /** That of the call which wrote a compaction's summary, among `bills`. */
  summaryBill?: Bill;
  durationMs: number | null;
  calls: JsonObject[];
  /** By the `seq` of the call. */
  results: Map<number, JsonObject>;
  /** False for tool calls that no recorded model call asked for. */
  inferred: boolean;
  placed: boolean;
}

type Entry = Turn | { event: RunEvent; fields: JsonObject };

export interface RunTraits {
  model: string | undefined;
  foreign: boolean;
  /** A fork inherits the events before this one. */
  firstOwnSeq: number;
}

/** Gathers one agent's events into ATIF steps. */
export class AgentSteps {
  private readonly entries: Entry[] = [];
  private turn: Turn | null = null;
  /** The turn of each reply and each tool call, by `seq`. */
  private readonly owners = new Map<number, Turn>();
  private readonly callIds = new Map<number, string>();
  private readonly usedIds = new Set<string>();

  constructor(private readonly run: RunTraits) {}

  add(event: RunEvent): void {
    switch (event.type) {
      case 'user_message':
        this.say(event, { source: 'user', message: event.text });
        break;
      case 'notice':
        this.system(event, event.text, { label: event.label ?? 'Notice' });
        break;
      case 'recitation':
        this.system(event, event.text, { label: 'Recitation' });
        break;
      case 'compaction': {
        const observation = { results: [{ content: event.text || event.summary }] };
        const extra = { context_management: { type: 'compaction', boundary: 'replace' } };
        this.say(event, { source: 'system', message: 'The context was compacted.', observation, extra });
        break;
      }
      case 'clearing': {
        const extra = { label: 'Clearing', context_management: { type: 'pruning', boundary: 'truncate' } };
        this.system(event, `Old tool results were cleared: ${event.results.length}.`, extra);
        break;
      }
      case 'rollback':
        this.system(event, `The conversation went back to turn ${event.toTurn}.`, { label: 'Rollback' });
        break;
      case 'model_request':
        this.request(event);
        break;
      case 'model_reply':
        this.reply(event);
        break;
      case 'model_error': {
        const bill = billOf(event);
        if (bill) this.turn?.bills.set(event.seq, bill);
        this.system(event, event.failure?.message ?? 'Stopped before the reply ended.', {
          model_error: true,
          retry_in_ms: event.retryInMs,
        });
        break;
      }
      case 'tool_call':
        this.call(event);
        break;
      case 'tool_result': {
        const extra = { outcome: outcomeOf(event), duration_ms: event.durationMs ?? undefined };
        Object.assign(this.resultOf(event.call) ?? {}, { content: event.text, extra });
        break;
      }
      default:
        event satisfies IgnoredBy<'atif'>;
    }
  }

  say(event: RunEvent, fields: JsonObject): void {
    this.entries.push({ event, fields });
  }

  /** Refers to a subagent from the call that started it, or else from a step of its own. */
  delegate(event: RunEvent<'subagent_started'>): void {
    const ref = { trajectory_id: event.agent, extra: { summary: event.label } };
    const result = event.call === null ? undefined : this.resultOf(event.call);
    if (result) result.subagent_trajectory_ref = [result.subagent_trajectory_ref ?? [], ref].flat();
    else
      this.say(event, {
        source: 'system',
        message: '',
        observation: { results: [{ subagent_trajectory_ref: [ref] }] },
      });
  }

  /** The run's own, without any that a fork inherited. */
  bills(): Bill[] {
    this.place();
    return this.entries.flatMap((entry) =>
      'bills' in entry && !this.isCopied(entry) ? [...entry.bills.values()] : [],
    );
  }

  steps(): JsonObject[] {
    this.place();
    return this.entries.map((entry, index) => ({
      step_id: index + 1,
      timestamp: new Date(entry.event.time).toISOString(),
      ...('fields' in entry ? entry.fields : agentFields(entry, this.isCopied(entry))),
      is_copied_context: this.isCopied(entry) || undefined,
    }));
  }

  private isCopied(entry: Entry): boolean {
    return 'bills' in entry && entry.event.seq < this.run.firstOwnSeq;
  }

  private system(event: RunEvent, message: string, extra: JsonObject): void {
    this.say(event, { source: 'system', message, extra });
  }

  private begin(event: RunEvent, model: string | undefined, inferred: boolean): Turn {
    this.place();
    const empty = { replies: new Map(), bills: new Map(), results: new Map(), calls: [], durationMs: null };
    this.turn = { event, model, inferred, placed: false, ...empty };
    return this.turn;
  }

  /** A turn takes its place with its reply, after whatever the harness said on the way there. */
  private place(): void {
    if (!this.turn || this.turn.placed) return;
    this.turn.placed = true;
    this.entries.push(this.turn);
  }

  private request(event: RunEvent<'model_request'>): void {
    // In a foreign log a failed call is no turn.
    if (this.run.foreign ? event.purpose === 'retry' : event.turn === this.turn?.event.turn) return;
    this.begin(event, event.called?.model.id || this.run.model, true);
  }

  private reply(event: RunEvent<'model_reply'>): void {
    const { replaces, reply, cost, seq } = event;
    const turn = replaces ? this.owners.get(replaces.seq) : this.turn;
    if (!turn) return;
    turn.bills.delete(replaces?.seq ?? 0);
    turn.replies.delete(replaces?.seq ?? 0);
    turn.bills.set(seq, { usage: reply.usage, cost });
    this.owners.set(seq, turn);
    if (!this.run.foreign && event.purpose === 'compaction') turn.summaryBill = turn.bills.get(seq);
    if (!this.run.foreign && (event.purpose === 'compaction' || event.purpose === 'probe')) return;
    turn.replies.set(seq, reply.blocks);
    turn.durationMs = event.durationMs;
    if (!replaces) this.place();
  }

  private call(event: RunEvent<'tool_call'>): void {
    const turn = this.turn ?? this.begin(event, undefined, false);
    this.place();
    const id =
      event.callId && !this.usedIds.has(event.callId) ? event.callId : `${event.callId || 'call'}_${event.seq}`;
    this.usedIds.add(id);
    this.callIds.set(event.seq, id);
    this.owners.set(event.seq, turn);
    turn.calls.push({ tool_call_id: id, function_name: event.name, ...argumentFields(event.arguments) });
  }

  private resultOf(call: number): JsonObject | undefined {
    const results = this.owners.get(call)?.results;
    if (results && !results.has(call)) results.set(call, { source_call_id: this.callIds.get(call) });
    return results?.get(call);
  }
}

function agentFields(turn: Turn, copied: boolean): JsonObject {
  const blocks = [...turn.replies.values()].flat();
  const bills = [...turn.bills.values()];
  // The sum of two prompts is the size of neither.
  const apart = !copied && turn.summaryBill && bills.length > 1;
  const extra = {
    duration_ms: turn.durationMs ?? undefined,
    compaction_metrics: apart ? metricsOf(bills.filter((bill) => bill === turn.summaryBill)) : undefined,
    turn_metrics: apart ? metricsOf(bills.filter((bill) => bill !== turn.summaryBill)) : undefined,
  };
  return {
    source: 'agent',
    model_name: turn.model,
    message: replyText(blocks),
    reasoning_content: replyText(blocks, 'reasoning') || undefined,
    tool_calls: turn.calls.length > 0 ? turn.calls : undefined,
    observation: turn.results.size > 0 ? { results: [...turn.results.values()] } : undefined,
    metrics: copied ? undefined : metricsOf(bills),
    llm_call_count: turn.inferred ? Math.max(1, turn.bills.size) : 0,
    extra: Object.values(extra).some((value) => value !== undefined) ? extra : undefined,
  };
}

/** ATIF wants an object, which free text and malformed JSON are not. */
function argumentFields(text: string): JsonObject {
  const value = attempt(() => parseJson(text));
  if (isObject(value)) return { arguments: value };
  return { arguments: text ? { input: text } : {}, extra: { raw_arguments: text } };
}

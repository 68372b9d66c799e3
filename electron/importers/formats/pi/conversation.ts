import type { StopReason } from '../../../../shared/events/conversation.ts';
import { asArray, asObject, asText, type JsonObject, jsonText } from '../../../platform/json.ts';
import type { ReadContext, Step, StepData, StepName } from '../../contract/format.ts';
import { stopped } from '../common/endings.ts';
import { asMoment, asNumber } from '../common/figures.ts';
import { digest } from '../common/keys.ts';
import { readPrompt, replyBlocks, shellText, systemText, textOf } from './content.ts';
import { failureOf } from './failure.ts';
import { figuresOf, sellerOf } from './figures.ts';
import { subagentsIn } from './subagents.ts';

export interface PiConversationState {
  model: string | null;
  provider?: string;
  /** The key of the last step, which places one that has no time of its own. */
  last: string;
  /** The last reply's tool calls that have yet to answer. */
  running: [id: string, key: string][];
}

const STOPS = new Map<unknown, StopReason>([
  ['length', 'length'],
  ['deferred', 'paused'],
]);
const NOT_RUN = /^(?:Operation aborted|Tool execution was blocked|Skipped due to queued user message)|Command aborted$/;

/**
 * One agent's messages as steps. Their keys come from what they hold, since pi gives every entry a new id when it
 * upgrades a session of version 1, and prints none with `--mode json`.
 */
export class PiConversation {
  /** The first step since this was last cleared. */
  first?: StepName;
  latest?: StepName;

  constructor(
    private readonly context: Pick<ReadContext, 'step' | 'warn' | 'include'>,
    private readonly state: PiConversationState,
    private readonly agent?: string,
  ) {}

  /** `written` is when it was logged, which for a reply is when it ended. False for a role that is not understood. */
  read(message: JsonObject, written: number | null): boolean {
    const time = asMoment(message.timestamp) ?? written;
    switch (message.role) {
      case 'user':
        this.readPrompt(textOf(message.content), time);
        return true;
      case 'assistant':
        this.readReply(message, time, written);
        return true;
      case 'toolResult':
        this.readResult(message, time);
        return true;
      case 'system':
        this.inject('System prompt', systemText(message), time);
        if (asArray(message.toolsAdded).length > 0) this.inject('Tools', jsonText(message.toolsAdded), time);
        return true;
      case 'bashExecution':
        if (!message.excludeFromContext) this.inject('Shell command', shellText(message), time);
        return true;
      case 'custom':
      case 'hookMessage':
        this.inject(asText(message.customType) || 'Extension', textOf(message.content), time);
        return true;
      default:
        return false;
    }
  }

  inject(label: string, text: string, time: number | null, returnsTo?: StepName): void {
    if (text) this.add({ type: 'context', key: this.place(text), time, label, text, ...(returnsTo && { returnsTo }) });
  }

  /** A call of which pi keeps little but the `usage` in `entry`. Without that, its tokens are unknown. */
  addCall(entry: JsonObject, call: Pick<Step, 'key' | 'time'> & Partial<StepData['model_call']>): void {
    const { model, provider } = this.state;
    const figures = figuresOf(entry, this.context) ?? { usage: {} };
    const copiedWith = { time: call.time ?? null };
    this.add({ type: 'model_call', model, seller: sellerOf(provider), blocks: [], ...figures, copiedWith, ...call });
  }

  add(step: Step): void {
    this.latest = { type: step.type, key: step.key };
    this.first ??= this.latest;
    this.state.last = step.key;
    this.context.step(this.agent ? { agent: this.agent, ...step } : step);
  }

  /** A key for a step that has no time in every copy of it. */
  place(content: unknown): string {
    return digest(this.agent, this.state.last, content);
  }

  private readPrompt(whole: string, time: number | null): void {
    const key = time === null ? this.place(whole) : digest(this.agent, time, whole);
    const { typed, injected } = readPrompt(whole);
    this.add({ type: 'message', key, time, text: typed });
    for (const { label, text } of injected) this.inject(label, text, time);
  }

  /** A reply that broke off is a turn if any of it came, since that much was paid for. pi runs none of its tools. */
  private readReply(message: JsonObject, time: number | null, written: number | null): void {
    const { state } = this;
    const { stopReason, responseId } = message;
    state.model = asText(message.model) || state.model;
    state.provider = asText(message.provider) ?? state.provider;
    state.running = [];
    const model = asText(message.responseModel) || state.model;
    const blocks = replyBlocks(message.content);
    const figures = figuresOf(message, this.context);
    const key = digest(time ?? state.last, model, responseId, figures?.usage, blocks.length);
    const took = asNumber(message.durationMs) ?? (time !== null && written !== null ? written - time : 0);
    const end = time === null ? null : time + Math.max(0, took);
    const isBroken = stopReason === 'error' || stopReason === 'aborted';
    if (!isBroken || figures || blocks.some((block) => block.type !== 'reasoning' || block.text)) {
      this.add({
        type: 'model_call',
        ...{ key, time, model, blocks, ...(figures ?? { usage: {} }) },
        seller: sellerOf(state.provider),
        responseId: asText(responseId),
        stop: STOPS.get(stopReason),
        durationMs: took > 0 ? took : null,
      });
    }
    if (stopReason === 'error') {
      this.add({ type: 'model_error', key, time: end, model, failure: failureOf(message.errorMessage) });
    } else if (stopReason === 'aborted') {
      if (!this.agent) this.add(stopped({ key, time: end }));
    } else {
      for (const [at, block] of blocks.entries()) {
        if (block.type !== 'tool_call') continue;
        const { id: callId, name, arguments: args } = block;
        state.running.push([callId, `${key} ${at}`]);
        this.add({ type: 'tool_call', key: `${key} ${at}`, knownAs: callId, time: end, callId, name, arguments: args });
      }
    }
  }

  private readResult(message: JsonObject, time: number | null): void {
    const { running } = this.state;
    const at = running.findIndex(([id]) => id === (message.toolCallId ?? ''));
    const text = textOf(message.content);
    const call = (at === -1 ? undefined : running.splice(at, 1)[0]?.[1]) ?? this.place(text);
    const outcome = !message.isError ? 'ok' : NOT_RUN.test(text) ? 'declined' : 'error';
    const durationMs = asNumber(message.durationMs) ?? undefined;
    this.readNestedCalls(call, asObject(message.nestedCalls).calls);
    const isItemised = this.readSubagents(call, message);
    this.add({
      type: 'tool_result',
      key: call,
      knownAs: asText(message.toolCallId),
      time,
      call,
      text,
      outcome,
      durationMs,
    });
    if (isItemised || !message.usage) return;
    const label = asText(message.toolName);
    this.addCall(message, { key: call, time, model: null, seller: undefined, purpose: 'side', label });
  }

  /** The tools that a script called. pi keeps what they were asked, and of their answers only the errors. */
  private readNestedCalls(outer: string, calls: unknown): void {
    for (const [at, nested] of asArray(calls).map(asObject).entries()) {
      const { id, name, arguments: args = {}, status, error, durationMs } = nested;
      const key = `${outer} ${at}`;
      this.add({ type: 'tool_call', key, callId: asText(id), name: asText(name) ?? '', arguments: jsonText(args) });
      const outcome = status === 'ok' || status === 'error' ? status : 'declined';
      const result = { text: asText(error) ?? '', outcome, durationMs: asNumber(durationMs) } as const;
      this.add({ type: 'tool_result', key, call: key, ...result });
    }
  }

  /** True where their calls are logged one by one. */
  private readSubagents(call: string, result: JsonObject): boolean {
    const subagents = subagentsIn(result, call);
    for (const { id, label, task, messages, file } of subagents) {
      const child = new PiConversation(this.context, { model: null, last: '', running: [] }, id);
      const time = asMoment(messages[0]?.timestamp);
      child.add({ type: 'subagent', key: id, time, label, call });
      if (file) this.context.include(file);
      else if (task && !messages.some(({ role }) => role === 'user')) child.readPrompt(task, time);
      for (const message of messages) child.read(message, null);
    }
    return subagents.some(({ messages, file }) => file || messages.length > 0);
  }
}

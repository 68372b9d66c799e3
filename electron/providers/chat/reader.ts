import { msg } from '../../../shared/base/messages.ts';
import type { ModelReply, ReplyBlock, StopReason } from '../../../shared/events/conversation.ts';
import type { ModelSpec } from '../../../shared/events/models.ts';
import type { ModelOptions } from '../../../shared/events/settings.ts';
import { promptTokens, UNKNOWN_USAGE, type Usage } from '../../../shared/events/usage.ts';
import { reportsCost } from '../../../shared/run/budget.ts';
import { callBlock, type ReplyReader, ReportedError, textDeltas, textField, UnusableReply } from '../adapter.ts';
import { billed } from '../billing.ts';
import type { ReplyDelta } from '../model.ts';
import type { ChatNative } from './dialect.ts';
import { type ChatUsage, countsAudio, openRouterCost, toUsage } from './usage.ts';

interface CallFragment {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
  extra_content?: unknown;
}

interface Fragment {
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: Record<string, unknown>[] | null;
  tool_calls?: CallFragment[] | null;
}

interface Chunk {
  id?: string;
  choices?: { delta?: Fragment; message?: Fragment; finish_reason?: string | null; error?: unknown }[] | null;
  usage?: ChatUsage | null;
  service_tier?: string | null;
  timings?: { cache_n?: number };
}

interface OpenCall {
  index: number | undefined;
  id: string;
  name: string;
  arguments: string;
  extra: unknown;
}

const FAILED_FINISHES = ['error', 'insufficient_system_resource', 'aborted', 'abort'];
const NO_CHOICES = msg`a reply that has no "choices"`;

export class ChatReader implements ReplyReader {
  private readonly calls: OpenCall[] = [];
  private readonly native: ChatNative = {};
  private text = '';
  private reasoning = '';
  private refused = false;
  private id: string | null = null;
  private finishReason: string | null = null;
  private wireUsage: ChatUsage | null = null;
  private serviceTier: string | undefined;
  private cacheCount: number | undefined;

  constructor(
    private readonly spec: ModelSpec,
    private readonly options: ModelOptions,
  ) {}

  addEvent(value: unknown): ReplyDelta[] {
    const chunk = value as Chunk;
    // The typed events of the other protocols mean that the address is for one of those.
    if (!chunk.choices && /^(message_start|response\.created)$/.test(String((value as { type?: unknown }).type))) {
      throw new UnusableReply(NO_CHOICES);
    }
    this.id ||= textField(chunk.id) || null;
    this.wireUsage = chunk.usage || this.wireUsage;
    this.serviceTier = chunk.service_tier ?? this.serviceTier;
    this.cacheCount = chunk.timings?.cache_n ?? this.cacheCount;
    const choice = chunk.choices?.[0];
    if (!choice) return [];
    if (choice.error) throw new ReportedError(choice);
    const deltas = this.addFragment(choice.delta ?? choice.message ?? {}, !choice.delta);
    this.finishReason = choice.finish_reason || this.finishReason;
    return deltas;
  }

  hasContent(value: unknown): boolean {
    const choice = (value as Chunk).choices?.[0];
    const { tool_calls: calls, ...pieces } = choice?.delta ?? choice?.message ?? {};
    if (calls?.some((call) => call.function?.name || call.function?.arguments)) return true;
    return Object.entries(pieces).some(([field, piece]) => field !== 'role' && piece?.length);
  }

  addWhole(value: unknown): ReplyDelta[] {
    if (!(value as Chunk).choices?.[0]) throw new UnusableReply(msg`${NO_CHOICES}: ${JSON.stringify(value)}`);
    const deltas = this.addEvent(value);
    this.finishReason ??= 'stop';
    return deltas;
  }

  progress(): 'partial' | 'enough' {
    return this.finishReason === null ? 'partial' : 'enough';
  }

  usage(): Usage | null {
    return this.wireUsage && toUsage(this.wireUsage, this.cacheCount, this.spec.id, this.options);
  }

  finish(): ModelReply {
    const { text, reasoning, calls, spec, wireUsage } = this;
    if (FAILED_FINISHES.includes(this.finishReason ?? '')) {
      throw new ReportedError(msg`the reply ended with ${this.finishReason}`);
    }
    const blocks: ReplyBlock[] = [];
    if (reasoning || this.native.reasoning_details) blocks.push({ type: 'reasoning', text: reasoning });
    if (text) blocks.push({ type: 'text', text });
    const ids = new Set<string>();
    for (const { id, name, arguments: given } of calls) blocks.push(callBlock(ids, id, name, given.trim() && given));
    const native = { ...this.native };
    if (calls.some(({ extra }) => extra)) native.callExtras = calls.map(({ extra }) => extra ?? null);
    const usage = this.usage() ?? UNKNOWN_USAGE;
    return {
      blocks,
      native:
        Object.keys(native).length > 0 ? { protocol: 'chat', model: spec.id, json: JSON.stringify(native) } : null,
      stop: this.stopReason(usage),
      usage,
      responseId: this.id,
      // Other gateways put credits or another currency under the same name.
      reportedUsd: wireUsage && reportsCost(spec) ? openRouterCost(wireUsage) : null,
      providerCacheMiss: null,
      warnings: [],
      ...billed(spec, this.serviceTier, [], countsAudio(wireUsage)),
    };
  }

  private stopReason(usage: Usage): StopReason {
    if (this.finishReason === 'length') return 'length';
    if (this.finishReason === 'content_filter' || this.refused) return 'refusal';
    if (this.calls.length === 0) return 'end';
    // vLLM calls a cut-off call `tool_calls`, and may even mend its JSON, so only the counts show the cut.
    const { max_output_tokens: cap, context_window: window } = this.options;
    const output = usage.output ?? 0;
    const filledWindow = (promptTokens(usage) ?? 0) + output === window;
    return (cap !== undefined && output >= cap) || filledWindow ? 'length' : 'tool_calls';
  }

  private addFragment(fragment: Fragment, isWhole: boolean): ReplyDelta[] {
    const { content, refusal } = fragment;
    const parts = Array.isArray(content) ? content.map((part) => part.text) : [content];
    const text = [...parts, refusal].map(textField).join('');
    // Some servers send the same reasoning under both names.
    const field = fragment.reasoning_content ? 'reasoning_content' : 'reasoning';
    const reasoning = textField(fragment[field]);
    if (reasoning) {
      this.reasoning += reasoning;
      this.native[field] = (this.native[field] ?? '') + reasoning;
    }
    for (const detail of fragment.reasoning_details ?? []) this.addDetail(detail);
    this.text += text;
    this.refused ||= Boolean(refusal);
    const calls = (fragment.tool_calls ?? []).flatMap((call) => this.addCall(call, isWhole));
    return [...textDeltas('reasoning', reasoning), ...textDeltas('text', text), ...calls];
  }

  /** OpenRouter streams one block of reasoning as many details, and wants it back as one. */
  private addDetail(detail: Record<string, unknown>): void {
    this.native.reasoning_details ??= [];
    const details = this.native.reasoning_details;
    const last = details.at(-1);
    const continues = last && last.type === detail.type && last.index === detail.index && !last.signature;
    if (!continues || detail.type === 'reasoning.encrypted') {
      details.push({ ...detail });
      return;
    }
    for (const [name, value] of Object.entries(detail)) {
      last[name] =
        name === 'text' || name === 'summary' ? textField(last[name]) + textField(value) : last[name] || value;
    }
  }

  /** Fragments join by index. Some servers omit it or give every call the same one; a new id then starts a call. */
  private addCall({ index, id, function: part, extra_content }: CallFragment, isWhole: boolean): ReplyDelta[] {
    let call = index === undefined ? this.calls.at(-1) : this.calls.findLast((open) => open.index === index);
    const namesAnother = Boolean(part?.name && call?.name) && (id ? id !== call?.id : index === undefined);
    if (!call || isWhole || namesAnother) {
      call = { index, id: '', name: '', arguments: '', extra: undefined };
      this.calls.push(call);
    }
    const announces = !call.name && part?.name;
    call.id ||= textField(id);
    call.name ||= textField(part?.name);
    call.extra ??= extra_content;
    const given = part?.arguments ?? '';
    call.arguments += typeof given === 'string' ? given : JSON.stringify(given);
    return announces ? [{ type: 'tool_call', name: call.name }] : [];
  }
}

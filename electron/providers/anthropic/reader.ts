import { preview } from '../../../shared/base/format.ts';
import { distinct, msg, type Words, worded } from '../../../shared/base/messages.ts';
import type { ModelReply, ReplyBlock, StopReason } from '../../../shared/events/conversation.ts';
import type { ModelSpec } from '../../../shared/events/models.ts';
import type { ModelOptions } from '../../../shared/events/settings.ts';
import { UNKNOWN_USAGE, type Usage } from '../../../shared/events/usage.ts';
import { callBlock, type ReplyReader, ReportedError, textDeltas, textField, UnusableReply } from '../adapter.ts';
import { count } from '../counts.ts';
import { parseLoosely } from '../http/exchange.ts';
import type { ReplyDelta } from '../model.ts';
import { billingIn } from './billing.ts';
import type { AnthropicBlock } from './encode.ts';
import { type AnthropicUsage, toUsage } from './usage.ts';

interface Message {
  id?: string;
  content?: AnthropicBlock[];
  stop_reason?: string | null;
  stop_details?: { category?: unknown; explanation?: unknown } | null;
  usage?: AnthropicUsage;
  diagnostics?: { cache_miss_reason: { type: string; cache_missed_input_tokens?: number } | null } | null;
  input_transformations?: { type: string; reason?: string }[] | null;
}

type Delta = { type: string; citation?: unknown } & Partial<
  Record<'text' | 'thinking' | 'signature' | 'partial_json', string>
>;

type StreamEvent =
  | { type: 'message_start'; message: Message }
  | { type: 'content_block_start'; index: number; content_block: AnthropicBlock }
  | { type: 'content_block_delta'; index: number; delta: Delta }
  | ({ type: 'message_delta'; delta: Message } & Message)
  | { type: 'message_stop' };

const STOPS: Record<string, StopReason> = {
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'refusal',
  pause_turn: 'paused',
  compaction: 'paused',
};

/** Replies that must be thrown away, with none of their calls run. */
const FAILED_STOPS = ['schema_enforcement_failed', 'server_timeout'];

const REASON_CHARACTERS = 600;

const TEXT_FIELDS = ['text', 'thinking', 'signature'] as const;

/** A block, and the JSON text of its input as that was streamed. */
interface OpenBlock {
  block: AnthropicBlock & { citations?: unknown[] };
  input: string;
}

export class AnthropicReader implements ReplyReader {
  private readonly blocks: OpenBlock[] = [];
  /** The latest block at each index, since a server may use one index for them all. */
  private readonly indexed = new Map<number, OpenBlock>();
  private message: Message = {};
  private stopped = false;

  constructor(
    private readonly spec: ModelSpec,
    private readonly options: ModelOptions,
  ) {}

  addEvent(value: unknown): ReplyDelta[] {
    const event = value as StreamEvent;
    if (event.type === 'content_block_start') return this.open(event.index, event.content_block);
    if (event.type === 'content_block_delta') return this.extend(event.index, event.delta);
    if (event.type === 'message_start') this.message = { ...event.message };
    if (event.type === 'message_stop') this.stopped = true;
    if (event.type === 'message_delta') {
      const usage = { ...this.message.usage, ...withoutNulls(event.usage) };
      this.message = { ...this.message, ...withoutNulls(event), ...withoutNulls(event.delta), usage };
    }
    return [];
  }

  hasContent(value: unknown): boolean {
    const event = value as StreamEvent;
    if (event.type !== 'content_block_delta') return event.type === 'content_block_start';
    return Object.entries(event.delta).some(([field, piece]) => field !== 'type' && piece);
  }

  addWhole(value: unknown): ReplyDelta[] {
    const message = value as Message;
    if (!Array.isArray(message.content)) throw new UnusableReply(msg`JSON that has no "content"`);
    const deltas = message.content.flatMap((block, index) => this.open(index, block));
    this.message = message;
    this.stopped = true;
    return deltas;
  }

  progress(): 'partial' | 'last' {
    return this.stopped ? 'last' : 'partial';
  }

  usage(): Usage | null {
    return this.message.usage ? toUsage(this.message.usage, this.spec.id, this.options) : null;
  }

  finish(): ModelReply {
    const { id, stop_reason, diagnostics, input_transformations } = this.message;
    if (FAILED_STOPS.includes(stop_reason ?? '')) throw new ReportedError(msg`the reply ended with ${stop_reason}`);
    const open = this.blocks;
    const content = open.map(({ block, input }) => (input ? { ...block, input: parseLoosely(input) } : block));
    const ids = new Set<string>();
    const blocks = content.flatMap((block, index) => toReplyBlocks(block, open[index]?.input ?? '', ids));
    const isPlain = content.every((block) => block.type === 'text' || block.type === 'tool_use');
    const miss = diagnostics?.cache_miss_reason;
    const dropped = (input_transformations ?? []).filter(({ type }) => type === 'thinking_dropped');
    const billing = billingIn(this.message.usage, this.spec.id);
    return worded({
      ...(billing && { billing }),
      blocks,
      native: isPlain ? null : { protocol: 'anthropic', model: this.spec.id, json: JSON.stringify(content) },
      stop: STOPS[stop_reason ?? ''] ?? (ids.size > 0 ? 'tool_calls' : 'end'),
      usage: this.usage() ?? UNKNOWN_USAGE,
      responseId: textField(id) || null,
      reportedUsd: null,
      providerCacheMiss: miss?.type.endsWith('_changed')
        ? { reason: miss.type, tokens: count(miss.cache_missed_input_tokens) }
        : null,
      warnings: distinct([
        ...dropped.map(({ reason }) => msg`The provider dropped earlier thinking (${textField(reason)}).`),
        ...refusalReason(this.message),
      ]),
    });
  }

  private open(index: number, block: AnthropicBlock): ReplyDelta[] {
    const open = { block: { ...block }, input: '' };
    for (const field of TEXT_FIELDS) if (block[field] !== undefined) open.block[field] = textField(block[field]);
    this.blocks.push(open);
    this.indexed.set(index, open);
    if (block.type === 'tool_use') return [{ type: 'tool_call', name: textField(block.name) }];
    return [...textDeltas('reasoning', block.thinking), ...textDeltas('text', block.text)];
  }

  private extend(index: number, delta: Delta): ReplyDelta[] {
    const open = this.indexed.get(index);
    if (!open) throw new UnusableReply(msg`a piece of a block that it never began`);
    const { block } = open;
    open.input += textField(delta.partial_json);
    for (const field of TEXT_FIELDS) {
      if (delta[field] !== undefined) block[field] = (block[field] ?? '') + textField(delta[field]);
    }
    if (delta.citation) block.citations = [...(block.citations ?? []), delta.citation];
    return [...textDeltas('reasoning', delta.thinking), ...textDeltas('text', delta.text)];
  }
}

function refusalReason({ stop_reason, stop_details: details }: Message): Words[] {
  const given = [details?.category, details?.explanation].filter((text) => text && typeof text === 'string');
  if (stop_reason !== 'refusal' || given.length === 0) return [];
  return [msg`The provider’s reason for refusing: ${preview(given.join(': '), REASON_CHARACTERS)}`];
}

function toReplyBlocks(block: AnthropicBlock, streamedInput: string, ids: Set<string>): ReplyBlock[] {
  switch (block.type) {
    case 'text':
      return block.text ? [{ type: 'text', text: block.text }] : [];
    case 'thinking':
    case 'redacted_thinking':
      return [{ type: 'reasoning', text: block.thinking ?? '' }];
    case 'tool_use':
      return [callBlock(ids, block.id, block.name, streamedInput || JSON.stringify(block.input ?? {}))];
    default:
      return [{ type: 'other', kind: block.type, json: JSON.stringify(block) }];
  }
}

/** A delta overwrites only the fields that it has a value for. */
function withoutNulls<T extends object>(fields: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== null)) as Partial<T>;
}

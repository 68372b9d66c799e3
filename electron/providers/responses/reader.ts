import { distinct, msg, worded } from '../../../shared/base/messages.ts';
import type { ModelReply, ReplyBlock, StopReason } from '../../../shared/events/conversation.ts';
import type { ModelSpec } from '../../../shared/events/models.ts';
import type { ModelOptions } from '../../../shared/events/settings.ts';
import { UNKNOWN_USAGE, type Usage } from '../../../shared/events/usage.ts';
import { callBlock, type ReplyReader, ReportedError, textDeltas, textField, UnusableReply } from '../adapter.ts';
import { billed } from '../billing.ts';
import { count, fromInclusive } from '../counts.ts';
import type { ReplyDelta } from '../model.ts';
import type { ResponseItem } from './encode.ts';

interface WireResponse {
  id?: string;
  status?: string;
  service_tier?: string | null;
  error?: unknown;
  output?: ResponseItem[];
  incomplete_details?: { reason?: string } | null;
  usage?: {
    input_tokens?: number;
    input_tokens_details?: {
      cached_tokens?: number;
      cache_write_tokens?: number;
      cache_write_tokens_details?: { ttl_12h_tokens?: number };
    };
    output_tokens?: number;
    output_tokens_details?: { reasoning_tokens?: number };
  } | null;
  prompt_cache_diagnostics?: { type: string; reason?: string; cache_missed_tokens?: number } | null;
  input_transformations?: { reason: string }[] | null;
}

interface StreamEvent {
  type: string;
  response?: WireResponse;
  item?: ResponseItem;
  delta?: string;
  summary_index?: number;
}

const CHARGED_TOOL = /^(web_search|file_search|code_interpreter|image_generation)_call$/;

export class ResponsesReader implements ReplyReader {
  private readonly doneItems: ResponseItem[] = [];
  private response: WireResponse = {};
  private ended = false;

  constructor(
    private readonly spec: ModelSpec,
    private readonly options: ModelOptions,
  ) {}

  addEvent(value: unknown): ReplyDelta[] {
    const { type, response, item, delta, summary_index } = value as StreamEvent;
    this.response = response ?? this.response;
    switch (type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        return textDeltas('text', delta);
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        return textDeltas('reasoning', delta);
      case 'response.reasoning_summary_part.added':
        return textDeltas('reasoning', summary_index ? '\n\n' : '');
      case 'response.output_item.added':
        return item?.type === 'function_call' ? [{ type: 'tool_call', name: textField(item.name) }] : [];
      case 'response.output_item.done':
        if (item) this.doneItems.push(item);
        return [];
      case 'response.completed':
      case 'response.incomplete':
        this.ended = true;
        return [];
      case 'response.failed':
        throw new ReportedError(response?.error ?? msg`the response failed`);
      case 'error':
        throw new ReportedError(value);
      default:
        return [];
    }
  }

  hasContent(value: unknown): boolean {
    const { item, delta } = value as StreamEvent;
    return Boolean(item || delta);
  }

  addWhole(value: unknown): ReplyDelta[] {
    const response = value as WireResponse;
    if (!Array.isArray(response.output)) throw new UnusableReply(msg`JSON that has no "output"`);
    const deltas = toBlocks(response.output).flatMap((block): ReplyDelta[] => {
      if (block.type === 'other') return [];
      return block.type === 'tool_call'
        ? [{ type: 'tool_call', name: block.name }]
        : textDeltas(block.type, block.text);
    });
    this.response = response;
    this.ended = ['completed', 'incomplete'].includes(response.status ?? 'completed');
    return deltas;
  }

  progress(): 'partial' | 'last' {
    return this.ended ? 'last' : 'partial';
  }

  usage(): Usage | null {
    const { usage } = this.response;
    if (!usage) return null;
    const details = usage.input_tokens_details;
    const counts = {
      prompt: usage.input_tokens,
      read: details?.cached_tokens,
      write: details?.cache_write_tokens,
      writeLong: details?.cache_write_tokens_details?.ttl_12h_tokens,
      output: usage.output_tokens,
      reasoning: usage.output_tokens_details?.reasoning_tokens,
    };
    return fromInclusive(counts, this.spec.id, this.options);
  }

  finish(): ModelReply {
    const { id, output, prompt_cache_diagnostics: cache, input_transformations } = this.response;
    const items = mergedItems(this.doneItems, output ?? []);
    const dropped = (input_transformations ?? []).map(
      ({ reason }) => msg`The provider dropped earlier reasoning (${textField(reason)}).`,
    );
    return worded({
      blocks: toBlocks(items),
      native: { protocol: 'responses', model: this.spec.id, json: JSON.stringify(items) },
      stop: this.stopReason(items),
      usage: this.usage() ?? UNKNOWN_USAGE,
      responseId: textField(id) || null,
      reportedUsd: null,
      providerCacheMiss:
        cache?.type === 'cache_miss' && cache.reason
          ? { reason: cache.reason, tokens: count(cache.cache_missed_tokens) }
          : null,
      warnings: distinct(dropped),
      ...billed(this.spec, this.response.service_tier, items.flatMap(chargedTool)),
    });
  }

  private stopReason(items: ResponseItem[]): StopReason {
    const { status, incomplete_details } = this.response;
    if (incomplete_details?.reason === 'content_filter') return 'refusal';
    if (status === 'incomplete' || items.some((item) => item.status === 'incomplete')) return 'length';
    if (items.some((item) => partsOf(item).some((part) => part.refusal))) return 'refusal';
    return items.some((item) => item.type === 'function_call') ? 'tool_calls' : 'end';
  }
}

/** Encrypted reasoning is to be taken from the `done` events; only an item that had none comes from the end. */
function mergedItems(done: ResponseItem[], output: ResponseItem[]): ResponseItem[] {
  const byId = new Map(done.map((item) => [item.id, item]));
  const listed = new Set(output.map(({ id }) => id));
  const idsServe = listed.size === output.length && byId.size === done.length && done.every(({ id }) => listed.has(id));
  return idsServe ? output.map((item) => byId.get(item.id) ?? item) : [...done, ...output.slice(done.length)];
}

/** Opening a page or looking within one is no search. */
function chargedTool(item: ResponseItem): string[] {
  const name = CHARGED_TOOL.exec(item.type)?.[1];
  const action = (item as { action?: { type?: string } }).action?.type ?? 'search';
  return name && (name !== 'web_search' || action === 'search') ? [name] : [];
}

function partsOf({ content }: ResponseItem): { text?: string; refusal?: string }[] {
  return typeof content === 'string' ? [{ text: content }] : (content ?? []);
}

function toBlocks(items: ResponseItem[]): ReplyBlock[] {
  const ids = new Set<string>();
  return items.flatMap((item): ReplyBlock[] => {
    switch (item.type) {
      case 'message': {
        const text = partsOf(item)
          .map((part) => textField(part.text ?? part.refusal))
          .join('');
        return text ? [{ type: 'text', text }] : [];
      }
      case 'reasoning': {
        const parts = item.summary?.length ? item.summary : partsOf(item);
        return [{ type: 'reasoning', text: parts.map((part) => textField(part.text)).join('\n\n') }];
      }
      case 'function_call':
        return [callBlock(ids, item.call_id, item.name, item.arguments)];
      default:
        return [{ type: 'other', kind: item.type, json: JSON.stringify(item) }];
    }
  });
}

import { formatCount } from '../../../../shared/base/format.ts';
import type { ReplyBlock, StopReason } from '../../../../shared/events/conversation.ts';
import { asArray, asCount, asObject, asText, jsonText } from '../../../platform/json.ts';

const STOPS = new Map<unknown, StopReason>([
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['refusal', 'refusal'],
  ['pause_turn', 'paused'],
  ['tool_use', 'tool_calls'],
]);

const COUNTS = ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens', 'output_tokens'];

export const stopOf = (reason: unknown): StopReason | undefined => STOPS.get(reason);

export function replyBlockOf(value: unknown): ReplyBlock {
  const { type, text, thinking, id, name, input } = asObject(value);
  if (type === 'text' && typeof text === 'string') return { type, text };
  if (type === 'thinking' || type === 'redacted_thinking') return { type: 'reasoning', text: asText(thinking) ?? '' };
  if (type === 'tool_use' && typeof id === 'string' && typeof name === 'string') {
    return { type: 'tool_call', id, name, arguments: jsonText(input ?? {}) };
  }
  return { type: 'other', kind: asText(type) ?? 'unknown', json: jsonText(value) };
}

/** An image or a document is named, not copied. Any other block that is not text is given as it came. */
export function textOfBlock(value: unknown): string {
  const { type, text, source } = asObject(value);
  if (type === 'text' && typeof text === 'string') return text;
  return nameOfFile(source) ?? asText(value) ?? jsonText(value);
}

/** Undefined unless a block's `source` holds a whole file. */
export function nameOfFile(source: unknown): string | undefined {
  const { data, media_type: mediaType, type: encoding } = asObject(source);
  if (encoding !== 'base64' || typeof data !== 'string') return undefined;
  return `[${asText(mediaType) ?? 'file'}, ${formatCount(Math.floor(data.length * 0.75))} bytes, not imported]`;
}

export function textOfContent(content: unknown): string {
  return typeof content === 'string' ? content : asArray(content).map(textOfBlock).join('\n');
}

/** A count that is there, but is no number. */
export function badCountIn(usage: unknown): string | undefined {
  const counts = asObject(usage);
  return COUNTS.find((name) => (counts[name] ?? null) !== null && asCount(counts[name]) === null);
}

export function hasContent(message: unknown): boolean {
  const { content } = asObject(message);
  return typeof content === 'string' || Array.isArray(content);
}

import type { ReplyBlock } from '../../../../shared/events/conversation.ts';
import { asArray, asObject, asText, jsonText } from '../../../platform/json.ts';

/** A message as text, whether it is a string or a list of parts. Media are named, and never loaded. */
export function contentText(content: unknown): string {
  if (content === null || content === undefined) return '';
  if (Array.isArray(content)) return joinLines(content.map(contentText));
  if (typeof content === 'string') return content;
  const part = asObject(content);
  const text = asText(part.text) ?? asText(asObject(part.text).value) ?? asText(part.refusal);
  if (text !== undefined) return text;
  const medium = /image|audio/.exec(asText(part.type) ?? '')?.[0];
  if (!medium) return jsonText(content);
  const name = asText(asObject(part.source).path) ?? asText(asObject(part.image_file ?? part.image).file_id);
  return name ? `[${medium}: ${name}]` : `[${medium}]`;
}

/** A message's content is a list of blocks, or just its text. */
export function blocksIn(content: unknown): unknown[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asArray(content);
}

function joinLines(texts: string[]): string {
  return texts
    .map((text, at) => (text === '' || text.endsWith('\n') || at === texts.length - 1 ? text : `${text}\n`))
    .join('');
}

/** The text between two marks. A lazy pattern would search to the end again from every opening that is never closed. */
export function textBetween(text: string, opening: RegExp, closing: RegExp): string | undefined {
  const opened = opening.exec(text);
  const rest = opened ? text.slice(opened.index + opened[0].length) : '';
  const end = rest.search(closing);
  return end > 0 ? rest.slice(0, end) : undefined;
}

export function textBlocks(text: string, reasoning = ''): ReplyBlock[] {
  const blocks: ReplyBlock[] = [];
  if (reasoning) blocks.push({ type: 'reasoning', text: reasoning });
  if (text) blocks.push({ type: 'text', text });
  return blocks;
}

/** Some writers keep a call's arguments as JSON text, and some as a value. */
export function argumentsText(value: unknown): string {
  return asText(value) ?? jsonText(value ?? {});
}

/** A command's output, led by its exit code where it failed. */
export function commandResult(output: string, exitCode: number | null): { text: string; outcome: 'ok' | 'error' } {
  return exitCode ? { text: `Exit code ${exitCode}\n${output}`, outcome: 'error' } : { text: output, outcome: 'ok' };
}

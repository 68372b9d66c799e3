import { formatCount } from '../../../../shared/base/format.ts';
import type { ReplyBlock } from '../../../../shared/events/conversation.ts';
import { asCount, asObject, asText, type JsonObject, jsonText } from '../../../platform/json.ts';
import { argumentsText, blocksIn } from '../common/content.ts';

export interface PiPrompt {
  typed: string;
  injected: { label: string; text: string }[];
}

const SKILL = /^<skill name="([^"\n]+)" location="[^"\n]*">\n/;
const FILE = /^<file name="[^"\n]+">/;

/** An image is named, not copied. Any other block that is not text is given as it came. */
export function textOf(content: unknown): string {
  const texts = blocksIn(content).map((block) => {
    const { type, text, data, mimeType } = asObject(block);
    if (type !== 'image') return asText(text) ?? jsonText(block);
    const bytes = Math.floor((asText(data) ?? '').length * 0.75);
    return `[${asText(mimeType) ?? 'image'}, ${formatCount(bytes)} bytes, not imported]`;
  });
  return texts.join('\n');
}

/** A reply that broke off early may hold blocks that were opened and never filled. */
export function replyBlocks(content: unknown): ReplyBlock[] {
  return blocksIn(content).flatMap((block): ReplyBlock | [] => {
    const { type, text, thinking, id, name, arguments: args } = asObject(block);
    if (type === 'text' && typeof text === 'string') return text ? { type, text } : [];
    if (type === 'thinking') return { type: 'reasoning', text: asText(thinking) ?? '' };
    if (type === 'toolCall' && typeof name === 'string')
      return { type: 'tool_call', id: asText(id) ?? '', name, arguments: argumentsText(args) };
    return { type: 'other', kind: asText(type) ?? 'unknown', json: jsonText(block) };
  });
}

/** pi puts a skill in place of `/skill:name`, and the files named with `@` before the person's words. */
export function readPrompt(text: string): PiPrompt {
  const skill = SKILL.exec(text)?.[1];
  const [label, closing] = skill ? ['Skill', '\n</skill>'] : ['Attached file', '</file>'];
  const injected: PiPrompt['injected'] = [];
  let rest = text;
  while ((skill ? SKILL : FILE).test(rest) && rest.includes(closing)) {
    const end = rest.indexOf(closing) + closing.length;
    injected.push({ label, text: rest.slice(0, end) });
    rest = rest.slice(end).trimStart();
  }
  if (skill && injected.length > 0) return { typed: `/skill:${skill} ${rest}`.trim(), injected };
  return rest ? { typed: rest, injected } : { typed: text, injected: [] };
}

/** What a system message declares. A later one holds only the sections that changed. */
export function systemText({ content, sections }: JsonObject): string {
  return [textOf(content), ...Object.values(asObject(sections))].filter(asText).join('\n\n');
}

/** A command that the person ran with `!`. */
export function shellText({ command, output, exitCode, cancelled }: JsonObject): string {
  const end = cancelled ? 'Cancelled' : asCount(exitCode) ? `Exit code ${exitCode}` : '';
  return [`$ ${asText(command) ?? ''}`, asText(output)?.trimEnd(), end].filter(Boolean).join('\n');
}

import { preview } from '../../base/format.ts';
import { estimateTokens } from '../../base/text/estimate-tokens.ts';
import type { ToolSchema } from '../../events/conversation.ts';
import type { EventHeader, RunEvent } from '../../events/events.ts';
import { filesGivenBy } from '../notes/instructions.ts';
import { replyText, toolLabel } from '../projection/rows.ts';
import { readCall } from '../tool-calls/read-call.ts';
import { subjectOf } from '../tool-calls/subject.ts';
import { ITEM_LABELS } from './labels.ts';
import type { ContextOrigin, LedgerItem } from './types.ts';

/** Something that a context can hold, before any call has given it a size. */
export interface ContextPart extends Pick<LedgerItem, 'label' | 'turn' | 'seq' | 'row' | 'agent'> {
  origin: ContextOrigin;
  tool: string | undefined;
  file: string | undefined;
  /** Its tokens, going by its text alone. */
  weight: number;
  /** Set where its text only names an image or a document, which may be of any size. */
  hasMedia?: true;
}

export type EventPlace = Pick<EventHeader, 'seq' | 'turn' | 'agent'>;

const LABEL_LENGTH = 100;
/** About what a provider wraps around a message, and around a tool's call or result. */
const FRAME = { message: 4, tool: 10 };
const MEDIA = /^\[(?:image\/[\w.+-]+|application\/pdf), /m;
/** A result that holds an image says little else. */
const MEDIA_WITHIN = 4000;
const INSTRUCTIONS = /instruction|\.md$|skill|nested memory|^system( message)?$/i;

export function partOf(
  origin: ContextOrigin,
  label: string,
  { seq, turn, agent }: EventPlace,
  weight: number,
): ContextPart {
  return { origin, label, turn, seq, row: seq, agent, tool: undefined, file: undefined, weight };
}

export function textPart(origin: ContextOrigin, label: string, place: EventPlace, text: string): ContextPart {
  return partOf(origin, label, place, estimateTokens(text) + FRAME.message);
}

export function labelOf(text: string): string {
  return preview(text, LABEL_LENGTH);
}

export function schemaPart(name: string, json: string, place: EventPlace): ContextPart {
  const tool = toolLabel(name);
  return { ...partOf('tools', tool, place, estimateTokens(json)), tool };
}

export function setupParts(
  { system, tools }: { system: string; tools: ToolSchema[] },
  place: EventPlace,
): ContextPart[] {
  const schemas = tools.map((tool) => schemaPart(tool.name, JSON.stringify(tool), place));
  return system ? [...schemas, textPart('system', ITEM_LABELS.system, place, system)] : schemas;
}

export function noticePart(event: RunEvent<'notice'>): ContextPart {
  const { kind, label = '', text } = event;
  if (label === 'Recitation') return textPart('recitation', ITEM_LABELS.recitation, event, text);
  const given = instructionsPart(event);
  if (given) return given;
  const origin = kind === 'recalled' ? 'memory' : originOfLabel(label);
  return textPart(origin, labelOf(label ? `${label}: ${text.slice(0, LABEL_LENGTH * 4)}` : text), event, text);
}

export function messagePart(event: RunEvent<'user_message'>): ContextPart {
  return instructionsPart(event) ?? withMedia(textPart('person', labelOf(event.text), event, event.text), event.text);
}

function withMedia(part: ContextPart, text: string): ContextPart {
  if (text.length < MEDIA_WITHIN && MEDIA.test(text)) part.hasMedia = true;
  return part;
}

function instructionsPart(event: RunEvent<'notice' | 'user_message'>): ContextPart | null {
  const paths = filesGivenBy(event).map(({ path }) => path);
  if (paths.length === 0) return null;
  const part = textPart('instructions', labelOf(paths.join(', ')), event, event.text);
  return paths.length === 1 ? { ...part, file: paths[0] } : part;
}

function originOfLabel(label: string): ContextOrigin {
  if (/compact.*summary/i.test(label)) return 'summary';
  if (INSTRUCTIONS.test(label)) return 'instructions';
  if (/memor(y|ies)/i.test(label)) return 'memory';
  // These answer a reply that called no tool by name.
  return label === 'Observation' ? 'tool_result' : 'injected';
}

/** Its reasoning and its words. The calls that it asks for have events of their own. */
export function replyParts(event: RunEvent<'model_reply'>): { reasoning: ContextPart; words: ContextPart } {
  const { blocks } = event.reply;
  const [said, thought] = [replyText(blocks), replyText(blocks, 'reasoning')];
  let passedOn = 0;
  for (const block of blocks) if (block.type === 'other') passedOn += estimateTokens(block.json);
  const reasoning = partOf('reasoning', ITEM_LABELS.reasoning, event, estimateTokens(thought));
  const words = partOf('reply', labelOf(said) || ITEM_LABELS.reply, event, estimateTokens(said) + passedOn);
  reasoning.row = words.row = event.request;
  return { reasoning, words };
}

export function callPart(call: RunEvent<'tool_call'>, workspace: string): ContextPart {
  const tool = toolLabel(call.name);
  const weight = estimateTokens(call.arguments) + FRAME.tool;
  const subject = subjectOf(call.arguments);
  const short = workspace.length > 1 ? subject.replaceAll(`${workspace}/`, '') : subject;
  const part = partOf('tool_call', `${tool} ${short}`.trim(), call, weight);
  const { reads, writes } = readCall(call);
  const files = [...writes, ...reads];
  part.tool = tool;
  part.file = files.every(({ path }) => path === files[0]?.path) ? files[0]?.path : undefined;
  return part;
}

export function resultPart(result: RunEvent<'tool_result'>, call: ContextPart | undefined): ContextPart {
  const part = partOf('tool_result', toolLabel(result.name), result, estimateTokens(result.text) + FRAME.tool);
  withMedia(part, result.text);
  part.row = result.call;
  part.tool = part.label;
  return call ? Object.assign(part, { label: call.label, turn: call.turn, file: call.file }) : part;
}

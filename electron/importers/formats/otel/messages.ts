import type { ReplyBlock, ToolSchema } from '../../../../shared/events/conversation.ts';
import { asArray, asObject, asText, isObject, type JsonObject, jsonText, parseJson } from '../../../platform/json.ts';
import { attempt } from '../common/attempt.ts';
import { type Attributes, firstOf, type OtelSpan } from './spans.ts';

export interface SpanMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  name: string | undefined;
  blocks: ReplyBlock[];
  results: { id: string; text: string }[];
}

/** Besides the usual roles, LangChain's message types and class names. */
const ROLES: [RegExp, SpanMessage['role']][] = [
  [/^(system|developer)/i, 'system'],
  [/^(assistant|ai|model)/i, 'assistant'],
  [/^(tool|function)/i, 'tool'],
  [/^(user|human)/i, 'user'],
];

/** A flattened key has six parts or so. Each becomes a level of nesting. */
const MOST_KEY_PARTS = 32;

export function inputMessages({ attributes, events }: OtelSpan): SpanMessage[] {
  const recorded =
    firstOf(attributes, 'gen_ai.input.messages', 'ai.prompt.messages', 'gcp.vertex.agent.llm_request') ??
    unflatten(attributes, 'llm.input_messages') ??
    unflatten(attributes, 'gen_ai.prompt') ??
    attributes.get('gen_ai.prompt') ??
    inEvents(events, 'gen_ai.input.messages', 'gen_ai.prompt') ??
    events.flatMap(({ name, attributes: fields }) => {
      const role = /^gen_ai\.(\w+)\.message$/.exec(name)?.[1];
      return role ? [{ role, ...eventBody(fields) }] : [];
    });
  return messagesIn(recorded, 'user');
}

export function outputBlocks({ attributes, events }: OtelSpan): ReplyBlock[] {
  const recorded =
    firstOf(attributes, 'gen_ai.output.messages', 'gcp.vertex.agent.llm_response') ??
    unflatten(attributes, 'llm.output_messages') ??
    unflatten(attributes, 'gen_ai.completion') ??
    vercelReply(attributes) ??
    attributes.get('gen_ai.completion') ??
    inEvents(events, 'gen_ai.output.messages', 'gen_ai.completion') ??
    events.filter(({ name }) => name === 'gen_ai.choice').map((event) => eventBody(event.attributes));
  return messagesIn(recorded, 'assistant').flatMap(({ blocks }) => blocks);
}

export function systemInstructions({ attributes }: OtelSpan): string {
  const value = decoded(attributes.get('gen_ai.system_instructions'));
  return textOf(toMessage({ content: value }, 'system').blocks);
}

export function toolSchemas({ attributes }: OtelSpan): ToolSchema[] {
  const recorded =
    firstOf(attributes, 'gen_ai.tool.definitions', 'ai.prompt.tools') ??
    unflatten(attributes, 'llm.tools') ??
    unflatten(attributes, 'llm.request.functions');
  return listOf(recorded).flatMap((entry) => {
    const outer = asObject(decoded(asObject(asObject(entry).tool).json_schema ?? entry));
    const tool = asObject(outer.function ?? outer);
    const name = asText(tool.name);
    const parameters = asObject(decoded(tool.parameters ?? tool.input_schema ?? tool.inputSchema));
    // A schema is stored as plain JSON, which has no integer too large for a number.
    const plain = JSON.parse(jsonText(parameters));
    return name ? [{ name, description: asText(tool.description) ?? '', parameters: plain }] : [];
  });
}

export function textOf(blocks: readonly ReplyBlock[]): string {
  return blocks
    .map((block) => (block.type === 'text' ? block.text : block.type === 'other' ? `[${block.kind}]` : ''))
    .filter(Boolean)
    .join('\n\n');
}

/** Text as it is, and anything else as JSON. */
export function written(value: unknown): string {
  return value == null ? '' : (asText(value) ?? jsonText(value));
}

/** Attributes hold no objects, so most instrumentations write JSON into a string. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  // Exporters cut long values short, and what is left is still worth reading.
  return attempt(() => parseJson(value)) ?? value;
}

function messagesIn(recorded: unknown, usualRole: SpanMessage['role']): SpanMessage[] {
  const value = decoded(recorded);
  const { messages, contents, generations, choices } = asObject(value);
  return listOf(messages ?? contents ?? generations ?? choices ?? value)
    .flat()
    .map((message) => toMessage(message, usualRole));
}

function toMessage(value: unknown, usualRole: SpanMessage['role']): SpanMessage {
  const outer = isObject(value) ? value : { content: value };
  const inner = [outer.message, outer.content].find(isMessage) ?? outer;
  const fields = asObject(inner.kwargs ?? inner);
  const named = asText(fields.role ?? fields.type ?? asArray(inner.id).at(-1)) ?? '';
  const role = ROLES.find(([pattern]) => pattern.test(named))?.[1] ?? usualRole;
  const message: SpanMessage = { role, name: asText(fields.name), blocks: [], results: [] };

  const content = fields.parts ?? fields.contents ?? fields.content ?? fields.text ?? asText(fields.message);
  const answers = asText(fields.tool_call_id);
  if (answers !== undefined) return { ...message, results: [{ id: answers, text: written(content) }] };
  for (const part of typeof content === 'string' ? [content] : listOf(content)) addPart(message, part);
  const known = new Set(message.blocks.flatMap((block) => (block.type === 'tool_call' ? block.id : [])));
  for (const call of listOf(fields.tool_calls).map(toolCall)) {
    // LangChain gives Anthropic's calls twice: in the content, and in a list of their own.
    if (!call.id || !known.has(call.id)) message.blocks.push(call);
    known.add(call.id);
  }
  return message;
}

function isMessage(value: unknown): value is JsonObject {
  return isObject(value) && ['role', 'parts', 'kwargs', 'content', 'tool_calls'].some((field) => field in value);
}

function addPart({ blocks, results }: SpanMessage, value: unknown): void {
  const part = isObject(value) ? asObject(value.message_content ?? value) : { text: written(value) };
  const type = asText(part.type) ?? Object.keys(part).find((name) => /^function|^text$/.test(name)) ?? 'part';
  if (/^(tool[_-](call|use)|function_?call)$/i.test(type)) {
    blocks.push(toolCall(part[type] ?? part));
  } else if (/^(tool[_-](call_response|result)|function_?response)$/i.test(type)) {
    const { id, toolCallId, tool_use_id, response, result, output, content } = asObject(part[type] ?? part);
    const text = written(response ?? result ?? asObject(output).value ?? output ?? content);
    results.push({ id: asText(id ?? toolCallId ?? tool_use_id) ?? '', text });
  } else if (/^(reasoning|thinking)$/.test(type) || part.thought === true) {
    blocks.push({ type: 'reasoning', text: written(part.content ?? part.text ?? part.thinking) });
  } else if (/^((in|out)put_)?text$/.test(type)) {
    const text = written(part.content ?? part.text);
    if (text) blocks.push({ type: 'text', text });
  } else {
    blocks.push({ type: 'other', kind: type, json: jsonText(part) });
  }
}

function toolCall(value: unknown): Extract<ReplyBlock, { type: 'tool_call' }> {
  const call = asObject(asObject(value).tool_call ?? value);
  const named = asObject(call.function ?? call);
  return {
    type: 'tool_call',
    id: asText(call.call_id ?? call.id ?? call.toolCallId) ?? '',
    name: asText(named.name ?? named.toolName) ?? '',
    arguments: written(named.arguments ?? named.args ?? named.input) || '{}',
  };
}

function vercelReply(attributes: Attributes): JsonObject | undefined {
  const reasoning = attributes.get('ai.response.reasoning');
  const text = firstOf(attributes, 'ai.response.text', 'ai.response.object', 'ai.result.text');
  const calls = firstOf(attributes, 'ai.response.toolCalls', 'ai.result.toolCalls');
  if (!reasoning && !text && !calls) return undefined;
  const parts = [...(reasoning ? [{ type: 'reasoning', text: reasoning }] : []), { type: 'text', text }];
  return { parts, tool_calls: calls };
}

function inEvents(events: OtelSpan['events'], ...names: string[]): unknown {
  return events.map(({ attributes }) => firstOf(attributes, ...names)).find((value) => value !== undefined);
}

function eventBody(fields: Attributes): JsonObject {
  return asObject(decoded(fields.get('gen_ai.event.content')) ?? Object.fromEntries(fields));
}

/** A list, from an array, its JSON, the numbered keys of a flattened one, or a single item. */
function listOf(recorded: unknown): unknown[] {
  const value = decoded(recorded);
  if (value == null) return [];
  if (Array.isArray(value)) return value;
  return isObject(value) && Object.keys(value).every((key) => /^\d+$/.test(key)) ? Object.values(value) : [value];
}

/** Rebuilds `prefix.0.a.b` keys into nested objects, whose whole-number keys iterate in order. */
function unflatten(attributes: Attributes, prefix: string): JsonObject | undefined {
  let root: JsonObject | undefined;
  for (const [key, value] of attributes) {
    if (!key.startsWith(`${prefix}.`) || !/\d/.test(key.charAt(prefix.length + 1))) continue;
    const path = key.slice(prefix.length + 1).split('.', MOST_KEY_PARTS);
    const last = path.pop() ?? '';
    root ??= Object.create(null) as JsonObject;
    let node = root;
    for (const name of path) {
      // An attribute's own object has a prototype, which a name such as `__proto__` would lead into.
      const inner = asObject(node[name]);
      if (Object.getPrototypeOf(inner) !== null) node[name] = Object.assign(Object.create(null), inner);
      node = node[name] as JsonObject;
    }
    node[last] = value;
  }
  return root;
}

import { hash } from 'node:crypto';
import type { ToolSchema } from '../../../../shared/events/conversation.ts';
import type { MeasuredSegment, Origin } from '../../../../shared/events/request.ts';
import {
  asArray,
  asCount,
  asObject,
  asText,
  asTime,
  isObject,
  type JsonObject,
  jsonText,
} from '../../../platform/json.ts';
import type { ExactRequest, StepName } from '../../contract/steps.ts';
import { blocksIn } from '../common/content.ts';
import { withoutReminderTags } from './injected.ts';
import {
  type CacheMarkers,
  messageSegments,
  parameterSegments,
  type Segments,
  type Sources,
  setupSegments,
  syntax,
} from './request-segments.ts';

// An `api-request` lists its messages by hash: the first `keep` of the request `base`, then `tail`. A message is in a
// blob only where the transcript's ordinary lines do not give it, and the system prompt and tools are in a shape.

interface Message {
  json: { role: unknown; content: unknown[] };
  /** Set where it was put together from ordinary lines. */
  fromLines?: boolean;
  reply?: StepName;
}

/** A message at its place in a conversation. Every request that keeps it shares it. */
interface Placed extends Segments {
  hash: string;
  message: Message;
  before: Placed | null;
  length: number;
  /** The kinds of part, up to here, that came from ordinary lines. */
  rebuilt: Origin[];
}

interface Request {
  last: Placed | null;
  /** False where the log lacks one of its messages. */
  whole: boolean;
  parameters: JsonObject;
  record: JsonObject;
  reply?: Message;
}

/** Breakpoints by `system`, `tools` or the place of a message, then by the place of the block. */
type Marks = Map<string | number, Map<number, unknown>>;

const TELLING_START = 160;
const [OPENING, MESSAGES, CLOSING] = [syntax('{'), syntax('"messages":['), syntax(']}')];

/** Rebuilds the requests that one transcript logs. */
export class RequestLog {
  private readonly shapes = new Map<unknown, JsonObject>();
  private readonly messages = new Map<string, Message>();
  private readonly requests = new Map<unknown, Request>();
  private readonly results = new Map<unknown, unknown>();
  private readonly texts = new Map<string, StepName>();
  /** Hashed only when a request names a message that no blob holds. */
  private unhashed: Message[] = [];
  private reply: Message | undefined;
  private answers: Message | undefined;
  private latest: Placed | null = null;
  private setup: { id: string; segments: MeasuredSegment[] } | undefined;

  constructor(private readonly toolKey: (id: string) => string) {}

  read(record: JsonObject): void {
    if (record.type === 'api-request-shape') this.shapes.set(record.shapeHash, asObject(record.shape));
    if (record.type === 'api-request') this.readRequest(record);
    if (record.type === 'api-request-blob' && isObject(record.message)) {
      const json = { role: record.message.role, ...record.message, content: blocksIn(record.message.content) };
      this.messages.set(String(record.hash), { json });
    }
  }

  /** One line of the reply with this key, to the request `requestRef`. */
  replied(key: string, blocks: unknown[], requestRef: unknown): void {
    if (this.reply?.reply?.key !== key) {
      this.reply = { json: { role: 'assistant', content: [] }, fromLines: true, reply: { type: 'model_call', key } };
      this.unhashed.push(this.reply);
      this.answers = undefined;
    }
    this.reply.json.content.push(...blocks);
    const request = this.requests.get(requestRef);
    if (request) request.reply = this.reply;
  }

  /** One line in the person's role. The results of one reply's calls are one message. */
  heard(blocks: unknown[]): void {
    const results = blocks.map(asObject).filter(({ type }) => type === 'tool_result');
    for (const result of results) this.results.set(result.tool_use_id, result);
    if (results.length > 0 && this.answers) {
      this.answers.json.content.push(...blocks);
      return;
    }
    const message = { json: { role: 'user', content: [...blocks] }, fromLines: true };
    this.unhashed.push(message);
    if (results.length > 0) this.answers = message;
  }

  /** Notes the step that a text belongs to. */
  said(text: string, step: StepName): void {
    this.texts.set(startOf(text), step);
  }

  /** After a compaction, the client logs again whatever it still sends. */
  forget(): void {
    for (const known of [this.messages, this.requests, this.results]) known.clear();
    this.unhashed = [];
    this.latest = null;
  }

  sentAt(id: unknown): number | null {
    return asTime(this.requests.get(id)?.record.timestamp);
  }

  /** Undefined where the log lacks a part of it. */
  rebuild(id: unknown): ExactRequest | undefined {
    const request = this.requests.get(id);
    const shape = this.shapes.get(request?.record.shapeHash);
    if (!request?.whole || !request.last || !shape) return undefined;
    const { betas, ...parameters } = request.parameters;
    const marks = breakpointsOf(request.record);
    const segments = [OPENING, ...parameterSegments(parameters), ...this.setupOf(request, shape, marks), MESSAGES];
    const sources: Segments['sources'] = segments.map(() => null);
    const add = (segment: MeasuredSegment, source: StepName | null = null): void => {
      segments.push(segment);
      sources.push(source);
    };
    for (const placed of listed(request.last)) {
      const marked = marks.get(placed.length - 1);
      const parts = marked ? this.segmentsOf(placed.message, placed.before, marked) : placed;
      for (let at = 0; at < parts.segments.length; at++) add(parts.segments[at] as MeasuredSegment, parts.sources[at]);
    }
    add(CLOSING);
    const headers: Record<string, string> = Array.isArray(betas) ? { 'anthropic-beta': betas.join(',') } : {};
    return { url: '', headers, segments, sources, rebuilt: request.last.rebuilt };
  }

  private readRequest(record: JsonObject): void {
    const base = this.requests.get(record.base);
    const keep = asCount(record.keep) ?? 0;
    let last = base?.last ?? null;
    while (last && last.length > keep) last = last.before;
    let whole = (last?.length ?? 0) === keep;
    // A resumed session lists all its messages again, and they keep the steps that they were tied to.
    const earlier = keep === 0 ? listed(this.latest) : [];
    for (const digest of whole ? asArray(record.tail).map(String) : []) {
      const message = this.named(digest) ?? this.following(last, base);
      whole = message !== undefined;
      if (!message) break;
      const same = earlier[last?.length ?? 0];
      last = same?.hash === digest && same.before === last ? same : this.place(digest, message, last, base);
    }
    const parameters = isObject(record.params) ? record.params : (base?.parameters ?? {});
    this.requests.set(record.id, { last, whole, parameters, record });
    this.latest = last;
  }

  private named(digest: string): Message | undefined {
    while (!this.messages.has(digest) && this.unhashed.length > 0) {
      const message = this.unhashed.pop() as Message;
      this.messages.set(hash('sha256', sortedJson(message.json)), message);
    }
    return this.messages.get(digest);
  }

  /** A line in which a key was masked fits no hash. A request is followed by its reply, and that by its results. */
  private following(last: Placed | null, base: Request | undefined): Message | undefined {
    if (last && last === base?.last) return base.reply;
    const calls = (last?.message.json.content ?? []).map(asObject).filter(({ type }) => type === 'tool_use');
    const content = calls.map(({ id }) => this.results.get(id));
    return content.length > 0 && content.every(Boolean)
      ? { json: { role: 'user', content }, fromLines: true }
      : undefined;
  }

  private place(digest: string, found: Message, before: Placed | null, base: Request | undefined): Placed {
    const isReply = found.json.role === 'assistant' && !found.reply && before === base?.last;
    const message = isReply ? { ...found, reply: base?.reply?.reply } : found;
    const parts = this.segmentsOf(message, before);
    const kinds = message.fromLines
      ? parts.segments.flatMap(({ origin }) => (origin === 'syntax' ? [] : [origin]))
      : [];
    const rebuilt = [...new Set([...(before?.rebuilt ?? []), ...kinds])];
    return { ...parts, hash: digest, message, before, length: (before?.length ?? 0) + 1, rebuilt };
  }

  private segmentsOf({ json, reply }: Message, before: Placed | null, marks?: CacheMarkers): Segments {
    const sources: Sources = {
      ofText: (text) => this.texts.get(startOf(text)) ?? null,
      ofTool: (type, id) => ({ type, key: this.toolKey(id) }),
      reply: reply ?? null,
    };
    return messageSegments(json, sources, before ? ',' : '', marks);
  }

  private setupOf({ record }: Request, shape: JsonObject, marks: Marks): MeasuredSegment[] {
    const [system = new Map(), tools = new Map()] = [marks.get('system'), marks.get('tools')];
    const id = jsonText([record.shapeHash, [...system], [...tools]]);
    if (this.setup?.id !== id) this.setup = { id, segments: setupSegments(shape, { system, tools }) };
    return this.setup.segments;
  }
}

export function setupIn(shape: unknown): { system: string; tools: ToolSchema[] } {
  const { system, tools } = asObject(shape);
  return {
    system: blocksIn(system)
      .map((block) => asText(asObject(block).text) ?? '')
      .join('\n\n'),
    tools: asArray(tools)
      .map(asObject)
      .map((tool) => ({
        name: asText(tool.name) ?? '',
        description: asText(tool.description) ?? '',
        parameters: asObject(tool.input_schema),
      })),
  };
}

function breakpointsOf({ cacheControl }: JsonObject): Marks {
  const marks: Marks = new Map();
  for (const { path, value } of asArray(cacheControl).map(asObject)) {
    const [member, at, , block] = asArray(path);
    const list = member === 'messages' ? Number(at) : String(member);
    marks.set(list, (marks.get(list) ?? new Map()).set(member === 'messages' ? block : at, value));
  }
  return marks;
}

function listed(last: Placed | null): Placed[] {
  const all: Placed[] = [];
  for (let placed = last; placed; placed = placed.before) all.push(placed);
  return all.reverse();
}

function startOf(text: string): string {
  return withoutReminderTags(text.slice(0, 2 * TELLING_START)).slice(0, TELLING_START);
}

function sortedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson).join(',')}]`;
  if (!isObject(value)) return jsonText(value);
  return `{${Object.keys(value)
    .sort()
    .map((name) => `${JSON.stringify(name)}:${sortedJson(value[name])}`)
    .join(',')}}`;
}

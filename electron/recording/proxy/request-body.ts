import { type Node, parseTree } from 'jsonc-parser';
import type { Origin, Segment } from '../../../shared/events/request.ts';
import { findHookText } from '../../../shared/plan/hook-text.ts';

/** One thing in a request's conversation, in no protocol's form. */
export interface Utterance {
  kind: 'system' | 'user' | 'harness' | 'recitation' | 'summary' | 'assistant' | 'call' | 'result';
  /** For a call, its arguments. */
  text: string;
  /** The person's own words, or the summary itself, where a client may have put others around them. */
  typed?: string;
  /** For a summary, the model's answers that it was put together from. */
  replies?: string[];
  callId?: string | undefined;
  name?: string | undefined;
  isError?: boolean;
}

export interface RequestBody {
  /** Joined, they are the body. Each has the utterance that it is a part of, if any. */
  segments: (Segment & { of: Utterance | null })[];
  utterances: Utterance[];
  /** The JSON text of every top-level member that is not the conversation. */
  members: Map<string, string>;
}

/** Who wrote a text that was sent in the person's role. */
export type ReadUserText = (text: string) => Pick<Utterance, 'kind' | 'typed' | 'replies'>;

const remindersApart: ReadUserText = (text) => ({ kind: text.startsWith('<system-reminder>') ? 'harness' : 'user' });

const SYSTEM_MEMBERS = ['system', 'instructions', 'systemInstruction', 'system_instruction'];
const HISTORY_MEMBERS = ['messages', 'input', 'contents'];
const MARKERS = ['cache_control', 'prompt_cache_breakpoint'];
/** Claude Code's first system block, which changes from call to call and is no part of the prompt. */
const BILLING_LINE = 'x-anthropic-billing-header:';
/** Claude Code's introduction to a hook's text, and the tag that it may put around both. */
const HOOK_LEAD = /(?:<system-reminder>\s*)?[\w:]+ hook additional context: $/;
const HOOK_TAIL = /^\s*<\/system-reminder>/;
/** Items of the Responses API that have no role, and yet are the model's. */
const MODELS_ITEMS = ['reasoning', 'item_reference'];
const ORIGINS: Record<Utterance['kind'], Origin> = {
  system: 'system',
  user: 'message',
  harness: 'notice',
  recitation: 'recitation',
  summary: 'notice',
  assistant: 'message',
  call: 'tool_call',
  result: 'tool_result',
};

/**
 * Splits a body in any of the four protocols where our own encoders would, so that a part keeps its text while cache
 * markers move around it. What is not a JSON object stays in one piece.
 */
export function splitRequest(body: string, readUserText = remindersApart): RequestBody {
  const errors: [] = [];
  const root = parseTree(body, errors, { disallowComments: true });
  const splitter = new Splitter(body, readUserText);
  if (root?.type === 'object' && errors.length === 0) splitter.read(root);
  return splitter.finish();
}

class Splitter {
  private readonly cuts: { from: number; to: number; origin: Origin; of: Utterance | null }[] = [];
  private readonly utterances: Utterance[] = [];
  private readonly members = new Map<string, string>();

  constructor(
    private readonly body: string,
    private readonly readUserText: ReadUserText,
  ) {}

  read(root: Node): void {
    for (const { name, value, member } of membersOf(root)) {
      if (SYSTEM_MEMBERS.includes(name)) {
        this.content(field(value, 'parts') ?? value, 'system');
      } else if (HISTORY_MEMBERS.includes(name)) {
        this.history(value);
      } else {
        this.members.set(name, this.json(value));
        if (name === 'tools' || name === 'functions') this.cut(value, 'tools', null);
        else this.cut(member, 'parameter', null);
      }
    }
  }

  finish(): RequestBody {
    const segments: RequestBody['segments'] = [];
    let at = 0;
    const take = (to: number, origin: Origin, of: Utterance | null): void => {
      if (to > at) segments.push({ origin, source: null, text: this.body.slice(at, to), of });
      at = Math.max(at, to);
    };
    for (const { from, to, origin, of } of this.cuts.sort((a, b) => a.from - b.from)) {
      take(from, 'syntax', null);
      take(to, origin, of);
    }
    take(this.body.length, 'syntax', null);
    return { segments, utterances: this.utterances, members: this.members };
  }

  private history(list: Node): void {
    let isOpening = true;
    for (const message of list.type === 'array' ? (list.children ?? []) : [list]) {
      const role = textIn(message, 'role');
      const instructs = role === 'system' || role === 'developer';
      const type = textIn(message, 'type') ?? 'message';
      isOpening &&= instructs || type === 'additional_tools';
      if (message.type !== 'object') this.content(message, 'user');
      else if (type !== 'message') this.item(message, type);
      else if (role === 'tool' || role === 'function') this.result(message, field(message, 'content'));
      else if (role === 'assistant' || role === 'model') this.answer(message);
      else this.content(field(message, 'content', 'parts'), isOpening ? 'system' : instructs ? 'harness' : 'user');
    }
  }

  /** An item of the Responses API that is not a message. */
  private item(item: Node, type: string): void {
    if (type.endsWith('_output')) this.result(item, field(item, 'output', 'tools'));
    else if (type.endsWith('_call')) this.cut(item, 'tool_call', this.call(item, item));
    else if (type === 'additional_tools') this.cut(field(item, 'tools') ?? item, 'tools', null);
    else if (type === 'agent_message') this.content(field(item, 'content'), 'harness');
    else {
      const kind = MODELS_ITEMS.includes(type) ? 'assistant' : 'harness';
      this.cut(item, type === 'reasoning' ? 'reasoning' : 'message', this.say({ kind, text: '' }));
    }
  }

  private answer(message: Node): void {
    for (const { name, value } of membersOf(message)) {
      if (name === 'content' || name === 'parts') this.content(value, 'assistant');
      if (name.startsWith('reasoning') && value.type !== 'null') {
        this.cut(value, 'reasoning', this.say({ kind: 'assistant', text: '' }));
      }
      for (const call of name === 'tool_calls' ? (value.children ?? []) : []) {
        this.cut(call, 'tool_call', this.call(call, field(call, 'function', 'custom') ?? call));
      }
    }
  }

  private content(content: Node | undefined, kind: Utterance['kind'], result?: Utterance): void {
    if (!content || content.type === 'null') return;
    for (const block of content.type === 'array' ? (content.children ?? []) : [content]) {
      const type = textIn(block, 'type') ?? '';
      const words = block.type === 'string' ? block : field(block, 'text');
      const called = field(block, 'functionCall', 'function_call');
      const response = field(block, 'functionResponse', 'function_response');
      const utter = (text: string): Utterance => {
        if (result) result.text += result.text ? `\n\n${text}` : text;
        return result ?? this.say({ kind, text, ...(kind === 'user' && this.readUserText(text)) });
      };

      if (type === 'tool_result') this.result(block, field(block, 'content'));
      else if (response) this.result(response, field(response, 'response'));
      else if (type === 'tool_use' || called)
        this.cutBlock(block, 'tool_call', this.call(called ?? block, called ?? block));
      else if (type.endsWith('thinking') || field(block, 'thought')?.value)
        this.cutBlock(block, 'reasoning', utter(''));
      else if (words?.type === 'string') this.words(words, kind, utter);
      else this.cutBlock(block, ORIGINS[kind], utter(kind === 'assistant' ? '' : `[${type || 'attachment'}]`));
      this.marker(block);
    }
  }

  /** A client may join our hook's text to others, and it is cut out of them so that its cost is known. */
  private words(node: Node, kind: Utterance['kind'], utter: (text: string) => Utterance): void {
    const text: string = node.value;
    if (kind === 'system' && text.startsWith(BILLING_LINE)) return;
    const cut = (from: number, to: number, of: Utterance): unknown =>
      this.cuts.push({ from, to, origin: ORIGINS[of.kind], of });
    const ends = [0, ...(kind === 'assistant' ? [] : recitationsIn(text, kind === 'result')), text.length];
    if (ends.length === 2) return void cut(node.offset, node.offset + node.length, utter(text));

    let at = node.offset + 1;
    for (let piece = 0; piece < ends.length - 1; piece++) {
      const said = text.slice(ends[piece], ends[piece + 1]);
      const from = ends[piece] === 0 ? node.offset : at;
      for (let left = said.length; left > 0; left--)
        at += this.body[at] !== '\\' ? 1 : this.body[at + 1] === 'u' ? 6 : 2;
      if (said.trim()) cut(from, at, piece % 2 ? this.say({ kind: 'recitation', text: said }) : utter(said.trim()));
    }
  }

  private call(call: Node, named: Node): Utterance {
    const given = field(named, 'arguments', 'input', 'args');
    const text = given?.type === 'string' ? given.value : given ? this.json(given) : '{}';
    return this.say({ kind: 'call', text, callId: textIn(call, 'call_id', 'id'), name: textIn(named, 'name') });
  }

  private result(holder: Node, content: Node | undefined): void {
    const result = this.say({
      kind: 'result',
      text: '',
      callId: textIn(holder, 'tool_use_id', 'tool_call_id', 'call_id', 'id'),
      name: textIn(holder, 'name'),
      isError: field(holder, 'is_error')?.value === true || Boolean(content && field(content, 'error')),
    });
    if (content && content !== field(holder, 'tools') && content.type !== 'object') {
      this.content(content, 'result', result);
      return;
    }
    if (!content) return;
    // Gemini's results are objects, most often around one text. A search for tools gives their schemas.
    const [only, ...others] = membersOf(content);
    const words = others.length === 0 && only?.value.type === 'string' ? only.value : null;
    result.text = words?.value ?? this.json(content);
    this.cut(words ?? content, 'tool_result', result);
  }

  /** The closing brace is left to the syntax, since a marker may come and go before it. */
  private cutBlock(block: Node, origin: Origin, of: Utterance): void {
    const last = membersOf(block).findLast(({ name }) => !MARKERS.includes(name))?.member ?? block;
    this.cuts.push({ from: block.offset, to: last.offset + last.length, origin, of });
  }

  /** A marker that closes its block takes the comma before it. One that comes sooner has none, and is known by that. */
  private marker(block: Node): void {
    const members = membersOf(block);
    const at = members.findIndex(({ name, value }) => MARKERS.includes(name) && value.type !== 'null');
    const marker = members[at]?.member;
    const last = this.cuts.at(-1);
    if (!marker || !last) return;
    const to = marker.offset + marker.length;
    if (last.to <= marker.offset)
      this.cuts.push({ from: this.body.lastIndexOf(',', marker.offset), to, origin: 'marker', of: null });
    else if (last.from >= to) this.cuts.push({ from: marker.offset, to, origin: 'marker', of: null });
  }

  private say(utterance: Utterance): Utterance {
    this.utterances.push(utterance);
    return utterance;
  }

  private cut({ offset, length }: Node, origin: Origin, of: Utterance | null): void {
    this.cuts.push({ from: offset, to: offset + length, origin, of });
  }

  private json({ offset, length }: Node): string {
    return this.body.slice(offset, offset + length);
  }
}

/** Where each begins and ends. A tool may read a file that quotes the hook, so there it counts only with its lead. */
function recitationsIn(text: string, needsLead: boolean): number[] {
  const ends: number[] = [];
  let at = 0;
  for (let found = findHookText(text); found; found = findHookText(text.slice(at))) {
    const lead = HOOK_LEAD.exec(text.slice(at, at + found.from).slice(-200))?.[0] ?? '';
    const tail = lead.startsWith('<') ? (HOOK_TAIL.exec(text.slice(at + found.to))?.[0] ?? '') : '';
    if (lead || !needsLead) ends.push(at + found.from - lead.length, at + found.to + tail.length);
    at += found.to + tail.length;
  }
  return ends;
}

function membersOf(node: Node): { name: string; value: Node; member: Node }[] {
  return (node.type === 'object' ? (node.children ?? []) : []).flatMap((member) => {
    const [name, value] = member.children ?? [];
    return name && value ? [{ name: name.value, value, member }] : [];
  });
}

/** The first of these members that is there and not null. */
function field(node: Node, ...names: string[]): Node | undefined {
  const members = membersOf(node).filter(({ value }) => value.type !== 'null');
  return names.map((wanted) => members.find(({ name }) => name === wanted)?.value).find(Boolean);
}

function textIn(node: Node, ...names: string[]): string | undefined {
  const value = field(node, ...names)?.value;
  return typeof value === 'string' ? value : undefined;
}

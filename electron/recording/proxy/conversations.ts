import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { CountTokens } from '../../../shared/base/text/tokenizer.ts';
import type { ModelReply } from '../../../shared/events/conversation.ts';
import { parseLoosely } from '../../providers/http/exchange.ts';
import { proxyConversations } from '../../store/preferences.ts';
import type { Store } from '../../store/store.ts';
import type { ClientCall } from './client-calls.ts';
import { callOf, digestOf, isModels, ProxiedConversation } from './conversation.ts';
import type { RequestBody, Utterance } from './request-body.ts';

/** A shorter id or text, such as `call_0` or "Done.", could be any conversation's. */
const TELLING = { id: 12, text: 120 };
const MOST_KEPT = 256;
const MOST_AT_ONCE = 16;

/**
 * Finds the conversation that a request goes on with. A request repeats the replies before it, or names the last, so
 * each reply leaves marks to be known by. An edited system prompt or a trimmed history then changes nothing.
 */
export class Conversations {
  private readonly byKey = new LRUCache<string, ProxiedConversation>({ max: MOST_KEPT });
  private readonly keyByMark = new LRUCache<string, string>({ max: 20_000 });
  /** The runs of clients that name no session, the last to take a turn first, with what the person said in each. */
  private readonly latest = new LRUCache<string, { source: string; said: string[] }>({ max: MOST_AT_ONCE });

  /** Goes on from where the last proxy in this data folder stopped. */
  constructor(
    private readonly store: Store,
    private readonly countTokens: CountTokens,
  ) {
    const saved = Object.entries(proxyConversations.all(store)).sort(([, a], [, b]) => a.time - b.time);
    for (const [key] of saved.splice(0, saved.length - MOST_KEPT)) proxyConversations.set(store, key, null);
    for (const [key, { marks, awaited }] of saved) {
      this.open(key, key).awaited = awaited;
      for (const mark of marks) this.keyByMark.set(mark, key);
    }
  }

  /** `name` is the person's for the run. A side request goes on from nothing. */
  of(body: RequestBody, name: string | undefined, client: ClientCall | null): ProxiedConversation {
    if (client?.session) {
      const { source, session, agent = '', purpose } = client;
      if (purpose === 'side') return new ProxiedConversation(session, this.countTokens, true);
      return this.open(`${source} ${session} ${agent}`, session, true);
    }
    const known = name === undefined ? this.continued(body) : `named:${name}`;
    if (client && client.purpose !== 'turn') {
      const served = known ?? this.servedBy(body, client);
      return client.purpose === 'side' ? new ProxiedConversation(served, this.countTokens) : this.open(served, served);
    }
    const key = known ?? this.preparedFor(body) ?? randomUUID();
    if (client) this.latest.set(key, { source: client.source, said: saidIn(body) });
    return this.open(key, key);
  }

  /** What a side request gave may be the summary that the next history opens with. */
  rememberAside({ key }: ProxiedConversation, { blocks }: ModelReply): void {
    const text = blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
    this.keyByMark.set(summaryMark(text), key);
  }

  awaitsTools(runKey: string): boolean {
    return this.byKey.find(({ key, awaited, isDone }) => key === runKey && awaited.length > 0 && !isDone) !== undefined;
  }

  /** `reply` is null for a call that failed, which its retry then joins. */
  remember({ key, awaited }: ProxiedConversation, body: RequestBody, reply: ModelReply | null): void {
    this.keyByMark.delete(retryMark(body));
    const opening = openingOf(body);
    const last = body.utterances.at(-1);
    const prefill = last?.kind === 'assistant' ? last.text : '';
    const said = (reply?.blocks ?? []).flatMap((block): Utterance[] =>
      block.type === 'text'
        ? [block.text, prefill + block.text].map((text) => ({ kind: 'assistant', text }))
        : callOf(block).map(({ callId, name }) => ({ kind: 'call', text: '', callId, name })),
    );
    const marks = new Set([
      ...storedMarks(body).filter((mark) => mark.startsWith('conversation')),
      ...said.flatMap((utterance) => marksOf(utterance, opening).slice(0, utterance.kind === 'call' ? 1 : undefined)),
      reply ? `previous_response_id ${reply.responseId}` : retryMark(body),
    ]);
    for (const mark of marks) this.keyByMark.set(mark, key);
    const before = reply ? [] : (proxyConversations.get(this.store, key)?.marks ?? []);
    proxyConversations.set(this.store, key, { time: Date.now(), marks: [...new Set([...before, ...marks])], awaited });
  }

  private open(name: string, runKey: string, isLogged = false): ProxiedConversation {
    const conversation = this.byKey.get(name) ?? new ProxiedConversation(runKey, this.countTokens, isLogged);
    this.byKey.set(name, conversation);
    return conversation;
  }

  private continued(body: RequestBody): string | undefined {
    const known = (marks: string[]): string | undefined => marks.map((mark) => this.keyByMark.peek(mark)).find(Boolean);
    const opening = openingOf(body);
    let key = known([...storedMarks(body), retryMark(body)]);
    for (const utterance of body.utterances.filter(isModels).reverse()) key ??= known(marksOf(utterance, opening));
    // Some clients give the summary back as the model's own first words.
    const first = body.utterances.find(({ kind, text }) => kind === 'assistant' && text);
    const summaries = body.utterances.filter((each) => each.kind === 'summary' || each === first);
    return key ?? known(summaries.flatMap(({ text, replies = [text] }) => replies.map(summaryMark)));
  }

  /** The run of a side request that repeats no reply. One that only holds a prompt, as to choose a model, comes first. */
  private servedBy(body: RequestBody, { source, label }: ClientCall): string {
    const latest = this.quotedIn(body, source);
    const comesLater = label !== 'Side request' && label !== 'Title';
    if (latest && (comesLater || body.utterances.some(isModels) || this.awaitsTools(latest))) return latest;
    const key = randomUUID();
    this.keyByMark.set(`before ${openingOf(body)}`, key);
    return key;
  }

  /** A request for a summary may hold the history as one text. Where none is quoted, the client's latest run. */
  private quotedIn({ utterances }: RequestBody, source: string): string | undefined {
    const asked = utterances.flatMap(({ kind, text }) => (kind === 'system' ? [] : [text])).join('\n');
    let best: { key: string; quoted: number } | undefined;
    for (const [key, run] of this.latest) {
      if (run.source !== source) continue;
      const quoted = run.said.reduce((length, words) => length + (asked.includes(words) ? words.length : 0), 0);
      if (!best || quoted > best.quoted) best = { key, quoted };
    }
    return best?.key;
  }

  private preparedFor(body: RequestBody): string | undefined {
    const mark = `before ${openingOf(body)}`;
    const key = this.keyByMark.peek(mark);
    this.keyByMark.delete(mark);
    return key;
  }
}

/** How each message of the person, and each summary, begins. */
function saidIn({ utterances }: RequestBody): string[] {
  const said = utterances.filter(isTelling).map(({ text, typed = text }) => typed.slice(0, TELLING.text * 4));
  return [...new Set(said)].filter(({ length }) => length >= TELLING.id);
}

function isTelling({ kind }: Utterance): boolean {
  return kind === 'user' || kind === 'summary';
}

function summaryMark(text: string): string {
  return digestOf('summary', text.trim());
}

/** The more exact first. A client may give an id to a call that came without one. */
function marksOf({ kind, text, callId = '', name = '' }: Utterance, opening: string): string[] {
  const words = text.trim();
  if (kind === 'call') return [...(callId.length >= TELLING.id ? [digestOf(callId)] : []), digestOf(opening, name)];
  if (!words) return [];
  return [digestOf(opening, words), ...(words.length >= TELLING.text ? [digestOf(words)] : [])];
}

/** The Responses API can keep the history at the provider. */
function storedMarks({ members }: RequestBody): string[] {
  return ['previous_response_id', 'conversation'].flatMap((member) => {
    const value = parseLoosely(members.get(member) ?? 'null') as string | { id?: string } | null;
    return value ? [`${member} ${typeof value === 'string' ? value : value.id}`] : [];
  });
}

function retryMark({ utterances }: RequestBody): string {
  return digestOf('retry', ...utterances.flatMap(({ kind, text }) => (kind === 'system' ? [] : [text])));
}

/** All that the person said before the model first answered, or the summary that stands for it. */
function openingOf({ utterances }: RequestBody): string {
  const rest = utterances.slice(Math.max(0, utterances.findIndex(isTelling)));
  const end = rest.findIndex(isModels);
  const opening = rest.slice(0, end === -1 ? undefined : end).filter(isTelling);
  return digestOf(...opening.map(({ text, typed = text }) => typed));
}

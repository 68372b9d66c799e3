import type { IncomingHttpHeaders } from 'node:http';
import { LRUCache } from 'lru-cache';
import type { ForeignSource } from '../../../shared/events/sources.ts';
import type { Format } from '../../importers/contract/format.ts';
import type { ClientWire, HeaderOf } from '../../importers/contract/wire.ts';
import { readUserText } from '../../importers/formats/claude-code/injected.ts';
import { readInput } from '../../importers/formats/codex/input.ts';
import { FORMATS } from '../../importers/formats/registry.ts';
import { asArray, asObject, asText } from '../../platform/json.ts';
import { parseLoosely } from '../../providers/http/exchange.ts';
import { type CallRole, claudeRole, codexRole, sideRole } from '../listening/call-roles.ts';
import { isModels } from './conversation.ts';
import type { ReadUserText, RequestBody, Utterance } from './request-body.ts';

/** Where a call of a known client belongs, by the ids that the client's own log uses. */
export interface ClientCall extends CallRole {
  source: ForeignSource;
  /** Undefined where the call does not name it. */
  session: string | undefined;
  /** Undefined for the main agent. */
  agent: string | undefined;
  /** Set where its format declares its calls. */
  wire?: ClientWire;
}

/** Claude Code makes these with the whole conversation and its tools, so only their last words give them away. */
const CLAUDE_ERRANDS: [words: string, kind: string][] = [
  ['Your task is to create a detailed summary of', 'compact'],
  ['This is a side question from the user', 'side_question'],
  ['The user stepped away and is coming back', 'away_summary'],
  ['most recent action in 3-5 words', 'agent_summary'],
  ['[SUGGESTION MODE:', 'prompt_suggestion'],
];
/** Further in, the same words are likelier to be something that the person pasted. */
const ERRAND_OPENING = 800;
const SUMMARY =
  /^(This session is being continued from a previous conversation|Another language model started to solve)/;

/** Each client sends its own words in the person's role too. They are told apart as they are in its log. */
const USER_TEXT: Record<'claude-code' | 'codex', ReadUserText> = {
  'claude-code': reader((text) => readUserText(text).find(({ label }) => label === null)?.text ?? ''),
  codex: reader((text) => readInput('user', text).typed),
};

/** Tells which session of which client each call is part of. */
export class ClientCalls {
  private latestCodexSession: string | undefined;
  /** The run of each subagent's session, since its own subagents name only it. */
  private readonly runs = new LRUCache<string, string>({ max: 1024 });

  /** Called as a request arrives, since the title of a session may be answered before its first call is. */
  notice(headers: IncomingHttpHeaders): void {
    const call = this.ofCodex(headers);
    if (call?.purpose === 'turn') this.latestCodexSession = call.session;
  }

  userTextReader(headers: IncomingHttpHeaders): ReadUserText | undefined {
    if ('x-claude-code-session-id' in headers || isClaude(headers)) return USER_TEXT['claude-code'];
    return this.ofCodex(headers) ? USER_TEXT.codex : formatOf(headers)?.wire?.userTextReader();
  }

  /** Null for any other agent. */
  of(headers: IncomingHttpHeaders, body: RequestBody): ClientCall | null {
    return ofClaude(headers, body) ?? this.ofCodex(headers) ?? this.asDeclared(headers, body);
  }

  private asDeclared(headers: IncomingHttpHeaders, { utterances, members }: RequestBody): ClientCall | null {
    const { source, wire } = formatOf(headers) ?? {};
    if (!source || !wire) return null;
    const system = utterances.flatMap(({ kind, text }) => (kind === 'system' ? [text] : [])).join('\n\n');
    const prompt = utterances.findLast(({ kind }) => kind === 'user')?.text ?? '';
    const hasTools = asArray(parseLoosely(members.get('tools') ?? '[]')).length > 0;
    const purpose = wire.purposeOf({ system, prompt, hasTools });
    const role = purpose === 'side' ? sideRole(system.slice(0, ERRAND_OPENING)) : { purpose };

    const { id, parent } = wire.sessionOf?.(headerIn(headers)) ?? {};
    if (!id || !parent) return { source, session: id, agent: undefined, wire, ...role };
    const session = this.runs.get(parent) ?? parent;
    this.runs.set(id, session);
    return { source, session, agent: id, wire, ...role };
  }

  private ofCodex(headers: IncomingHttpHeaders): ClientCall | null {
    const about = asObject(parseLoosely(asText(headers['x-codex-turn-metadata']) ?? 'null'));
    const isCodex = 'x-codex-turn-metadata' in headers || /^codex/i.test(asText(headers.originator) ?? '');
    const session = asText(about.session_id ?? headers['session-id'] ?? headers.session_id);
    if (!isCodex || !session) return null;
    const thread = asText(about.thread_id ?? headers['thread-id']) ?? session;
    const role = codexRole(asText(about.request_kind), asText(about.thread_source));
    if (role.purpose !== 'side' || about.thread_source === 'user' || thread !== session)
      return { source: 'codex', session, agent: thread === session ? undefined : thread, ...role };
    // Codex runs an errand in a thread that it never logs, and need not say for which session.
    const served = asText(about.parent_thread_id ?? about.forked_from_thread_id) ?? this.latestCodexSession;
    return { source: 'codex', session: served ?? session, agent: undefined, ...role };
  }
}

/** The part of a request that is the agent's conversation. The prompt for a summary is nothing that the person said. */
export function heardIn({ utterances }: RequestBody, purpose: CallRole['purpose']): Utterance[] {
  if (purpose === 'turn') return utterances;
  const latest = utterances.slice(utterances.findLastIndex(isModels) + 1);
  const prompt = latest.findLast(({ kind }) => kind === 'user') ?? latest.at(-1);
  return purpose === 'side' ? [] : utterances.filter((utterance) => utterance !== prompt);
}

function reader(typedIn: (text: string) => string): ReadUserText {
  return (text) => {
    if (SUMMARY.test(text)) return { kind: 'summary' };
    const typed = typedIn(text);
    return typed ? { kind: 'user', typed } : { kind: 'harness' };
  };
}

function headerIn(headers: IncomingHttpHeaders): HeaderOf {
  return (name) => asText(headers[name]) || undefined;
}

function formatOf(headers: IncomingHttpHeaders): Format | undefined {
  return FORMATS.find(({ wire }) => wire?.isSender(headerIn(headers)));
}

function ofClaude(headers: IncomingHttpHeaders, body: RequestBody): ClientCall | null {
  const session = asText(headers['x-claude-code-session-id']) || olderClaudeSession(headers, body);
  const agent = asText(headers['x-claude-code-agent-id']) || undefined;
  return session ? { source: 'claude-code', session, agent, ...roleOfClaudeCall(body) } : null;
}

function isClaude(headers: IncomingHttpHeaders): boolean {
  return headers['user-agent']?.startsWith('claude-cli/') ?? false;
}

/** Before the header existed, the session's id ended the user's. */
function olderClaudeSession(headers: IncomingHttpHeaders, { members }: RequestBody): string | undefined {
  if (!isClaude(headers)) return undefined;
  return /session(?:_|_id\\":\\")([\da-f-]{36})/.exec(members.get('metadata') ?? '')?.[1];
}

function roleOfClaudeCall({ utterances, members }: RequestBody): CallRole {
  const last = utterances.slice(utterances.findLastIndex(isModels) + 1);
  const openings = last.flatMap(({ kind, text }) => (kind === 'result' ? [] : [text.slice(0, ERRAND_OPENING)]));
  const errand = CLAUDE_ERRANDS.find(([words]) => openings.some((text) => text.includes(words)));
  if (errand) return claudeRole(errand[1]);

  // A session may be run with no tools, but is still told of its surroundings.
  const hasTools = asArray(parseLoosely(members.get('tools') ?? '[]')).some((tool) => asObject(tool).input_schema);
  if (hasTools || utterances.some(({ kind }) => kind === 'harness' || kind === 'recitation'))
    return { purpose: 'turn' };
  const instructions = utterances.flatMap(({ kind, text }) => (kind === 'system' ? [text] : []));
  return sideRole([members.get('output_config'), members.get('tools'), ...instructions].join(' '));
}

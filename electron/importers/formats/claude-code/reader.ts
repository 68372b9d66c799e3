import { hash } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import { preview } from '../../../../shared/base/format.ts';
import { UNCOUNTED_REPLY } from '../../../../shared/run/projection/missing-calls.ts';
import {
  asArray,
  asCount,
  asObject,
  asText,
  asTime,
  isObject,
  type JsonObject,
  jsonText,
  parseJson,
} from '../../../platform/json.ts';
import type { LineReader, ReadContext } from '../../contract/format.ts';
import type { Step, StepHeader } from '../../contract/steps.ts';
import { QUIET_PROGRESS, QUIET_RECORDS, QUIET_SYSTEM_RECORDS } from './bookkeeping.ts';
import { CallKeys } from './call-keys.ts';
import { hasContent, textOfContent } from './content.ts';
import { ClaudeConversation, type ClaudeConversationState } from './conversation.ts';
import { readUserText } from './injected.ts';
import { SessionFacts, type SessionFactsState } from './session-facts.ts';
import { openingReply } from './session-files.ts';
import { MODEL_CALLS, SideCalls, type SideCallsState } from './side-calls.ts';
import { ownAgent, type SubagentState, Subagents } from './subagents.ts';

export interface ClaudeCodeState {
  session: SessionFactsState;
  subagents: SubagentState;
  sideCalls: SideCallsState;
  conversation: ClaudeConversationState;
  held?: Held;
}

/** The lines from a reply that is in doubt, up to the next one that is not. */
interface Held {
  agent: string | undefined;
  lines: [text: string, number: number][];
}

const MOST_HELD = 200;
const REPLY_LINE = /"output_tokens"|"role":\s*"assistant"/;

/** Sorts the lines of a transcript, or of the JSON output of `claude -p`, by their kind and their agent. */
export class ClaudeCodeReader implements LineReader<ClaudeCodeState> {
  private readonly context: ReadContext;
  private readonly session: SessionFacts;
  private readonly subagents: Subagents;
  private readonly sideCalls: SideCalls;
  private readonly keys: CallKeys;
  private readonly conversation: ClaudeConversation;
  private held?: Held;

  constructor(context: ReadContext, saved: ClaudeCodeState | null) {
    this.context = context;
    this.session = new SessionFacts(context, saved?.session);
    this.subagents = new Subagents(context, this.session.key, saved?.subagents);
    this.sideCalls = new SideCalls(saved?.sideCalls);
    const { key, part } = this.session.state.facts;
    this.keys = new CallKeys(() => (part ? openingReply(context.path, key) : undefined), saved?.conversation.keys);
    this.conversation = new ClaudeConversation(context, this.subagents, this.keys, saved?.conversation);
    this.held = saved?.held;
  }

  record(value: unknown, text: string): void {
    if (Array.isArray(value) && value.some((each) => 'session_id' in asObject(each))) {
      for (const each of value) this.record(each, jsonText(each));
      return;
    }
    const line = asObject(value);
    const agent = asText(line.isSidechain === true ? line.agentId : undefined);
    const isReply = line.type === 'assistant' && !line.parent_tool_use_id && hasContent(line.message);
    if (isReply && (!this.held || agent === this.held.agent)) {
      if (this.conversation.canPause && this.keys.isInDoubt(line, agent)) this.held ??= { agent, lines: [] };
      else if (this.held) {
        this.keys.settleBy(line, agent);
        this.release();
      }
    }
    if (!this.held) this.readLine(line, text, this.context.line);
    else if (this.held.lines.push([text, this.context.line]) >= MOST_HELD) this.release();
  }

  /** A reply that is lost was still paid for. */
  damaged(text: string): void {
    if (!REPLY_LINE.test(text)) return;
    const key = `damaged ${hash('sha1', text)}`;
    this.context.step({ type: 'context', key, label: UNCOUNTED_REPLY, text: 'Its line in the log is damaged.' });
  }

  end(): void {
    const state = this.held && this.pause();
    if (!state) {
      this.conversation.end();
      return;
    }
    // A later line may yet settle these otherwise. So a copy reads them, and adds no block, which could not be taken back.
    const step = (given: Step): void =>
      this.context.step(given.type === 'model_call' ? { ...given, blocks: [], stop: undefined } : given);
    const copy = new ClaudeCodeReader(withSink(this.context, step), structuredClone(state));
    copy.release();
    copy.end();
  }

  private release(): void {
    const lines = this.held?.lines ?? [];
    this.held = undefined;
    for (const [text, number] of lines) this.readLine(asObject(parseJson(text)), text, number);
  }

  private readLine(line: JsonObject, text: string, number: number): void {
    this.session.read(line);
    if (QUIET_RECORDS.has(line.type)) {
      this.conversation.readNote(line);
      return;
    }
    if (line.type === 'progress' && this.readProgress(line)) return;
    const key = asText(line.uuid) ?? `${this.session.key} ${number} ${hash('sha1', text)}`;
    const time = asTime(line.timestamp ?? line.written_at);
    if (line.agentId === MODEL_CALLS || asObject(line.attachment).type === 'model_call') {
      const call = this.sideCalls.read(line, { key, time });
      if (call) this.context.step(call);
      return;
    }
    const at = { key, time, agent: this.agentOf(line, key) };
    if (this.read(line, at)) return;
    const kind = [line.type, line.subtype, asObject(line.data).type].filter(asText).join(' ') || 'record';
    this.context.step({ type: 'unknown', ...at, kind, json: text });
  }

  pause(): ClaudeCodeState | null {
    const conversation = this.conversation.pause();
    if (!conversation) return null;
    return {
      session: this.session.state,
      subagents: this.subagents.state(),
      sideCalls: this.sideCalls.state(),
      conversation,
      held: this.held,
    };
  }

  /** False for a line that it does not understand. */
  private read(line: JsonObject, at: StepHeader): boolean {
    const { type, message, attachment } = line;
    if (type === 'system') return this.readSystem(line, at);
    if (type === 'result') this.conversation.readResult(line, at);
    else if (type === 'attachment' && isObject(attachment)) this.conversation.readAttachment(line, at);
    else if (type === 'assistant' && hasContent(message)) this.conversation.readReply(line, at);
    else if (type === 'user' && hasContent(message)) this.conversation.readUser(line, at);
    else return false;
    return true;
  }

  private readSystem(line: JsonObject, at: StepHeader): boolean {
    if (QUIET_SYSTEM_RECORDS.has(line.subtype)) return true;
    const text = stripVTControlCharacters(asText(line.content) ?? '');
    const inject = (label: string, said: string): void => this.conversation.inject(at, label, said);
    switch (line.subtype) {
      case 'compact_boundary':
        this.conversation.readCompaction(line, at);
        return true;
      case 'microcompact_boundary':
        this.conversation.readClearing(line, at);
        return true;
      case 'api_error':
      case 'api_retry':
        this.readError(line, at);
        return true;
      case 'stop_hook_summary':
        if (asArray(line.hookErrors).length > 0) inject('Hook Stop', textOfContent(line.hookErrors));
        return true;
      case 'local_command':
        inject(
          'Command',
          readUserText(text)
            .map((said) => said.text)
            .join('\n'),
        );
        return true;
      case undefined:
        if (text && !/^Running .*\.\.\.$/.test(text)) inject(line.toolUseID ? 'Hook' : 'Notice', text);
        return text !== '';
      default:
        return false;
    }
  }

  private readError(line: JsonObject, at: StepHeader): void {
    const error = asObject(line.error);
    const body = asObject(error.error);
    const message = [asObject(body.error).message, body.message, error.message, line.error].find(asText);
    const wait = line.retryInMs ?? line.retry_delay_ms;
    this.context.step({
      type: 'model_error',
      ...at,
      model: null,
      failure: { message: asText(message) ?? jsonText(line.error), status: asCount(error.status ?? line.error_status) },
      retryInMs: typeof wait === 'number' ? wait : null,
    });
  }

  /** A parent repeats some of its subagent's lines. Where the subagent's own file is missing, they are all there is. */
  private readProgress(progress: JsonObject): boolean {
    const { type, agentId, message: line } = asObject(progress.data);
    const call = asText(progress.parentToolUseID);
    const isRepeat = type === 'agent_progress' || type === 'skill_progress';
    if (!isRepeat || !call || !isObject(line)) return QUIET_PROGRESS.has(type);
    const agent = asText(agentId) ?? call;
    this.subagents.claim(call, agent);
    const key = asText(line.uuid) ?? `${call} ${hash('sha1', jsonText(line))}`;
    const at = { key, time: asTime(line.timestamp), agent };
    if (!this.read(line, at)) this.context.step({ type: 'unknown', ...at, kind: String(type), json: jsonText(line) });
    return true;
  }

  private agentOf(line: JsonObject, key: string): string | undefined {
    const started = asText(line.parent_tool_use_id);
    if (started) return this.subagents.claim(started, asText(line.agent_id) ?? started);
    if (line.isSidechain !== true) return undefined;
    const named = asText(line.agentId);
    if (named && this.subagents.hasBegun(named)) return named;
    const text = line.type === 'user' ? textOfContent(asObject(line.message).content) : '';
    const { agent, call } = named
      ? { agent: named, call: null }
      : this.subagents.placeInline(key, asText(line.parentUuid) ?? '', text);
    if (this.subagents.hasBegun(agent)) return agent;
    const start = call === null ? this.subagents.ownStart() : { call, label: this.subagents.labelOf(call) };
    const label = ownAgent(agent)?.label ?? start.label ?? (preview(text, 80) || agent);
    this.subagents.begin(agent, start.call ?? null, label, asTime(line.timestamp));
    return agent;
  }
}

function withSink(context: ReadContext, step: ReadContext['step']): ReadContext {
  return {
    path: context.path,
    line: context.line,
    step,
    run: (facts) => context.run(facts),
    warn: (message) => context.warn(message),
    sibling: (path) => context.sibling(path),
    include: (path) => context.include(path),
  };
}

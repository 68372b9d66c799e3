import { basename } from 'node:path';
import { msg, worded } from '../../../../shared/base/messages.ts';
import { asArray, asCount, asObject, asText, type JsonObject, jsonText } from '../../../platform/json.ts';
import type { LineReader, ReadContext, RunFacts, Step, StepData } from '../../contract/format.ts';
import { objectIn } from '../common/attempt.ts';
import { contentText, textBetween } from '../common/content.ts';
import { asMoment } from '../common/figures.ts';
import { messagesApart } from '../common/hook-messages.ts';
import { digest } from '../common/keys.ts';
import { Calls, type CallsState } from './calls.ts';
import { failureOf } from './failure.ts';
import { readInput } from './input.ts';
import { agentMessageText, replyBlock, toolsIn } from './items.ts';
import { toolOutput } from './outputs.ts';
import { CodexReplies, type RepliesState } from './replies.ts';
import { SPAWN_TOOL, type Spawn, spawnIn, spawnOf } from './spawns.ts';
import { isOwnTask, type Thread, threadOf } from './thread.ts';

export interface RolloutState {
  thread: Thread | null;
  /** True in the oldest layout, whose items have no envelope, time or count. */
  bare: boolean;
  facts: Omit<RunFacts, 'key'>;
  /** The name of each tool that has yet to answer, by its call's id. */
  running: [call: string, name: string][];
  /** True from a thread's first message until its first reply. */
  opening?: boolean;
  ending: StepData['ending'] | null;
  calls: CallsState;
  replies: RepliesState;
}

/** These repeat an item, or only keep the interface and the sandbox going. */
const QUIET_EVENT =
  /^(?:user_message|agent_(?:message|reasoning)\w*|(?:item|hook|mcp_startup|collab)_\w+|context_compacted|\w+_(?:begin|end|delta|review_mode|approval_request)|plan_update|turn_diff|thread_\w+_updated|view_image_tool_call|sub_agent_activity|guardian_assessment|session_configured|shutdown_complete)$/;
const BOOKKEEPING = new Set<unknown>([
  'world_state',
  'ghost_snapshot',
  'configuration_update',
  'inter_agent_communication_metadata',
  // The encrypted form of the summary that `compacted` stands for.
  'compaction',
  'compaction_summary',
]);
const MOST_RUNNING = 64;

export class Rollout implements LineReader<RolloutState> {
  private readonly state: RolloutState;
  private readonly replies: CodexReplies;
  private readonly calls: Calls;
  private time: number | null = null;

  constructor(
    private readonly context: ReadContext,
    saved: RolloutState | null,
  ) {
    this.state = saved ?? {
      ...{ thread: null, bare: false, facts: {}, running: [], ending: null },
      calls: { model: null, total: null, expected: null, recent: [] },
      replies: { open: null, last: '', placed: 0, lastWords: '' },
    };
    const { state } = this;
    const family = (): string => state.thread?.family ?? '';
    const step = (given: Step): void => context.step(state.thread?.root ? { agent: state.thread.id, ...given } : given);
    this.replies = new CodexReplies({ step, warn: (message) => context.warn(message) }, state.replies, family);
    this.calls = new Calls(context, state.calls, this.replies, family);
    if (state.thread) this.describe({});
  }

  record(value: unknown, text: string): void {
    const { state } = this;
    const line = asObject(value);
    const payload = asObject(line.payload);
    this.time = asMoment(line.timestamp) ?? this.time;
    const bareHeader = !state.thread && line.type === undefined && typeof line.id === 'string';
    state.bare ||= bareHeader;
    const thread = state.thread ?? this.begin(bareHeader ? line : line.type === 'session_meta' ? payload : {});
    if ((asCount(line.ordinal) ?? this.context.line - 1) < (thread.firstOrdinal ?? -1)) {
      this.readInherited(line.type, payload);
    } else if (line.type === 'session_meta') {
      this.readAncestor(thread, payload);
    } else if (!bareHeader && !this.readLine(line, payload)) {
      const kind = [line.type, payload.type].filter(asText).join(' ') || 'record';
      this.replies.addStep({ type: 'unknown', ...this.header(line.payload ?? value), kind, json: text });
    }
  }

  pause(): RolloutState {
    return this.state;
  }

  end(): void {
    const { ending, thread, bare, replies } = this.state;
    this.replies.end(!bare);
    if (ending && !thread?.root)
      this.context.step({ type: 'ending', key: digest(thread?.id, replies.last, replies.placed), ...ending });
  }

  private describe(facts: Omit<RunFacts, 'key'>): void {
    const { thread } = this.state;
    this.context.run({ key: thread?.root ?? thread?.id ?? '', ...Object.assign(this.state.facts, facts) });
  }

  /** A fork's replay comes under new times, so the time is no part of a key. */
  private header(content: unknown): { key: string; time: number | null } {
    return { key: this.replies.place(content), time: this.time };
  }

  private begin(meta: JsonObject): Thread {
    const thread = threadOf(meta, basename(this.context.path, '.zst'));
    this.state.thread = thread;
    this.state.calls.provider = asText(meta.model_provider);
    this.describe({
      ...(thread.root
        ? { part: true }
        : { parent: thread.parent ?? undefined, began: asMoment(meta.timestamp) ?? undefined }),
      workspace: asText(meta.cwd),
      branch: asText(asObject(meta.git).branch),
      harness: `Codex ${asText(meta.cli_version) ?? ''}`.trim(),
      system: contentText(meta.base_instructions) || undefined,
    });
    if (thread.root)
      this.replies.addStep({ type: 'subagent', key: thread.id, time: this.time, label: thread.name, call: null });
    return thread;
  }

  /** The headers after a rollout's own are its ancestors', oldest last. */
  private readAncestor(thread: Thread, meta: JsonObject): void {
    const { id, family } = threadOf(meta, thread.id);
    if (id === thread.id) return;
    thread.family = family;
    if (!thread.root && !this.state.facts.parent) this.describe({ parent: id });
  }

  /** The parent's own log tells this history. It only sets where the subagent starts from. */
  private readInherited(type: unknown, payload: JsonObject): void {
    if (type === 'turn_context') this.readSettings(payload);
    else if (payload.type === 'token_count') this.calls.readCount(payload, this.time, true);
  }

  private readSettings({ model, service_tier: tier, model_provider_id: provider }: JsonObject): void {
    const { calls } = this.state;
    if (model && calls.model && model !== calls.model) calls.reroutedTo = undefined;
    calls.provider = asText(provider) ?? calls.provider;
    calls.model = asText(model) || calls.model;
    if (tier !== undefined) calls.tier = asText(tier);
  }

  /** False for a line that is not understood. */
  private readLine(line: JsonObject, payload: JsonObject): boolean {
    if (line.record_type === 'state') {
      this.replies.close();
      return true;
    }
    switch (line.type) {
      case 'response_item':
        return this.readItem(payload);
      case 'event_msg':
        return this.readEvent(payload);
      case 'token_usage_record':
        this.calls.readRecord(payload, this.time);
        return true;
      case 'turn_context':
        if (this.state.replies.open?.key) this.replies.close();
        this.readSettings(payload);
        return true;
      case 'inter_agent_communication':
        return this.readItem({ ...payload, type: 'agent_message' });
      case 'compacted': {
        this.replies.close();
        const summary = asText(payload.message) || 'Codex keeps this summary encrypted.';
        const tokensBefore = this.calls.markCompaction(summary, asText(payload.compaction_response_id));
        this.replies.addStep({ type: 'compaction', ...this.header(summary), summary, tokensBefore });
        return true;
      }
      default:
        return this.readItem(line);
    }
  }

  private readItem(item: JsonObject): boolean {
    const { state } = this;
    const block = replyBlock(item);
    if (block) {
      Object.assign(state, { ending: null, opening: false });
      if (block.type === 'tool_call') state.running = [...state.running.slice(-MOST_RUNNING), [block.id, block.name]];
      this.replies.addBlock(block, state.calls.model, this.time);
      return true;
    }
    switch (item.type) {
      case 'message':
        this.readMessage(item);
        return true;
      case 'agent_message': {
        const text = agentMessageText(item.content);
        if (text.startsWith('Message Type: NEW_TASK') && state.thread?.root) this.addTask(text);
        else this.replies.addStep({ type: 'context', ...this.header(text), label: 'Agent message', text });
        return true;
      }
      case 'function_call_output':
      case 'custom_tool_call_output':
        this.addResult(asText(item.call_id) ?? '', toolOutput(item.output));
        return true;
      case 'tool_search_output': {
        const [call, text] = [asText(item.call_id), jsonText(item.tools ?? [])];
        if (call) this.addResult(call, { text });
        else this.replies.addStep({ type: 'context', ...this.header(text), label: 'Tools', text });
        return true;
      }
      case 'additional_tools': {
        const tools = [...(state.facts.tools ?? []), ...toolsIn(item.tools)];
        const byName = new Map(tools.map((tool) => [tool.name, tool]));
        if (!state.thread?.root)
          this.describe({ tools: [...byName.values()], notRecorded: ['request', 'timing', 'reasoning'] });
        return true;
      }
      default:
        return BOOKKEEPING.has(item.type);
    }
  }

  private readMessage({ role, content, internal_chat_message_metadata_passthrough: about }: JsonObject): void {
    const { bare, facts } = this.state;
    const kinds = asArray(asObject(about).content_item_kinds);
    const parts = [content].flat().map((part, at) => readInput(role, contentText(part), asText(kinds[at])));
    for (const injected of parts.flatMap((part) => part.injected)) {
      // Some models get their system prompt as a message.
      if (injected.text === facts.system) continue;
      const { messages, rest } = messagesApart(injected.label, injected.text);
      for (const text of messages) this.replies.addStep({ type: 'message', ...this.header(text), text });
      if (messages.length > 0 && !rest) continue;
      this.replies.addStep({ type: 'context', ...this.header(rest), ...injected, text: rest });
      const workspace = bare && textBetween(injected.text, /<cwd>/, /<\/cwd>/);
      if (workspace) this.describe({ workspace });
    }
    const text = contentText(parts.map(({ typed }) => typed).filter(Boolean));
    if (text) this.addTask(text);
  }

  private addTask(text: string): void {
    this.replies.close();
    this.state.ending = null;
    this.state.opening ??= true;
    this.replies.addStep({ type: 'message', ...this.header(text), text });
  }

  private addResult(call: string, result: Omit<StepData['tool_result'], 'call'>): void {
    const { state } = this;
    if (state.running.some(([id, name]) => id === call && SPAWN_TOOL.test(name))) {
      const { agent_id: thread, nickname } = objectIn(result.text) ?? {};
      this.addSpawn(spawnOf(thread, call, nickname));
    }
    state.running = state.running.filter(([id]) => id !== call);
    const key = this.replies.toolKey(call);
    this.replies.addStep({ type: 'tool_result', key, time: this.time, call: key, ...result });
  }

  private addSpawn(spawn: Spawn | null): void {
    if (!spawn) return;
    const { running } = this.state;
    // What a script starts has an id of its own, which names no call.
    const [id] = running.find(([id]) => id === spawn.call) ??
      running.findLast(([, name]) => name === 'exec') ?? [spawn.call];
    const { thread, name: label } = spawn;
    const call = id && this.replies.toolKey(id);
    this.replies.addStep({ type: 'subagent', key: thread, time: this.time, agent: thread, label, call });
  }

  private readEvent(event: JsonObject): boolean {
    const { thread, ending, opening } = this.state;
    switch (event.type) {
      case 'token_count':
        // Before a fork's first reply, a count can only repeat its parent's last.
        this.calls.readCount(event, this.time, Boolean(thread?.continues && opening));
        return true;
      case 'thread_settings_applied':
        // It lists every setting, so a tier that it leaves out is off.
        this.readSettings({ service_tier: null, ...asObject(event.thread_settings) });
        return true;
      case 'model_reroute':
        this.state.calls.reroutedTo = asText(event.to_model);
        return true;
      case 'task_started':
      case 'turn_started':
        this.endTask(null);
        // Two subagents with one history may well count alike.
        if (thread?.root && isOwnTask(thread, asText(event.turn_id))) thread.family = thread.id;
        return true;
      case 'task_complete':
      case 'turn_complete':
        if (event.error && ending?.status !== 'failed') this.addFailure(event.error, true);
        else this.endTask(ending ?? worded({ status: 'finished', message: msg`Codex finished its last task.` }));
        return true;
      case 'turn_aborted':
        this.endTask(
          worded({ status: 'stopped', message: msg`The last task was ${asText(event.reason) ?? msg`stopped`}.` }),
        );
        return true;
      case 'error':
      case 'stream_error':
        this.addFailure(event, event.type === 'error');
        return true;
      default:
        this.addSpawn(spawnIn(event));
        return QUIET_EVENT.test(asText(event.type) ?? '');
    }
  }

  private addFailure(error: unknown, endsTask: boolean): void {
    const failure = failureOf(error);
    if (endsTask) this.endTask({ status: 'failed', message: failure.message });
    const { model } = this.state.calls;
    this.replies.addStep({ type: 'model_error', ...this.header(failure.message), model, failure });
  }

  private endTask(ending: RolloutState['ending']): void {
    this.replies.close();
    this.state.ending = ending;
    this.state.calls.reroutedTo = undefined;
  }
}

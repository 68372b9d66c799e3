import { formatCount } from '../../../../shared/base/format.ts';
import { msg, type Words, worded } from '../../../../shared/base/messages.ts';
import { CLEARED_BY_CLIENT } from '../../../../shared/cost/cache/causes.ts';
import { memoryFileAt } from '../../../../shared/memory/memory-files.ts';
import { isHookText } from '../../../../shared/plan/hook-text.ts';
import { fingerprintOf } from '../../../../shared/run/tool-calls/files.ts';
import { asCount, asObject, asText, asTime, isObject, type JsonObject, jsonText } from '../../../platform/json.ts';
import { billingIn, countsIn } from '../../../providers/anthropic/billing.ts';
import type { ReadContext } from '../../contract/format.ts';
import type { Step, StepHeader } from '../../contract/steps.ts';
import { blocksIn } from '../common/content.ts';
import { stopped } from '../common/endings.ts';
import { messagesApart } from '../common/hook-messages.ts';
import { type CallKeys, type CallKeysState, originalOf } from './call-keys.ts';
import { badCountIn, replyBlockOf, stopOf, textOfBlock, textOfContent } from './content.ts';
import { readAttachment, readUserText, senderOf } from './injected.ts';
import { RequestLog } from './requests.ts';
import { Rewinds, type RewindsState } from './rewinds.ts';
import { ownAgent, type Subagents } from './subagents.ts';
import { type EarlyCall, endingIn, shareOutput, statedIn } from './totals.ts';

const REWOUND = 'The next message takes the place of an earlier one, and of all that followed it.';
const INTERRUPTED = '[Request interrupted by user';
const SUMMARY = 'This session is being continued from a previous conversation';
/** The person refused the call, or the client dropped it. */
const NEVER_RAN =
  /^(<tool_use_error>)?(The user doesn't want to (proceed|take this action)|\[Request interrupted by user|Sibling tool call errored|Cancelled: |(Error: )?Streaming fallback)/;

interface Notes {
  /** Whether attachments come with the text that the model got. */
  renders: boolean;
  /** By agent: the key of a compaction that waits for its summary, and the tokens that a clearing took. */
  compacting: [agent: string, key: string][];
  cleared: [agent: string, tokens: number | null][];
  early: EarlyCall[];
}

export interface ClaudeConversationState extends Notes {
  keys: CallKeysState;
  rewinds: RewindsState;
}

/** Turns what was said and done into steps. */
export class ClaudeConversation {
  private readonly rewinds: Rewinds;
  private readonly compacting: Map<string, string>;
  private readonly cleared: Map<string, number | null>;
  private renders: boolean;
  private early: EarlyCall[];
  /** Dropped at the first reply of a log that has no requests, so that its lines are not all kept. */
  private requests: RequestLog | null;
  private logsRequests = false;

  constructor(
    private readonly context: ReadContext,
    private readonly subagents: Subagents,
    private readonly keys: CallKeys,
    saved?: ClaudeConversationState,
  ) {
    this.rewinds = new Rewinds(saved?.rewinds);
    this.compacting = new Map(saved?.compacting);
    this.cleared = new Map(saved?.cleared);
    this.renders = saved?.renders ?? false;
    this.early = saved?.early ?? [];
    this.requests = saved ? null : this.newRequestLog();
  }

  get canPause(): boolean {
    return !this.requests;
  }

  pause(): ClaudeConversationState | null {
    if (this.requests) return null;
    const { renders, early } = this;
    const [compacting, cleared] = [[...this.compacting], [...this.cleared]];
    return { keys: this.keys.state(), rewinds: this.rewinds.state(), renders, compacting, cleared, early };
  }

  /** Bookkeeping, which gives no row. */
  readNote(line: JsonObject): void {
    if (line.type === 'cost-state') this.context.step({ type: 'stated_totals', key: 'stated', ...statedIn(line) });
    if (!String(line.type).startsWith('api-request') || line.type === 'api-request-route') return;
    this.logsRequests = true;
    this.requests ??= this.newRequestLog();
    this.requests.read(line);
  }

  readReply(line: JsonObject, at: StepHeader): void {
    const message = asObject(line.message);
    const content = blocksIn(message.content);
    if (message.model === '<synthetic>') {
      const text = textOfContent(content);
      const failure = { message: text, status: asCount(line.apiErrorStatus) };
      this.requests?.replied(at.key, content, undefined);
      if (line.isApiErrorMessage || line.error) this.context.step({ type: 'model_error', ...at, model: null, failure });
      else this.inject(at, 'Reply made by the client', text);
      return;
    }
    const { time, agent } = at;
    const { key, opens } = this.keys.ofReply(line, at.key, agent);
    this.logsRequests ||= line.requestRef !== undefined;
    if (!this.logsRequests) this.requests = null;
    const call = this.callOf(line, { key, time, agent }, opens);
    this.context.step(call);
    this.requests?.replied(key, content, line.requestRef);
    for (const [index, block] of call.blocks.entries()) {
      if (block.type !== 'tool_call') continue;
      const { id, name, arguments: args } = block;
      const own = this.keys.ofToolCall(id, key, agent);
      const input = asObject(asObject(content[index]).input);
      this.context.step({
        type: 'tool_call',
        key: own,
        time,
        agent,
        name,
        arguments: args,
        ...(own !== id && { callId: id }),
      });
      this.subagents.called(own, name, input);
      this.rewinds.called(name, input.file_path);
    }
  }

  readUser(line: JsonObject, at: StepHeader): void {
    const blocks = blocksIn(asObject(line.message).content);
    const agent = at.agent ?? '';
    const boundary = this.compacting.get(agent);
    this.requests?.heard(blocks);
    if (line.isCompactSummary || (boundary && textOfBlock(blocks[0]).startsWith(SUMMARY))) {
      const summary = textOfContent(blocks);
      const key = boundary ?? at.key;
      this.compacting.delete(agent);
      this.context.step({ type: 'compaction', ...at, key, summary });
      this.requests?.said(summary, { type: 'compaction', key });
      return;
    }
    const isResult = (block: unknown): block is JsonObject => isObject(block) && block.type === 'tool_result';
    for (const block of blocks)
      if (isResult(block)) this.readToolResult(block, asObject(line.toolUseResult ?? line.tool_use_result), at);
    this.keys.heard(at.agent, blocks.some(isResult) || line.isMeta ? 'result' : 'message');
    const said = blocks.filter((block) => !isResult(block));
    // The output of `claude -p` lacks the person's prompt, and a subagent's task must not pass for it.
    const sender = ownAgent(at.agent) || line.parent_tool_use_id ? 'Instructions' : senderOf(line);
    if (said.length > 0) this.readWords(said, sender, at, asText(line.parentUuid));
  }

  readAttachment(line: JsonObject, at: StepHeader): void {
    const attachment = asObject(line.attachment);
    this.renders ||= line.rendered !== undefined;
    if (attachment.type === 'queued_command' && senderOf(attachment) === null) {
      this.readWords(blocksIn(attachment.prompt), null, at);
      return;
    }
    const said = readAttachment(line, this.renders);
    if (said?.label) this.inject(at, said.label, said.text);
  }

  /** What the client hands the model afresh comes between the boundary and the summary. */
  readCompaction({ compactMetadata, compact_metadata: printed }: JsonObject, at: StepHeader): void {
    const tokensBefore = asCount(asObject(compactMetadata).preTokens ?? asObject(printed).pre_tokens);
    this.compacting.set(at.agent ?? '', at.key);
    this.cleared.delete(at.agent ?? '');
    this.requests?.forget();
    this.context.step({ type: 'compaction', ...at, summary: '', tokensBefore });
  }

  readClearing({ microcompactMetadata }: JsonObject, at: StepHeader): void {
    const tokens = asCount(asObject(microcompactMetadata).tokensSaved);
    this.cleared.set(at.agent ?? '', tokens);
    const size = tokens === null ? '' : `, about ${formatCount(tokens)} tokens`;
    this.inject(at, 'Cleared', `Claude Code took old tool results out of the context${size}.`);
  }

  /** The record that ends each answer of `claude -p`. */
  readResult(line: JsonObject, at: StepHeader): void {
    const stated = statedIn(line);
    for (const call of shareOutput(this.early, line)) this.context.step(call);
    this.early = [];
    // Without `--verbose`, this record is all the output.
    if (!this.keys.state().replies.length) {
      const model = Object.keys(asObject(line.modelUsage))[0] ?? null;
      this.context.step({ type: 'totals', ...at, model, usage: stated.usage, reportedUsd: stated.usd });
    }
    this.context.step({ type: 'stated_totals', ...at, ...stated });
    this.context.step({ type: 'ending', ...at, ...endingIn(line) });
  }

  /** The output of `claude -p` ends in a `result`, unless it was cut off. */
  end(): void {
    const last = this.early.at(-1);
    if (last) this.context.step({ type: 'ending', key: `cut off at ${last.key}`, status: null, message: '' });
  }

  inject(at: StepHeader, label: Words, whole: string): void {
    const { messages, rest: text } = messagesApart(String(label), whole);
    const keys = messages.map((message, place) => {
      const key = `${at.key} message ${place}`;
      this.context.step({ type: 'message', ...at, key, text: message });
      return key;
    });
    if (keys[0] && !text) {
      this.requests?.said(whole, { type: 'message', key: keys[0] });
      return;
    }
    const recitation = isHookText(text) && /^(Hook|Reminder)/.test(String(label));
    this.context.step(worded({ type: 'context', ...at, label, text, ...(recitation && { recitation }) }));
    this.requests?.said(whole, { type: 'context', key: at.key });
  }

  private callOf(line: JsonObject, at: StepHeader, opens: boolean): Step<'model_call'> {
    const message = asObject(line.message);
    const model = modelOf(line);
    const own = ownAgent(at.agent);
    const call: Step<'model_call'> = {
      type: 'model_call',
      ...at,
      model,
      blocks: blocksIn(message.content).map(replyBlockOf),
      usage: countsIn(message.usage),
      purpose: own?.purpose ?? 'turn',
      stop: stopOf(message.stop_reason),
      responseId: asText(message.id) ?? null,
    };
    const bad = opens && badCountIn(message.usage);
    if (bad) this.context.warn(msg`${bad} is not a count, so it is taken as unknown.`);
    if (!at.agent) call.copiedWith = { line: originalOf(line) ?? asText(line.uuid), time: asTime(line.timestamp) };
    if (own?.purpose === 'side') call.label = own.label;
    const billing = billingIn(message.usage, model);
    if (billing) call.billing = billing;

    const reason = asObject(asObject(message.diagnostics ?? line.diagnostics).cache_miss_reason);
    if (typeof reason.type === 'string')
      call.providerCacheMiss = { reason: reason.type, tokens: asCount(reason.cache_missed_input_tokens) };
    if (opens && this.cleared.delete(at.agent ?? '') && !/^(model|tools|system)_changed$/.test(String(reason.type)))
      call.providerCacheMiss = { reason: CLEARED_BY_CLIENT, tokens: null };

    const sentAt = this.requests?.sentAt(line.requestRef);
    if (sentAt)
      Object.assign(call, { time: sentAt, durationMs: Math.max(0, (asTime(line.timestamp) ?? sentAt) - sentAt) });
    const request = opens ? this.requests?.rebuild(line.requestRef) : undefined;
    if (request) call.request = request;
    if ('session_id' in line && !('sessionId' in line) && !at.agent) this.noteEarly(call, message);
    return call;
  }

  private noteEarly(call: Step<'model_call'>, message: JsonObject): void {
    const last = this.early.at(-1);
    const characters =
      jsonText(message.content).length + (last?.key === call.key ? (this.early.pop()?.characters ?? 0) : 0);
    this.early.push({ key: call.key, usage: countsIn(message.usage), characters });
    if (!message.stop_reason) call.usage = { ...call.usage, output: null, reasoning: null };
  }

  /** `sender` labels the words where they are not the person's. `parent` is the line that they follow. */
  private readWords(blocks: unknown[], sender: string | null, at: StepHeader, parent?: string): void {
    const typed: string[] = [];
    for (const [index, { label, text }] of blocks.flatMap((block) => readUserText(textOfBlock(block))).entries()) {
      const part = { ...at, key: `${at.key} ${index}` };
      if (text.startsWith(INTERRUPTED)) {
        this.inject(part, 'Interrupted', text);
        this.context.step(stopped(part));
      } else if (label === null && sender === null) typed.push(text);
      else if (text) this.inject(part, label ?? sender ?? '', text);
    }
    if (typed.length === 0) return;
    const restores = parent && !at.agent ? this.rewinds.undoneBy(parent) : null;
    if (restores) this.context.step({ type: 'context', ...at, label: 'Rewound', text: REWOUND, restores });
    this.context.step({ type: 'message', ...at, text: typed.join('\n\n') });
    for (const text of typed) this.requests?.said(text, { type: 'message', key: at.key });
  }

  private readToolResult(block: JsonObject, details: JsonObject, { key, time, agent }: StepHeader): void {
    const call = this.keys.ofToolResult(asText(block.tool_use_id) ?? key);
    const subagent = this.subagents.returned(call, asText(details.agentId));
    if (subagent && isObject(details.usage))
      this.context.step({ type: 'subagent_counts', key: call, time, agent: subagent, usage: countsIn(details.usage) });
    const text = textOfContent(block.content);
    const outcome = block.is_error !== true ? 'ok' : NEVER_RAN.test(text) ? 'declined' : 'error';
    const [path, original] = [asText(details.filePath), asText(details.originalFile ?? details.originalFileContents)];
    const found = path && original && memoryFileAt(path) ? { found: { path, text: original } } : undefined;
    const checked = original ? { foundFingerprint: fingerprintOf(original) } : undefined;
    this.context.step({ type: 'tool_result', key: call, time, agent, call, text, outcome, ...found, ...checked });
  }

  private newRequestLog(): RequestLog {
    return new RequestLog((id) => this.keys.ofToolResult(id));
  }
}

/** Bedrock's reply names only the model, while the id that was asked for has the region, and so the rate. */
function modelOf({ message, requestedModel }: JsonObject): string | null {
  const [model, asked] = [asText(asObject(message).model), asText(requestedModel)];
  return (model && asked?.includes(`anthropic.${model}`) ? asked : model) ?? null;
}

import { msg } from '../../../../shared/base/messages.ts';
import { asCount, asObject, asText, isObject, type JsonObject } from '../../../platform/json.ts';
import type { LineReader, ReadContext, RunFacts } from '../../contract/format.ts';
import { replyDigest } from '../../contract/wire.ts';
import { asMoment } from '../common/figures.ts';
import { readPrinted } from '../common/job-log.ts';
import { digest } from '../common/keys.ts';
import { toolSchemas } from '../common/tool-schemas.ts';
import { systemText } from './content.ts';
import { PiConversation, type PiConversationState } from './conversation.ts';
import { sellerOf } from './figures.ts';
import { factsOf, idInName, isHeader, NEWEST_VERSION } from './header.ts';
import { subagentAt } from './subagents.ts';
import { repliesIn } from './summary.ts';
import { Tree } from './tree.ts';

interface SessionState {
  facts: RunFacts | null;
  /** When the header was written. What is older was copied. */
  began: number;
  /** The lines since the header. An entry of version 1 has no id, and is named by this. */
  index: number;
  hasCalled: boolean;
  /** The last reply that failed, which pi takes out of the context before it tries again. */
  failed?: string;
  /** Set while one edit of the context follows another. */
  isClearing?: boolean;
  main: PiConversationState;
}

const SHOWN = new Set<unknown>(['message', 'custom_message', 'compaction', 'branch_summary']);
/** The model never sees these. */
const BOOKKEEPING = new Set<unknown>(['thinking_level_change', 'custom', 'label', 'active_tools_change']);
/** Nor these lines of version 4, which are no entries. */
const QUIET_KINDS = new Set<unknown>(['record', 'lane', 'fact']);
/** What `--mode json` prints on the way to each whole message. */
const PROGRESS =
  /^(?:(?:agent|turn|message|tool_execution|bash_execution|(?:auto_)?compaction|auto_retry|summarization_retry|queue)_\w+|entry_appended|thinking_level_changed)$/;
const BRANCHED = 'The session goes on from another place in its tree. Files stay as they are.';
const CLEARED = 'An earlier message was replaced, or left out of the context.';

/** Reads a session's file, or what `pi --mode json` printed of it. */
export class PiSession implements LineReader<never> {
  private state = newState();
  private tree = new Tree();
  /** False from the first entry of a session's own file, in which every line is JSON. */
  private isPrinted = true;
  private main: PiConversation;
  private readonly subagent: ReturnType<typeof subagentAt>;

  constructor(private readonly context: ReadContext) {
    this.subagent = subagentAt(context.path);
    this.main = new PiConversation(context, this.state.main, this.subagent?.file);
  }

  record(value: unknown, text: string): void {
    const entry = asObject(value);
    if (isHeader(entry)) {
      this.begin(entry);
      return;
    }
    const { state, tree, main } = this;
    // Whatever comes before the header belongs to no session.
    if (!state.facts && !isObject(entry.message)) return;
    if (!state.facts) this.describe({});
    const id = asText(entry.id) ?? String(state.index + 1);
    const parent = 'parentId' in entry ? (asText(entry.parentId) ?? null) : undefined;
    const time = asMoment(entry.timestamp);
    const isShown = SHOWN.has(entry.type) && !asObject(entry.message).excludeFromContext;
    state.index++;
    if (entry.type === 'message' || parent !== undefined) this.isPrinted = false;
    // A subagent may start from a copy of its parent's history, which the parent's own log tells.
    if (this.subagent && time !== null && time < state.began) return;
    if (isShown && parent !== undefined && tree.branchesAt(parent))
      main.inject('Branch', BRANCHED, time, tree.stepAt(parent));
    main.first = undefined;
    if (!this.readEntry(entry, id, time)) {
      const kind = [entry.type ?? entry.kind, asObject(entry.message).role].filter(asText).join(' ') || 'record';
      this.context.step({ type: 'unknown', key: digest(text), time, kind, json: text });
    }
    if (isShown) tree.addShown(id, main.first, main.latest);
    else if (parent !== undefined || time !== null) tree.addQuiet(id, parent ?? null);
  }

  /** What `--mode json` prints is often saved with its error stream, or an extension's chatter. */
  other(line: string): boolean {
    return this.isPrinted && readPrinted(line, (event, text) => this.record(event, text));
  }

  damaged(): void {
    this.tree.lose();
  }

  /** A branch may return to any entry, so the state is as long as the log. */
  pause(): null {
    return null;
  }

  /** Files that were joined end to end hold several sessions. */
  private begin(header: JsonObject): void {
    const { context } = this;
    this.state = newState();
    this.tree = new Tree();
    this.main = new PiConversation(context, this.state.main, this.subagent?.file);
    const facts = factsOf(header, this.subagent?.session);
    this.state.began = asMoment(header.timestamp) ?? 0;
    this.describe(facts);
    if (this.subagent)
      this.main.add({
        type: 'subagent',
        key: this.subagent.file,
        time: this.state.began,
        label: 'Subagent',
        call: null,
      });
    this.readModel(header);
    const version = asCount(header.version) ?? 1;
    if (version > NEWEST_VERSION)
      context.warn(
        msg`This session is of version ${version}, and the newest known is ${NEWEST_VERSION}. Some of it may be missing.`,
      );
  }

  private describe(facts: Partial<RunFacts>): void {
    const { state, context } = this;
    const { system, tools, ...short } = facts;
    state.facts = { key: idInName(context.path) ?? context.path, ...state.facts, ...short };
    context.run({ ...state.facts, system, tools });
  }

  /** False for an entry that is not understood. */
  private readEntry(entry: JsonObject, id: string, time: number | null): boolean {
    const { state, main } = this;
    const { isClearing } = state;
    state.isClearing = undefined;
    switch (entry.type) {
      case 'message':
      case 'message_end':
        return this.readMessage(asObject(entry.message), id, time);
      case 'custom_message':
        return main.read({ ...entry, role: 'custom' }, time);
      case 'compaction':
        this.readCompaction(entry, time);
        return true;
      case 'compaction_end':
      case 'auto_compaction_end':
        if (isObject(entry.result)) this.readCompaction(entry.result, time);
        return true;
      case 'branch_summary': {
        const text = asText(entry.summary) ?? '';
        const call = { key: digest(time, text), time, purpose: 'side', label: 'Branch summary' } as const;
        if (entry.usage || (text && !entry.fromHook)) main.addCall(entry, call);
        main.first = undefined;
        main.inject('Branch summary', text, time);
        return true;
      }
      case 'context_edit':
        if (entry.targetId === state.failed) return true;
        if (!isClearing) main.inject('Clearing', CLEARED, time);
        state.isClearing = true;
        return true;
      case 'usage': {
        // Version 4 records each entry's usage a second time.
        if (entry.entryId && entry.stopReason !== 'error') return true;
        const label = entry.kind === 'cache_warm' ? 'Cache warming' : asText(entry.kind);
        const called = { model: asText(entry.model) ?? null, seller: sellerOf(asText(entry.provider)) };
        main.addCall(entry, { key: digest(id, time, entry.usage), time, ...called, purpose: 'side', label });
        return true;
      }
      case 'model_change':
        this.readModel(entry);
        return true;
      case 'session_info':
      case 'session_info_changed':
        if (!this.subagent) this.describe({ title: asText(entry.name) });
        return true;
      default:
        if (entry.fact === 'name' && !this.subagent) this.describe({ title: asText(entry.name) });
        return QUIET_KINDS.has(entry.kind) || BOOKKEEPING.has(entry.type) || PROGRESS.test(asText(entry.type) ?? '');
    }
  }

  private readModel({ modelId, provider }: JsonObject): void {
    if (typeof modelId === 'string') Object.assign(this.state.main, { model: modelId, provider: asText(provider) });
  }

  private readMessage(message: JsonObject, id: string, time: number | null): boolean {
    const { state } = this;
    const { role, content, sections, toolsAdded, stopReason } = message;
    const isWholePrompt = role === 'system' && Boolean(content || asObject(sections).preamble);
    if (isWholePrompt && !state.hasCalled && !this.subagent) {
      this.describe({ system: systemText(message), tools: toolSchemas(toolsAdded), notRecorded: ['request'] });
      return true;
    }
    if (role === 'assistant') state.hasCalled = true;
    if (stopReason === 'error' || stopReason === 'aborted') state.failed = id;
    // Version 1 gave a fork's copies the time of the fork.
    const { began } = state;
    const isRedated = (asMoment(message.timestamp) ?? began) < began && (time ?? 0) >= began;
    return this.main.read(message, isRedated ? null : time);
  }

  /** Older versions do not say what the summary cost. */
  private readCompaction(entry: JsonObject, time: number | null): void {
    const { main } = this;
    const summary = asText(entry.summary) ?? '';
    const tokensBefore = asCount(entry.tokensBefore);
    const key = digest(summary, tokensBefore);
    const sumOf = repliesIn(summary).map(replyDigest);
    const isSum = sumOf.length > 1;
    const call = { key, time, purpose: 'compaction', ...(isSum && { billing: { summed: 2 }, sumOf }) } as const;
    if (entry.usage) main.addCall(entry, call);
    const keeps = this.tree.stepFrom(String(entry.firstKeptEntryId ?? entry.firstKeptEntryIndex));
    main.add({ type: 'compaction', key, time, summary, tokensBefore, keeps });
  }
}

function newState(): SessionState {
  const main = { model: null, last: '', running: [] };
  return { facts: null, began: 0, index: 0, hasCalled: false, main };
}

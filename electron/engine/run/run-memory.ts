import { UserError } from '../../../shared/base/errors.ts';
import { preview } from '../../../shared/base/format.ts';
import { msg } from '../../../shared/base/messages.ts';
import type { RunEvent, RunSetup } from '../../../shared/events/events.ts';
import { replyText } from '../../../shared/run/projection/rows.ts';
import { subjectOf } from '../../../shared/run/tool-calls/subject.ts';
import { say } from '../../agent/wording.ts';
import type { Host } from '../../host/host.ts';
import { captured } from '../../memory/long-term/ingest.ts';
import type { CapturedRecord } from '../../memory/long-term/records/records.ts';
import { FindingAuthors } from '../../memory/long-term/sources/finding-authors.ts';
import { ownTraces } from '../../memory/long-term/sources/traces.ts';
import { type Caller, MEMORY_TOOLS, type MemoryTool, type MemoryToolContext } from '../../memory/long-term.ts';
import type { Tool } from '../../tools/tool.ts';
import { longTermOf } from './long-term.ts';
import type { OpenRun } from './open-run.ts';
import { unseenBy } from './unseen.ts';

/** The five tools take about 500 tokens of every request, which a smaller window cannot spare. */
const ROOMY_WINDOW = 32_000;
const QUERY_PART = 300;

/** The memory tools that a new run is offered. */
export function memoryToolsFor(
  host: Host,
  { settings, model, contextWindow, workspace }: Pick<RunSetup, 'settings' | 'model' | 'contextWindow' | 'workspace'>,
  isolated = false,
): Tool[] {
  const { mode } = settings.context_engineering.long_term_memory;
  const suits = mode === 'auto' && model.provider !== 'offline' && (contextWindow ?? 0) >= ROOMY_WINDOW;
  const offered = mode === 'tools' || (suits && !isolated && hasSomethingToRecall(host, workspace));
  return offered
    ? MEMORY_TOOLS.map((tool) =>
        forLoop(tool, () => ({ memory: longTermOf(host), caller: { by: 'agent', workspace } })),
      )
    : [];
}

function hasSomethingToRecall(host: Host, workspace: string): boolean {
  try {
    return longTermOf(host).holdsKnowledge({ by: 'agent', workspace });
  } catch (error) {
    // A damaged memory must not keep a run from starting. Capture then reports it.
    if (error instanceof UserError) return false;
    throw error;
  }
}

function forLoop(tool: MemoryTool, context: () => MemoryToolContext): Tool {
  const { name, description, parameters, readOnly } = tool;
  return {
    ...{ name, description, parameters },
    intent: () => (readOnly ? {} : { writes: true }),
    async run(args, { signal }) {
      const { text, next, recall, records } = await tool.run(args, { ...context(), signal });
      return { text, next, effect: { ...(recall && { recall }), ...(records && { records }) } };
    },
  };
}

/** A running agent's use of long-term memory: its tools, what is captured from it, and what is injected. */
export class RunMemory {
  private readonly authors: FindingAuthors;
  private traces: CapturedRecord[] = [];
  private findingsChanged = true;

  constructor(
    private readonly open: OpenRun,
    private readonly signal: AbortSignal,
    /** Whose long-term memory it is. */
    private readonly host: Host,
  ) {
    this.authors = new FindingAuthors(open.run);
  }

  tools(): Tool[] {
    const context = (): MemoryToolContext => {
      // A fork keeps its run's list of tools, and may have less leave to use them.
      if (this.open.state.setup.settings.context_engineering.long_term_memory.mode === 'off') {
        throw new UserError(msg`Long-term memory is off in this run.`, msg`Go on without this tool.`);
      }
      return { memory: longTermOf(this.host), caller: this.caller() };
    };
    return MEMORY_TOOLS.map((tool) => forLoop(tool, context));
  }

  observe(event: RunEvent): void {
    const writer = { by: 'harness', run: this.open.run.id, turn: event.turn } as const;
    for (const trace of ownTraces(event)) this.traces.push(captured(trace, this.open.state.setup.workspace, writer));
    if (event.type === 'memory_version' && event.file === 'findings') this.findingsChanged = true;
  }

  /** A fork is a trial, so it is remembered only if a person ingests it. */
  capture(): void {
    const { settings, overlay, workspace, memoryPaths } = this.open.state.setup;
    const { traces, findingsChanged } = this;
    this.traces = [];
    this.findingsChanged = false;
    if (overlay || !settings.context_engineering.long_term_memory.capture) return;
    try {
      if (traces.length > 0) longTermOf(this.host).capture(traces);
      if (!findingsChanged) return;
      const authors = this.authors.catchUp();
      const file = { path: memoryPaths.findings, format: 'findings', workspace } as const;
      longTermOf(this.host).files.follow(file, ({ text }) => authors.of(text));
    } catch (error) {
      this.report(error);
    }
  }

  /** The baseline: the top records, whole, on every turn. They are appended, so the cache holds. */
  async inject(): Promise<void> {
    const { state, journal } = this.open;
    const { mode, top_k: limit } = state.setup.settings.context_engineering.long_term_memory;
    if (mode !== 'inject' || journal.turn === state.answeredTurn || this.isInjected()) return;
    try {
      const [memory, caller] = [longTermOf(this.host), this.caller()];
      const recall = await memory.search(caller, { query: this.topic(), limit, signal: this.signal }, 'injected');
      const { records } = memory.find(
        caller,
        recall.hits.map(({ id }) => id),
      );
      if (records.length === 0) return;
      const lines = records.map(({ id, kind, text }) => `${id} ${kind}: ${text.replace(/\s+/g, ' ')}`);
      const text = say(state.setup.wording, 'recalled', { records: lines.join('\n') });
      journal.record({ type: 'notice', kind: 'recalled', text, recall });
    } catch (error) {
      this.report(error);
    }
  }

  /** A retry, or a resumed turn, still has the earlier injection in its context. */
  private isInjected(): boolean {
    const { run, journal, state } = this.open;
    const seq = run.log.ofType('notice', journal.turn).findLast(({ kind }) => kind === 'recalled')?.seq;
    return seq !== undefined && state.context.items.some(({ source }) => source.seq === seq);
  }

  /** What the person last asked for, and what the model last said and did. */
  private topic(): string {
    const { run, state } = this.open;
    const asked = run.log.lastBefore('user_message', Number.MAX_SAFE_INTEGER)?.text ?? state.setup.goal;
    const blocks = state.lastTurnReply?.reply.blocks ?? [];
    const subjects = blocks.flatMap((block) => (block.type === 'tool_call' ? [subjectOf(block.arguments)] : []));
    return [asked, replyText(blocks), subjects.join(' ')].map((part) => preview(part, QUERY_PART)).join(' ');
  }

  private caller(): Caller {
    const { run, journal, state } = this.open;
    return {
      by: 'agent',
      name: state.setup.model.name,
      workspace: state.setup.workspace,
      run: run.id,
      turn: journal.turn,
      unseen: unseenBy(this.host.store, run),
    };
  }

  private report(error: unknown): void {
    if (!(error instanceof UserError)) throw error;
    this.open.warnOfMemory(msg`Long-term memory is out of use. ${error.words}`, error.advice);
  }
}

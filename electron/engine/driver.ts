import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../shared/base/errors.ts';
import { msg } from '../../shared/base/messages.ts';
import type { CountTokens } from '../../shared/base/text/tokenizer.ts';
import { RequestMeter } from '../../shared/cost/request/request-meter.ts';
import type { RunEvent } from '../../shared/events/events.ts';
import { isProbe } from '../../shared/events/probes.ts';
import type { StreamingReply } from '../../shared/run/views.ts';
import { type Agent, Interruption } from '../agent/agent.ts';
import { runAgent } from '../agent/loop.ts';
import type { Host } from '../host/host.ts';
import { writeMeta } from '../memory/files/meta.ts';
import { maskStrings } from '../platform/key-mask.ts';
import type { Model } from '../providers/model.ts';
import { TOOLS } from '../tools/catalog/core-tools.ts';
import { OPTIONAL_TOOLS } from '../tools/catalog/optional-tools.ts';
import { mcpTool } from '../tools/mcp/mcp-tool.ts';
import type { McpServers } from '../tools/mcp/servers.ts';
import { AutoCheckpoints } from './branching/checkpoints.ts';
import { ForkFileGuard } from './branching/hindsight.ts';
import { DeliverableFile } from './run/deliverable-file.ts';
import { externalAccessOf } from './run/external-access.ts';
import { KnownErrors } from './run/known-errors.ts';
import { closeLongTerm } from './run/long-term.ts';
import { serversOf } from './run/mcp.ts';
import type { OpenRun } from './run/open-run.ts';
import { PooledTools } from './run/pooled-tools.ts';
import { RunMemory } from './run/run-memory.ts';
import { toolContext } from './run/tool-context.ts';
import { CommandHandler } from './steering.ts';

const TICK_MS = 40;
const HELP_WAIT_SECONDS = 60;
const HALF_SAVE_WAITS = 8;
/** The window shows the end of a reply while it streams; the log gets all of it. */
const STREAMED_CHARACTERS = 8000;

/** Stands beside the loop, as an experiment does. Either method may throw an `Interruption`. */
export interface Supervisor {
  beforeTurn(agent: Agent): Promise<void>;
  /** Asked before every model call, and between turns. */
  beforeCall(agent: Agent): void;
}

export interface DriverParts {
  open: OpenRun;
  model: Model;
  countTokens: CountTokens;
  /** Slows the offline model to a speed that a person can follow. Somebody is then likely to answer a call for help. */
  paced?: boolean;
  onEvent?: (event: RunEvent) => void;
  supervisor?: Supervisor;
}

/** Joins the loop to the real world for as long as it runs: the files on disk, the person's commands, the clock. */
export class Driver {
  readonly id: string;
  /** Rejects only where not even the ending could be recorded. */
  readonly finished: Promise<void>;
  private readonly open: OpenRun;
  private readonly commands: CommandHandler;
  private readonly checkpoints: AutoCheckpoints;
  private readonly servers: McpServers;
  private readonly deliverable: DeliverableFile;
  /** Where errors.md and long-term memory are kept. */
  private readonly notesHost: Host;
  private readonly errors: KnownErrors;
  private readonly longTerm: RunMemory;
  private readonly timer: NodeJS.Timeout;
  private streaming: StreamingReply | null = null;
  private fault: unknown = null;

  constructor({ open, model, countTokens, paced, onEvent, supervisor }: DriverParts) {
    this.id = open.run.id;
    this.open = open;
    this.commands = new CommandHandler(open);
    this.checkpoints = new AutoCheckpoints(open);
    const { isolated, memoryDir } = open.state.setup;
    this.notesHost = isolated ? { ...open.host, home: memoryDir } : open.host;
    this.errors = new KnownErrors(this.notesHost);
    const { signal } = this.commands;
    this.longTerm = new RunMemory(open, signal, this.notesHost);
    const { wait_seconds: helpWait = paced ? HELP_WAIT_SECONDS : 0 } =
      open.state.setup.settings.context_engineering.ask_for_help;
    open.onEvent = (event) => {
      this.observe(event);
      if (event.type === 'diagnostic' && event.kind === 'help_wanted') this.commands.pauseFor(helpWait * 1000);
      onEvent?.(event);
    };
    const offered = [...TOOLS, ...OPTIONAL_TOOLS, ...this.longTerm.tools()].filter((tool) =>
      open.state.setup.tools.some(({ name }) => name === tool.name),
    );
    this.servers = serversOf(open.host, open.state.setup, signal);
    offered.push(...(open.state.setup.mcpTools ?? []).map((route) => mcpTool(route, this.servers, open.mask)));
    const external = externalAccessOf(open, this.commands.approvals);
    const hindsight = new ForkFileGuard(open.host, open.run);
    const context = { ...toolContext(open, open.host.home, signal), external, standIns: hindsight.standIns };
    this.deliverable = new DeliverableFile(open, context);
    this.timer = setInterval(() => this.tick(), TICK_MS);
    const agent: Agent = {
      journal: open.journal,
      state: open.state,
      model,
      countTokens,
      meter: new RequestMeter(countTokens),
      tools: this.errors.recalling(hindsight.keptFrom(new PooledTools(offered, context, open.journal)), open),
      clock: { now: Date.now },
      control: {
        signal,
        beforeTurn: () => this.commands.waitWhilePaused().then(() => supervisor?.beforeTurn(agent)),
        beforeRetry: (ms) => this.commands.waitToRetry(ms),
        catchUp: () => this.catchUp().then(() => supervisor?.beforeCall(agent)),
        showStreaming: (reply) => {
          this.streaming = reply;
        },
      },
    };
    this.finished = this.drive(agent);
  }

  stop(): void {
    this.commands.stop();
  }

  /** Lets go of the run at once and without an ending, as a crash would. */
  interrupt(): void {
    clearInterval(this.timer);
    this.open.close();
    this.commands.stop();
  }

  private async drive(agent: Agent): Promise<void> {
    try {
      this.saveMeta();
      await runAgent(agent);
      this.errors.learnFrom(this.open);
      this.longTerm.capture();
      this.commands.deliverMessages();
      this.commands.settle('pause', 'stop');
      this.open.flushProgress();
      this.saveMeta();
    } catch (error) {
      if (!(error instanceof Interruption)) throw error;
    } finally {
      this.interrupt();
      if (this.notesHost !== this.open.host) closeLongTerm(this.notesHost);
      await this.servers.close();
    }
    if (this.fault) throw this.fault;
  }

  private async catchUp(): Promise<void> {
    const { memory, journal, state } = this.open;
    // A model that answers at once would otherwise starve the server and the timers.
    await nextTick();
    for (let waits = 0; waits < HALF_SAVE_WAITS && memory.isPlanHalfSaved(); waits++) await sleep(TICK_MS);
    if (this.open.isClosed) throw new Interruption();
    this.commands.takeCommands();
    memory.sync();
    this.deliverable.sync();
    if (journal.turn === state.answeredTurn) this.checkpoints.takeIfDue();
    this.commands.deliverMessages();
    this.checkpoints.takeFirst();
    this.longTerm.capture();
    this.open.flushProgress();
    await this.longTerm.inject();
  }

  private tick(): void {
    try {
      this.commands.takeCommands();
      if (!this.open.memory.isPlanHalfSaved()) this.open.memory.poll();
      this.open.flushProgress();
      if (!this.streaming) return;
      const { text, reasoning } = maskStrings(this.streaming, this.open.mask);
      this.deliverable.stream(text);
      const tail = { text: text.slice(-STREAMED_CHARACTERS), reasoning: reasoning.slice(-STREAMED_CHARACTERS) };
      this.open.run.stream({ ...this.streaming, ...tail });
      this.streaming = null;
    } catch (error) {
      // The store itself is failing, so the run cannot go on being recorded.
      this.fault = error;
      this.interrupt();
    }
  }

  private observe(event: RunEvent): void {
    if (isProbe(event)) return;
    const { memory, state } = this.open;
    if (event.type === 'model_request') memory.requestSent(state.recitation.current?.form === 'full');
    if (event.type === 'model_reply' || event.type === 'model_error') this.streaming = null;
    if (event.type === 'paused') this.saveMeta();
    this.longTerm.observe(event);
    this.deliverable.observe(event);
  }

  private saveMeta(): void {
    const { run, state } = this.open;
    try {
      writeMeta(state.setup, run.digest());
    } catch (error) {
      const message = msg`Cannot write meta.json in ${state.setup.memoryDir}: ${messageOf(error)}.`;
      this.open.warnOfMemory(message, msg`Check that the folder is writable.`);
    }
  }
}

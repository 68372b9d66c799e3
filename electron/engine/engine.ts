import type { ForkRequest, RollbackFile, RollbackRequest } from '../../shared/api/branching.ts';
import type { Steering } from '../../shared/api/routes.ts';
import { type Problem, toProblem, UserError } from '../../shared/base/errors.ts';
import { msg } from '../../shared/base/messages.ts';
import { inert } from '../../shared/base/terminal.ts';
import { withPlainLineEnds } from '../../shared/base/text/line-ends.ts';
import { loadTokenizer } from '../../shared/base/text/tokenizer.ts';
import type { RunSetup } from '../../shared/events/events.ts';
import { isWatchedFolder, MAIN_AGENT } from '../../shared/events/sources.ts';
import { raisedBudget } from '../../shared/run/budget.ts';
import { connectModel, type Host, keyMask } from '../host/host.ts';
import { maskStrings } from '../platform/key-mask.ts';
import { existingFolder } from '../platform/paths.ts';
import { type BudgetAnswer, questionBudget } from '../settings/cost-budget.ts';
import { resolveTarget } from '../settings/target.ts';
import type { Change, EditCommand } from '../store/commands.ts';
import { Store } from '../store/store.ts';
import { prepareFork } from './branching/fork.ts';
import { previewRollback } from './branching/rollback.ts';
import type { ChangeResults } from './changes.ts';
import { Driver, type DriverParts } from './driver.ts';
import { correctedEndpoint, type EndpointRequest } from './endpoint.ts';
import { IdleRunFiles } from './idle-run-files.ts';
import { prepareRun, type RunRequest } from './new-run.ts';
import { sendCommand } from './remote-control.ts';
import { findSearchKey } from './run/external-access.ts';
import { closeLongTerm } from './run/long-term.ts';
import { listMcpTools } from './run/mcp.ts';
import { OpenRun, requireOwnRun } from './run/open-run.ts';

export type DriveOptions = Pick<DriverParts, 'paced' | 'onEvent' | 'supervisor'>;

export interface Resumption extends BudgetAnswer, EndpointRequest {
  message?: string | undefined;
  /** Leaves even a spent budget as it is. */
  keepBudget?: boolean;
}

/** Starts, resumes and steers runs. The desktop shell, the browser host and the command each open one. */
export class Engine {
  readonly idleFiles: IdleRunFiles;
  private readonly drivers = new Set<Driver>();
  private readonly faults = new Map<string, Promise<Problem | null>>();

  constructor(readonly host: Host) {
    this.idleFiles = new IdleRunFiles(host);
  }

  async start(request: RunRequest, options: DriveOptions = {}): Promise<Driver> {
    const mcp = await listMcpTools(this.host, resolveTarget(this.host, request));
    return this.startFrom(prepareRun(this.host, request, mcp), options);
  }

  async startFrom(setup: RunSetup, options: DriveOptions = {}): Promise<Driver> {
    const { host } = this;
    const countTokens = await loadTokenizer();
    const model = connectModel(host, setup, countTokens, options.paced);

    const header = { seq: 1, turn: 0, time: Date.now(), agent: MAIN_AGENT, parentAgent: null };
    const first = {
      ...header,
      type: 'run_started',
      setup: maskStrings(setup, keyMask(host, setup.model, setup.workspace)),
    } as const;
    const open = OpenRun.create(host, setup, (id) => host.store.create(id, first));
    return this.drive({ ...options, open, model, countTokens });
  }

  /** Branches after a turn into a new run, which has its own memory folder and its own copy of what it writes. */
  async fork(id: string, request: ForkRequest, options: DriveOptions = {}): Promise<Driver> {
    const { host } = this;
    const countTokens = await loadTokenizer();
    const parent = host.store.run(id);
    const { point, forked, discard } = await prepareFork(host, parent, request, countTokens);
    const model = connectModel(host, forked.setup, countTokens, options.paced);
    const { seq, turn } = point.last;
    const header = { seq: seq + 1, turn, time: Date.now(), agent: MAIN_AGENT, parentAgent: null };
    const first = {
      ...header,
      type: 'run_forked',
      ...maskStrings(forked, keyMask(host, forked.setup.model, forked.setup.workspace)),
    } as const;
    const open = OpenRun.create(host, forked.setup, (forkId) => {
      try {
        return host.store.createFork(forkId, parent, first);
      } catch (error) {
        discard();
        throw error;
      }
    });
    return this.driveAfter({ ...options, open, model, countTokens }, request.message, () => {
      const { plan } = request;
      if (plan !== undefined) open.memory.savePersonEdit('plan', open.state.files.plan, withPlainLineEnds(plan));
    });
  }

  /** Carries on with a run that ended or was interrupted. */
  async resume(id: string, resumption: Resumption = {}, options: DriveOptions = {}): Promise<Driver> {
    const { host } = this;
    const run = host.store.run(id);
    requireOwnRun(run);
    const endpoint = correctedEndpoint(host, run.setup(), resumption);
    const setup = { ...run.setup(), ...endpoint };
    existingFolder(setup.workspace, msg`workspace`);
    questionBudget(setup, resumption);
    findSearchKey(host, setup.settings.web);
    const countTokens = await loadTokenizer();
    const model = connectModel(host, setup, countTokens, options.paced);

    const open = OpenRun.open(host, run, setup);
    return this.driveAfter({ ...options, open, model, countTokens }, resumption.message, () => {
      const budget = resumption.keepBudget ? open.state.budget : raisedBudget(run.digest(), setup.settings, resumption);
      open.journal.record({ type: 'run_resumed', budget, ...(endpoint && { endpoint }) });
    });
  }

  async steer(id: string, command: Steering): Promise<void> {
    const run = this.host.store.run(id);
    if (await this.handOver(id, command)) return;
    // The run ended while the message was being typed, which makes it a follow-up. Nobody asked for more budget.
    if (command.kind === 'message') await this.resume(id, { message: command.text, keepBudget: true }, { paced: true });
    else throw new UserError(msg`Run ${run.id} is not running.`, msg`Resume it first.`);
  }

  /** False where nothing drives the run. */
  async handOver(id: string, command: Steering): Promise<boolean> {
    const run = this.host.store.run(id);
    if (!isWatchedFolder(run.digest())) requireOwnRun(run);
    const { model, workspace } = run.setup();
    return (await sendCommand(run, maskStrings(command, keyMask(this.host, model, workspace)))) !== null;
  }

  editMemory(id: string, edit: Omit<EditCommand, 'kind'>): Promise<ChangeResults['edit']> {
    return this.change(id, { kind: 'edit', ...edit });
  }

  checkpoint(id: string, label?: string): Promise<ChangeResults['checkpoint']> {
    return this.change(id, { kind: 'checkpoint', label });
  }

  previewRollback(id: string, to: number): RollbackFile[] {
    const run = this.host.store.run(id);
    requireOwnRun(run);
    return previewRollback(run, to, this.host);
  }

  rollBack(id: string, request: RollbackRequest): Promise<ChangeResults['rollback']> {
    return this.change(id, { kind: 'rollback', ...request });
  }

  /** Why this engine had to let go of a run. The log cannot say, since it was the store that failed. */
  async faultOf(id: string): Promise<Problem | null> {
    const run = this.host.store.run(id);
    return run.isDriven() ? null : (this.faults.get(run.id) ?? null);
  }

  activeRuns(): number {
    return this.drivers.size;
  }

  /** Runs still being driven become interrupted, and can be resumed. */
  async interruptRuns(): Promise<void> {
    this.idleFiles.close();
    const drivers = [...this.drivers];
    for (const driver of drivers) driver.interrupt();
    await Promise.allSettled(drivers.map((driver) => driver.finished));
  }

  /** Interrupts the runs, and closes the store. */
  async close(): Promise<void> {
    await this.interruptRuns();
    closeLongTerm(this.host);
    this.host.store.close();
  }

  private async change<C extends Change>(id: string, change: C): Promise<ChangeResults[C['kind']]> {
    const run = this.host.store.run(id);
    const reply = await sendCommand(run, change);
    return (reply ? reply.result : this.idleFiles.change(run, change)) as ChangeResults[C['kind']];
  }

  private driveAfter(parts: DriverParts, message: string | undefined, prepare: () => void): Driver {
    const { open } = parts;
    try {
      prepare();
      // Queued like any message, because calls that were left open must get their results first.
      if (message) open.run.commands.accept(open.run.commands.send({ kind: 'message', text: open.mask(message) }));
      return this.drive(parts);
    } catch (error) {
      open.close();
      throw error;
    }
  }

  private drive(parts: DriverParts): Driver {
    const driver = new Driver(parts);
    this.drivers.add(driver);
    this.faults.set(
      driver.id,
      driver.finished.then(() => null, toProblem),
    );
    driver.finished
      .catch((error: unknown) => {
        // A caller that follows the run's events also awaits its end, and reports this itself.
        if (!parts.onEvent) console.error(inert(`Run ${driver.id} was interrupted. ${toProblem(error).message}`));
      })
      .finally(() => this.drivers.delete(driver));
    return driver;
  }
}

export async function openEngine(options: Omit<Host, 'store'>): Promise<Engine> {
  return new Engine({ ...options, store: new Store(options.home) });
}

import { toProblem, UserError } from '../../shared/base/errors.ts';
import { msg } from '../../shared/base/messages.ts';
import { breakpointsOf } from '../host/breakpoints.ts';
import type { RunBreakpoints } from '../store/breakpoints.ts';
import { type Change, isSteering, type RunCommand } from '../store/commands.ts';
import { applyChange } from './changes.ts';
import { type ApprovalAnswer, Approvals } from './run/approvals.ts';
import type { OpenRun } from './run/open-run.ts';

/** Carries out the commands that the person sends to a run, from this process or any other. */
export class CommandHandler {
  readonly approvals: Approvals;
  private readonly breakpoints: RunBreakpoints;
  private readonly stopping = new AbortController();
  private pauseWanted = false;
  private isPaused = false;
  private steps = 0;
  /** When a pause for help ends by itself. */
  private helpDeadline: number | null = null;
  /** When the next try is due, while a failed call waits for it. */
  private retryAt: number | null = null;
  private wake: (() => void) | null = null;

  constructor(private readonly open: OpenRun) {
    this.approvals = new Approvals(open.journal, this.signal);
    this.breakpoints = breakpointsOf(open.host, open.run);
    // A pause or stop meant for an earlier driver must not hit this one. A message is still owed to the model.
    for (const { id, command } of open.run.commands.inState('accepted')) {
      if (command.kind !== 'message' && command.kind !== 'checkpoint') open.run.commands.remove(id);
    }
  }

  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  stop(): void {
    this.stopping.abort();
    this.wake?.();
  }

  /** Pauses before the next turn, until the person sends a message, takes over the pause, or the time is up. */
  pauseFor(ms: number): void {
    if (ms === 0 || this.pauseWanted) return;
    this.pauseWanted = true;
    this.helpDeadline = Date.now() + ms;
  }

  takeCommands(): void {
    if (this.helpDeadline !== null && Date.now() >= this.helpDeadline) this.endWaitForHelp();
    if (this.retryAt !== null && Date.now() >= this.retryAt) this.wake?.();
    for (const { id, command } of this.open.run.commands.inState('sent')) this.take(id, command);
  }

  /** Call only between a turn's last result and the next request: nowhere else may a message or checkpoint stand. */
  deliverMessages(): void {
    const { run, journal } = this.open;
    for (const { id, command } of run.commands.inState('accepted')) {
      if (command.kind === 'checkpoint') run.commands.carryOut(id, () => applyChange(this.open, command));
      if (command.kind !== 'message') continue;
      run.commands.carryOut(id, () => journal.record({ type: 'user_message', text: command.text }));
    }
  }

  async waitWhilePaused(): Promise<void> {
    const mustWait = (): boolean => this.pauseWanted && this.steps === 0 && !this.signal.aborted;
    const hits = this.signal.aborted ? [] : this.breakpoints.takeHits();
    if (hits.length > 0) [this.pauseWanted, this.steps, this.helpDeadline] = [true, 0, null];
    if (mustWait()) {
      this.open.journal.record({ type: 'paused', ...(hits.length > 0 && { hits }) });
      this.isPaused = true;
      while (mustWait()) {
        this.settle('pause');
        this.deliverMessages();
        await this.woken();
      }
      this.isPaused = false;
      if (!this.signal.aborted) this.open.journal.record({ type: 'unpaused' });
    }
    this.steps = Math.max(0, this.steps - 1);
  }

  /** A pause takes the place of what is left of the wait, so the next try comes as soon as the run goes on. */
  async waitToRetry(ms: number): Promise<void> {
    if (ms === 0) return;
    this.retryAt = Date.now() + ms;
    while (Date.now() < this.retryAt && !this.pauseWanted && !this.signal.aborted) await this.woken();
    this.retryAt = null;
    if (this.pauseWanted) await this.waitWhilePaused();
  }

  /** Drops accepted commands that have had their effect. */
  settle(...kinds: RunCommand['kind'][]): void {
    const { commands } = this.open.run;
    for (const { id, command } of commands.inState('accepted')) if (kinds.includes(command.kind)) commands.remove(id);
  }

  private woken(): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
    });
  }

  private endWaitForHelp(): void {
    this.helpDeadline = null;
    this.pauseWanted = false;
    this.wake?.();
  }

  private take(id: number, command: RunCommand): void {
    const { commands } = this.open.run;
    if (!isSteering(command) || command.kind === 'answer') {
      this.replyTo(id, command);
      return;
    }
    commands.accept(id);
    if (command.kind === 'message' && this.helpDeadline !== null) this.endWaitForHelp();
    this.helpDeadline = null;
    if (command.kind === 'stop') this.stop();
    // A step sent to a running run lets the turn under way be that step. Between tries, the next try is.
    if (command.kind === 'step' && (this.pauseWanted || this.retryAt !== null)) this.steps++;
    if (command.kind === 'pause' || command.kind === 'step') this.pauseWanted = true;
    if (command.kind === 'continue') {
      this.pauseWanted = false;
      this.steps = 0;
      this.settle('pause');
    }
    this.settle('continue', 'step');
    this.wake?.();
  }

  private replyTo(id: number, command: Change | ApprovalAnswer): void {
    const { id: run, commands } = this.open.run;
    try {
      if (command.kind === 'rollback' && !this.isPaused) {
        throw new UserError(msg`Run ${run} is in the middle of a turn.`, msg`Pause or stop it first.`, 'busy');
      }
      if (command.kind === 'answer') {
        this.approvals.answer(command);
        commands.answer(id, { result: null });
      } else if (command.kind === 'checkpoint' && !this.isPaused) commands.accept(id);
      else commands.answer(id, { result: applyChange(this.open, command) });
    } catch (error) {
      commands.answer(id, { error: toProblem(error) });
    }
  }
}

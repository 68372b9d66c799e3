import { type Words, worded } from '../../../shared/base/messages.ts';
import type { EndStatus, EventDraft, RunEvent, RunSetup } from '../../../shared/events/events.ts';
import type { MeasuredSegment } from '../../../shared/events/request.ts';
import { MAIN_AGENT } from '../../../shared/events/sources.ts';
import type { RunBatch } from '../../store/run-batch.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { validTime } from '../contract/time.ts';
import type { AgentState, WriterState } from './run-state.ts';

/** One foreign run while it is written: it numbers and stamps the events that are added. */
export class RunJournal {
  readonly batch: RunBatch;
  /** Of the step in hand. */
  time: number;
  agentId = MAIN_AGENT;
  /** The last request written, in the cache's order, which saves reading it back. */
  lastRequest?: { seq: number; segments: MeasuredSegment[] };
  lastMeasured?: { segments: readonly MeasuredSegment[]; bytes: number[] };
  /** A subagent's steps are all in one page, so no page needs to remember it. */
  private readonly subagents = new Map<string, AgentState>();

  constructor(
    readonly run: StoredRun,
    readonly setup: RunSetup,
    readonly state: WriterState,
  ) {
    this.batch = run.batch(!setup.foreign?.notRecorded.includes('request'));
    this.time = this.batch.digest.updatedAt;
  }

  get nextSeq(): number {
    return this.batch.digest.lastSeq + 1;
  }

  get agent(): AgentState {
    if (this.agentId === MAIN_AGENT) return this.state.main;
    const agent = this.subagents.get(this.agentId) ?? { parent: MAIN_AGENT };
    this.subagents.set(this.agentId, agent);
    return agent;
  }

  /** The events that follow take this time and agent. */
  enter(time: number | null | undefined, agent = this.agentId): void {
    this.time = validTime(time) ?? this.time;
    this.agentId = agent;
  }

  /** Makes `draft` itself the event. */
  record<Draft extends EventDraft>(draft: Draft, segments?: readonly MeasuredSegment[]): RunEvent & Draft {
    const { time, agentId: agent, nextSeq: seq } = this;
    this.batch.append({ seq, turn: this.state.turn, time, agent, parentAgent: this.agent.parent }, draft, segments);
    return draft as RunEvent & Draft;
  }

  /** Moves on to the turn of the next call, if that has not begun. */
  openTurn(): void {
    if (this.state.awaitsCall) return;
    this.state.turn++;
    this.state.awaitsCall = true;
    this.state.openTools = 0;
  }

  /** Says how the run would end if this step were its last. */
  wouldEnd(status: EndStatus | null, message: Words = ''): void {
    const main = this.agentId === MAIN_AGENT;
    if (!main && this.state.rest.main) return;
    this.state.rest = message === '' ? { status, message, main } : worded({ status, message, main });
  }
}

import { type WithMessages, type Words, worded } from '../../shared/base/messages.ts';
import type { CountTokens } from '../../shared/base/text/tokenizer.ts';
import type { RequestMeter } from '../../shared/cost/request/request-meter.ts';
import type { ToolCall } from '../../shared/events/conversation.ts';
import type { EventData, NoticeKind, ToolEffect, ToolIntent, ToolOutcome } from '../../shared/events/events.ts';
import type { StreamingReply } from '../../shared/run/views.ts';
import type { Model } from '../providers/model.ts';
import type { Journal } from './journal.ts';
import type { RunState } from './state.ts';
import { type Phrase, say } from './wording.ts';

export interface ToolRunResult {
  text: string;
  outcome: ToolOutcome;
  effect: ToolEffect;
  whole?: string;
}

export interface AgentTools {
  /** Empty for a call that is not valid. */
  intent(call: ToolCall): ToolIntent;
  /** Whatever the model got wrong, or the tool threw, comes back as advice. */
  run(call: ToolCall): Promise<ToolRunResult>;
  /** In a replay, what the model was told of the call, begun at `seq`, that an interruption left open. */
  recorded?(seq: number | null): ToolRunResult | undefined;
}

/** The person and the files. Whatever they do reaches the loop as events in the journal. */
export interface RunControl {
  /** Aborts when the person stops the run. */
  signal: AbortSignal;
  /** Waits for as long as the run is paused. */
  beforeTurn(): Promise<void>;
  /** Waits before another try. A stop ends the wait, and a pause takes its place. */
  beforeRetry(ms: number): Promise<void>;
  /** Reads the memory files from disk, and takes in the person's messages. */
  catchUp(): Promise<void>;
  showStreaming(reply: StreamingReply): void;
}

/** What a policy needs in order to decide what goes into the context. It can send nothing and run nothing. */
export interface PolicyContext {
  journal: Journal;
  state: RunState;
  model: Pick<Model, 'encode'>;
  countTokens: CountTokens;
  meter: RequestMeter;
}

/** All that the loop is handed. */
export interface Agent extends PolicyContext {
  model: Model;
  tools: AgentTools;
  clock: { now(): number };
  control: RunControl;
}

export type Ending = WithMessages<EventData['run_ended']>;

/** Unwinds the loop without an ending, which leaves the run interrupted. */
export class Interruption extends Error {}

export function tell(
  agent: PolicyContext,
  kind: NoticeKind,
  phrase: Phrase,
  values?: Record<string, Words | number>,
): void {
  agent.journal.record({ type: 'notice', kind, text: say(agent.state.setup.wording, phrase, values) });
}

export function warn(
  agent: PolicyContext,
  diagnostic: Omit<WithMessages<EventData['diagnostic']>, 'about'>,
  about?: number,
): void {
  agent.journal.record(worded({ type: 'diagnostic', ...diagnostic, about: about ?? null }));
}

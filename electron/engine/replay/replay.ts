import { setImmediate as nextTick } from 'node:timers/promises';
import type { ReplayDifference, ReplayReport } from '../../../shared/api/branching.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { plural } from '../../../shared/base/format.ts';
import { messagesOf, msg, type Words, worded } from '../../../shared/base/messages.ts';
import { type CountTokens, loadTokenizer } from '../../../shared/base/text/tokenizer.ts';
import { RequestMeter } from '../../../shared/cost/request/request-meter.ts';
import type { ModelReply, ToolCall } from '../../../shared/events/conversation.ts';
import type { EventDraft, RunEvent, ToolIntent } from '../../../shared/events/events.ts';
import type { RunReader } from '../../../shared/run/reader/reader.ts';
import { type Agent, Interruption, type ToolRunResult } from '../../agent/agent.ts';
import { type EventStamp, Journal } from '../../agent/journal.ts';
import { runAgent } from '../../agent/loop.ts';
import { type PendingCall, RunState } from '../../agent/state.ts';
import { ModelError } from '../../providers/model.ts';
import { courseDifference, requestDifference } from './difference.ts';
import { encoderOf } from './encoder.ts';
import { kindOf, Tape } from './tape.ts';

// A call that the process did not live to begin is kept apart from those that it did.
const NEVER_BEGUN: ToolIntent = { writes: true };

/** Runs the real loop again on the recorded replies, results and edits, and compares each request that it makes. */
export async function replayRun(run: RunReader): Promise<ReplayReport> {
  const notes = replayNotes(run);
  const replay = new Replay(run, await loadTokenizer());
  await replay.play();
  const { difference: firstDifference, requests } = replay;
  return worded({ identical: firstDifference === null, firstDifference, requests, notes });
}

/** Refuses a run that our loop did not make. */
export function replayNotes(run: RunReader): Words[] {
  const { source, imported } = run.digest();
  if (source !== 'throughline') {
    throw new UserError(
      msg`Run ${run.id} is another agent’s, so our loop cannot replay it.`,
      msg`Play it back in the window.`,
    );
  }
  if (!imported?.masked) return [];
  return [msg`${plural(imported.masked, 'secret')} had been masked in this run’s file, so it cannot replay exactly.`];
}

class Replay {
  difference: ReplayDifference | null = null;
  requests = 0;
  private readonly tape: Tape;
  private readonly state: RunState;
  private readonly journal: Journal;
  private readonly meter: RequestMeter;
  private unrecordedSeq = 0;

  constructor(
    run: RunReader,
    private readonly countTokens: CountTokens,
  ) {
    this.tape = new Tape(run.log.read({ to: run.digest().lastSeq, asRecorded: true }));
    this.state = new RunState();
    this.meter = new RequestMeter(countTokens);
    this.journal = new Journal({
      state: this.state,
      place: (draft) => this.place(draft),
      mask: (text) => text,
      sink: {
        append: (event, segments) => {
          if (!segments) return;
          this.stopAt(requestDifference(event, run.log.segments(event.seq), segments));
          this.requests++;
        },
        event: (seq) => run.log.get(seq),
        segments: (seq) => run.log.segments(seq),
      },
    });
  }

  async play(): Promise<void> {
    const { tape } = this;
    while (tape.head && !this.difference) {
      this.admit(tape.head);
      await runAgent(this.agent()).catch((error: unknown) => {
        if (!(error instanceof Interruption)) throw error;
      });
      while (tape.head && kindOf(tape.head) !== 'beginning' && !this.difference) this.admit(tape.head);
    }
  }

  private agent(): Agent {
    const { journal, state, countTokens, meter, tape } = this;
    const stopping = new AbortController();
    const callOf = ({ id }: ToolCall): RunEvent<'tool_call'> | undefined =>
      tape.findInTurn(journal.turn, (event) => event.type === 'tool_call' && event.callId === id);
    return {
      ...{ journal, state, countTokens, meter },
      model: { encode: encoderOf(state), send: async () => this.recordedReply(stopping) },
      tools: {
        intent: (call) => callOf(call)?.intent ?? NEVER_BEGUN,
        run: async (call) => this.recordedResult(call as PendingCall),
        recorded: (seq) => this.resultOf(seq),
      },
      clock: { now: () => 0 },
      control: {
        signal: stopping.signal,
        beforeTurn: async () => this.admitOutside({ pausing: true }),
        beforeRetry: async () => this.admitOutside({ pausing: true }),
        catchUp: async () => {
          await nextTick();
          this.admitOutside();
        },
        showStreaming: () => {},
      },
    };
  }

  private recordedReply(stopping: AbortController): ModelReply {
    this.admitOutside();
    const outcome = this.tape.find((event) => kindOf(event) === 'call');
    if (outcome?.type === 'model_reply') return outcome.reply;
    if (outcome?.type !== 'model_error') throw new Interruption();
    if (outcome.failure) throw new ModelError(outcome.failure);
    stopping.abort();
    throw stopping.signal.reason;
  }

  private recordedResult({ seq }: PendingCall): ToolRunResult {
    this.admitOutside();
    // With no result, the process died here, and the stretch ends at the next event.
    return this.resultOf(seq) ?? { text: '(not recorded)', outcome: 'unknown', effect: {} };
  }

  private resultOf(seq: number | null): ToolRunResult | undefined {
    const result = this.tape.find<RunEvent<'tool_result'>>(
      (event) => event.type === 'tool_result' && event.call === seq,
    );
    // A policy's refusal is decided afresh. The person's is an input.
    if (!result || (result.outcome === 'declined' && !result.effect.notRun)) return undefined;
    return { text: result.text, outcome: result.outcome, effect: result.effect };
  }

  /** Lets in what the person and the files did at this point of the loop. */
  private admitOutside({ pausing = false } = {}): void {
    for (let event = this.tape.head; event && kindOf(event) === 'input'; event = this.tape.head) {
      if (event.turn > this.journal.turn || (event.type === 'paused' && !pausing)) return;
      this.admit(event);
    }
  }

  private admit(event: RunEvent): void {
    this.tape.take(event);
    this.journal.restore(event);
  }

  /** Gives an event that the loop makes the place of the recorded one, or ends the stretch where that ended. */
  private place(draft: EventDraft): EventStamp {
    const { tape } = this;
    const kind = kindOf(draft);
    const call = tape.find((event) => kindOf(event) === 'call');
    const next = tape.find((event) => ['call', 'decision'].includes(kindOf(event)));
    if (kind === 'ending') {
      const ended = 'message' in draft ? msg`the loop ended (${messagesOf(draft).message})` : msg`the loop ended`;
      this.stopAt(call && courseDifference(call, msg`${ended}, where the recorded run went on`));
      throw new Interruption();
    }
    const recorded = kind === 'call' ? call : next;
    if (!recorded) {
      const ending = tape.find<RunEvent<'run_ended'>>((event) => event.type === 'run_ended');
      const byItself = ending?.status === 'finished' || ending?.status === 'over_budget';
      if (byItself && kind === 'decision') return this.unrecorded(ending);
      this.stopAt(byItself && courseDifference(ending, msg`the loop went on, where the recorded run ended`));
      throw new Interruption();
    }
    if (recorded.type !== draft.type) {
      if (kind === 'decision') return this.unrecorded(recorded);
      this.stopAt(courseDifference(recorded, msg`the loop made a ${draft.type}, where a ${recorded.type} is recorded`));
    }
    tape.take(recorded);
    return recorded;
  }

  /** A decision that the recorded run did not make matters only if it changes a request. */
  private unrecorded({ time }: RunEvent): EventStamp {
    return { seq: --this.unrecordedSeq, time };
  }

  private stopAt(difference: ReplayDifference | null | undefined | false): void {
    if (!difference) return;
    this.difference = difference;
    throw new Interruption();
  }
}

import type { EventDraft, EventHeader, EventType, RunEvent } from '../../shared/events/events.ts';
import type { MeasuredSegment } from '../../shared/events/request.ts';
import { MAIN_AGENT } from '../../shared/events/sources.ts';
import { maskStrings } from '../platform/key-mask.ts';
import type { RunState } from './state.ts';

/** Where events go, and where the few that the loop needs again come back from. */
export interface EventSink {
  append(event: RunEvent, segments?: readonly MeasuredSegment[]): void;
  event(seq: number): RunEvent | null;
  segments(requestSeq: number): MeasuredSegment[];
}

export type EventStamp = Pick<EventHeader, 'seq' | 'time'>;

export interface JournalParts {
  state: RunState;
  sink: EventSink;
  /** Says where and when an event stands. A replay answers from the recording. */
  place(draft: EventDraft, lastSeq: number): EventStamp;
  /** Hides keys in a text, keeping its length. */
  mask(text: string): string;
  onEvent?(event: RunEvent): void;
}

/** The one way that anything happens in a run: an event is committed, and only then takes effect. */
export class Journal {
  readonly state: RunState;
  private seq = 0;
  private applied = 0;
  private currentTurn = 0;
  private readonly recentRequests = new Map<number, MeasuredSegment[]>();

  constructor(private readonly parts: JournalParts) {
    this.state = parts.state;
  }

  get turn(): number {
    return this.currentTurn;
  }

  /** Rises whenever the state changes. */
  get revision(): number {
    return this.applied;
  }

  mask(text: string): string {
    return this.parts.mask(text);
  }

  /** Takes in an event that is already in the log. */
  restore(event: RunEvent): void {
    this.seq = event.seq;
    this.applied++;
    this.currentTurn = event.turn;
    this.state.apply(event);
  }

  /** Later events belong to this turn. */
  enterTurn(turn: number): void {
    this.currentTurn = turn;
  }

  record<T extends EventType>(draft: EventDraft<T> & { type: T }, segments?: MeasuredSegment[]): RunEvent<T> {
    const { seq, time } = this.parts.place(draft as EventDraft, this.seq);
    const header = { seq, turn: this.turn, time, agent: MAIN_AGENT, parentAgent: null };
    const event = { ...header, ...maskStrings(draft, this.parts.mask) } as RunEvent;
    this.parts.sink.append(event, segments);
    this.restore(event);
    if (segments) this.remember(event.seq, segments);
    this.parts.onEvent?.(event);
    return event as RunEvent<T>;
  }

  event(seq: number): RunEvent | null {
    return this.parts.sink.event(seq);
  }

  segments(requestSeq: number): MeasuredSegment[] {
    return this.recentRequests.get(requestSeq) ?? this.parts.sink.segments(requestSeq);
  }

  private remember(seq: number, segments: MeasuredSegment[]): void {
    const answered = this.state.lastCall?.request.seq;
    for (const known of this.recentRequests.keys()) if (known !== answered) this.recentRequests.delete(known);
    this.recentRequests.set(seq, segments);
  }
}

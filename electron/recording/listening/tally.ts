import type { RecorderStatus, RecordingFault } from '../../../shared/api/recording.ts';
import { messageOf, UserError } from '../../../shared/base/errors.ts';
import { joinWords, type Message, msg, type Words, worded } from '../../../shared/base/messages.ts';

const KEPT = 20;

export interface RecordingObserver {
  onRun?(id: string): void;
  onFault?(fault: RecordingFault): void;
}

/** What has reached one recorder, and what went wrong. */
export class RecorderCounts {
  arrived = 0;
  other = 0;
  private runs: string[] = [];
  private faults: RecordingFault[] = [];

  constructor(private readonly observer: RecordingObserver) {}

  wroteTo(id: string): void {
    if (!this.runs.includes(id)) this.observer.onRun?.(id);
    this.runs = [id, ...this.runs.filter((other) => other !== id)].slice(0, KEPT);
  }

  fault(message: Words, fix: Words): void {
    const earlier = this.faults.find((other) => other.message === String(message));
    const fault = worded({ message, fix, time: Date.now(), count: (earlier?.count ?? 0) + 1 });
    this.faults = [fault, ...this.faults.filter((other) => other !== earlier)].slice(0, KEPT);
    if (!earlier) this.observer.onFault?.(fault);
  }

  /** `what` is a sentence that says what was lost. */
  failed(what: Message, error: unknown): void {
    const fix = error instanceof UserError ? error.advice : msg`If it recurs, report it.`;
    this.fault(joinWords([what, messageOf(error)]), fix);
  }

  status(): Pick<RecorderStatus, 'arrived' | 'other' | 'runs' | 'faults'> {
    return { arrived: this.arrived, other: this.other, runs: this.runs, faults: this.faults };
  }
}

import { msg } from '../../../shared/base/messages.ts';
import type { LiveWriter } from '../../importers/contract/format.ts';
import type { RecorderCounts } from './tally.ts';

/** Releases each run once nothing has been written to it for a while. */
export class QuietRuns {
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly writer: LiveWriter,
    private readonly tally: RecorderCounts,
  ) {}

  releaseAfter(key: string, silenceMs: number): void {
    clearTimeout(this.timers.get(key));
    this.timers.set(key, setTimeout(() => this.release(key), silenceMs).unref());
  }

  close(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
  }

  private release(key: string): void {
    this.timers.delete(key);
    try {
      this.writer.release(key);
    } catch (error) {
      this.tally.failed(msg`A run could not be marked as over.`, error);
    }
  }
}

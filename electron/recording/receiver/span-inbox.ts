import { msg } from '../../../shared/base/messages.ts';
import type { LiveWriter } from '../../importers/contract/format.ts';
import { type RunSteps, SpanAssembler } from '../../importers/formats/otel/assembler.ts';
import type { OtelSpan } from '../../importers/formats/otel/spans.ts';
import type { RecorderCounts } from '../listening/tally.ts';

const TICK_MS = 250;
/** A written step keeps its place, so spans wait for those sent just after them, which may have begun sooner. */
const SETTLE = { quietMs: 750, longestMs: 5000 };
/** A trace is over after this long without a span. Exporters send every five seconds, and a root span ends last. */
const SILENCE_MS = { afterRoot: 7000, withoutRoot: 10 * 60_000 };

/** Holds arriving spans for a moment, then writes their steps. */
export class SpanInbox {
  private readonly assembler = new SpanAssembler();
  private readonly underWay = new Map<string, { lastAt: number; hasRoot: boolean }>();
  private readonly timer: NodeJS.Timeout;
  private waiting: { since: number; lastAt: number } | null = null;
  private unwritten: RunSteps[] = [];

  constructor(
    private readonly writer: LiveWriter,
    private readonly tally: RecorderCounts,
  ) {
    this.timer = setInterval(() => this.tick(Date.now()), TICK_MS).unref();
  }

  add(spans: readonly OtelSpan[]): void {
    const lastAt = Date.now();
    this.waiting = { since: this.waiting?.since ?? lastAt, lastAt };
    for (const span of spans) {
      this.assembler.add(span);
      const hasRoot = span.parentId === null || this.underWay.get(span.traceId)?.hasRoot === true;
      this.underWay.set(span.traceId, { lastAt, hasRoot });
    }
  }

  close(): void {
    clearInterval(this.timer);
    this.write([...this.underWay.keys()]);
  }

  private tick(now: number): void {
    const { waiting } = this;
    if (waiting && now - waiting.lastAt < SETTLE.quietMs && now - waiting.since < SETTLE.longestMs) return;
    const over = [...this.underWay].filter(
      ([, { lastAt, hasRoot }]) => now - lastAt >= SILENCE_MS[hasRoot ? 'afterRoot' : 'withoutRoot'],
    );
    if (waiting || over.length > 0) this.write(over.map(([traceId]) => traceId));
  }

  private write(over: readonly string[]): void {
    this.waiting = null;
    for (const traceId of over) this.underWay.delete(traceId);
    try {
      const runsBefore = over.map((traceId) => this.assembler.runOf(traceId));
      const taken = this.assembler.take((traceId) => !this.underWay.has(traceId));
      const due = [...this.unwritten, ...taken];
      this.unwritten = [];
      for (const run of due) this.writeRun(run);

      const busy = new Set([...this.underWay.keys()].map((traceId) => this.assembler.runOf(traceId)));
      for (const key of [...runsBefore, ...due.map(({ facts }) => facts.key)]) {
        if (key !== null && !busy.has(key)) this.writer.release(key);
      }
    } catch (error) {
      this.tally.failed(msg`Spans could not be recorded.`, error);
    }
  }

  /** The exporter was told that they had arrived, so steps that cannot be written now are kept for the next batch. */
  private writeRun(run: RunSteps): void {
    try {
      const isBehind = this.unwritten.some(({ facts }) => facts.key === run.facts.key);
      if (isBehind) this.unwritten.push(run);
      const id = isBehind ? null : this.writer.write(run.facts, run.steps);
      if (id) this.tally.wroteTo(id);
    } catch (error) {
      this.unwritten.push(run);
      this.tally.failed(msg`Spans could not be written, and will be tried again with the next.`, error);
    }
  }
}

import { messageOf } from '../../../shared/base/errors.ts';
import { msg } from '../../../shared/base/messages.ts';
import type { LiveWriter } from '../../importers/contract/format.ts';
import type { RunSteps } from '../../importers/formats/otel/assembler.ts';
import type { Attributes, LogEvent, OtelSpan } from '../../importers/formats/otel/spans.ts';
import { unreadableCounts, usageOf } from '../../importers/formats/otel/usage.ts';
import { Refusal } from '../../platform/http-body.ts';
import { QuietRuns } from '../listening/quiet-runs.ts';
import type { RecorderCounts } from '../listening/tally.ts';
import { CLIENT_COUNTS, ClientEvents, clientOf } from './client-events.ts';

/** No event says that it is the last, and a tool or a reply may take long. A later one takes the run up again. */
const SILENCE_MS = 60_000;

/** Writes what Claude Code and Codex export to the runs of their sessions. */
export class ClientInbox {
  private readonly events = new ClientEvents();
  private readonly quiet: QuietRuns;
  private hasCodexLogs = false;

  constructor(
    private readonly writer: LiveWriter,
    private readonly tally: RecorderCounts,
  ) {
    this.quiet = new QuietRuns(writer, tally);
  }

  /** Returns how many of them were a client's. */
  addEvents(events: readonly LogEvent[]): number {
    const own = events.filter(clientOf).sort((a, b) => a.time - b.time);
    this.hasCodexLogs ||= own.some((event) => clientOf(event) === 'codex');
    this.write(own);
    this.tally.arrived += own.length;
    return own.length;
  }

  /** Returns the spans that are not a client's. As traces of their own, a client's would count its calls again. */
  takeSpans(spans: readonly OtelSpan[]): OtelSpan[] {
    const isCodex = ({ service }: OtelSpan): boolean => /^codex([ _-]|$)/i.test(service ?? '');
    if (!this.hasCodexLogs && spans.some((span) => isCodex(span) && usageOf(span.attributes)))
      this.tally.fault(
        msg`Codex’s spans do not name their session, and were dropped.`,
        msg`Have it export its logs here.`,
      );
    // A call's span has the attributes of its event, and the request id makes one step of the two.
    const calls = spans.filter(
      ({ name, error, attributes }) => name === 'claude_code.llm_request' && !error && attributes.has('request_id'),
    );
    this.write(
      calls.map(({ end, attributes }) => ({ name: 'claude_code.api_request', time: Math.round(end), attributes })),
    );
    return spans.filter((span) => !isCodex(span) && !span.name.startsWith('claude_code.'));
  }

  close(): void {
    this.quiet.close();
  }

  private write(events: readonly LogEvent[]): void {
    const runs = new Map<string, RunSteps>();
    for (const event of events) {
      noteUnreadableCounts(this.tally, event.attributes, Object.values(CLIENT_COUNTS).flat());
      const told = this.events.read(event);
      if (told && !runs.get(told.facts.key)?.steps.push(...told.steps)) runs.set(told.facts.key, told);
    }
    for (const [key, { facts, steps }] of runs) {
      try {
        const id = this.writer.write(facts, steps);
        if (id) this.tally.wroteTo(id);
      } catch (error) {
        // On this status, an exporter sends the batch again.
        throw new Refusal(503, msg`Events could not be written: ${messageOf(error)}`, msg`Send it again.`);
      }
      this.quiet.releaseAfter(key, SILENCE_MS);
    }
  }
}

export function noteUnreadableCounts(tally: RecorderCounts, attributes: Attributes, names?: readonly string[]): void {
  for (const name of unreadableCounts(attributes, names))
    tally.fault(msg`${name} is not a number of tokens, so that count is unknown.`, msg`Check their exporter.`);
}

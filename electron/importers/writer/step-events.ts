import { messagesOf } from '../../../shared/base/messages.ts';
import type { RunEvent } from '../../../shared/events/events.ts';
import type { MeasuredSegment, Provenance } from '../../../shared/events/request.ts';
import { MAIN_AGENT } from '../../../shared/events/sources.ts';
import type { ExactRequest, Step, StepName } from '../contract/steps.ts';
import { validTime } from '../contract/time.ts';
import { agentOf } from '../join/arrange.ts';
import { nameOf } from '../join/sighting.ts';
import { asAmount, recordCall, recordFailure, recordTotals, wholeUsage } from './calls.ts';
import { noteShown } from './carried-edits.ts';
import { recordContext, roughTokens } from './context.ts';
import { doubtFile, rebuildMemory, recordEdit, recordFoundFile } from './memory-versions.ts';
import type { PriceBook } from './models.ts';
import type { RunJournal } from './run-journal.ts';

export interface WriterLookups {
  prices: PriceBook;
  /** The event of a step that was written before. */
  placeOf(name: string): Provenance | undefined;
  /** The run that paid for this call, where that is another. */
  ownerOf(call: Step<'model_call' | 'model_error'>): string | undefined;
}

interface Linked {
  given: MeasuredSegment[];
  names: (StepName | null)[];
  segments: MeasuredSegment[];
}

/** Turns one run's steps, in their order, into events. */
export class StepEvents {
  /** Saves reading back the calls that were just written. */
  private readonly toolCalls = new Map<string, RunEvent<'tool_call'>>();
  /** Each agent's last request. */
  private readonly lastLinked = new Map<string | undefined, Linked>();

  constructor(
    private readonly journal: RunJournal,
    private readonly around: WriterLookups,
  ) {}

  /** Returns the `seq` of the event that holds its text; of the event before, where it has none. */
  add(step: Step): number {
    const { journal } = this;
    const { prices } = this.around;
    journal.enter(step.time, agentOf(step));
    switch (step.type) {
      case 'message':
        journal.wouldEnd(null);
        journal.record({ type: 'user_message', text: step.text });
        break;
      case 'context':
        for (const path of step.restores ?? []) doubtFile(journal, path);
        recordContext(journal, step, step.returnsTo && this.around.placeOf(nameOf(step.returnsTo))?.seq);
        noteShown(journal, step.text, step.label);
        break;
      case 'model_call':
        journal.state.unknown = undefined;
        return recordCall(journal, step, prices.at(step.model, journal.time), this.around.ownerOf(step));
      case 'model_error': {
        const failure = this.around.ownerOf(step) ? { ...step.failure, usage: null } : step.failure;
        recordFailure(journal, { ...step, failure }, prices.at(step.model ?? journal.setup.model, journal.time));
        break;
      }
      case 'tool_call': {
        const { name, arguments: args, callId = step.key } = step;
        journal.wouldEnd(null);
        journal.state.openTools++;
        this.toolCalls.set(step.key, journal.record({ type: 'tool_call', callId, name, arguments: args }));
        break;
      }
      case 'tool_result':
        this.addResult(step);
        break;
      case 'compaction': {
        const { summary, tokensBefore } = step;
        const last = journal.agent.last?.usage;
        const before = asAmount(tokensBefore) ?? (last?.input ?? 0) + (last?.cacheRead ?? 0) + (last?.cacheWrite ?? 0);
        journal.agent.rewritten = true;
        const keeps = step.keeps && this.around.placeOf(nameOf(step.keeps))?.seq;
        const kept = keeps ? { keeps } : {};
        journal.record({ type: 'compaction', summary, text: summary, results: [], tokensBefore: before, ...kept });
        break;
      }
      case 'subagent': {
        const call = step.call === null ? null : this.toolCall(step.call);
        if (journal.agentId !== MAIN_AGENT) journal.agent.parent = call?.agent ?? MAIN_AGENT;
        journal.record({ type: 'subagent_started', label: step.label, call: call?.seq ?? null });
        break;
      }
      case 'unknown': {
        const { unknown: under } = journal.state;
        const { seq } = journal.record({
          type: 'raw_record',
          kind: step.kind,
          json: step.json,
          ...(under && { under }),
        });
        journal.state.unknown ??= seq;
        break;
      }
      case 'paused':
        journal.record({ type: 'paused', ...(step.hits && { hits: step.hits }) });
        break;
      case 'unpaused':
        journal.record({ type: 'unpaused', ...(step.lapse && { lapse: step.lapse }) });
        break;
      case 'planning_file':
        recordFoundFile(journal, step);
        break;
      case 'file_edit':
        recordEdit(journal, step);
        break;
      case 'totals':
        if (!journal.state.counted) recordTotals(journal, step, prices.at(step.model, journal.time));
        break;
      case 'stated_totals':
        journal.record({ type: 'stated_totals', usage: wholeUsage(step.usage), usd: asAmount(step.usd) });
        break;
      case 'ending':
        journal.wouldEnd(step.status, messagesOf(step).message);
        break;
    }
    return journal.nextSeq - 1;
  }

  /** Ties each part of a request to the event that it came from. Only the names that lead nowhere yet are left. */
  linked(step: Step): Step {
    if (!('request' in step) || !step.request?.sources) return step;
    const { segments: given, sources: names } = step.request;
    const before = this.lastLinked.get(step.agent);
    const sources: ExactRequest['sources'] = [];
    const segments = given.map((segment, at) => {
      const name = names[at];
      if (!name) return segment;
      // Most of a request is the one before.
      const known = before?.given[at] === segment && before.names[at] === name ? before.segments[at] : undefined;
      if (known?.source) return known;
      const source = this.around.placeOf(nameOf(name)) ?? null;
      if (!source) sources[at] = name;
      return { origin: segment.origin, source, text: segment.text, tokens: segment.tokens };
    });
    this.lastLinked.set(step.agent, { given, names, segments });
    return { ...step, request: { ...step.request, segments, sources } };
  }

  private toolCall(key: string): RunEvent<'tool_call'> | null {
    const written = this.toolCalls.get(key);
    if (written) return written;
    const event = this.journal.run.log.get(this.around.placeOf(nameOf({ type: 'tool_call', key }))?.seq ?? 0);
    return event?.type === 'tool_call' ? event : null;
  }

  private addResult(step: Step<'tool_result'>): void {
    const { journal } = this;
    const { text, outcome = 'ok' } = step;
    const call = this.toolCall(step.call);
    if (!call) {
      journal.record({ type: 'raw_record', kind: 'result of an unrecorded call', json: JSON.stringify(text) });
      return;
    }
    const time = validTime(step.time);
    journal.enter(time, call.agent);
    if (call.turn === journal.state.turn && journal.state.openTools > 0) journal.state.openTools--;
    const { foundFingerprint } = step;
    const memoryRead = rebuildMemory(journal, call, { text, outcome }, step.found);
    if (outcome === 'ok') noteShown(journal, text, call.arguments);
    journal.record({
      type: 'tool_result',
      call: call.seq,
      callId: call.callId,
      name: call.name,
      text,
      outcome,
      effect: { ...(memoryRead && { memoryRead }), ...(foundFingerprint !== undefined && { foundFingerprint }) },
      tokens: roughTokens(text),
      // A source that gives both the same time has not measured the call.
      durationMs: asAmount(step.durationMs === undefined && time !== null ? time - call.time || null : step.durationMs),
    });
  }
}

import type { ContextItem, ReplyBlock } from '../../shared/events/conversation.ts';
import type { RemovedResult, RunEvent, RunSetup } from '../../shared/events/events.ts';
import type { IgnoredBy } from '../../shared/events/handlers.ts';
import { isWritingPurpose } from '../../shared/events/long-output.ts';
import type { Provenance } from '../../shared/events/request.ts';
import { isWritingReply } from './long-output/replies.ts';
import { say } from './wording.ts';

/** A tool result that is in the context whole. */
export interface CarriedResult extends RemovedResult {
  /** Names it for `restore_result`. Some servers reuse call ids, so a repeated one gets its turn added. */
  restoreId: string;
}

/** The conversation as the model will next see it. It only grows, but for clearing and compaction. */
export class ModelContext {
  items: ContextItem[] = [];
  /** By the `seq` of each result. */
  readonly results = new Map<number, CarriedResult>();
  /** The `seq` of each cleared result, by the id in its stub. */
  readonly cleared = new Map<string, number>();
  /** What a fork put in place of a result, by its `seq`. */
  readonly corrected = new Map<number, string>();
  /** Recited for a call that has no reply yet. A later recitation replaces it, so that one is always last. */
  recitation: { text: string; source: Provenance } | null = null;
  private readonly usedCallIds = new Set<string>();
  private readonly personItems: ContextItem[] = [];
  private wording: Record<string, string> = {};
  private planInSystem = false;
  /** The `seq` of the last request for a self-check. */
  private checkAsked = 0;

  apply(event: RunEvent): void {
    const source = { seq: event.seq, turn: event.turn };
    switch (event.type) {
      case 'run_started':
        this.adopt(event.setup);
        this.addFromPerson({ kind: 'user', text: event.setup.goal, source });
        break;
      case 'run_forked':
        this.branch(event);
        break;
      case 'user_message':
        this.addFromPerson({ kind: 'user', text: event.text, source });
        break;
      case 'notice':
        // The request for a handover belongs to that one call. After a reply, only the user may speak.
        if (event.kind === 'compact') break;
        if (event.kind === 'self_check') this.checkAsked = event.seq;
        this.items.push({
          kind: this.endsWithReply() || isWritingPurpose(event.kind) ? 'user' : 'notice',
          text: event.text,
          source,
        });
        break;
      case 'recitation':
        if (this.planInSystem && this.recitation?.text !== event.text) this.dropReasoning();
        this.recitation = { text: event.text, source };
        break;
      case 'model_reply':
        if (event.purpose !== 'compaction') this.addReply(event);
        break;
      case 'tool_result':
        this.addResult(event);
        break;
      case 'clearing':
        this.clear(event.results);
        break;
      case 'compaction':
        for (const result of this.results.values()) this.cleared.set(result.restoreId, result.seq);
        this.results.clear();
        this.items = [...this.personItems, { kind: 'memory', text: event.text, source }];
        break;
      default:
        event satisfies IgnoredBy<'context'>;
    }
  }

  endsWithReply(): boolean {
    return this.items.at(-1)?.kind === 'assistant';
  }

  replyCount(): number {
    return this.items.filter((item) => item.kind === 'assistant').length;
  }

  stubFor(result: CarriedResult): string {
    return say(this.wording, 'cleared', { id: result.restoreId });
  }

  private adopt({ wording, settings }: RunSetup): void {
    this.wording = wording;
    this.planInSystem = settings.context_engineering.recitation_hook.inject_position === 'system';
  }

  private branch({ setup, corrections }: RunEvent<'run_forked'>): void {
    const wasInSystem = this.planInSystem;
    this.adopt(setup);
    this.recitation = null;
    for (const { result: seq, text, tokens } of corrections) {
      const result = this.results.get(seq);
      if (!result) continue;
      this.results.set(seq, { ...result, tokens });
      this.corrected.set(seq, text);
      this.items = this.items.map((item) =>
        item.kind === 'tool_result' && item.source.seq === seq ? { ...item, text, isError: false } : item,
      );
    }
    if (corrections.length > 0 || wasInSystem || this.planInSystem) this.dropReasoning();
  }

  private addFromPerson(item: ContextItem): void {
    this.personItems.push(item);
    this.items.push(item);
  }

  private addReply(event: RunEvent<'model_reply'>): void {
    const { reply, seq, turn } = event;
    if (event.purpose === 'self_check') {
      const text = say(this.wording, 'selfCheckAsked');
      this.items = this.items.map((item) => (item.source.seq === this.checkAsked ? { ...item, text } : item));
    }
    if (!this.planInSystem) {
      if (this.recitation) this.items.push({ kind: 'recitation', ...this.recitation });
      this.recitation = null;
    }
    const { blocks, native } = reply;
    if (isWritingReply(event)) this.items.push(standIn(this.wording, event));
    else this.items.push({ kind: 'assistant', blocks, native, keepReasoning: true, source: { seq, turn } });
  }

  private addResult({ seq, turn, callId, name, text, outcome, effect, tokens }: RunEvent<'tool_result'>): void {
    const fromMemory = effect.memoryRead !== undefined;
    const isError = outcome !== 'ok';
    this.items.push({ kind: 'tool_result', callId, name, text, isError, fromMemory, source: { seq, turn } });
    const restoreId = this.usedCallIds.has(callId) ? `${callId}@${turn}` : callId;
    this.usedCallIds.add(callId);
    this.results.set(seq, { seq, turn, name, source: effect.read ?? null, tokens, findings: [], restoreId });
  }

  private clear(removed: readonly RemovedResult[]): void {
    const seqs = new Set(removed.map((result) => result.seq));
    const lastReply = this.items.findLastIndex((item) => item.kind === 'assistant');
    this.items = this.items.flatMap((item, index): ContextItem[] => {
      if (item.kind === 'recitation' || item.kind === 'notice') return index < lastReply ? [] : [item];
      const result = seqs.has(item.source.seq) && this.results.get(item.source.seq);
      if (item.kind !== 'tool_result' || !result) return [item];
      this.results.delete(result.seq);
      this.cleared.set(result.restoreId, result.seq);
      return [{ ...item, text: this.stubFor(result) }];
    });
    this.dropReasoning();
  }

  /** Reasoning is signed together with all that came before it, so editing history voids it. */
  private dropReasoning(): void {
    this.items = this.items.map((item) => (item.kind === 'assistant' ? { ...item, keepReasoning: false } : item));
  }
}

/**
 * What the context keeps of a segment or a self-check, whose anchor or verdict comes with the next request. No request
 * ever held the reply itself, so leaving it out costs no cache.
 */
function standIn(wording: Record<string, string>, { purpose, seq, turn }: RunEvent<'model_reply'>): ContextItem {
  const blocks: ReplyBlock[] = [
    { type: 'text', text: say(wording, purpose === 'segment' ? 'segmentSaved' : 'checkSaved') },
  ];
  return { kind: 'assistant', blocks, native: null, keepReasoning: false, source: { seq, turn } };
}

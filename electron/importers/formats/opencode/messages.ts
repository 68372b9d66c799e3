import { msg } from '../../../../shared/base/messages.ts';
import { asText, type JsonObject, jsonText } from '../../../platform/json.ts';
import type { ReadContext } from '../../contract/format.ts';
import type { Step, StepHeader, StepName } from '../../contract/steps.ts';
import { stopped } from '../common/endings.ts';
import { failureOf } from './failure.ts';
import { type ReplyContext, replySteps } from './reply.ts';
import { nameOfFile } from './tools.ts';
import type { Entry, OpenCodeMessage, Transcript } from './transcript.ts';

const USER_PARTS = new Set<unknown>(['text', 'file', 'agent', 'subtask', 'compaction']);

/** Turns any one of a session's messages into steps, with no need to have seen those before it. */
export class Messages implements ReplyContext {
  readonly version: string | undefined;
  readonly context: Pick<ReadContext, 'warn'>;
  private readonly agent: string | undefined;
  private readonly entries = new Map<unknown, Entry & { callKey: string }>();
  private readonly strange = new Set<string>();

  constructor({ id, run, info, entries }: Transcript, context: Pick<ReadContext, 'warn'>) {
    this.version = asText(info.version);
    this.context = context;
    this.agent = id === run ? undefined : id;
    const seen = new Map<number | null, number>();
    for (const entry of entries) {
      // A fork gives its copies new ids, and keeps their times.
      const twins = seen.get(entry.time) ?? 0;
      seen.set(entry.time, twins + 1);
      this.entries.set(entry.id, { ...entry, callKey: `${this.agent ?? ''} ${entry.time ?? entry.id} ${twins}` });
    }
  }

  stepsOf({ id, time }: Entry, message: OpenCodeMessage): Step[] {
    const { info, parts } = message;
    const at = { key: id, time, agent: this.agent };
    switch (info.role) {
      case undefined:
        return [];
      case 'user':
        return this.userSteps(parts, at);
      case 'assistant':
        return replySteps(message, { ...at, key: this.entries.get(id)?.callKey ?? id }, this);
      case 'idle':
        if (info.outcome === 'interrupted') return [stopped(at)];
        return info.outcome === 'failed'
          ? [{ type: 'ending', ...at, status: 'failed', message: failureOf(info.error).message }]
          : [];
      default:
        return [this.unknown(info, String(info.role), at)];
    }
  }

  /** OpenCode 1 says it in the message that asked for the summary. */
  keptBy({ keeps, parentID }: JsonObject): StepName | undefined {
    const asked = this.entries
      .get(parentID)
      ?.load()
      .parts.find(({ type }) => type === 'compaction');
    const entry = this.entries.get(keeps ?? asked?.tail_start_id);
    if (!entry) return undefined;
    const { info, parts } = entry.load();
    if (info.role === 'assistant') return { type: 'model_call', key: `${entry.callKey} 0` };
    const [first] = this.userSteps(parts, { key: entry.id });
    return first && { type: first.type, key: first.key };
  }

  unknown(record: JsonObject, kind: string, at: StepHeader): Step {
    if (!this.strange.has(kind))
      this.context.warn(
        msg`It has records of the unknown kind “${kind}”, perhaps from a newer OpenCode. They are shown as they are.`,
      );
    this.strange.add(kind);
    return { type: 'unknown', ...at, kind, json: jsonText(record) };
  }

  private userSteps(parts: readonly JsonObject[], at: StepHeader): Step[] {
    const typed: string[] = [];
    const added: Step[] = [];
    for (const [index, part] of parts.entries()) {
      const text = asText(part.type === 'subtask' ? part.prompt : part.text);
      const header = { ...at, key: `${at.key} ${index}` };
      if (part.type && !USER_PARTS.has(part.type)) added.push(this.unknown(part, String(part.type), header));
      else if (part.type === 'file') typed.push(nameOfFile(part));
      // The model is never shown a part that is ignored.
      else if (!text || part.ignored === true) continue;
      else if (part.synthetic === true)
        added.push({ type: 'context', ...header, label: asText(part.label) ?? 'Reminder', text });
      else typed.push(text);
    }
    return typed.length > 0 ? [{ type: 'message', ...at, text: typed.join('\n\n') }, ...added] : added;
  }
}

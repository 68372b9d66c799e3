import { asObject, asText, isObject, type JsonObject } from '../../../platform/json.ts';
import type { LineReader, ReadContext, Step } from '../../contract/format.ts';
import { asMoment } from '../common/figures.ts';
import { readPrinted } from '../common/job-log.ts';
import { digest } from '../common/keys.ts';
import { failureOf } from './failure.ts';
import { Messages } from './messages.ts';

export function isPrintedLine(record: unknown): boolean {
  const { type, sessionID, part, error } = asObject(record);
  const isEvent = /^(step_start|step_finish|text|reasoning|tool_use|error)$/.test(String(type));
  return isEvent && /^ses/.test(String(sessionID)) && (isObject(part) || isObject(error));
}

/**
 * The output of `opencode run --format json`: the parts of the main agent's replies, with no prompt and no model. So it is
 * an outline, which gives way to the store or an export.
 */
export class Printed implements LineReader<never> {
  private session = '';
  private call: { id: string; time: number | null; parts: JsonObject[] } | null = null;
  private given = 0;

  constructor(private readonly context: ReadContext) {}

  record(value: unknown): void {
    const { type, timestamp, sessionID, part: given, error } = asObject(value);
    const [part, time] = [asObject(given), asMoment(timestamp)];
    if (typeof sessionID !== 'string') return;
    // A call that is tried again begins again, within the same message.
    if (
      sessionID !== this.session ||
      type === 'error' ||
      (type === 'step_start' && part.messageID !== this.call?.parts[0]?.messageID)
    )
      this.finish();
    this.session = sessionID;
    this.context.run({ key: sessionID });
    if (type === 'error')
      this.give([{ type: 'model_error', key: digest(value), time, model: null, failure: failureOf(error) }]);
    if (!isObject(given)) return;
    this.call ??= { id: asText(part.id) ?? digest(value), time, parts: [] };
    this.call.parts.push(part);
    if (type === 'step_finish') this.finish(time ?? 0);
  }

  /** A job's log has the client's error stream in it too. */
  other(text: string): boolean {
    return readPrinted(text, (event) => this.record(event));
  }

  pause(): null {
    return null;
  }

  end(): void {
    const { given } = this;
    this.give(this.stepsOfCall());
    this.given = given;
  }

  private finish(completed?: number): void {
    this.give(this.stepsOfCall(completed));
    this.call = null;
  }

  private stepsOfCall(completed?: number): Step[] {
    const { call, session: id } = this;
    if (!call) return [];
    const message = { info: { role: 'assistant', time: { created: call.time, completed } }, parts: call.parts };
    const messages = new Messages({ id, run: id, info: {}, entries: [] }, this.context);
    return messages.stepsOf({ id: call.id, time: call.time, load: () => message }, message);
  }

  private give(steps: readonly Step[]): void {
    for (const step of steps) this.context.step({ ...step, outline: ++this.given });
  }
}

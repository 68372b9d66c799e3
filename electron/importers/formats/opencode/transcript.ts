import { msg } from '../../../../shared/base/messages.ts';
import { asObject, asText, type JsonObject, parseJson } from '../../../platform/json.ts';
import type { StoreContext, StoredSession } from '../../contract/format.ts';
import { asMoment } from '../common/figures.ts';

const REVISIONS = 2 ** 40;

/** A message as OpenCode 1 has it. Those of OpenCode 2 are put in this shape too. */
export interface OpenCodeMessage {
  info: JsonObject;
  parts: JsonObject[];
}

/** A message that has not been loaded, since following needs only the last few. */
export interface Entry {
  id: string;
  time: number | null;
  load(): OpenCodeMessage;
}

/** One session, from whichever store or export. A subagent's is one of its own. */
export interface Transcript {
  id: string;
  /** The id of the session at the top, whose run it is part of. */
  run: string;
  /** With the names that an export gives its fields. */
  info: JsonObject;
  entries: Entry[];
  /** The instruction files in its system prompt, where the store keeps them. */
  instructions?: JsonObject[];
  /** The client's own sums for the run, where they hold calls that no message has. */
  totals?: JsonObject;
}

/** A session's `changedAt` and `revision`, from the time and size of each record that may have changed. */
export function changeOf(
  records: readonly { time: number; size: number }[],
): Pick<StoredSession, 'changedAt' | 'revision'> {
  return {
    changedAt: records.reduce((latest, { time }) => Math.max(latest, time), 0),
    revision: 1 + records.reduce((sum, { time, size }) => (sum * 31 + Math.round(time) + size) % REVISIONS, 0),
  };
}

export function createdAt(record: JsonObject): number | null {
  return asMoment(asObject(record.time).created);
}

export function idOf(record: JsonObject): string {
  return asText(record.id) ?? '';
}

/** Follows `parentOf` to the top, and stops where damage makes it go in a circle. */
export function topOf(id: string, parentOf: (id: string) => string | null | undefined): string {
  const seen = new Set<string>();
  let top = id;
  for (let next: string | null | undefined = id; next && !seen.has(next); next = parentOf(top)) {
    top = next;
    seen.add(top);
  }
  return top;
}

/** Empty, with a warning, where the record is damaged. */
export function recordIn(json: unknown, name: string, context: StoreContext): JsonObject {
  try {
    return asObject(parseJson(context.mask(String(json))));
  } catch {
    context.warn(msg`Skipped ${name}, which is not valid JSON.`);
    return {};
  }
}

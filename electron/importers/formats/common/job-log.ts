import { extname } from 'node:path';
import type { JsonObject } from '../../../platform/json.ts';
import type { FileHead } from '../../contract/format.ts';
import { objectIn } from './attempt.ts';

// What a client prints as JSON is saved along with its error stream, and often by a CI service.

/** Such a service puts the time before each line, and may put the job and the step before that. */
const STAMP = /^(?:[^\t{]*\t){0,2}\ufeff?\[?(\d{4}-\d\d-\d\dT[\d:.]+Z)\]? (?=\{)/;
const LOG_ENDING = /^(?:\.(?:jsonl?|ndjson|log|txt|out|stdout|zst))?$/i;

/** Code and documents quote such output too, so among other lines it counts only in a file that is named like a log. */
export function isNamedLikeLog(path: string): boolean {
  return LOG_ENDING.test(extname(path));
}

/** Whether the file has an event that `isOwn` knows. Only lines that match `hint` are parsed. */
export function printsEvent({ path, text }: FileHead, hint: RegExp, isOwn: (event: JsonObject) => boolean): boolean {
  const lines = text.trimStart().split('\n', isNamedLikeLog(path) ? undefined : 1);
  return lines.some((line) => hint.test(line) && isOwn(objectIn(withoutStamp(line)) ?? {}));
}

/** Gives `record` the event in a line that is not JSON as it stands. False for a broken event, which is damage. */
export function readPrinted(line: string, record: (event: JsonObject, text: string) => void): boolean {
  const text = withoutStamp(line);
  const event = objectIn(text);
  if (event) record(event, text);
  return event !== undefined || !text.startsWith('{"');
}

export function stampOf(line: string): number | null {
  return Date.parse(STAMP.exec(line)?.[1] ?? '') || null;
}

function withoutStamp(line: string): string {
  return line.replace(STAMP, '').trim();
}

import type { Step } from '../../contract/format.ts';
import { stopped } from '../common/endings.ts';

const STATUS = /(?:"code":\s*|status:? |^)([45]\d\d)\b/i;
const STATUS_NAMES: [RegExp, number][] = [
  [/RESOURCE_EXHAUSTED|Too Many Requests|exhausted your|quota/i, 429],
  [/UNAUTHENTICATED/, 401],
  [/PERMISSION_DENIED/, 403],
  [/NOT_FOUND/, 404],
  [/INVALID_ARGUMENT|FAILED_PRECONDITION|Bad Request/, 400],
];

/** What the client tells the person after it has compacted by itself. */
export const COMPACTED = /^Context compressed from|A compressed context will be sent/;

/** Notices are for the person, and never reach the model. Only those that say how a request ended give a step. */
export function stepOfNotice(text: string, at: Pick<Step, 'key' | 'time'>, model: string | null): Step | null {
  if (/^(?:Request cancelled|User cancelled the request)\./.test(text)) return stopped(at);
  if (!text.startsWith('[API Error: ')) return null;
  const message = text.slice('[API Error: '.length).replace(/\](?=\n[A-Z]|$)/, '');
  const status = Number(STATUS.exec(message)?.[1] ?? STATUS_NAMES.find(([name]) => name.test(message))?.[1]) || null;
  return { type: 'model_error', ...at, model, failure: { message, status } };
}

import type { ModelFailure } from '../../../../shared/events/conversation.ts';
import { asCount, asObject, asText } from '../../../platform/json.ts';
import type { StepData } from '../../contract/format.ts';
import { objectIn } from '../common/attempt.ts';

const KINDS = new Map<unknown, ModelFailure['kind']>([
  ['usage_limit_exceeded', 'quota'],
  ['context_window_exceeded', 'context_overflow'],
  ['unauthorized', 'auth'],
  ['bad_request', 'bad_request'],
]);

/** From an `error` event, or from the `error` of a task's end. Its message may be the server's whole answer. */
export function failureOf(error: unknown): StepData['model_error']['failure'] {
  const { message: given, codex_error_info: info } = asObject(error);
  const text = asText(given) || asText(error) || 'Codex recorded an error without a message.';
  const answer = asObject(objectIn(text)?.error);
  const status =
    asCount(asObject(Object.values(asObject(info))[0]).http_status_code) ??
    asCount(Number(/\b(?:unexpected status|last status:) (\d{3})\b/.exec(text)?.[1]));
  const kind = KINDS.get(info) ?? (answer.type === 'invalid_request_error' ? 'bad_request' : undefined);
  return { message: asText(answer.message) || text, status, kind };
}

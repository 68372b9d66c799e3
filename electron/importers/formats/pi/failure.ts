import type { ModelFailure } from '../../../../shared/events/conversation.ts';
import { asObject, asText } from '../../../platform/json.ts';
import type { StepData } from '../../contract/format.ts';
import { objectIn } from '../common/attempt.ts';

const STATUS = /^(?:[\w ]{0,40}(?:\(|: ))?([45]\d\d)\b/;
const KINDS: [RegExp, ModelFailure['kind']][] = [
  [/prompt is too long|context.(?:length|window)|token count.{0,40}exceeds/i, 'context_overflow'],
  [/usage limit|insufficient.quota|credit balance/i, 'quota'],
  [/^terminated|stream ended|ended (?:before|without)/i, 'incomplete_stream'],
  [/^(?:connection error|fetch failed|request timed out)/i, 'network'],
];

/** pi keeps the words of the provider's SDK, which often are a status and then the server's whole answer. */
export function failureOf(error: unknown): StepData['model_error']['failure'] {
  const text = asText(error) || 'pi recorded an error without a message.';
  const status = Number(STATUS.exec(text)?.[1]) || null;
  return { message: messageIn(text) || text, status, kind: KINDS.find(([pattern]) => pattern.test(text))?.[1] };
}

function messageIn(text: string): string | undefined {
  const answer = objectIn(text.slice(Math.max(0, text.indexOf('{'))));
  return asText(asObject(answer?.error ?? answer).message);
}

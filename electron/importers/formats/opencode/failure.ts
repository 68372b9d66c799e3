import type { ModelFailure } from '../../../../shared/events/conversation.ts';
import { asCount, asObject, asText } from '../../../platform/json.ts';
import type { StepData } from '../../contract/steps.ts';

const KINDS: [RegExp, ModelFailure['kind']][] = [
  [/auth/i, 'auth'],
  [/overflow/i, 'context_overflow'],
  [/quota/i, 'quota'],
  [/rate.?limit/i, 'rate_limit'],
  [/transport/i, 'network'],
];

/** OpenCode 1 names an error and has the rest under `data`; OpenCode 2 gives it a type. */
function nameOf(error: unknown): string {
  const { name, type } = asObject(error);
  return asText(name ?? type) ?? '';
}

export function isAbort(error: unknown): boolean {
  return /abort|interrupt/i.test(nameOf(error));
}

export function failureOf(error: unknown): StepData['model_error']['failure'] {
  const { message, status, statusCode } = { ...asObject(error), ...asObject(asObject(error).data) };
  return {
    message: asText(message) || asText(error) || nameOf(error) || 'OpenCode recorded an error without a message.',
    status: asCount(statusCode ?? status),
    kind: KINDS.find(([pattern]) => pattern.test(nameOf(error)))?.[1],
  };
}

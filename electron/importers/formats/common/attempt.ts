import { asObject, type JsonObject, parseJson } from '../../../platform/json.ts';

/** Undefined where it throws. Other programs' files come and go, and their JSON may be cut short. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Undefined unless the text is a JSON object from its first character on. */
export function objectIn(text: string): JsonObject | undefined {
  return text.startsWith('{') ? attempt(() => asObject(parseJson(text))) : undefined;
}

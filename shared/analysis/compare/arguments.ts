import { isObject } from '../../base/json.ts';

const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.]{15,}(?:e[+-]?\d+)?/gi;
// A private-use character, which sets a number kept as text apart from a string of the same digits.
const NUMBER_MARK = '\ue000';

/** A call's arguments with keys sorted at every depth. Malformed ones come back as the text that they are. */
function sortedArguments(json: string): unknown {
  // Parsing would round a long number, and so make two ids equal.
  const exact = /[\d.]{16}/.test(json)
    ? json.replace(STRING_OR_LONG_NUMBER, (token) => (token.startsWith('"') ? token : `"${NUMBER_MARK}${token}"`))
    : json;
  try {
    return JSON.parse(exact.trim() || '{}', (_, value) =>
      isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
    );
  } catch {
    return json;
  }
}

/** The same text for the same arguments, whatever their key order, spacing and escapes. */
export function canonicalArguments(json: string): string {
  return JSON.stringify(sortedArguments(json));
}

/** One argument after another, with text on lines of its own so that it can be diffed. */
export function argumentLines(json: string): string {
  const values = sortedArguments(json);
  if (!isObject(values)) return json;
  const shown = (value: unknown): string => {
    if (typeof value !== 'string') return ` ${JSON.stringify(value)}`;
    return value.includes('\n') ? `\n${value}` : ` ${value}`;
  };
  return Object.entries(values)
    .map(([name, value]) => `${name}:${shown(value).replaceAll(NUMBER_MARK, '')}`)
    .join('\n');
}

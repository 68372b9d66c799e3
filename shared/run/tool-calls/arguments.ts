import { fieldsOf, tryParse } from '../../base/json.ts';
import { withPlainLineEnds } from '../../base/text/line-ends.ts';

/** A tool call, ours or another agent's, of which only the name and arguments are sure to be known. */
export interface NamedCall {
  name: string;
  arguments: string;
}

export type Arguments = Record<string, unknown>;

/** Free text is given as `text`. */
export function argumentsOf(json: string): Arguments {
  const value = tryParse(json);
  if (value === undefined) return { text: json };
  return typeof value === 'string' ? { text: value } : fieldsOf(value);
}

/** The first that is text. */
export function textOf(...values: unknown[]): string | undefined {
  const text = values.find((value) => typeof value === 'string');
  return text === undefined ? undefined : withPlainLineEnds(text);
}

/** The first that is a whole number, which a model may write as text. */
export function numberOf(...values: unknown[]): number | undefined {
  const found = values.find((value) => Number.isInteger(value) || (typeof value === 'string' && /^\d+$/.test(value)));
  return found === undefined ? undefined : Number(found);
}

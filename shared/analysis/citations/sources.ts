import { addToGroup } from '../../base/collections.ts';
import { untrustedPart } from '../../base/untrusted.ts';
import type { RunEvent } from '../../events/events.ts';
import { inventedPathIn } from '../../run/invented-path.ts';
import { unbatched } from '../../run/reader/unfold.ts';
import { valuesIn } from './figures.ts';
import type { SourceExcerpt } from './types.ts';

/** What one tool result showed the model of one source. */
export interface SourceReading {
  seq: number;
  turn: number;
  text: string;
  flat?: string;
  values?: Set<number>;
}

const CONTEXT = 320;
const LONGEST_MATCH = 1200;
const SIGNIFICANT = /\p{L}+|(?:(?<![\p{L}\p{N}-])[-−])?\p{N}+(?:[.,]\p{N}+)*|[%\p{Sc}]/gu;
const GAP = /…|\.\.\.|\[[^\]]*\]/;
const CASED_START = /^[\p{Lu}\p{Ll}]/u;
const CASED_END = /[\p{Lu}\p{Ll}]$/u;

/** All that a run was shown of each source. A search shows only its hits. */
export class ShownSources {
  private readonly readings = new Map<string, SourceReading[]>();

  constructor(results: Iterable<RunEvent<'tool_result'>>) {
    for (const { call: seq, turn, text, outcome, effect } of [...results].flatMap(unbatched)) {
      if (outcome !== 'ok' || effect.read === undefined) continue;
      const body = untrustedPart(text) ?? text.slice(text.indexOf('\n') + 1).replace(/\nNext: .*$/, '');
      const parts = partsOf(effect.read, body);
      // A model that read a file by a path of its own invention may cite it by that path.
      const invented = inventedPathIn(text);
      if (invented && !effect.read.startsWith('search:')) parts.push([invented, body]);
      for (const [name, shown] of parts) addToGroup(this.readings, plainName(name), { seq, turn, text: shown });
    }
  }

  /** `source` is as a finding gives it: perhaps with a line, a page, a title or a second source beside it. */
  named(source: string): SourceReading[] {
    const whole = source.replace(/(?:[:#]L?\d+(?:[–,-]\s?L?\d+)*|,? \(?(?:lines?|pages?|pp?\.) ?\d.*)$/, '');
    const words = source.split(/[\s;<>()[\]`"]+/).map((word) => word.replace(/(?::\d+(?:[–-]\d+)?)?[.,]?$/, ''));
    const names = new Set([source, whole, ...words].map(plainName));
    return [...names].flatMap((name) => this.readings.get(name) ?? []);
  }
}

function partsOf(read: string, body: string): [name: string, text: string][] {
  if (read.startsWith('search:web:')) {
    const hits = body.split(/\n(?=\d+\. )/).map((hit): [string, string] => [hit.split('\n')[1] ?? '', hit]);
    return hits.filter(([url]) => url);
  }
  if (read.startsWith('search:'))
    return [...body.matchAll(/^(.+?):\d+: (.*)$/gm)].map((hit) => [`${hit[1]}`, `${hit[2]}`]);
  const other = /^mcp:[^:]*:(.+)/.exec(read)?.[1] ?? /^Redirected to (\S+)/.exec(body)?.[1];
  return (other ? [read, other] : [read]).map((name) => [name, body]);
}

function plainName(name: string): string {
  return name.trim().replace(/^https?:\/\/|^\.\/|\/?(?:#.*)?$/g, '');
}

/** Letters, numbers and their signs only, so that wrapping, case, emphasis and kinds of quotation mark do not matter. */
function flatten(text: string): string {
  return (text.match(SIGNIFICANT) ?? []).map(flatWord).join('');
}

/** A number is fenced in, so that "costs 12" is not found in "costs 120". */
function flatWord(word: string): string {
  return /\p{N}/u.test(word) ? `<${word.replace('−', '-')}>` : word.toLowerCase();
}

/** Where a quotation is. Its parts on either side of an ellipsis must come in order. */
export function findQuotation(readings: readonly SourceReading[], quotation: string): SourceExcerpt | null {
  const parts = quotation.split(GAP).map(flatten).filter(Boolean);
  const [first] = parts;
  if (!first) return null;
  for (const reading of readings) {
    reading.flat ??= flatten(reading.text);
    const { flat } = reading;
    let end = 0;
    const found = parts.every((part) => {
      const at = flat.indexOf(part, end);
      end = at + part.length;
      return at !== -1;
    });
    if (!found) continue;
    const start = flat.indexOf(first);
    return passageOf(reading, offsetOf(reading.text, start), offsetOf(reading.text, end - 1) + 1, true);
  }
  return null;
}

/** Where a whole claim is, with no gap, and with no word of the source cut in two. */
export function findClaim(readings: readonly SourceReading[], claim: string): SourceExcerpt | null {
  const passage = GAP.test(claim) ? null : findQuotation(readings, claim);
  const cutsWord = passage && (CASED_END.test(passage.before) || CASED_START.test(passage.after));
  return cutsWord ? null : passage;
}

export function valuesRead(reading: SourceReading): Set<number> {
  reading.values ??= valuesIn(reading.text);
  return reading.values;
}

/** The line that has most of a text's words. */
export function closestLine(readings: readonly SourceReading[], text: string): SourceExcerpt | null {
  const words = [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]{3,}|\d+/gu))];
  let best: { reading: SourceReading; from: number; to: number; score: number } | null = null;
  for (const reading of readings) {
    for (const { 0: line, index: from } of reading.text.matchAll(/.+/g)) {
      const lower = line.toLowerCase();
      const score = words.filter((word) => lower.includes(word)).length;
      if (!best || score > best.score) best = { reading, from, to: from + line.length, score };
    }
  }
  return best && passageOf(best.reading, best.from, best.to, false);
}

function offsetOf(text: string, flatOffset: number): number {
  let seen = 0;
  for (const { 0: word, index } of text.matchAll(SIGNIFICANT)) {
    const { length } = flatWord(word);
    if (seen + length > flatOffset) return index + Math.min(flatOffset - seen, word.length - 1);
    seen += length;
  }
  return text.length;
}

function passageOf({ seq, turn, text }: SourceReading, from: number, end: number, exact: boolean): SourceExcerpt {
  const to = Math.min(end, from + LONGEST_MATCH);
  const before = text.slice(Math.max(0, from - CONTEXT), from);
  const after = text.slice(to, to + CONTEXT);
  return {
    ...{ seq, turn, exact, match: text.slice(from, to) },
    before: from > CONTEXT ? before.replace(/^\S{0,30}\s*/, '…') : before,
    after: to + CONTEXT < text.length ? after.replace(/\s*\S{0,30}$/, '…') : after,
  };
}

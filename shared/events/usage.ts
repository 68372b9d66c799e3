import type { z } from 'zod';
import type { usage } from './cost.ts';

/** One call's tokens, in the same shape for every provider. `null` is unknown, never zero. */
export type Usage = z.infer<typeof usage>;

export const TOKEN_KINDS = ['input', 'cacheRead', 'cacheWrite', 'output'] as const;
export type TokenKind = (typeof TOKEN_KINDS)[number];
export type TokenTotals = Record<TokenKind, number | null>;

export const TOKEN_LABELS: Record<TokenKind, string> = {
  input: 'Uncached input',
  cacheRead: 'Cache read',
  cacheWrite: 'Cache write',
  output: 'Output',
};

export const UNKNOWN_USAGE: Usage = {
  input: null,
  cacheRead: null,
  cacheWrite: null,
  cacheWriteLong: null,
  output: null,
  reasoning: null,
};

export const NO_TOKENS: TokenTotals = { input: null, cacheRead: null, cacheWrite: null, output: null };

/** The sum of what is known, or null where neither is. */
export function addKnown(a: number | null, b: number | null): number | null {
  return a === null && b === null ? null : (a ?? 0) + (b ?? 0);
}

export function addTokens(a: TokenTotals, b: TokenTotals): TokenTotals {
  return {
    input: addKnown(a.input, b.input),
    cacheRead: addKnown(a.cacheRead, b.cacheRead),
    cacheWrite: addKnown(a.cacheWrite, b.cacheWrite),
    output: addKnown(a.output, b.output),
  };
}

/** All the tokens that the model was sent, cached or not. */
export function promptTokens(usage: TokenTotals): number | null {
  return usage.input === null ? null : usage.input + (usage.cacheRead ?? 0) + (usage.cacheWrite ?? 0);
}

/** The share of the prompt that was read from the cache, from 0 to 1. */
export function cachedShare(usage: TokenTotals): number | null {
  const prompt = promptTokens(usage);
  return prompt && usage.cacheRead !== null ? usage.cacheRead / prompt : null;
}

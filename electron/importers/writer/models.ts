import type { Price } from '../../../shared/events/cost.ts';
import type { ModelSpec, ProviderId } from '../../../shared/events/models.ts';
import { PRESETS } from '../../providers/presets.ts';
import { findPrice } from '../../providers/pricing/lookup.ts';
import { pricesStamp, type StoredPrices, storedPrices } from '../../store/prices.ts';
import type { Store } from '../../store/store.ts';

const DAY_MS = 86_400_000;
const MAKERS: [RegExp, ProviderId][] = [
  [/^claude/i, 'anthropic'],
  [/^(gpt-(?!oss)|chatgpt|codex|o\d(-|$))/i, 'openai'],
  [/^gemini/i, 'gemini'],
  [/^deepseek/i, 'deepseek'],
];
/** As gateways and libraries write it before a model's id. */
const MAKER_PREFIX = /^(.*\/models\/|(anthropic|openai|google|gemini|vertex_ai|deepseek|models)[/:])/i;

export interface PricedModel {
  model: ModelSpec;
  price: Price | null;
  /** Another model's price on the same day. */
  priceOf(model: string): Price | null;
}

/** Finds each model's list price on the day of a call. A log names no address, so the maker's own price is taken. */
export class PriceBook {
  private stamp: string;
  private stored: StoredPrices;
  private readonly known = new Map<string, PricedModel>();

  constructor(private readonly store: Store) {
    this.stamp = pricesStamp(store);
    this.stored = storedPrices(store);
  }

  /** Takes up what any process has changed since. */
  refresh(): void {
    const stamp = pricesStamp(this.store);
    if (stamp === this.stamp) return;
    this.stamp = stamp;
    this.stored = storedPrices(this.store);
    this.known.clear();
  }

  at(named: string | ModelSpec | null, time: number): PricedModel {
    const name = typeof named === 'string' ? named : JSON.stringify(named);
    const key = `${Math.floor(time / DAY_MS)} ${name}`;
    let found = this.known.get(key);
    if (!found) {
      const given = typeof named === 'object' && named;
      const model = given || specOf(named ? name : 'unknown model');
      const seller = given || { ...model, baseUrl: PRESETS[model.provider].baseUrl };
      const price = findPrice(seller, new Date(time), this.stored.overrides, this.stored.fetched);
      found = { model, price, priceOf: (other) => this.at(other, time).price };
      this.known.set(key, found);
    }
    return found;
  }
}

function specOf(named: string): ModelSpec {
  const id = named.replace(MAKER_PREFIX, '');
  const provider = MAKERS.find(([pattern]) => pattern.test(id))?.[1];
  const nowhere = { baseUrl: null, apiKeyEnv: null };
  if (named === 'offline') return { name: named, provider: named, id, protocol: PRESETS.offline.protocol, ...nowhere };
  if (!provider) return { name: named, provider: 'chat', id: named, protocol: 'chat', ...nowhere };
  return { name: `${provider}:${id}`, provider, id, protocol: PRESETS[provider].protocol, ...nowhere };
}

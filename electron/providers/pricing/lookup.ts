import type { ModelInfo, Provider } from '@pydantic/genai-prices';
import { msg, worded } from '../../../shared/base/messages.ts';
import { sourceOf } from '../../../shared/cost/price-call.ts';
import { own } from '../../../shared/cost/terms.ts';
import type { Price } from '../../../shared/events/cost.ts';
import type { ModelSpec } from '../../../shared/events/models.ts';
import type { PriceOverride } from '../../../shared/events/settings.ts';
import { addedPrice, withPeakDays, withTwelveHourWrites } from './additions.ts';
import { claudeTerms } from './claude-terms.ts';
import { gapsInId } from './clouds.ts';
import { BUNDLED_DATE, BUNDLED_LIST, listedPrice } from './listed-price.ts';
import { isOwnAddress, listedModel, modelAmong, namesOf, resellerOf, sellerOf } from './listing.ts';

const OFFLINE_WINDOW = 200_000;
const OFFLINE_PRICE: Price = {
  rates: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75, cacheWriteLong: null },
  tiers: [],
  hours: [],
  source: { kind: 'simulated', label: 'A simulated price; nothing is billed' },
};

/** A list that the person fetched. Its models were checked before they were stored. */
export interface FetchedList {
  time: number;
  modelsOf(seller: string): unknown[];
}

/**
 * The user's overrides, then a fetched list, then our additions, then the bundled list. Null where none of them knows
 * this very model.
 */
export function findPrice(
  spec: ModelSpec,
  at: Date,
  overrides: Record<string, PriceOverride>,
  fetched: FetchedList | null = null,
): Price | null {
  const listed = spec.provider === 'offline' ? OFFLINE_PRICE : listPrice(spec, at, fetched);
  const terms = spec.provider === 'anthropic' && !resellerOf(spec) ? claudeTerms(namesOf(spec.id).at(-1) ?? '') : {};
  const serverTools = (terms.serverTools ?? listed?.serverTools) && { ...terms.serverTools, ...listed?.serverTools };
  const beyondRates = { ...terms, ...(serverTools && { serverTools }) };
  const ids = [spec.id, spec.id.replace(/\[.*\]$/, '')];
  for (const key of [spec.name, ...ids.flatMap((id) => [`${spec.provider}:${id}`, id])]) {
    const override = own(overrides, key);
    if (override) return { ...overriddenPrice(key, override), ...beyondRates };
  }
  const gaps = gapsInId(spec.id);
  return listed && { ...listed, ...beyondRates, ...(gaps.length > 0 && { gaps }) };
}

/** Null for a local server, whose window is its own setting and not the model's. */
export function findContextWindow(spec: ModelSpec): number | null {
  if (spec.provider === 'offline') return OFFLINE_WINDOW;
  const seller = sellerOf(spec);
  return (seller && listedModel(seller, spec.id)?.context_window) ?? null;
}

/** US dollars for a million tokens; null where the list does not know the model at that address. */
export function embeddingPrice(spec: ModelSpec): number | null {
  const seller = sellerOf(spec);
  const prices = seller && listedModel(seller, spec.id)?.prices;
  const rate = (Array.isArray(prices) ? prices.at(-1)?.prices : prices)?.input_mtok;
  return typeof rate === 'number' ? rate : null;
}

function listPrice(spec: ModelSpec, at: Date, fetched: FetchedList | null): Price | null {
  for (const seller of [resellerOf(spec), sellerOf(spec)]) {
    const listed = seller && sellersPrice(seller, spec.id, at, fetched);
    if (!seller || !listed) continue;
    let price = seller.id === 'openai' ? withTwelveHourWrites(listed) : listed;
    if (seller.id === 'deepseek') price = withPeakDays(price, spec.id.toLowerCase(), at);
    if (isOwnAddress(seller, spec.baseUrl)) return price;
    const label = msg`${sourceOf(price)}; ${seller.name}'s own price, which this address may not charge`;
    return { ...price, source: worded({ ...price.source, label }) };
  }
  return null;
}

function sellersPrice(seller: Provider, id: string, at: Date, fetched: FetchedList | null): Price | null {
  const day = fetched ? new Date(fetched.time).toISOString().slice(0, 10) : '';
  // An upgrade may have brought a newer list than the fetched one.
  const newest = fetched && day >= BUNDLED_DATE && modelAmong(fetched.modelsOf(seller.id) as ModelInfo[], id);
  if (newest)
    return listedPrice(newest, at, worded({ kind: 'genai-prices', label: msg`genai-prices, fetched on ${day}` }));
  const model = listedModel(seller, id);
  const bundled = model && listedPrice(model, at, { kind: 'genai-prices', label: BUNDLED_LIST });
  return addedPrice(seller.id, namesOf(id)) ?? bundled;
}

function overriddenPrice(key: string, override: PriceOverride): Price {
  const { input, output } = override;
  return {
    rates: {
      input,
      output,
      cacheRead: override.cache_read ?? input,
      cacheWrite: override.cache_write ?? input,
      // Where writes have a rate of their own, long ones cost more than input by an amount that is not known.
      cacheWriteLong: override.cache_write_long ?? ((override.cache_write ?? input) > input ? null : input),
    },
    tiers: [],
    hours: [],
    source: worded({ kind: 'user', label: msg`Your price for ${key}` }),
  };
}

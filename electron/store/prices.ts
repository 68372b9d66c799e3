import type { PriceOverride } from '../../shared/events/settings.ts';
import { fetchedModels, type HasDatabase, priceOverrides, priceStatus } from './preferences.ts';

/** What the data folder knows of prices. The list is read one seller at a time, and only when one is asked for. */
export interface StoredPrices {
  overrides: Record<string, PriceOverride>;
  fetched: { time: number; modelsOf(seller: string): unknown[] } | null;
}

export function storedPrices(store: HasDatabase): StoredPrices {
  const time = priceStatus.get(store, 'fetched');
  const modelsOf = (seller: string): unknown[] => fetchedModels.get(store, seller) ?? [];
  return { overrides: priceOverrides.all(store), fetched: time ? { time: Date.parse(time), modelsOf } : null };
}

/** Differs whenever `storedPrices` would. */
export function pricesStamp(store: HasDatabase): string {
  return JSON.stringify([priceStatus.get(store, 'fetched'), priceOverrides.all(store)]);
}

export function putFetchedList(store: HasDatabase, models: ReadonlyMap<string, unknown[]>, time: Date): void {
  store.db.write(() => {
    for (const seller of Object.keys(fetchedModels.all(store))) fetchedModels.set(store, seller, null);
    for (const [seller, listed] of models) fetchedModels.set(store, seller, listed);
    priceStatus.set(store, 'fetched', time.toISOString());
  });
}

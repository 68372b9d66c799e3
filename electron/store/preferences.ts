import type { ArmedBreakpoints } from '../../shared/analysis/breakpoints.ts';
import type { StoredDraft } from '../../shared/api/drafts.ts';
import type { Activity } from '../../shared/events/activity.ts';
import type { PriceOverride } from '../../shared/events/settings.ts';
import type { Database } from './database.ts';

export type HasDatabase = { db: Database };

/** One kind of value in the `preferences` table. Its prefix is stored in people's data folders, so it never changes. */
class Preference<T> {
  constructor(readonly prefix: string) {}

  get({ db }: HasDatabase, key: string): T | undefined {
    const row = db.get<{ value: string }>('SELECT value FROM preferences WHERE name = ?', this.prefix + key);
    return row && JSON.parse(row.value);
  }

  all({ db }: HasDatabase): Record<string, T> {
    const rows = db.all<{ name: string; value: string }>(
      'SELECT name, value FROM preferences WHERE name >= ? AND name < ?',
      ...[this.prefix, `${this.prefix}\u{10ffff}`],
    );
    return Object.fromEntries(rows.map(({ name, value }) => [name.slice(this.prefix.length), JSON.parse(value)]));
  }

  /** Null removes it. */
  set({ db }: HasDatabase, key: string, value: T | null): void {
    const name = this.prefix + key;
    if (value === null) db.run('DELETE FROM preferences WHERE name = ?', name);
    else db.run('INSERT OR REPLACE INTO preferences (name, value) VALUES (?, ?)', name, JSON.stringify(value));
  }
}

/** The window's layout and choices, which are all that the page may set freely. */
export const windowPreferences = new Preference<unknown>('window:');
/** Typing that has not been saved or sent, by run and name. */
export const drafts = new Preference<StoredDraft>('draft:');
/** The port that `serve` last chose. Its one key is empty. */
export const servedPort = new Preference<number>('served-port');
/** The person's own prices, by model. */
export const priceOverrides = new Preference<PriceOverride>('price:');
/** By seller, the models of the price list that the person fetched. */
export const fetchedModels = new Preference<unknown[]>('price-list:');
/** Under `fetched`, when that was. Under `applied`, the prices that every run was last brought to. */
export const priceStatus = new Preference<string>('price-status:');
/** By a settings file's path, the hash of the text that the person trusted. */
export const trustedSettings = new Preference<string>('trusted:');
/** By a plan's path, the run that last worked in its memory folder, and so the one whose files those are. */
export const memoryOwners = new Preference<string>('memory-owner:');
/** By a planning folder's path, its run. A run that was read from a file has no entry, and so is never watched. */
export const planningFolderRuns = new Preference<string>('planning-folder:');
/** The folders of other agents' sessions that the person has allowed to be read. Its one key is empty. */
export const allowedSessionRoots = new Preference<string[]>('following:allowed');
/** By path, a session from when it is first followed until its last reading, which a quit or a crash may put off. */
export const unfinishedSessions = new Preference<true>('following:unfinished:');
/** By a recorded conversation's key, what the proxy knows its next call by, and the tools that it awaits. */
export const proxyConversations = new Preference<{
  time: number;
  marks: string[];
  awaited: { key: string; callId: string; name: string }[];
}>('proxy-conversation:');
/** Marks a run while it is being written, so that what a killed import leaves is never taken for the whole. */
export const unfinishedImports = new Preference<true>('importing:');
/** By run, what pauses it by itself. */
export const armedBreakpoints = new Preference<ArmedBreakpoints>('breakpoints:');
/** By run, what its client was last seen doing. */
export const clientActivities = new Preference<Activity>('activity:');
/** By experiment, a request to stop. It goes through the store so that any process can ask. */
export const experimentStops = new Preference<true>('experiment-stop:');

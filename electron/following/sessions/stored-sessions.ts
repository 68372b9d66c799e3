import { existsSync, statSync } from 'node:fs';
import { messageOf, UserError } from '../../../shared/base/errors.ts';
import { msg, type Words } from '../../../shared/base/messages.ts';
import type { StoredSession, StoreFormat } from '../../importers/contract/format.ts';
import { addressOf } from '../../importers/files/session-address.ts';

const SETTING_UP_MS = 30_000;

interface Listed {
  format: StoreFormat;
  stamp: string;
  addresses: string[];
}

/** The sessions in clients' stores, by their addresses. A store is opened only when it has changed. */
export class StoredSessions {
  private readonly stores = new Map<string, Listed>();
  private readonly sessions = new Map<string, StoredSession & { file: string }>();

  constructor(private readonly warn: (message: Words) => void) {}

  /** As its store was when that was last looked at. Undefined for a log's path. */
  get(address: string): StoredSession | undefined {
    return this.sessions.get(address);
  }

  /** The addresses of each run in some stores: the session's own, then its subagents'. */
  runsIn(stores: readonly { file: string; format: StoreFormat }[]): string[][] {
    const runs = new Map<string, string[]>();
    for (const address of stores.flatMap(({ file, format }) => this.look(file, format))) {
      const { id, run } = this.sessions.get(address) as StoredSession;
      const known = runs.get(run) ?? [];
      runs.set(run, id === run ? [address, ...known] : [...known, address]);
    }
    return [...runs.values()];
  }

  /** Looks again at the stores that hold some sessions. */
  refresh(addresses: readonly string[]): void {
    for (const file of new Set(addresses.flatMap((address) => this.sessions.get(address)?.file ?? [])))
      this.look(file, (this.stores.get(file) as Listed).format);
  }

  private look(file: string, format: StoreFormat): string[] {
    const known = this.stores.get(file);
    try {
      const stamp = format.stamp(file);
      if (known?.stamp === stamp) return known.addresses;
      const sessions = existsSync(file) ? format.sessions(file) : [];
      for (const address of known?.addresses ?? []) this.sessions.delete(address);
      for (const session of sessions) this.sessions.set(addressOf(file, session.id), { ...session, file });
      const addresses = sessions.map(({ id }) => addressOf(file, id));
      this.stores.set(file, { format, stamp, addresses });
      return addresses;
    } catch (error) {
      // One that is caught in the middle of a write stands as it was.
      if (known || !isNew(file))
        this.warn(
          error instanceof UserError
            ? msg`${file} cannot be imported. ${error.words}`
            : msg`${file} cannot be read: ${messageOf(error)}.`,
        );
      return known?.addresses ?? [];
    }
  }
}

/** A client makes its store a moment before the tables in it. */
function isNew(file: string): boolean {
  return Math.abs(Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < SETTING_UP_MS;
}

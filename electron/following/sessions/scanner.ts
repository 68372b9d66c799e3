import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, messageOf } from '../../../shared/base/errors.ts';
import { msg, type Words } from '../../../shared/base/messages.ts';
import type { ForeignSource } from '../../../shared/events/sources.ts';
import type { StoreFormat } from '../../importers/contract/format.ts';
import type { ClientLogs } from '../../importers/contract/logs.ts';
import { CLIENT_LOGS } from '../../importers/files/catalog.ts';
import { FORMATS } from '../../importers/formats/registry.ts';
import { realLocation } from '../../platform/paths.ts';
import type { Roots } from './consent.ts';
import { FolderWatch } from './folder-watch.ts';
import { type Head, Heads } from './heads.ts';
import { StoredSessions } from './stored-sessions.ts';

const STORES = FORMATS.filter((format): format is StoreFormat => format.layout === 'store');

export interface ScannedSession {
  source: ForeignSource;
  path: string;
  /** Its own file, then its subagents'. In a store, their addresses. */
  files: string[];
}

export interface FilesExtent {
  /** For a session in a store, its revision. */
  bytes: number;
  changedAt: number;
}

/** A folder that is looked in. */
interface Place {
  source: ForeignSource;
  logs: ClientLogs;
  path: string;
  /** The way to it from its client's folder of logs. */
  names: string[];
}

/** Finds the sessions under the agents' folders, as each format says. It follows no links below them. */
export class SessionScanner {
  readonly stored: StoredSessions;
  private readonly heads = new Heads();
  private readonly watch = new FolderWatch();
  /** By path, each with the folders in it that were entered. */
  private places = new Map<string, Place & { entered: string }>();
  /** Roots that are not there, and so cannot be watched. */
  private missing: string[] = [];

  constructor(
    private readonly roots: Roots,
    private readonly warn: (message: Words) => void,
  ) {
    this.stored = new StoredSessions(warn);
  }

  scan(): ScannedSession[] {
    this.watch.take();
    this.places = new Map();
    this.missing = [];
    const under = (place: Place): ScannedSession[] => {
      const { found, entered } = this.list(place);
      this.places.set(place.path, { ...place, entered: entered.join('/') });
      const deeper = entered.map((name) => ({ ...place, path: join(place.path, name), names: [...place.names, name] }));
      return [...found, ...deeper.flatMap(under)];
    };
    const found = [...CLIENT_LOGS].flatMap(([source, logs]) => {
      const root = this.roots[source];
      if (root && existsSync(root)) return under({ source, logs, path: realLocation(root), names: [] });
      if (root) this.missing.push(root);
      return [];
    });
    this.watch.keepOnly(new Set(this.places.keys()));
    return found;
  }

  /** Looks only in the folders that have changed, and in `also`. Null where folders came or went, which takes a `scan`. */
  scanChanged(also: readonly string[]): { folders: Set<string>; found: ScannedSession[] } | null {
    if (this.missing.some((root) => existsSync(root))) return null;
    const folders = new Set([...this.watch.take(), ...also]);
    const found: ScannedSession[][] = [];
    for (const place of [...folders].flatMap((folder) => this.places.get(folder) ?? [])) {
      const listed = this.list(place);
      if (listed.entered.join('/') !== place.entered) return null;
      found.push(listed.found);
    }
    return { folders, found: found.flat() };
  }

  /** One session, with no look at any other. */
  session(source: ForeignSource, path: string): ScannedSession {
    const format = FORMATS.find((each) => each.source === source && each.logs);
    try {
      const companions = (format?.layout === 'lines' && format.companions?.(path)) || [];
      return { source, path, files: [path, ...companions.map((name) => join(dirname(path), name))] };
    } catch (error) {
      this.warn(msg`${path} cannot be read: ${messageOf(error)}.`);
      return { source, path, files: [path] };
    }
  }

  /** A file that has gone counts as empty. */
  extentOf(files: readonly string[]): FilesExtent {
    const extent = { bytes: 0, changedAt: 0 };
    for (const file of files) {
      const stored = this.stored.get(file);
      const stats = stored ? undefined : statSync(file, { throwIfNoEntry: false });
      extent.bytes += stored?.revision ?? stats?.size ?? 0;
      extent.changedAt = Math.max(extent.changedAt, stored?.changedAt ?? stats?.mtimeMs ?? 0);
    }
    return extent;
  }

  headOf({ source, path, bytes }: Pick<ScannedSession, 'source' | 'path'> & Pick<FilesExtent, 'bytes'>): Head {
    const stored = this.stored.get(path);
    if (!stored) return this.heads.of(source, path, bytes);
    return { key: stored.run, part: false, title: stored.title, workspace: stored.workspace };
  }

  close(): void {
    this.watch.keepOnly(new Set());
  }

  private list({ source, logs, path, names }: Place): { found: ScannedSession[]; entered: string[] } {
    const [files, folders] = [new Set<string>(), new Set<string>()];
    for (const entry of this.entries(path)) {
      if (entry.isFile()) files.add(entry.name);
      else if (entry.isDirectory()) folders.add(entry.name);
    }
    const keyOf = (file: string): string | null => this.heads.keyOf(source, join(path, file));
    const formats = STORES.filter((format) => format.source === source);
    const sessions: string[][] = [];
    const stores: { file: string; format: StoreFormat }[] = [];
    for (const session of logs.sessionsIn({ path, names, files, folders, keyOf })) {
      const paths = session.map((name) => join(path, name));
      const file = paths[0] as string;
      const format = formats.find((each) => each.isNamed(file));
      if (format) stores.push({ file, format });
      else sessions.push(paths);
    }
    const found = [...sessions, ...this.stored.runsIn(stores)].map((all) => ({
      source,
      path: all[0] as string,
      files: all,
    }));
    return { found, entered: [...folders].filter((name) => logs.enters([...names, name])) };
  }

  private entries(folder: string): Dirent[] {
    this.watch.add(folder);
    try {
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') this.warn(msg`${folder} cannot be read: ${messageOf(error)}.`);
      return [];
    }
  }
}

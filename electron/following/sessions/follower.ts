import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { AgentSession, SessionList } from '../../../shared/api/following.ts';
import { messageOf, UserError } from '../../../shared/base/errors.ts';
import { messagesOf, msg, type Worded, type Words, worded } from '../../../shared/base/messages.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { CLIENT_LOGS } from '../../importers/files/catalog.ts';
import { formatAmong } from '../../importers/files/discover.ts';
import { withTextFile } from '../../importers/formats/common/text-file.ts';
import { Importer } from '../../importers/importer.ts';
import { runIdOf } from '../../importers/writer/run-id.ts';
import { type AttachedLog, AttachedLogs } from '../../platform/attached-sessions.ts';
import { realLocation } from '../../platform/paths.ts';
import { otherForm } from '../../platform/zstandard.ts';
import { unfinishedSessions } from '../../store/preferences.ts';
import { fileRecord } from '../../store/sessions/source-files.ts';
import type { Store } from '../../store/store.ts';
import { allowedRoots, type Roots, requireConsent } from './consent.ts';
import { LiveClients, QUIET_MS } from './live-clients.ts';
import { type FilesExtent, type ScannedSession, SessionScanner } from './scanner.ts';
import { SessionPlans } from './session-plans.ts';

export const SCAN_MS = 2000;
/** With very many sessions, scanning takes at most one part in this many of the time. */
const SCAN_SHARE = 30;
/** A change that no watch tells of is found by a look at every file, which waits this long for each session there is. */
export const SWEEP_MS_A_SESSION = 10;
const KEPT_WARNINGS = 50;
const DAY_MS = 86_400_000;

interface Session extends ScannedSession, FilesExtent {
  /** Set while it is followed. It holds the locks that show its runs as running. */
  importer: Importer | null;
  plans?: SessionPlans;
  runs: string[];
}

interface Attaching {
  /** The data folder, in which the hook names the logs that are attached. */
  home: string;
  /** With this, only what that launch of `watch` attached is followed. */
  launch?: string;
}

/** Follows the sessions that are being written, on the calling thread, which it blocks. */
export class SessionFollower {
  private readonly warnings = new Map<string, Words>();
  private readonly attached: AttachedLogs | undefined;
  private readonly launch: string | undefined;
  /** The folders that it reads whole, beside the logs that are attached. */
  private allowed: Roots = {};
  private scanner: SessionScanner;
  private sessions = new Map<string, Session>();
  /** Those that have an importer, so that a poll need not go through all. */
  private readonly active = new Set<Session>();
  private readonly clients: LiveClients<Session>;
  private nextScan = 0;
  private nextSweep = 0;
  private keys: readonly string[] = [];

  constructor(
    private readonly store: Store,
    private readonly roots: Roots,
    private readonly isCancelled = () => false,
    attaching?: Attaching,
  ) {
    this.attached = attaching && new AttachedLogs(attaching.home);
    this.launch = attaching?.launch;
    this.clients = new LiveClients(store, roots);
    this.scanner = new SessionScanner(this.allowed, (message) => this.warn(message));
  }

  /** These are masked in all that is read from now on. */
  maskKeys(keys: readonly string[]): void {
    this.keys = keys;
  }

  /** Reads whatever is new, and lets go of sessions that have gone quiet. Returns the latest warnings. */
  async poll(now = Date.now()): Promise<{ warnings: string[]; isActive?: true } & Worded> {
    await this.heedConsent();
    // A launch has few logs, and its first turn should show at once.
    if (now >= this.nextScan || this.launch) await this.scan(now);
    // A client that is at work, or waits, is followed however long ago it last wrote.
    for (const session of await this.clients.look()) if (!session.importer) await this.read(session, true);
    const isActive = [...this.active].some((session) => this.isStirring(session, now));
    for (const session of this.active) await this.readGrowth(session);
    // A subagent's rollout has a client too, but says nothing of its session as a whole.
    this.clients.report((session) => (this.scanner.headOf(session).part ? null : this.runOf(session)), now);
    for (const session of this.active) {
      const run = this.runOf(session);
      session.plans ??= new SessionPlans(this.store, session.source);
      if (run) session.plans.look(run, this.keys, now);
      if (this.clients.isOver(session, run, now)) await this.release(session);
    }
    this.clients.settle((session) => this.active.has(session));
    return { ...worded({ warnings: [...this.warnings.values()] }), ...(isActive && { isActive }) };
  }

  /** Reads its sessions to their ends, for a client that has exited. */
  async finish(): Promise<{ runs: string[]; warnings: string[] }> {
    await this.poll();
    for (const session of this.active) await this.release(session);
    this.clients.settle(() => false);
    const runs = [...this.sessions.values()].flatMap((session) => this.runOf(session)?.id ?? []);
    return { runs: [...new Set(runs)], warnings: [...this.warnings.keys()] };
  }

  /** Every word of `query` must be in a session's title, folder or source. */
  async list(query: string, count: number): Promise<SessionList> {
    requireConsent(this.store, this.roots);
    await this.poll();
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (session: Session): boolean => {
      const { title, workspace } = this.scanner.headOf(session);
      const text = [title, workspace, session.source].join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const found = [...this.sessions.values()]
      .filter((session) => session.bytes > 0 && (words.length === 0 || matches(session)))
      .sort((a, b) => b.changedAt - a.changedAt);
    const sessions: AgentSession[] = [];
    const listed = new Set<string>();
    let parts = 0;
    // Only a log's first lines say whether it is a subagent's, so those beyond the last one listed count as sessions.
    for (const session of found) {
      if (sessions.length === count) break;
      const { part, key } = this.scanner.headOf(session);
      // A client that moves to a new store leaves its sessions in the old one too.
      const name = this.scanner.stored.get(session.path) ? `${session.source} ${key}` : session.path;
      if (part || listed.has(name)) parts++;
      else sessions.push(this.describe(session));
      listed.add(name);
    }
    return { sessions, total: found.length - parts };
  }

  async filesOf(path: string): Promise<string[]> {
    requireConsent(this.store, this.roots);
    await this.heedConsent();
    // The scan takes the news of changes with it.
    this.nextSweep = 0;
    const all = this.scanner.scan();
    const session = all.find((found) => found.path === path);
    if (!session)
      throw new UserError(msg`There is no session at ${path}.`, msg`Choose one from the list.`, 'not_found');
    const { source } = session;
    const logs = CLIENT_LOGS.get(source);
    const keyOf = (file: string): string | null =>
      this.scanner.headOf({ source, path: file, ...this.scanner.extentOf([file]) }).key;
    const until = this.scanner.extentOf([path]).changedAt + DAY_MS;
    const parts = all
      .filter((other) => other.source === source && other.path !== path && logs?.mayBePartOf?.(path, other.path))
      .filter((other) => this.scanner.extentOf([other.path]).changedAt < until && keyOf(other.path) === keyOf(path));
    return [session, ...parts].flatMap(({ files }) => files);
  }

  /** Ends every followed run as its log says, and forgets all that was seen. */
  async close(): Promise<void> {
    for (const session of this.active) this.stopFollowing(session);
    this.clients.close();
    this.sessions.clear();
    this.warnings.clear();
    this.scanner.close();
    this.scanner = new SessionScanner(this.allowed, (message) => this.warn(message));
    this.nextScan = 0;
    this.nextSweep = 0;
  }

  private async heedConsent(): Promise<void> {
    const allowed = this.launch ? {} : allowedRoots(this.store, this.roots);
    if (isDeepStrictEqual(allowed, this.allowed)) return;
    this.allowed = allowed;
    await this.close();
  }

  private async scan(now: number): Promise<void> {
    const started = performance.now();
    // The files of an active session's subagents are in folders that nothing watches.
    const active = [...this.active].filter((each) => this.isStirring(each, now)).map(({ path }) => dirname(path));
    const changed = now < this.nextSweep ? this.scanner.scanChanged(active) : null;
    const inRoots = changed?.found ?? this.scanner.scan();
    if (!changed) this.nextSweep = now + inRoots.length * SWEEP_MS_A_SESSION;
    this.nextScan = now + Math.max(SCAN_MS, changed ? (performance.now() - started) * SCAN_SHARE : 0);
    const logs = this.attached?.all().filter(({ launch }) => !this.launch || launch === this.launch) ?? [];
    if (changed?.folders.size === 0 && logs.length === 0) return;

    const attached = new Map(logs.flatMap(({ path, source }) => (path ? [[realLocation(path), source]] : [])));
    const present = new Set(inRoots.map(({ path }) => path));
    const beside = [...attached].filter(([path]) => !present.has(path) && this.scanner.extentOf([path]).bytes > 0);
    const found = [...inRoots, ...beside.map(([path, source]) => this.scanner.session(source, path))];
    for (const [path] of beside) present.add(path);
    for (const [path, source] of attached) this.clients.addHomeOf({ source, path });
    for (const [path, session] of this.sessions) {
      if (present.has(path) || (changed && !changed.folders.has(dirname(path)))) continue;
      this.stopFollowing(session);
      this.clients.remove(session);
      this.sessions.delete(path);
    }
    const resized = found.flatMap((files) => this.update(files) ?? []);
    for (const session of resized.sort((a, b) => b.changedAt - a.changedAt)) {
      if (session.importer || now - session.changedAt <= QUIET_MS.midTurn) await this.read(session, true);
      // An imported session that grew while nothing watched is brought up to date, and does not show as running.
      else if (this.hasGrown(session) || (attached.has(session.path) && !fileRecord(this.store.db, session.path)))
        await this.read(session, false);
    }
    if (!this.isCancelled()) this.forgetOld(logs, now);
  }

  /** All of these have been read by now. The hook attaches a log again if its session goes on. */
  private forgetOld(logs: AttachedLog[], now: number): void {
    for (const log of logs) {
      const changedAt = log.path ? this.scanner.extentOf([log.path]).changedAt : 0;
      if (now - Math.max(log.time, changedAt) > DAY_MS) this.attached?.remove(log);
    }
  }

  /** Notes a session as it was found. Returns it where its size has changed. */
  private update({ source, path, files }: ScannedSession): Session | null {
    const session = this.sessions.get(path) ?? {
      source,
      path,
      files,
      bytes: 0,
      changedAt: 0,
      importer: null,
      runs: [],
    };
    session.files = files;
    if (!this.sessions.has(path)) this.clients.add(session);
    this.sessions.set(path, session);
    const extent = this.measure(session);
    return extent.bytes === session.bytes ? null : Object.assign(session, extent);
  }

  /** Only a change of size counts, so a touched file is not even opened. */
  private async readGrowth(session: Session): Promise<void> {
    this.scanner.stored.refresh(session.files);
    const extent = this.measure(session);
    if (extent.bytes === session.bytes) return;
    Object.assign(session, extent);
    await this.read(session, true);
  }

  private async read(session: Session, follow: boolean): Promise<void> {
    const importer = (follow ? session.importer : null) ?? new Importer(this.store);
    if (follow && !session.importer) unfinishedSessions.set(this.store, session.path, true);
    if (follow) this.active.add(Object.assign(session, { importer }));
    try {
      // A file that is empty or has gone would fail the rest.
      const present = session.files.filter((file) => this.scanner.extentOf([file]).bytes > 0);
      const files = follow ? present.filter((file) => this.hasBegun(session, file)) : present;
      if (files.length === 0) return;
      const options = { follow, restore: false, keys: this.keys, isCancelled: this.isCancelled };
      const taken = await importer.take(files, options);
      const { runs, cancelled } = taken;
      if (!follow && !cancelled) unfinishedSessions.set(this.store, session.path, null);
      session.runs = runs.map(({ id }) => id);
      for (const warning of messagesOf(taken).warnings) this.warn(warning);
    } catch (error) {
      // Its first lines may not show its format yet. The last reading, once it is quiet, does report that.
      if (!follow || !(error instanceof UserError) || error.code !== 'bad_input') this.warn(messageOf(error));
    }
  }

  private async release(session: Session): Promise<void> {
    // Only a last reading reports what is wrong with the end of a file.
    await this.read(session, false);
    this.stopFollowing(session);
  }

  private stopFollowing(session: Session): void {
    session.importer?.close();
    session.importer = null;
    this.active.delete(session);
  }

  /** A client may wait for hours, and its log then needs no closer a look than any other. */
  private isStirring(session: Session, now: number): boolean {
    return this.clients.stateOf(session) !== 'waiting' || now - session.changedAt < QUIET_MS.afterAnswer;
  }

  private runOf({ source, path, bytes, runs }: Session): RunDigest | null {
    const { key } = this.scanner.headOf({ source, path, bytes });
    const id = runs.at(-1) ?? fileRecord(this.store.db, path)?.runs.at(-1);
    const run = (key === null ? null : this.store.find(runIdOf(source, key))) ?? (id ? this.store.find(id) : null);
    return run?.views.digest() ?? null;
  }

  /** A file's first line says which run it belongs to, so half of one must wait. Half a document is refused. */
  private hasBegun({ source }: Session, path: string): boolean {
    return (
      this.scanner.stored.get(path) !== undefined ||
      fileRecord(this.store.db, path) !== null ||
      withTextFile(
        path,
        (file) => file.lines(0).next().value?.whole === true || formatAmong(source, path, file)?.layout === 'document',
      )
    );
  }

  private hasGrown({ path, files }: Session): boolean {
    if (!fileRecord(this.store.db, path) && !fileRecord(this.store.db, otherForm(path))) return false;
    const isUnread = (file: string): boolean =>
      (fileRecord(this.store.db, file)?.size ?? 0) !== this.scanner.extentOf([file]).bytes;
    return files.some(isUnread) || unfinishedSessions.get(this.store, path) === true;
  }

  private describe(session: Session): AgentSession {
    const { source, path, bytes, changedAt, importer } = session;
    const { title, workspace } = this.scanner.headOf({ source, path, bytes });
    const run = this.runOf(session)?.id ?? null;
    const grown = !importer && this.hasGrown(session);
    const size = this.scanner.stored.get(path) ? null : bytes;
    return { source, path, title, workspace, bytes: size, changedAt, active: importer !== null, run, grown };
  }

  private measure({ path, files }: ScannedSession): FilesExtent {
    try {
      return this.scanner.extentOf(files);
    } catch (error) {
      this.warn(msg`${path} cannot be read: ${messageOf(error)}.`);
      return { bytes: 0, changedAt: 0 };
    }
  }

  private warn(message: Words): void {
    this.warnings.set(String(message), message);
    for (const oldest of [...this.warnings.keys()].slice(0, -KEPT_WARNINGS)) this.warnings.delete(oldest);
  }
}

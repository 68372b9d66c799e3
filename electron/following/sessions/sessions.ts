import type { FollowingStatus, SessionList } from '../../../shared/api/following.ts';
import { messageOf } from '../../../shared/base/errors.ts';
import { messagesOf, msg, type Words, worded } from '../../../shared/base/messages.ts';
import type { ForeignSource } from '../../../shared/events/sources.ts';
import type { Host } from '../../host/host.ts';
import { AttachedLogs } from '../../platform/attached-sessions.ts';
import { WorkerCalls } from '../../platform/worker-calls.ts';
import { configuredKeys } from '../../providers/catalog.ts';
import { allowedRoots, isAllowed, type Roots, requireConsent, sessionRoots, setAllowed } from './consent.ts';
import type { SessionFollower } from './follower.ts';

const POLL_MS = 250;
/** While no session is being written. The follower looks for new ones no more often. */
const IDLE_POLL_MS = 2000;

/** The main thread's side of following: it keeps a worker at it for as long as the person allows. */
export class Sessions {
  private readonly roots: Roots;
  private readonly attached: AttachedLogs;
  private follower: WorkerCalls<SessionFollower>;
  private launch: string | undefined;

  private warnings: Words[] = [];
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly host: Host) {
    this.roots = sessionRoots(host.env);
    this.attached = new AttachedLogs(host.home);
    this.follower = this.newFollower();
  }

  /** Consent is looked at each time, since another process may give or take it. */
  watch(): void {
    this.timer ??= setTimeout(() => void this.poll(), POLL_MS).unref();
  }

  /** Follows what one launch of `watch` attaches, and nothing else. */
  watchLaunch(launch: string): void {
    this.launch = launch;
    this.follower = this.newFollower();
    this.watch();
  }

  /** Reads the launch's sessions to their ends, once its client has exited. */
  finish(): Promise<{ runs: string[]; warnings: string[] }> {
    this.isClosed = true;
    clearTimeout(this.timer);
    return this.withKeysMasked(() => this.follower.call('finish'));
  }

  status(): FollowingStatus {
    const granted = allowedRoots(this.host.store, this.roots);
    const allowed = Object.keys(granted).length > 0;
    const unread = (Object.keys(this.roots) as ForeignSource[]).filter((source) => !granted[source]);
    return worded({ allowed, roots: this.roots, unread, warnings: allowed ? this.warnings : [] });
  }

  async allow(allowed: boolean): Promise<void> {
    setAllowed(this.host.store, this.roots, allowed);
    if (!allowed) await this.stopWorker();
  }

  requireConsent(): void {
    requireConsent(this.host.store, this.roots);
  }

  list(query: string, count: number): Promise<SessionList> {
    this.requireConsent();
    return this.withKeysMasked(() => this.follower.call('list', query, count));
  }

  filesOf(path: string): Promise<string[]> {
    this.requireConsent();
    return this.follower.call('filesOf', path);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.stopWorker();
  }

  private newFollower(): WorkerCalls<SessionFollower> {
    const { host, roots, launch } = this;
    return new WorkerCalls('follow.worker', import.meta.url, { home: host.home, roots, launch });
  }

  private async poll(): Promise<void> {
    let waitMs = this.launch ? POLL_MS : IDLE_POLL_MS;
    try {
      if (!isAllowed(this.host.store, this.roots) && this.attached.all().length === 0) await this.stopWorker();
      else {
        const news = await this.withKeysMasked(() => this.follower.call('poll'));
        this.warnings = messagesOf(news).warnings;
        if (news.isActive) waitMs = POLL_MS;
      }
    } catch (error) {
      this.warnings = [msg`Following has stalled. ${messageOf(error)}`];
    } finally {
      if (!this.isClosed) this.timer = setTimeout(() => void this.poll(), waitMs).unref();
    }
  }

  /** The keys go ahead of each call that reads, since one may be entered at any time. */
  private async withKeysMasked<T>(call: () => Promise<T>): Promise<T> {
    const keys = configuredKeys(this.host.env, this.host.keys);
    const [, result] = await Promise.all([this.follower.call('maskKeys', keys), call()]);
    return result;
  }

  private stopWorker(): Promise<void> {
    this.warnings = [];
    return this.follower.close();
  }
}

import { messageOf } from '../../../shared/base/errors.ts';
import { inert } from '../../../shared/base/terminal.ts';
import type { Host } from '../../host/host.ts';
import { Heartbeat, steeredRuns } from '../../platform/steering-folder.ts';
import type { Lock } from '../../store/locks.ts';
import type { KeptSession } from './kept-session.ts';

/** Shared by every process that keeps pauses. */
export const KEEPERS = 'pause-keepers';
const BUSY_MS = 100;
const IDLE_MS = 1000;

/**
 * Keeps the pauses of other agents' sessions alive, whichever process asked for them. It beats on the main thread, so
 * that a Throughline that hangs loses them too.
 */
export class PauseKeeper {
  private readonly heartbeat: Heartbeat;
  private readonly sessions = new Map<string, KeptSession>();
  private presence: Lock | null = null;
  private timer: NodeJS.Timeout | undefined;
  private lastFault = '';

  constructor(private readonly host: Host) {
    this.heartbeat = new Heartbeat(host.home);
  }

  watch(): void {
    this.presence ??= this.host.store.locks.share(KEEPERS);
    this.timer ??= setTimeout(() => void this.tick()).unref();
  }

  close(): void {
    clearTimeout(this.timer);
    if (!this.presence) return;
    this.presence.release();
    this.presence = null;
    for (const session of this.sessions.values()) session.close();
    if (!this.host.store.locks.isShared(KEEPERS)) this.heartbeat.stop();
  }

  private async tick(): Promise<void> {
    let isBusy = false;
    try {
      const ids = new Set([...steeredRuns(this.host.home), ...this.sessions.keys()]);
      if (ids.size === 0) return;
      const { KeptSession } = await import('./kept-session.ts');
      if (!this.presence) return;
      this.heartbeat.beat();
      for (const id of ids) {
        const session = this.sessions.get(id) ?? new KeptSession(this.host, id);
        this.sessions.set(id, session);
        try {
          const state = session.keep();
          if (state === 'gone') this.sessions.delete(id);
          isBusy ||= state === 'live';
        } catch (error) {
          // One session's fault must not cost another its pause.
          this.report(error);
        }
      }
    } catch (error) {
      this.report(error);
    } finally {
      if (this.presence) this.timer = setTimeout(() => void this.tick(), isBusy ? BUSY_MS : IDLE_MS).unref();
    }
  }

  private report(error: unknown): void {
    const fault = String(messageOf(error));
    if (fault !== this.lastFault) console.error(inert(`A pause could not be kept. ${fault}`));
    this.lastFault = fault;
  }
}

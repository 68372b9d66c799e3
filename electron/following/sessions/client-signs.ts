import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { attempt } from '../../importers/formats/common/attempt.ts';
import { type ClientNote, clientNotesFolder } from '../../platform/client-notes.ts';
import { asObject, asText } from '../../platform/json.ts';
import { exists, isSameProcess, type NotedProcess } from '../../platform/processes.ts';

/** What is known of a session's client, which is alive. */
export interface Sign {
  /** Claude Code's own word. */
  said?: { status: string; waitingFor: string | undefined; time: number };
  hook?: ClientNote;
}

/**
 * Finds the sessions whose clients are alive. Its work grows with those, and not with the sessions on disk. The files
 * that it reads are other programs', and without them silence decides.
 */
export class ClientSigns {
  /** The clients' own folders, such as `~/.claude`. */
  readonly homes = { 'claude-code': new Set<string>(), codex: new Set<string>() };
  private readonly notes: string;
  private verdicts = new Map<string, boolean>();
  private lastRead = new Map<string, Record<string, unknown>>();

  constructor(dataFolder: string) {
    this.notes = clientNotesFolder(dataFolder);
  }

  /** By the client's id for the session. */
  async read(): Promise<Map<string, Sign>> {
    const signs = new Map<string, Sign>(this.lockedThreads().map((session) => [session, {}]));
    const [verdicts, lastRead] = [this.verdicts, this.lastRead];
    this.verdicts = new Map();
    this.lastRead = new Map();
    // An id does not pass to another process between two looks, so each is asked about once.
    const lives = async (noted: NotedProcess): Promise<boolean> => {
      const key = `${noted.pid} ${noted.ticks ?? noted.aliveAt}`;
      const isAlive = exists(noted.pid) && (verdicts.get(key) ?? (await isSameProcess(noted)));
      this.verdicts.set(key, isAlive);
      return isAlive;
    };
    // A file that is caught half written stands as it was.
    const contentOf = (file: string): Record<string, unknown> => {
      const content = attempt(() => asObject(JSON.parse(readFileSync(file, 'utf8')))) ?? lastRead.get(file) ?? {};
      this.lastRead.set(file, content);
      return content;
    };

    for (const file of filesIn(this.notes, /\.json$/)) {
      const hook = contentOf(file) as unknown as ClientNote;
      if (await lives(hook)) signs.set(hook.session, { hook });
      else attempt(() => rmSync(file));
    }
    // The folder also holds the clients' keys, which are never opened.
    for (const file of [...this.homes['claude-code']].flatMap((home) =>
      filesIn(join(home, 'sessions'), /^\d+\.json$/),
    )) {
      const { pid, sessionId, startedAt, procStart, status, waitingFor, statusUpdatedAt } = contentOf(file);
      const session = asText(sessionId);
      if (!session || !(await lives({ pid: Number(pid), aliveAt: Number(startedAt), ticks: asText(procStart) })))
        continue;
      const time = Number(statusUpdatedAt ?? startedAt);
      const sign = signs.get(session) ?? {};
      // One session may be open in two terminals.
      if (typeof status === 'string' && time >= (sign.said?.time ?? 0))
        sign.said = { status, waitingFor: asText(waitingFor), time };
      signs.set(session, sign);
    }
    return signs;
  }

  /** Codex locks a file for each session that it has open. Only Linux lists locks, and taking one would lock Codex out. */
  private lockedThreads(): string[] {
    if (process.platform !== 'linux') return [];
    const files = [...this.homes.codex].flatMap((home) => filesIn(join(home, 'thread-writer-locks'), /^\w.*\.lock$/));
    const locks = (files.length > 0 && attempt(() => readFileSync('/proc/locks', 'utf8'))) || '';
    const inodes = new Set([...locks.matchAll(/FLOCK .*:(\d+) /g)].map(([, inode]) => inode));
    return files
      .filter((file) => inodes.size > 0 && inodes.has(String(attempt(() => statSync(file, { bigint: true }).ino))))
      .map((file) => basename(file, '.lock'));
  }
}

function filesIn(folder: string, pattern: RegExp): string[] {
  return (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isFile() && pattern.test(entry.name))
    .map(({ name }) => join(folder, name));
}

import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ClientLogs } from '../../contract/logs.ts';
import { attempt } from '../common/attempt.ts';

/** It ends with the start of the session's id. */
const SESSION_FILE = /^session-.*?(.{1,8})\.jsonl?$/;
/** Its keys and settings, what it has installed, and whatever a project's folder holds beside the chats. */
const OTHER_FILE =
  /\/\.gemini\/(?:(?:[\w-]*(?:creds|credentials|tokens|accounts)|settings|projects|state|trusted\w+)\.json$|(?:extensions|history)\/|tmp\/[^/]+\/(?!chats\/))/;

/** A folder for each project, whose `chats` hold the sessions, and a folder for each session's subagents. */
export const geminiLogs: ClientLogs = {
  folders(env, home) {
    const own = join(env.GEMINI_CLI_HOME || home, '.gemini');
    return { own, logs: join(own, 'tmp') };
  },

  enters: (names) => names.length === 1 || (names.length === 2 && names[1] === 'chats'),

  sessionsIn({ path, names, files, folders, keyOf }) {
    if (names.length !== 2) return [];
    // A resumed session's lines take the place of its JSON, so they lead.
    const logs = [...files].filter((name) => SESSION_FILE.test(name)).sort();
    const ordered = [...logs.filter(isLines), ...logs.filter((name) => !isLines(name))];
    return groupBy(ordered, shortIdOf)
      .flatMap((alike) => (alike.length > 1 ? groupBy(alike, (name) => keyOf(name) ?? name) : [alike]))
      .map((own) => [...own, ...subagentsIn(path, folders, own[0] ?? '')]);
  },
};

export function isNoSession(path: string): boolean {
  return OTHER_FILE.test(path.replaceAll('\\', '/'));
}

/** Named from the session's own folder. */
export function subagentLogsOf(path: string): string[] {
  if (!SESSION_FILE.test(basename(path))) return [];
  return subagentsIn(dirname(path), namesIn(dirname(path)), basename(path)).filter(isLines);
}

function subagentsIn(chats: string, folders: Iterable<string>, session: string): string[] {
  const start = shortIdOf(session);
  return [...folders]
    .filter((folder) => folder.startsWith(start))
    .flatMap((folder) => namesIn(join(chats, folder)).map((name) => join(folder, name)))
    .filter((name) => /\.jsonl?$/.test(name));
}

function namesIn(folder: string): string[] {
  // Where it cannot be read, the run says that it lacks a subagent's calls.
  return attempt(() => readdirSync(folder)) ?? [];
}

function shortIdOf(name: string): string {
  return SESSION_FILE.exec(name)?.[1] ?? name;
}

function isLines(name: string): boolean {
  return name.endsWith('.jsonl');
}

function groupBy(names: readonly string[], keyOf: (name: string) => string): string[][] {
  const groups = new Map<string, string[]>();
  for (const name of names) groups.set(keyOf(name), [...(groups.get(keyOf(name)) ?? []), name]);
  return [...groups.values()];
}

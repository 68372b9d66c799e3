import { basename, join } from 'node:path';
import type { ClientLogs } from '../../contract/logs.ts';
import { attempt } from '../common/attempt.ts';
import { filesUnderSession } from './session-files.ts';
import { AGENT_FILE } from './subagents.ts';

/** A folder for each project, with a transcript for each session. */
export const claudeCodeLogs: ClientLogs = {
  folders(env, home) {
    const own = env.CLAUDE_CONFIG_DIR || join(home, '.claude');
    return { own, logs: join(own, 'projects') };
  },

  enters: (names) => names.length === 1,

  sessionsIn({ path, names, files, folders, keyOf }) {
    const logs = names.length === 1 ? [...files].filter((name) => name.endsWith('.jsonl')) : [];
    const sessions = new Map<string, string[]>();
    for (const name of logs.filter((log) => !AGENT_FILE.test(log))) {
      const id = basename(name, '.jsonl');
      sessions.set(id, [name, ...(folders.has(id) ? readableUnder(join(path, name)) : [])]);
    }
    // Version 2.0 keeps subagents beside their sessions, and only their lines say whose they are.
    for (const name of logs.filter((log) => AGENT_FILE.test(log))) sessions.get(keyOf(name) ?? '')?.push(name);
    return [...sessions.values()];
  },
};

function readableUnder(path: string): string[] {
  // Reading the session reports a fault, and the project's other sessions are still listed.
  return attempt(() => filesUnderSession(path)) ?? [];
}

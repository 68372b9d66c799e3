import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LIMITS, MEGABYTE } from '../../../../shared/base/limits.ts';
import { asObject, type JsonObject } from '../../../platform/json.ts';
import { parseLoosely } from '../../../providers/http/exchange.ts';
import type { RunFacts } from '../../contract/steps.ts';
import { withTextFile } from '../common/text-file.ts';
import { AGENT_FILE } from './subagents.ts';

const SIDE_FILE = /\.jsonl\.record$/;
const SESSION_ID = /"session(?:Id|_id)"\s*:\s*"([^"\\]+)"/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
/** How far a file with an unusual name is searched for that name. A renamed log would otherwise be read twice. */
const LONGEST_COPIED_HISTORY = 8 * MEGABYTE;

/** The logs in the folder that is named after a transcript, from the transcript's own folder. */
export function filesUnderSession(path: string): string[] {
  const folder = basename(path, '.jsonl');
  const under = (relative: string): string[] =>
    readdirSync(join(dirname(path), relative), { withFileTypes: true }).flatMap((entry) => {
      const name = join(relative, entry.name);
      if (entry.isDirectory()) return under(name);
      const isLog = (): boolean => entry.name.endsWith('.jsonl') && openingOf(join(dirname(path), name)).isSidechain;
      return entry.isFile() && (isNamedAsPart(entry.name) || isLog()) ? [name] : [];
    });
  return statSync(join(dirname(path), folder), { throwIfNoEntry: false })?.isDirectory() ? under(folder) : [];
}

/**
 * Which session a file belongs to. One file is one run, even where it holds several ids. A fork's copied lines may
 * keep the id of the session that they came from, and then the file's name is the fork's own.
 */
export function sessionOf(path: string): RunFacts {
  const name = basename(path, '.jsonl');
  const { session, isSidechain } = openingOf(path);
  if (isSidechain || isNamedAsPart(basename(path))) {
    const folder = /([^\\/]+)[\\/]subagents[\\/]/.exec(path)?.[1];
    return { key: session ?? folder ?? name, part: true };
  }
  const isOwn = session === undefined || session === name || UUID.test(name) || holdsSession(path, name);
  return { key: isOwn ? name : session, part: false };
}

/** The first line of the first reply in the transcript that a subagent's file belongs to, where that is there. */
export function openingReply(path: string, session: string): JsonObject | undefined {
  const folder = /^(.*)[\\/]subagents[\\/]/.exec(path)?.[1];
  const transcript = `${folder ?? join(dirname(path), basename(session))}.jsonl`;
  if (!existsSync(transcript)) return undefined;
  const text = firstLine(transcript, LIMITS.lineBytes, (line) => {
    const { type, message } = asObject(line.includes('"assistant"') && parseLoosely(line));
    return type === 'assistant' && asObject(message).model !== '<synthetic>';
  });
  return text ? asObject(parseLoosely(text)) : undefined;
}

function isNamedAsPart(name: string): boolean {
  return AGENT_FILE.test(name) || SIDE_FILE.test(name);
}

/** The first lines may have no id. */
function openingOf(path: string): { session?: string; isSidechain: boolean } {
  const text = firstLine(path, LIMITS.lineBytes, (line) => SESSION_ID.test(line)) ?? '';
  return {
    session: SESSION_ID.exec(text)?.[1],
    isSidechain: /"isSidechain"\s*:\s*true/.test(text) && /"agentId"\s*:/.test(text),
  };
}

function holdsSession(path: string, id: string): boolean {
  const isOfIt = (line: string): boolean => line.includes(`"${id}"`) && SESSION_ID.exec(line)?.[1] === id;
  return firstLine(path, LONGEST_COPIED_HISTORY, isOfIt) !== undefined;
}

/** The search ends with the line that reaches past `bytes`. */
function firstLine(path: string, bytes: number, fits: (line: string) => boolean): string | undefined {
  return withTextFile(path, (file) => {
    for (const { text, end } of file.lines(0)) {
      if (text && fits(text)) return text;
      if (end > bytes) break;
    }
    return undefined;
  });
}

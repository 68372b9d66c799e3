import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asObject, asText, type JsonObject, parseJson } from '../../../platform/json.ts';
import type { StoreContext, StoredSession } from '../../contract/format.ts';
import { attempt } from '../common/attempt.ts';
import { withTextFile } from '../common/text-file.ts';
import { titleOf } from './session.ts';
import { changeOf, createdAt, recordIn, type Transcript, topOf } from './transcript.ts';

/*
 * Before 1.2 every record is a file: `session/PROJECT/SESSION.json`, `message/SESSION/MESSAGE.json` and
 * `part/MESSAGE/PART.json`. Early versions have `info`, `message` and `part/SESSION` within each project's `session`.
 * Ids are taken from the names of files, so that no record can lead outside those folders.
 */

export const SESSION_FILE = /(?:^|[\\/])session[\\/][^\\/]+[\\/]ses_[\w-]+\.json$/;
/** Files are rewritten in place, which their folder does not show, so the last ones of a recent session are looked at. */
const RECENT_MS = 86_400_000;
const LAST_MESSAGES = 3;

function folderOf(session: string, kind: 'message' | 'part', owner: string): string {
  const id = basename(owner, '.json');
  if (basename(dirname(session)) !== 'info') return join(session, '..', '..', '..', kind, id);
  return join(session, '..', '..', kind, kind === 'part' ? basename(session, '.json') : '', id);
}

function filesIn(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries
    .flatMap((entry) => (entry.isFile() && entry.name.endsWith('.json') ? [join(folder, entry.name)] : []))
    .sort();
}

function textOf(path: string): string {
  return withTextFile(path, (file) => file.text());
}

export function changesOf(path: string): Pick<StoredSession, 'changedAt' | 'revision'> {
  const statsOf = (files: string[]) => files.flatMap((file) => statSync(file, { throwIfNoEntry: false }) ?? []);
  const messages = folderOf(path, 'message', path);
  const stats = statsOf([path, messages]);
  if (stats.some(({ mtimeMs }) => Date.now() - mtimeMs < RECENT_MS)) {
    const last = filesIn(messages).slice(-LAST_MESSAGES);
    stats.push(...statsOf(last.flatMap((message) => [message, ...filesIn(folderOf(path, 'part', message))])));
  }
  return changeOf(stats.map(({ mtimeMs, size }) => ({ time: mtimeMs, size })));
}

export function sessionAt(path: string): StoredSession {
  const id = basename(path, '.json');
  const infoOf = (session: string): JsonObject => {
    const file = join(dirname(path), `${basename(session)}.json`);
    // Reading the session reports damage, and its messages are whole without it.
    return asObject(attempt(() => parseJson(textOf(file))));
  };
  const { title, directory } = infoOf(id);
  const run = topOf(id, (session) => asText(infoOf(session).parentID));
  return { id, run, title: titleOf(title) ?? null, workspace: asText(directory) ?? null, ...changesOf(path) };
}

export function transcriptAt(path: string, { id, run }: StoredSession, context: StoreContext): Transcript {
  const recordAt = (file: string): JsonObject => {
    const text = textOf(file);
    // A file is empty for a moment whenever it is written.
    return text === '' ? {} : recordIn(text, basename(file), context);
  };
  const entries = filesIn(folderOf(path, 'message', path)).map((file) => {
    const info = recordAt(file);
    const load = () => ({ info, parts: filesIn(folderOf(path, 'part', file)).map(recordAt) });
    return { id: basename(file, '.json'), time: createdAt(info), load };
  });
  // The time within an id starts again every two years, so names do not give the order.
  const dated = entries.filter(({ time }) => time !== null).sort((a, b) => (a.time as number) - (b.time as number));
  return { id, run, info: recordAt(path), entries: dated };
}

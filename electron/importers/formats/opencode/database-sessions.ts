import { statSync } from 'node:fs';
import { UserError } from '../../../../shared/base/errors.ts';
import { msg } from '../../../../shared/base/messages.ts';
import { asArray, asObject, asText, type JsonObject, parseJson } from '../../../platform/json.ts';
import type { StoreContext, StoredSession } from '../../contract/format.ts';
import { asMoment } from '../common/figures.ts';
import type { Snapshot, Table } from './database.ts';
import { titleOf } from './session.ts';
import { isBefore } from './tokens.ts';
import { changeOf, type Entry, recordIn, type Transcript, topOf } from './transcript.ts';
import { fromVersion2 } from './version-2.ts';

/** A session's own row is not written at every change, so the last messages of those this near the newest are looked at. */
const RECENT_MS = 86_400_000;
const LAST_MESSAGES = 'WHERE session_id = ? ORDER BY time_created DESC LIMIT 4';
const CHANGE = 'time_updated AS time, octet_length(data) AS size';
const LATER_LAYOUT = /^(session|message|part)\w*_v\d+$/;

/** OpenCode 2 copies the sessions to tables of its own, and leaves the old ones, in which OpenCode 1 may go on. */
const LAYOUTS: { sessions: Table; messages: Table; parts: Table }[] = [
  { sessions: 'session', messages: 'message', parts: 'part' },
  { sessions: 'session_v2', messages: 'session_message', parts: 'session_part' },
];

export function holdsSessions(snapshot: Snapshot): boolean {
  return (
    LAYOUTS.some(({ sessions }) => snapshot.has(sessions)) && LAYOUTS.some(({ messages }) => snapshot.has(messages))
  );
}

export function stampOf(path: string): string {
  const stats = [path, `${path}-wal`].map((file) => statSync(file, { throwIfNoEntry: false }));
  return stats.map((each) => each?.size && `${each.size} ${each.mtimeMs}`).join();
}

export function sessionsIn(snapshot: Snapshot): StoredSession[] {
  if (!holdsSessions(snapshot)) {
    throw new UserError(
      msg`It has none of the tables in which OpenCode 1 and 2 keep sessions.`,
      msg`If it is a copy, copy its -wal file too. Or save the session with OpenCode’s export command, and import that.`,
    );
  }
  const columns = 'id, parent_id, title, directory, time_updated';
  const rows = new Map(
    LAYOUTS.flatMap(({ sessions }) => snapshot.select(columns, sessions))
      .sort((a, b) => timeOf(a) - timeOf(b))
      .map((row) => [String(row.id), row]),
  );
  const newest = [...rows.values()].reduce((latest, row) => Math.max(latest, timeOf(row)), 0);
  const recent = Math.min(newest, Date.now()) - RECENT_MS;
  return [...rows].map(([id, row]) => {
    const changes = [{ time: timeOf(row), size: 0 }, ...(timeOf(row) > recent ? lastChanges(snapshot, id) : [])];
    return {
      id,
      run: topOf(id, (each) => asText(rows.get(each)?.parent_id)),
      title: titleOf(row.title) ?? null,
      workspace: asText(row.directory) ?? null,
      ...changeOf(changes),
    };
  });
}

function timeOf(row: JsonObject): number {
  return asMoment(row.time_updated) ?? 0;
}

function lastChanges(snapshot: Snapshot, id: string): { time: number; size: number }[] {
  return LAYOUTS.flatMap(({ messages, parts }) =>
    snapshot
      .select(`id, ${CHANGE}`, messages, LAST_MESSAGES, id)
      .flatMap((message) => [message, ...snapshot.select(CHANGE, parts, 'WHERE message_id = ?', message.id)]),
  ).map(({ time, size }) => ({ time: asMoment(time) ?? 0, size: Number(size) }));
}

export function transcriptIn(snapshot: Snapshot, { id, run }: StoredSession, context: StoreContext): Transcript {
  const later = snapshot.otherTables.find((name) => LATER_LAYOUT.test(name));
  if (later) context.warn(msg`The table ${later} is from a newer OpenCode, and what it holds is left out.`);
  const rows = LAYOUTS.flatMap(({ sessions }) => snapshot.select('*', sessions, 'WHERE id = ?', id));
  const [row = {}] = rows.sort((a, b) => timeOf(b) - timeOf(a));
  const masked = (value: unknown): string | undefined => (typeof value === 'string' ? context.mask(value) : undefined);
  const info = {
    title: masked(row.title),
    directory: masked(row.directory),
    version: row.version,
    time: { created: row.time_created },
    revert: row.revert ? recordIn(row.revert, id, context) : undefined,
    fork: { sessionID: row.fork_session_id },
  };
  const hasTotals = id === run && 'fork_session_id' in row && !isBefore(asText(row.version), [2, 0, 0]);
  return {
    ...{ id, run, info },
    entries: entriesOf(snapshot, id, context),
    instructions: instructionsOf(snapshot, id, context),
    totals: hasTotals ? totalsOf(snapshot, id) : undefined,
  };
}

/** A message that is in both layouts is read from the first, since the copy has lost some of its counts. */
function entriesOf(snapshot: Snapshot, session: string, context: StoreContext): Entry[] {
  const dataOf = (table: Table, rest: string, id: unknown): JsonObject[] =>
    snapshot.select('data', table, rest, id).map(({ data }) => recordIn(data, String(id), context));
  const first = snapshot
    .select('id, time_created', 'message', 'WHERE session_id = ? ORDER BY time_created, id', session)
    .map(({ id, time_created }) => ({
      id: String(id),
      time: asMoment(time_created),
      load: () => ({
        info: dataOf('message', 'WHERE id = ?', id)[0] ?? {},
        parts: dataOf('part', 'WHERE message_id = ? ORDER BY id', id),
      }),
    }));
  // Late releases of OpenCode 1 could write both layouts at once.
  if (first.length > 0 && !snapshot.has('session_v2')) return first;
  const known = new Set(first.map(({ time }) => time));
  const second = snapshot
    .select('id, type, time_created', 'session_message', 'WHERE session_id = ? ORDER BY seq', session)
    .filter(({ time_created }) => !known.has(asMoment(time_created)))
    .map(({ id, type, time_created }) => ({
      id: String(id),
      time: asMoment(time_created),
      load() {
        // A reply's parts have rows of their own for as long as it is being written.
        const content = dataOf('session_part', 'WHERE message_id = ? ORDER BY ordinal', id);
        const [data] = dataOf('session_message', 'WHERE id = ?', id);
        return fromVersion2({ ...data, type, ...(content.length > 0 && { content }) });
      },
    }));
  return first.length === 0 ? second : [...first, ...second].sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
}

/** They are an extra, which a version that keeps them otherwise goes without. */
function instructionsOf(snapshot: Snapshot, session: string, context: StoreContext): JsonObject[] {
  try {
    const [state] = snapshot.select('initial_values', 'instruction_state', 'WHERE session_id = ?', session);
    const hash = asObject(parseJson(String(state?.initial_values)))['core/instructions'];
    const [blob] = snapshot.select('value', 'instruction_blob', 'WHERE hash = ?', hash);
    return asArray(parseJson(context.mask(String(blob?.value)))).map(asObject);
  } catch {
    return [];
  }
}

/** With those of its subagents, at any depth. */
function totalsOf(snapshot: Snapshot, session: string): JsonObject {
  const family = new Map(snapshot.select('*', 'session_v2', 'WHERE id = ?', session).map((row) => [row.id, row]));
  for (const id of family.keys())
    for (const child of snapshot.select('*', 'session_v2', 'WHERE parent_id = ?', id)) family.set(child.id, child);
  const sum = (column: string): number =>
    [...family.values()].reduce((all, row) => all + (Number(row[column]) || 0), 0);
  const cache = { read: sum('tokens_cache_read'), write: sum('tokens_cache_write') };
  return {
    cost: sum('cost'),
    tokens: { input: sum('tokens_input'), output: sum('tokens_output'), reasoning: sum('tokens_reasoning'), cache },
  };
}

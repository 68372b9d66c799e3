import { preview } from '../../../../shared/base/format.ts';
import { type Words, worded } from '../../../../shared/base/messages.ts';
import {
  type Actor,
  type HistoryEntry,
  type MemoryCounts,
  type MemoryLink,
  PROFILE_ID,
  type RecallEntry,
  type RecordDetail,
  type RecordKind,
  type RecordPage,
} from '../../../../shared/memory/long-term.ts';
import type { Database } from '../../../store/database.ts';
import { actorOf, type Caller, IN_REACH, reachOf } from './caller.ts';
import { asItWas, type HiddenRecords, hindsightOf, NOT_HIDDEN } from './hindsight.ts';
import { findRow, idOf, type Row, toRecord } from './rows.ts';

const LINK_PREVIEW = 80;

export interface BrowseRequest {
  kind?: RecordKind | undefined;
  run?: string | undefined;
  entity?: string | undefined;
  /** Lists the forgotten records in place of the others. */
  forgotten?: boolean;
  from?: number;
  count?: number;
}

export function browse(db: Database, caller: Caller, request: BrowseRequest): RecordPage {
  const { kind, run, entity, forgotten, from = 0, count = 100 } = request;
  const filters = Object.entries({
    'kind = ?': kind,
    'run = ?': run,
    'id IN (SELECT record FROM links WHERE entity = ?)': entity,
  }).filter(([, value]) => value !== undefined);
  const state = forgotten && caller.by === 'person' ? "state <> 'live'" : "state = 'live'";
  const matching = `FROM records WHERE ${[state, IN_REACH, ...filters.map(([sql]) => sql)].join(' AND ')}`;
  const values = [reachOf(caller), ...filters.map(([, value]) => value)];
  const page = `SELECT id ${matching} ORDER BY id DESC LIMIT ? OFFSET ?`;
  return {
    records: db
      .all<Row>(`SELECT * FROM records WHERE id IN (${page}) ORDER BY id DESC`, ...values, count, from)
      .map(toRecord),
    total: countOf(db, matching, ...values),
  };
}

export function countOf(db: Database, from: string, ...values: unknown[]): number {
  return db.get<{ total: number }>(`SELECT count(*) AS total ${from}`, ...values)?.total ?? 0;
}

export function counts(db: Database, warnings: Words[]): MemoryCounts {
  return worded({
    scopes: db.all(
      "SELECT nullif(workspace, '') AS workspace, count(*) AS records FROM records WHERE state = 'live' GROUP BY 1",
    ),
    forgotten: countOf(db, "FROM records WHERE state <> 'live'"),
    warnings,
  });
}

export function detailOf(
  db: Database,
  caller: Caller,
  row: Row,
  hindsight = hindsightOf(db, caller.unseen),
): RecordDetail {
  // An entry of errors.md can change its scope, and its earlier text must not go with it.
  const isWithheld = caller.by !== 'person' && row.kind === 'error' && row.file !== null;
  const sql = `SELECT * FROM history WHERE record = ? AND rowid ${NOT_HIDDEN} ORDER BY rowid`;
  const history = db
    .all<Actor & Omit<HistoryEntry, 'actor'>>(sql, row.id, JSON.stringify(hindsight.changes))
    .map(({ action, time, before, note, ...actor }) => ({
      action,
      time,
      before: isWithheld ? null : before,
      note,
      actor: actorOf(actor),
    }));
  return { ...toRecord(row), links: linksOf(db, caller, row.id, hindsight), history };
}

function linksOf(db: Database, caller: Caller, key: number, hindsight: HiddenRecords): MemoryLink[] {
  const sql = `SELECT * FROM links WHERE (record = ? OR target = ?) AND rowid ${NOT_HIDDEN} ORDER BY rowid`;
  type Link = { record: number; relation: string; target: number; entity: string | null };
  const links = db.all<Link>(sql, key, key, JSON.stringify(hindsight.links));
  return links.flatMap(({ record, relation, target, entity }): MemoryLink[] => {
    const direction = record === key ? 'out' : 'in';
    if (entity !== null) return [{ relation, direction, record: null, entity }];
    const other = findRow(db, caller, idOf(record === key ? target : record), hindsight);
    return other ? [{ relation, direction, record: briefOf(other), entity }] : [];
  });
}

export function briefOf({ id, text }: Row): { id: string; preview: string } {
  return { id: idOf(id), preview: preview(text, LINK_PREVIEW) };
}

export function recallsOf(db: Database, key: number | null): RecallEntry[] {
  return db
    .all<Actor & Omit<RecallEntry, 'actor'>>('SELECT * FROM recalls WHERE record = ? ORDER BY rowid DESC', key)
    .map(({ how, time, query, ...actor }) => ({ how, time, query, actor: actorOf(actor) }));
}

/** The preferences in reach as one record. It is made afresh, so it cannot disagree with them. */
export function profileOf(db: Database, caller: Caller, hindsight: HiddenRecords): RecordDetail {
  const sql = `SELECT * FROM records WHERE state = 'live' AND ${IN_REACH} AND kind = 'preference' AND id ${NOT_HIDDEN}
    ORDER BY id`;
  const all = db.all<Row>(sql, reachOf(caller), JSON.stringify(hindsight.records));
  // A shared preference is there twice.
  const rows = [...new Map(all.map((row) => [row.fingerprint, asItWas(row, hindsight)])).values()];
  return {
    id: PROFILE_ID,
    kind: 'profile',
    text: rows.map(({ id, text }) => `- ${text} (${idOf(id)})`).join('\n') || 'No preferences are recorded.',
    ...{ source: null, workspace: caller.workspace, passive: false, file: null, forgotten: false, uses: 0 },
    author: actorOf({ by: 'harness' }),
    createdAt: rows[0]?.created_at ?? Date.now(),
    updatedAt: rows.reduce((latest, row) => Math.max(latest, row.updated_at), 0) || Date.now(),
    links: rows.map((row) => ({ relation: 'includes', direction: 'out', record: briefOf(row), entity: null })),
    history: [],
  };
}

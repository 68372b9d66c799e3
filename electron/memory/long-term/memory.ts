import { join } from 'node:path';
import { UserError } from '../../../shared/base/errors.ts';
import { preview } from '../../../shared/base/format.ts';
import { msg } from '../../../shared/base/messages.ts';
import { type CountTokens, loadTokenizer } from '../../../shared/base/text/tokenizer.ts';
import {
  type Added,
  type MemoryCounts,
  PROFILE_ID,
  type Recall,
  type RecallEntry,
  type RecordDetail,
  type RecordPage,
  type SqlResult,
  type WrittenKind,
} from '../../../shared/memory/long-term.ts';
import { Database } from '../../store/database.ts';
import { Locks } from '../../store/locks.ts';
import { EmbeddingIndex, type IndexParts } from './embeddings/embedding-index.ts';
import { erase, type RunFiles } from './erasing.ts';
import { actorValues, type Caller, IN_REACH, reachOf, requirePerson } from './records/caller.ts';
import { MemoryCallLog } from './records/calls.ts';
import { asItWas, hindsightOf } from './records/hindsight.ts';
import { type BrowseRequest, briefOf, browse, counts, detailOf, profileOf, recallsOf } from './records/reading.ts';
import { type CapturedRecord, Records } from './records/records.ts';
import {
  checkedText,
  findRow,
  idOf,
  isPassive,
  keyOf,
  LONGEST_RECORD,
  type Row,
  requireRow,
  unknownIds,
} from './records/rows.ts';
import { MIGRATIONS } from './records/schema.ts';
import { similarTo } from './search/lexical.ts';
import { type SearchRequest, search } from './search/search.ts';
import { FollowedFiles } from './sources/files.ts';
import { type StartProcess, startNodeProcess } from './sql/process.ts';
import { runSql } from './sql/run-sql.ts';

export interface MemoryOptions {
  /** The data folder. The memory is its `memory.db`, which any number of processes may have open. */
  home: string;
  /** Default: no key and no headers. */
  accessTo?: IndexParts['accessTo'];
  /** Hides keys in a text before it is stored. */
  mask?(text: string): string;
  /** Where else `erase` looks for a record's text. */
  runFiles?: RunFiles;
  startProcess?: StartProcess | undefined;
  sqlTimeoutMs?: number;
  /** Default: the real tokenizer, which is slow to load. */
  countTokens?: CountTokens;
}

export interface NewRecord {
  text: string;
  kind?: WrittenKind | undefined;
  source?: string | undefined;
  /** Default: the caller's workspace. */
  global?: boolean | undefined;
}

const LONGEST_LABEL = 200;
const LONGEST_SOURCE = 1000;

/** What is remembered across runs. Each operation takes its caller, which sets its scope and signs its changes. */
export class LongTermMemory {
  readonly index: EmbeddingIndex;
  readonly files: FollowedFiles;
  readonly calls: MemoryCallLog;
  readonly mask: (text: string) => string;
  private readonly db: Database;
  private readonly records: Records;

  constructor(private readonly options: MemoryOptions) {
    const { home, mask = (text) => text } = options;
    const { accessTo = () => ({ key: null }) } = options;
    this.mask = mask;
    this.db = new Database(join(home, 'memory.db'), MIGRATIONS);
    this.db.script('PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON');
    this.records = new Records(this.db);
    this.calls = new MemoryCallLog(this.db);
    this.files = new FollowedFiles(this.db, this.records, mask);
    const locks = new Locks(join(home, 'locks'));
    this.index = new EmbeddingIndex({ db: this.db, locks, accessTo, refresh: () => this.files.refresh(null) });
    const errors = join(home, 'errors.md');
    if (!this.files.isFollowed(errors)) this.files.follow({ path: errors, format: 'errors', workspace: null });
  }

  /** Ids and previews. `how` is what the records' recalls will say. */
  async search(caller: Caller, request: SearchRequest, how: 'listed' | 'injected' = 'listed'): Promise<Recall> {
    const countTokens = this.options.countTokens ?? (await loadTokenizer());
    this.files.refresh(reachOf(caller));
    const masked = { ...request, query: this.mask(request.query) };
    const recall = await search({ db: this.db, index: this.index, countTokens }, caller, masked);
    this.recalled(caller, recall.hits, how, recall.query);
    return recall;
  }

  /** Throws where any id is unknown. */
  get(caller: Caller, ids: readonly string[]): RecordDetail[] {
    const { records, unknown } = this.find(caller, ids);
    if (unknown.length > 0) throw unknownIds(unknown);
    this.recalled(caller, records, 'fetched');
    return records;
  }

  /** Like `get`, but it counts as no recall, and lists the ids that are unknown. */
  find(caller: Caller, ids: readonly string[]): { records: RecordDetail[]; unknown: string[] } {
    this.files.refresh(reachOf(caller));
    const found = this.db.read(() => {
      const hindsight = hindsightOf(this.db, caller.unseen);
      return ids.map((id) => {
        if (id.trim().toLowerCase() === PROFILE_ID) return profileOf(this.db, caller, hindsight);
        const row = findRow(this.db, caller, id, hindsight);
        return row && detailOf(this.db, caller, row, hindsight);
      });
    });
    return { records: found.flatMap((record) => record ?? []), unknown: ids.filter((_, index) => !found[index]) };
  }

  add(caller: Caller, { text, kind = 'note', source, global }: NewRecord): Added {
    const clean = checkedText(this.mask(text));
    const workspace = global ? null : caller.workspace;
    this.files.refresh(workspace ?? '');
    const { records, texts } = hindsightOf(this.db, caller.unseen);
    const hidden = [...records, ...texts.keys()];
    const similar = similarTo(this.db, clean, workspace, hidden).map(briefOf);
    return this.db.write(() => {
      // A preference is in the profile, where the same words as a note are not.
      const same = this.records
        .withText(clean, workspace)
        .find(
          (row) => row.state === 'live' && !hidden.includes(row.id) && (kind !== 'preference' || row.kind === kind),
        );
      if (same) return { id: idOf(same.id), duplicate: true, similar: [] };
      const draft = { workspace, kind, text: clean, source: this.label(source, LONGEST_SOURCE) };
      return { id: idOf(this.records.insert(draft, caller)), duplicate: false, similar };
    });
  }

  /** Takes in what a run did or wrote, in one transaction. What is there, even forgotten, is left alone. */
  capture(items: readonly CapturedRecord[]): { added: number; known: number } {
    return this.db.write(() => {
      let added = 0;
      for (const { writer, ...item } of items) {
        const text = this.mask(item.text).slice(0, LONGEST_RECORD).toWellFormed();
        const isKnown = ({ state, run }: Row): boolean =>
          state === 'forgotten' || (state === 'live' && (!isPassive(item.kind) || run === writer.run));
        if (this.records.withText(text, item.workspace).some(isKnown)) continue;
        this.records.insert({ ...item, text, source: this.label(item.source, LONGEST_SOURCE) }, writer);
        added++;
      }
      return { added, known: items.length - added };
    });
  }

  /**
   * A person's edit of a record that came from a file is made in that file. With `base`, it is refused unless the record
   * still has that text.
   */
  update(caller: Caller, id: string, text: string, reason?: string, base?: string): RecordDetail {
    const clean = checkedText(this.mask(text));
    return this.change(caller, id, (row) => {
      if (base !== undefined && base !== row.text) {
        throw new UserError(msg`${id} was changed meanwhile.`, msg`Read its new text, then save again.`, 'moved');
      }
      if (row.file === null || row.state === 'removed') {
        this.records.update(row, { ...row, text: clean }, caller, this.label(reason));
      } else if (caller.by === 'person') this.files.rewrite(row, clean, caller);
      else
        throw new UserError(
          msg`${id} comes from ${row.file}.`,
          msg`Edit that file, or forget this record and add a new one.`,
        );
    });
  }

  /** Hides a record, and its copies in the same scope, until a person restores it. Its file is left as it is. */
  forget(caller: Caller, id: string, reason?: string): RecordDetail {
    return this.change(caller, id, (row) => {
      for (const copy of this.liveCopiesOf(row)) this.records.setState(copy, 'forgotten', caller, this.label(reason));
    });
  }

  /** `to` is the id of a record, or else the name of an entity. */
  link(caller: Caller, id: string, to: string, relation?: string): RecordDetail {
    return this.change(caller, id, (row) => {
      const target = keyOf(to) === null ? this.label(to) : requireRow(this.db, caller, to);
      if (!target || keyOf(to) === row.id)
        throw new UserError(msg`The link has no other end.`, msg`Give another id, or a name.`);
      this.records.link(row, this.label(relation) ?? 'related to', target, caller);
    });
  }

  /** A record that had left its file comes back as one of its own. */
  restore(caller: Caller, id: string): RecordDetail {
    requirePerson(caller, 'restore a memory');
    return this.change(caller, id, (row) => {
      if (row.state === 'removed') this.db.run('UPDATE records SET file = NULL, file_key = NULL WHERE id = ?', row.id);
      this.records.setState(row, 'live', caller);
    });
  }

  /**
   * Lets every workspace read a record. An entry of errors.md is marked in its file. Any other record gets a global
   * copy, which is returned, so that its history and links stay behind.
   */
  share(caller: Caller, id: string): RecordDetail {
    requirePerson(caller, 'share a memory');
    let shared = id;
    this.change(caller, id, (row) => {
      if (row.state !== 'live') throw new UserError(msg`${id} is forgotten.`, msg`Restore it first.`);
      if (row.workspace === '') return;
      if (row.kind === 'error' && row.file !== null) return this.files.share(row, caller);
      const copy = this.records.withText(row.text, null).find(({ state }) => state === 'live');
      shared = idOf(copy?.id ?? this.records.insert({ ...row, workspace: null, file: undefined }, caller));
    });
    return detailOf(this.db, caller, requireRow(this.db, caller, shared));
  }

  /** For good, with the copies that its workspace can see, and what the memory and the runs' files quote of it. */
  erase(caller: Caller, id: string): void {
    requirePerson(caller, 'erase a memory');
    this.files.refresh(reachOf(caller));
    const { db, records, files, calls } = this;
    const { runFiles = () => [] } = this.options;
    erase({ db, records, files, calls, runFiles }, requireRow(db, caller, id), caller);
  }

  /** One SELECT, on a copy of what is in scope. */
  sql(caller: Caller, sql: string, signal?: AbortSignal): Promise<SqlResult> {
    const { startProcess = startNodeProcess, sqlTimeoutMs: timeoutMs = 5000 } = this.options;
    this.files.refresh(reachOf(caller));
    return runSql(
      startProcess,
      { file: this.db.file, reach: reachOf(caller), unseen: caller.unseen, sql, timeoutMs },
      signal,
    );
  }

  browse(caller: Caller, request: BrowseRequest = {}): RecordPage {
    this.files.refresh(reachOf(caller));
    return this.db.read(() => browse(this.db, caller, request));
  }

  /** Whether anything but errors and passive records is in reach. */
  holdsKnowledge(caller: Caller): boolean {
    this.files.refresh(reachOf(caller));
    const sql = `SELECT 1 FROM records WHERE state = 'live' AND ${IN_REACH} AND kind IN ('note', 'finding', 'preference')`;
    return this.db.get(sql, reachOf(caller)) !== undefined;
  }

  /** Whether the record of an entry of errors.md is forgotten. */
  isForgotten(text: string, workspace: string | null): boolean {
    this.files.refresh('');
    const copies = this.records.withText(this.mask(text).slice(0, LONGEST_RECORD), workspace);
    return copies.some((row) => row.state === 'forgotten' && row.file !== null && row.workspace === (workspace ?? ''));
  }

  counts(): MemoryCounts {
    this.files.refresh(null);
    return this.db.read(() => counts(this.db, this.files.faults()));
  }

  /** Every time that an agent was shown the record, newest first. */
  recalls(id: string): RecallEntry[] {
    return recallsOf(this.db, keyOf(id));
  }

  close(): void {
    this.db.close();
  }

  private change(caller: Caller, id: string, work: (row: Row) => void): RecordDetail {
    if (id === PROFILE_ID) {
      throw new UserError(
        msg`The profile is made of the preferences.`,
        msg`Change one of those by its id, or add one.`,
      );
    }
    this.files.refresh(reachOf(caller));
    return this.db.write(() => {
      const seen = requireRow(this.db, caller, id);
      // The caller may see an earlier text, but the change is to the stored one.
      const row = this.records.row(seen.id) ?? seen;
      work(row);
      const hindsight = hindsightOf(this.db, caller.unseen);
      return detailOf(this.db, caller, asItWas(this.records.row(row.id) ?? row, hindsight), hindsight);
    });
  }

  private liveCopiesOf({ text, workspace }: Row): Row[] {
    return this.records.withText(text, workspace).filter((row) => row.workspace === workspace && row.state === 'live');
  }

  private label(text: string | null | undefined, length = LONGEST_LABEL): string | null {
    return preview(this.mask(text ?? ''), length) || null;
  }

  /** A person who looks at a record is not recalling it. */
  private recalled(caller: Caller, records: readonly { id: string }[], how: RecallEntry['how'], query?: string): void {
    if (caller.by === 'person' || records.length === 0) return;
    const values = [how, Date.now(), ...actorValues(caller), this.label(query)];
    this.db.write(() => {
      for (const { id } of records) {
        this.db.run(
          'INSERT INTO recalls SELECT id, ?, ?, ?, ?, ?, ?, ? FROM records WHERE id = ?',
          ...values,
          keyOf(id),
        );
        if (how === 'fetched') this.db.run('UPDATE records SET uses = uses + 1 WHERE id = ?', keyOf(id));
      }
    });
  }
}

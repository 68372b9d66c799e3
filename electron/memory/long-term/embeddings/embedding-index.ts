import { setImmediate as nextTick } from 'node:timers/promises';
import { type Problem, toProblem, UserError } from '../../../../shared/base/errors.ts';
import { formatCount, plural } from '../../../../shared/base/format.ts';
import { type Message, msg } from '../../../../shared/base/messages.ts';
import { loadTokenizer } from '../../../../shared/base/text/tokenizer.ts';
import type { EmbeddingEndpoint, IndexEstimate, IndexState } from '../../../../shared/memory/long-term.ts';
import type { Database } from '../../../store/database.ts';
import type { Lock, Locks } from '../../../store/locks.ts';
import { type Caller, requirePerson } from '../records/caller.ts';
import { type Filter, PASSES, type Scores, valuesOf } from '../records/filter.ts';
import { countOf } from '../records/reading.ts';
import type { Row } from '../records/rows.ts';
import { chunksOf, firstChunk } from './chunks.ts';
import { type EmbedOptions, embed } from './endpoint.ts';
import { nearest, pack, similarities } from './vectors.ts';

const LOCK = 'embedding-index';
const BATCH = 32;
const QUERY_TIMEOUT_MS = 15_000;
const BUILD_TIMEOUT_MS = 120_000;
/** A server can put another model behind the same name. The vector of this text then changes. */
const WITNESS = 'The harbour crane was repaired on Tuesday.';
const SAME_MODEL = 0.98;

interface Built {
  endpoint: EmbeddingEndpoint;
  witness: number[];
}

export interface IndexParts {
  db: Database;
  locks: Locks;
  accessTo(endpoint: EmbeddingEndpoint): Pick<EmbedOptions, 'key' | 'headers'>;
  /** Brings the records up to date with their files. */
  refresh(): void;
}

export interface BuildOptions {
  signal?: AbortSignal;
  onProgress?(embedded: number): void;
}

/** The records' embeddings. Only `build` sends a record anywhere, and only a person may call it. */
export class EmbeddingIndex {
  private readonly db: Database;

  constructor(private readonly parts: IndexParts) {
    this.db = parts.db;
  }

  endpoint(): EmbeddingEndpoint | null {
    return this.setting<Built>('built')?.endpoint ?? null;
  }

  state(): IndexState {
    this.parts.refresh();
    return {
      endpoint: this.endpoint(),
      records: this.count({ reach: null, kind: null }),
      embedded: countOf(this.db, "FROM vectors JOIN records ON id = record WHERE state = 'live'"),
      building: this.parts.locks.isHeld(LOCK),
      problem: this.setting<Problem>('problem'),
    };
  }

  /** What a build would send. `usdPerMillion` is the model's price, where that is known. */
  async estimate(endpoint: EmbeddingEndpoint, usdPerMillion: number | null = null): Promise<IndexEstimate> {
    const countTokens = await loadTokenizer();
    this.parts.refresh();
    const built = this.setting<Built>('built');
    const replaces = built !== null && (!isSameModel(built.endpoint, endpoint) || built.witness.length === 0);
    const totals = { records: 0, chunks: 0, tokens: 0 };
    for (const rows of this.wanting(replaces)) {
      const chunks = rows.flatMap(({ text }) => chunksOf(text, countTokens));
      totals.records += rows.length;
      totals.chunks += chunks.length;
      totals.tokens += chunks.reduce((sum, chunk) => sum + countTokens(chunk), 0);
      await nextTick();
    }
    const usd = usdPerMillion === null ? null : (totals.tokens * usdPerMillion) / 1e6;
    return { endpoint, ...totals, usd, replaces };
  }

  /** Embeds what the estimate counted, and no more. What is done is kept, so a build that stops can be taken up. */
  async build(caller: Caller, estimate: IndexEstimate, options: BuildOptions = {}): Promise<void> {
    requirePerson(caller, 'build the embedding index');
    const lock = this.lock();
    try {
      this.set('problem', null);
      await this.fill(estimate, options);
    } catch (error) {
      if (options.signal?.aborted) return;
      this.set('problem', toProblem(error));
      throw error;
    } finally {
      lock.release();
    }
  }

  remove(caller: Caller): void {
    requirePerson(caller, 'remove the embedding index');
    const lock = this.lock();
    try {
      this.db.write(() => this.db.script('DELETE FROM vectors; DELETE FROM settings'));
    } finally {
      lock.release();
    }
  }

  /** Each record's likeness to a query. Without `scores`, the note says why there are none. */
  async compare(query: string, filter: Filter, signal?: AbortSignal): Promise<{ scores?: Scores; note?: Message }> {
    const built = this.setting<Built>('built');
    if (!built) return { note: msg`Search was lexical: there is no embedding index.` };
    try {
      const input = [WITNESS, firstChunk(query, await loadTokenizer()).toWellFormed()];
      const options = { ...this.parts.accessTo(built.endpoint), timeoutMs: QUERY_TIMEOUT_MS, signal };
      const [witness, vector] = await embed(built.endpoint, input, options);
      this.requireSameModel(built, witness as Float32Array);
      const scores = await similarities(this.db, vector as Float32Array, filter);
      const missing = this.count(filter) - scores.size;
      if (missing <= 0) return { scores };
      if (scores.size === 0)
        return { note: msg`Search was lexical: no record in scope is in the embedding index yet.` };
      return {
        scores,
        note: msg`Not in the embedding index yet, so found by words only: ${plural(missing, 'record')}.`,
      };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { note: msg`Search was lexical. ${error.words} ${error.advice}` };
    }
  }

  private async fill(
    { endpoint, replaces, tokens }: IndexEstimate,
    { signal, onProgress }: BuildOptions,
  ): Promise<void> {
    const options = { ...this.parts.accessTo(endpoint), timeoutMs: BUILD_TIMEOUT_MS, signal };
    const countTokens = await loadTokenizer();
    // The old index goes only once the new model has answered.
    const [witness] = (await embed(endpoint, [WITNESS], options)) as [Float32Array];
    const built = this.setting<Built>('built');
    if (built && !replaces) this.requireSameModel(built, witness);
    this.db.write(() => {
      if (replaces) this.db.run('DELETE FROM vectors');
      this.set('built', { endpoint, witness: [...witness] } satisfies Built);
    });

    let [allowance, done] = [tokens, 0];
    for (const page of this.wanting(false)) {
      const rows = page
        .map((row) => ({ ...row, chunks: chunksOf(row.text, countTokens) }))
        .filter(({ chunks }) => {
          allowance -= chunks.reduce((sum, chunk) => sum + countTokens(chunk), 0);
          return allowance >= 0;
        });
      const input = rows.flatMap(({ chunks }) => chunks);
      const vectors: Float32Array[] = [];
      for (let at = 0; at < input.length; at += BATCH) {
        vectors.push(...(await embed(endpoint, input.slice(at, at + BATCH), options)));
      }
      if (vectors.some(({ length }) => length !== witness.length)) throw changedModel(endpoint);
      // A record that was edited or erased meanwhile gets no vector.
      const sql = 'INSERT OR REPLACE INTO vectors SELECT id, ? FROM records WHERE id = ? AND text = ?';
      this.db.write(() => {
        for (const { id, text, chunks } of rows) this.db.run(sql, pack(vectors.splice(0, chunks.length)), id, text);
      });
      done += rows.length;
      onProgress?.(done);
      if (allowance < 0) return;
    }
  }

  private requireSameModel(built: Built, witness: Float32Array): void {
    const known = Float32Array.from(built.witness);
    if (known.length === witness.length && nearest(witness, known) >= SAME_MODEL) return;
    // With no witness, the next estimate is for the whole index.
    this.set('built', { ...built, witness: [] } satisfies Built);
    this.set('problem', toProblem(changedModel(built.endpoint)));
    throw changedModel(built.endpoint);
  }

  private *wanting(all: boolean): Generator<Pick<Row, 'id' | 'text'>[]> {
    const sql = `SELECT id, text FROM records NOT INDEXED WHERE id > ? AND state = 'live'
      AND (? OR id NOT IN (SELECT record FROM vectors)) ORDER BY id LIMIT ${BATCH}`;
    for (let after: number | undefined = 0; after !== undefined; ) {
      const rows: Pick<Row, 'id' | 'text'>[] = this.db.all(sql, after, Number(all));
      if (rows.length > 0) yield rows;
      after = rows.at(-1)?.id;
    }
  }

  private lock(): Lock {
    const lock = this.parts.locks.acquire(LOCK);
    if (lock) return lock;
    const { embedded, records } = this.state();
    const message = msg`The embedding index is being built (${formatCount(embedded)} of ${formatCount(records)}).`;
    throw new UserError(message, msg`Wait for that build, or stop it.`, 'busy');
  }

  private count(filter: Filter): number {
    return countOf(this.db, `FROM records WHERE ${PASSES}`, ...valuesOf(filter));
  }

  private setting<T>(name: string): T | null {
    return JSON.parse(
      this.db.get<{ value: string }>('SELECT value FROM settings WHERE name = ?', name)?.value ?? 'null',
    );
  }

  private set(name: string, value: unknown): void {
    this.db.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', name, JSON.stringify(value));
  }
}

function isSameModel(a: EmbeddingEndpoint, b: EmbeddingEndpoint): boolean {
  return a.model === b.model && a.baseUrl === b.baseUrl;
}

function changedModel({ baseUrl, model }: EmbeddingEndpoint): UserError {
  return new UserError(
    msg`The model "${model}" at ${baseUrl} is no longer the one that built the embedding index.`,
    msg`A person can build the index again with "throughline memory index".`,
  );
}

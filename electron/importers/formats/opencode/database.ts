import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, messageOf, UserError } from '../../../../shared/base/errors.ts';
import { msg } from '../../../../shared/base/messages.ts';
import type { JsonObject } from '../../../platform/json.ts';
import { type Connection, connect, type Statement } from '../../../store/driver.ts';

/** The only tables that are ever read. Others hold the person's credentials. */
const TABLES = [
  'session',
  'message',
  'part',
  'session_v2',
  'session_message',
  'session_part',
  'instruction_state',
  'instruction_blob',
] as const;
const BUSY_MS = 2000;
const LARGEST_IN_MEMORY = 2 ** 30;

export type Table = (typeof TABLES)[number];

/** OpenCode's database as it was at one moment. */
export class Snapshot {
  private readonly tables: Set<unknown>;
  private readonly statements = new Map<string, Statement>();

  constructor(private readonly connection: Connection) {
    this.tables = new Set(connection.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").pluck().all());
  }

  get otherTables(): string[] {
    return [...this.tables].map(String).filter((name) => !TABLES.includes(name as Table));
  }

  has(table: Table): boolean {
    return this.tables.has(table);
  }

  /** None where this version has no such table. */
  select(columns: string, table: Table, rest = '', ...values: unknown[]): JsonObject[] {
    if (!this.has(table)) return [];
    const sql = `SELECT ${columns} FROM ${table} ${rest}`;
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement.all(...values) as JsonObject[];
  }
}

/** One read transaction, which in a write-ahead log never holds the client up. */
export function withSnapshot<T>(path: string, work: (snapshot: Snapshot) => T): T {
  let connection: Connection | undefined;
  try {
    if (needsSideFiles(path)) return work(inMemory(path));
    connection = connect(path, { readonly: true, fileMustExist: true, timeout: BUSY_MS });
    connection.exec('BEGIN');
    return work(new Snapshot(connection));
  } catch (error) {
    const code = String(codeOf(error));
    if (!code.startsWith('SQLITE_')) throw error;
    throw new UserError(
      msg`SQLite says: ${messageOf(error)}`,
      /READONLY|CANTOPEN/.test(code)
        ? msg`Copy it, with its -wal file, to a folder that you can write to.`
        : msg`Save the session with OpenCode’s export command, and import that.`,
    );
  } finally {
    connection?.close();
  }
}

/** SQLite makes its side files even to read, and a read-only folder has no room for them. */
function needsSideFiles(path: string): boolean {
  try {
    accessSync(dirname(path), constants.W_OK);
    return false;
  } catch {
    return existsSync(path) && !existsSync(`${path}-wal`) && statSync(path).size <= LARGEST_IN_MEMORY;
  }
}

/** Each session is read by itself, so the last copy is kept until the memory is wanted. */
let last: { stamp: string; copy: WeakRef<Snapshot> } | undefined;

function inMemory(path: string): Snapshot {
  const { size, mtimeMs } = statSync(path);
  const stamp = `${path} ${size} ${mtimeMs}`;
  const kept = last?.stamp === stamp ? last.copy.deref() : undefined;
  if (kept) return kept;
  // Two bytes of its header say that it has a write-ahead log, which a database in memory cannot have.
  const snapshot = new Snapshot(connect(readFileSync(path).fill(1, 18, 20), { readonly: true }));
  last = { stamp, copy: new WeakRef(snapshot) };
  return snapshot;
}

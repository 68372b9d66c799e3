import {
  type DocumentFormat,
  type FileHead,
  type Format,
  type LineFormat,
  SQLITE_MARK,
  type StoreFormat,
} from '../../contract/format.ts';
import { attempt } from '../common/attempt.ts';
import { printsEvent } from '../common/job-log.ts';
import { withSnapshot } from './database.ts';
import { holdsSessions, sessionsIn, stampOf, transcriptIn } from './database-sessions.ts';
import { CHATTER, isExport, transcriptsOf } from './exported.ts';
import { changesOf, SESSION_FILE, sessionAt, transcriptAt } from './folder-sessions.ts';
import { DATABASE, isOwnFile, isRecord, opencodeLogs } from './logs.ts';
import { isPrintedLine, Printed } from './printed.ts';
import { type ReadPosition, readSession } from './session.ts';
import { opencodeWire } from './wire.ts';

const ORIGIN: Pick<Format, 'source' | 'notRecorded' | 'version'> = {
  source: 'opencode',
  notRecorded: ['request', 'system', 'tools', 'timing', 'side'],
  version: 1,
};

const database: StoreFormat<ReadPosition> = {
  ...ORIGIN,
  layout: 'store',
  logs: opencodeLogs,
  wire: opencodeWire,
  ignores: isOwnFile,
  detect: isDatabase,
  isNamed: (path) => DATABASE.test(path),
  stamp: stampOf,
  sessions: (path) => withSnapshot(path, sessionsIn),
  read: (path, session, context, saved) =>
    withSnapshot(path, (snapshot) => readSession(transcriptIn(snapshot, session, context), context, saved)),
};

const folder: StoreFormat<ReadPosition> = {
  ...ORIGIN,
  layout: 'store',
  detect: ({ path, text }) => SESSION_FILE.test(path) && /^\s*\{/.test(text) && !/"messages"\s*:/.test(text),
  isNamed: (path) => SESSION_FILE.test(path),
  isPiece: isRecord,
  stamp: (path) => String(changesOf(path).revision),
  sessions: (path) => [sessionAt(path)],
  read: (path, session, context, saved) => readSession(transcriptAt(path, session, context), context, saved),
};

const exported: DocumentFormat = {
  ...ORIGIN,
  layout: 'document',
  chatter: CHATTER,
  detect: isExport,
  read(document, context) {
    for (const transcript of transcriptsOf(document)) readSession(transcript, context, null);
  },
};

const printed: LineFormat<never> = {
  ...ORIGIN,
  layout: 'lines',
  detect: (head) => head.records.some(isPrintedLine) || printsEvent(head, /"sessionID"/, isPrintedLine),
  open: (context) => new Printed(context),
};

export const opencode: Format[] = [database, folder, exported, printed];

/** Opening a database may leave SQLite's side files by it, so a folder's other databases are not opened. */
function isDatabase({ path, text, named }: FileHead): boolean {
  if (text !== SQLITE_MARK) return false;
  return DATABASE.test(path) || (named === true && attempt(() => withSnapshot(path, holdsSessions)) === true);
}

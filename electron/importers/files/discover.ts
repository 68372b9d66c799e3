import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf, UserError } from '../../../shared/base/errors.ts';
import { type Message, msg, type Words } from '../../../shared/base/messages.ts';
import { NotText } from '../../../shared/base/text/encoding.ts';
import type { ForeignSource } from '../../../shared/events/sources.ts';
import { RUN_FILE_FORMAT } from '../../../shared/run/file/run-file.ts';
import { parseJson } from '../../platform/json.ts';
import { fileRecord } from '../../store/sessions/source-files.ts';
import type { Store } from '../../store/store.ts';
import { type FileHead, type Format, SQLITE_MARK } from '../contract/format.ts';
import { attempt } from '../formats/common/attempt.ts';
import { type LogFile, withTextFile } from '../formats/common/text-file.ts';
import { asLookAlike } from '../formats/look-alikes.ts';
import { FORMATS } from '../formats/registry.ts';
import { FORMAT_NAMES } from './catalog.ts';
import { continues } from './file-reading.ts';
import { isPassedOver } from './passed-over.ts';
import { addressOf, splitAddress } from './session-address.ts';

const HEAD_BYTES = 256 * 1024;
const CHECK_ACCESS = msg`Check the path and its permissions.`;
const HEAD_LINES = 50;
const SKIPPED_FOLDERS = new Set(['node_modules', '.git']);
/** In a folder, only these are worth a word when they are not recognised. */
const LIKELY_TRACE = /(?<!\.meta)\.(json|jsonl|ndjson|traj|zst|t?gz|zip|xz|bz2|7z|lz4|br)$/i;
const RUN_FILE_START = new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${RUN_FILE_FORMAT}"`);
const ARCHIVE_MARKS: [name: string, hex: string][] = [
  ['gzip', '1f8b08'],
  ['zip', '504b0304'],
  ['xz', 'fd377a585a00'],
  ['bzip2', '425a68'],
  ['7z', '377abcaf271c'],
  ['LZ4', '04224d18'],
];

export interface FoundFile {
  path: string;
  size: number;
  changedAt: number;
  /** Whether the person gave this very file, and not a folder that holds it. */
  named: boolean;
}

export interface Recognised {
  format: Format | 'run-file';
  /** Among documents. */
  order: string;
}

export interface RefusedFile {
  path: string;
  message: Words;
  fix?: Words;
  named: boolean;
}

type UnreadFormat = Pick<RefusedFile, 'message' | 'fix'>;
type Unrecognised = 'empty' | 'binary' | 'unknown';

export function formatsRead(): Message {
  return msg`Throughline reads ${FORMAT_NAMES.join(', ')} and its own run files.`;
}

/** The files in or under some paths, newest first. None is opened yet. */
export function discover(paths: readonly string[]): { files: FoundFile[]; refusals: RefusedFile[] } {
  const files = new Map<string, FoundFile>();
  const refusals: RefusedFile[] = [];
  const add = (path: string, stats: Stats | undefined, named: boolean): void => {
    if (stats?.isFile() && (named || !files.has(path)))
      files.set(path, { path, size: stats.size, changedAt: stats.mtimeMs, named });
  };
  const walk = (folder: string): void => {
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        if (entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name)) walk(path);
        // A link to a folder is not followed, since it may lead in a circle.
        else if (!isPassedOver(path) && !FORMATS.some((format) => format.layout === 'store' && format.isPiece?.(path)))
          add(path, statSync(path, { throwIfNoEntry: false }), false);
      }
    } catch (error) {
      refusals.push(unreadable({ path: folder, named: false }, error));
    }
  };
  for (const { file, session } of paths.map(splitAddress)) {
    const path = realPath(file);
    const stats = statSync(path);
    if (stats.isDirectory()) walk(path);
    else if (stats.isFile()) add(session ? addressOf(path, session) : path, stats, true);
    else throw new UserError(msg`${path} is not a file or a folder.`, msg`Save the trace to a file, then import that.`);
  }
  return {
    files: [...files.values()].sort((a, b) => b.changedAt - a.changedAt || (a.path < b.path ? -1 : 1)),
    refusals,
  };
}

/** Null for a file in a folder that is no trace, and not worth a word. */
export function recognise(store: Store, { path, named }: FoundFile): Recognised | RefusedFile | null {
  try {
    const found = withTextFile(splitAddress(path).file, (file) =>
      formatOf(store, { path: splitAddress(path).file, named }, file),
    );
    if (typeof found === 'object' && 'format' in found) return found;
    if (!named && (found === 'empty' || !LIKELY_TRACE.test(path))) return null;
    if (typeof found === 'object') return { path, named, ...found };
    const message = found === 'empty' ? msg`${path} is empty.` : msg`${path} is in no known format.`;
    return { path, named, message: found === 'binary' ? new NotText(path, true).words : message };
  } catch (error) {
    if (error instanceof UserError)
      return { path, named, message: msg`${path} cannot be imported. ${error.words}`, fix: error.advice };
    if (!codeOf(error)) throw error;
    return unreadable({ path, named }, error);
  }
}

export function unreadable({ path, named }: Pick<FoundFile, 'path' | 'named'>, error: unknown): RefusedFile {
  return { path, named, message: msg`${path} cannot be read: ${messageOf(error)}.`, fix: CHECK_ACCESS };
}

function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT')
      throw new UserError(msg`There is no file or folder ${path}.`, msg`Check the path.`, 'not_found');
    throw new UserError(msg`${path} cannot be read: ${messageOf(error)}.`, CHECK_ACCESS);
  }
}

function formatOf(
  store: Store,
  { path, named }: Pick<FoundFile, 'path' | 'named'>,
  file: LogFile,
): Recognised | UnreadFormat | Unrecognised {
  const record = fileRecord(store.db, path);
  const known = FORMATS.find(
    ({ source, variant, layout, version }) =>
      layout === 'lines' && source === record?.source && variant === record.variant && version === record.version,
  );
  if (known && record && record.lines > 0 && continues(file, record)) return { format: known, order: '' };
  const text = startOf(file);
  if (text.trim() === '') return 'empty';
  if (RUN_FILE_START.test(text.slice(0, 1024)))
    return file.isCompressed ? compressedWith(path, 'Zstandard') : { format: 'run-file', order: '' };
  const head = { ...headOf(path, text), named };
  const unread = asArchive(path, file.start(8)) ?? asLookAlike(head);
  if (unread) return unread;
  const format = FORMATS.find((each) => each.detect(head));
  if (!format) return file.isBinary ? 'binary' : 'unknown';
  file.verify();
  return { format, order: (format.layout === 'document' && format.order?.(head)) || '' };
}

/** Which of a source's formats a file is in. With only one to choose from, nothing is read. */
export function formatAmong(source: ForeignSource, path: string, file: LogFile): Format | undefined {
  const formats = FORMATS.filter((format) => format.source === source && format.layout !== 'store');
  const head = formats.length > 1 && headOf(path, startOf(file));
  return head ? formats.find((format) => format.detect(head)) : formats[0];
}

function startOf(file: LogFile): string {
  return file.start(SQLITE_MARK.length).toString('latin1') === SQLITE_MARK ? SQLITE_MARK : file.head(HEAD_BYTES);
}

function headOf(path: string, text: string): FileHead {
  return { path, text, records: text.split('\n', HEAD_LINES).flatMap(recordIn) };
}

function recordIn(line: string): unknown[] {
  const record = /^[[{]/.test(line) && attempt(() => parseJson(line));
  // Reading the file reports a damaged line.
  return record ? [record] : [];
}

/** Names a file that is compressed in a way that is not read, by its first bytes. */
function asArchive(path: string, start: Buffer): UnreadFormat | null {
  const hex = start.toString('hex', 0, 6);
  const [name] = ARCHIVE_MARKS.find(([, mark]) => hex.startsWith(mark)) ?? [];
  return name ? compressedWith(path, name) : null;
}

function compressedWith(path: string, name: string): UnreadFormat {
  return { message: msg`${path} is compressed with ${name}.`, fix: msg`Unpack it, then import what it holds.` };
}

import type { LineHit } from '../tools/support/search.ts';
import { call, type PlannedCall } from './move.ts';
import type { PastCall } from './transcript.ts';

export interface ReadPage {
  path: string;
  firstLine: number;
  lines: string[];
  /** The arguments that read on, where the file does. */
  next: { offset: number; column?: number } | null;
}

export interface Search {
  hits: LineHit[];
  /** Words of the query that no file has. */
  missing: string[];
  hasMore: boolean;
}

export interface ListedFiles {
  /** Folders end in a slash. */
  names: string[];
  files: string[];
  fileCount: number;
  hasMore: boolean;
}

const PAGE_HEADING = /^(.+), lines (\d+)-(\d+) of [^\n]*:\n/;
const HINT = /\nNext: .*/;
const WHOLE_PAGE_LINES = 2000;

/** Where a result ends and the harness's own words begin. A page is counted off, since a file may say anything. */
export function resultLength(content: string): number {
  const heading = PAGE_HEADING.exec(content);
  const lines = heading ? Number(heading[3]) - Number(heading[2]) + 2 : 0;
  const from = content.split('\n', lines).join('\n').length;
  const hint = HINT.exec(content.slice(from));
  if (hint) return from + hint.index + hint[0].length;
  const gap = content.indexOf('\n\n', from);
  return gap === -1 ? content.length : gap;
}

export function pageOf({ name, args, result }: PastCall): ReadPage | null {
  if (name !== 'read_file') return null;
  const heading = PAGE_HEADING.exec(result);
  if (!heading) {
    return /^.+ is empty\.\n/.test(result) ? { path: String(args.path), firstLine: 1, lines: [], next: null } : null;
  }
  const firstLine = Number(heading[2]);
  const lines = result.slice(heading[0].length).split('\n', Number(heading[3]) - firstLine + 1);
  const [, offset, column] = /\nNext: read_file with offset (\d+)(?: and column (\d+))?.*$/.exec(result) ?? [];
  const next = offset ? { offset: Number(offset), ...(column && { column: Number(column) }) } : null;
  return { path: heading[1] ?? '', firstLine, lines, next };
}

/** The text of a memory file from its latest reading among `steps`, or the call that reads on. */
export function wholeText(steps: readonly PastCall[], path: string): string | PlannedCall {
  const reads = steps.filter((step) => step.name === 'read_file' && step.args.path === path);
  const start = reads.findLastIndex((step) => step.args.offset === undefined);
  const pages = start === -1 ? [null] : reads.slice(start).map(pageOf);
  const last = pages.at(-1);
  if (!last || pages.includes(null)) return call('read_file', { path, limit: WHOLE_PAGE_LINES });
  if (last.next) return call('read_file', { path, ...last.next, limit: WHOLE_PAGE_LINES });
  return pages.map((page) => (page?.lines.join('\n') ?? '') + (page?.next?.column ? '' : '\n')).join('');
}

export function searchOf({ result }: PastCall): Search | null {
  const [heading = '', ...lines] = result.split('\n');
  if (!/^(No match in|[\d,]+ matching line)/.test(heading)) return null;
  const hits = lines.flatMap((line) => {
    const [, path, number, text] = /^(?!Skipped: )(.+?):(\d+): (.*)$/.exec(line) ?? [];
    return path && text ? [{ path, line: Number(number), text }] : [];
  });
  const missing = / Not found: (.*)\.$/.exec(heading)?.[1]?.split(', ') ?? [];
  return { hits, missing, hasMore: /with page \d+\.$/.test(result) };
}

export function listingOf({ result }: PastCall): ListedFiles | null {
  const [heading = '', ...lines] = result.split('\n');
  const count = /^([\d,]+) files? in /.exec(heading)?.[1];
  if (!count) return null;
  const entries = lines.filter((line) => !/^(Skipped|Next): /.test(line));
  const nameOf = (entry: string): string => entry.replace(/ \([^()]*\)$/, '');
  return {
    names: entries.map(nameOf),
    files: entries.filter((entry) => / \((?!0 B)[\d.]+ [KM]?B\)$/.test(entry)).map(nameOf),
    fileCount: Number(count.replaceAll(',', '')),
    hasMore: /\nNext: list_files with page/.test(result),
  };
}

export function findingIdOf({ name, result }: PastCall): string | null {
  return name === 'record_finding' ? (/^(?:Recorded|Already recorded as) (F\d+)/.exec(result)?.[1] ?? null) : null;
}

/** Whether a write or an edit took effect. One that was cleared is taken to have. */
export function wasWritten({ name, result, clearedAs }: PastCall): boolean {
  const isWrite = name === 'write_file' || name === 'edit_file';
  return isWrite && (clearedAs !== null || /^(Saved|Created|Replaced|Edited) /.test(result));
}

import { plural } from '../../base/format.ts';
import { msg } from '../../base/messages.ts';
import type { MemoryFile } from '../../memory/memory-files.ts';
import { sectionNamed, splitLabel } from '../../plan/vocabulary.ts';
import { type Heading, labelsOf, type MarkdownEntry, type MarkdownNotes } from './entries.ts';
import { answered, type Found } from './types.ts';
import { ERRORS, isPlaceholder, NOT_WORK, saysNothing } from './words.ts';

/** The lines that the harness writes in progress.md, as plain text. */
const LOGGED = /^Turn \d+: /;
const LOGGED_CALL = /^Turn \d+: (?!the person |run ended |model call ).*→ (?:ok$|(?:error|unknown): )/;
const LOGGED_ROLLBACK = /^Turn \d+: the person (?:rolled back|undid a rollback)\b/;
const LOGGED_FAULT =
  /^Turn \d+: (?:(?!the person |run ended ).*→ (?:error|unknown): (?!.*→ ok$)|run ended as (?:failed|stuck|over_budget)\b)/;
const DATE = /\d{4}-\d\d-\d\d/;

/** The newest entry of the log that tells of work. */
export function lastWork(progress: MarkdownNotes): Found | null {
  const isAside = remembering((label) => ERRORS.test(label) || NOT_WORK.test(label) || isPlanPart(label));
  const work = progress.entries.filter((entry) => {
    if (LOGGED.test(entry.text)) return LOGGED_CALL.test(entry.text) || LOGGED_ROLLBACK.test(entry.text);
    const field = entry.kind === 'row' ? null : splitLabel(entry.text);
    if (entry.checked === false || isBlank(entry) || (field && (isPlaceholder(field.value) || isAside(field.name)))) {
      return false;
    }
    return !labelsOf(entry).some(isAside);
  });
  // Prose around a list explains the log, as a template's does, and is not part of it.
  const listed = work.filter(({ kind }) => kind !== 'paragraph');
  const hasLists = progress.entries.some(({ kind }) => kind !== 'paragraph');
  const last = newest(hasLists ? listed : work);
  return last ? answered('progress', last) : null;
}

/** The newest error on record; or, where errors are kept track of and there is none, the place that shows it. */
export function lastFault(notes: Record<MemoryFile, MarkdownNotes>): Found | null {
  const files = ['progress', 'plan', 'findings'] as const;
  const namesErrors = remembering((label) => ERRORS.test(label));
  const kept = files.map((file) => ({
    file,
    entries: notes[file].entries.filter((entry) => isFault(entry, namesErrors)),
  }));
  for (const { file, entries } of kept) {
    const faults = entries.filter((entry) => !isBlank(entry) && !saysNothing(faultText(entry)));
    const listed = faults.filter(({ kind }) => kind !== 'paragraph');
    const real = entries.some(({ kind }) => kind !== 'paragraph') ? listed : faults.filter(isNoGuidance);
    const last = newest(real);
    if (last)
      return answered(
        file,
        last,
        real.length > 1 ? msg`The last of ${plural(real.length, 'error')} in this file` : null,
      );
  }

  for (const { file, entries } of kept) {
    const place = entries.at(-1) ?? notes[file].headings.findLast(({ text }) => namesErrors(text));
    if (place) return { ...answered(file, { text: msg`No error is recorded.`, line: place.line }), state: 'none' };
  }
  const logged = notes.progress.entries.findLast(({ text }) => LOGGED.test(text));
  if (!logged) return null;
  const remark = msg`The log lists every call that fails.`;
  return { ...answered('progress', { text: msg`No error is recorded.`, line: logged.line }, remark), state: 'none' };
}

/** A template's own sentence under the heading says what to write there. */
function isNoGuidance({ text }: MarkdownEntry): boolean {
  return !/^(?:record|log|list|note) (?:each|every|all|any)\b/i.test(text);
}

function isFault(entry: MarkdownEntry, namesErrors: (label: string) => boolean): boolean {
  if (LOGGED.test(entry.text)) return LOGGED_FAULT.test(entry.text);
  const field = entry.kind === 'row' ? null : splitLabel(entry.text);
  // "Problem: …" on a line of its own mostly states the task, not a mishap in doing it.
  if (field && namesErrors(field.name) && !/problem|issue/i.test(field.name)) return field.value !== '';
  if (entry.parent) return namesErrors(entry.parent.text);
  return labelsOf(entry).some(namesErrors);
}

/** For a row, the cell that names the error; a row of dates and attempt numbers alone records none. */
function faultText({ cells, text }: MarkdownEntry): string {
  const field = splitLabel(text);
  if (cells.length === 0) return field && ERRORS.test(field.name) ? field.value : text;
  return (
    (cells.find(({ column }) => ERRORS.test(column)) ?? cells.find((cell) => !isPlaceholder(cell.text)))?.text ?? ''
  );
}

function isBlank(entry: MarkdownEntry): boolean {
  return isPlaceholder(faultText(entry));
}

function isPlanPart(label: string): boolean {
  const section = sectionNamed(label);
  return section !== null && section !== 'phases';
}

/** The last entry; but in a log that puts its newest day first, the last of that day. */
function newest(entries: readonly MarkdownEntry[]): MarkdownEntry | undefined {
  const last = entries.at(-1);
  if (!last || LOGGED.test(last.text)) return last;
  const dates = entries.map((entry) => DATE.exec(entry.text.slice(0, 14))?.[0] ?? dateOf(entry.heading));
  if (dates.at(-1) === '') return last;
  return entries[dates.lastIndexOf(dates.toSorted().at(-1) ?? '')];
}

function dateOf(heading: Heading | null): string {
  return heading ? (DATE.exec(heading.text)?.[0] ?? dateOf(heading.parent)) : '';
}

/** A long log asks about the same few headings thousands of times. */
function remembering(test: (label: string) => boolean): (label: string) => boolean {
  const known = new Map<string, boolean>();
  return (label) => {
    if (!known.has(label)) known.set(label, label.length <= 60 && test(label));
    return known.get(label) as boolean;
  };
}

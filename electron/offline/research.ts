import { preview } from '../../shared/base/format.ts';
import type { LineHit } from '../tools/support/search.ts';
import { call, isSameCall, listOf, type Move, type PlannedCall } from './move.ts';
import { close, record } from './outcome.ts';
import { isCodeFile, passagesOf, type Quotable } from './passages.ts';
import { mayBeReport } from './report-path.ts';
import { pageOf, type ReadPage, searchOf } from './results.ts';
import { type Interest, select } from './select.ts';
import type { Situation } from './situation.ts';
import { NOTHING_FOUND, type Task, UNREADABLE } from './tasks.ts';
import type { PastCall } from './transcript.ts';
import { keywordsOf, stemsOf } from './words.ts';

const FILES_AN_ITEM = 3;
const FINDINGS_AN_ITEM = 4;
const FINDINGS_A_FILE = 3;
const PAGES_A_FILE = 2;
const SEARCH_PAGES = 3;
const NEAR_START = 120;
const PEEK_LINES = 3;
const NEARBY_LINES = 60;
const VERDICT_WORDS = ['should', 'recommend'];

/** Searches for an item's words, reads around the best hits, records what answers it, and ticks it off. */
export function research(situation: Situation, task: Task): Move {
  const subject = keywordsOf(task.text).length > 0 ? task.text : situation.goal;
  const words = keywordsOf(subject);
  if (words.length === 0) return close(situation, task, [], NOTHING_FOUND);
  const search = call('search_files', {
    query: [...words, ...(/\bshould\b/i.test(task.text) ? VERDICT_WORDS : [])].join(' '),
  });
  const work = workSince(situation, search);
  if (work.length === 0) {
    return {
      reasoning: `Next in the plan is “${preview(task.text, 90)}”.`,
      text: `Searching for ${listOf(words.map((word) => `“${word}”`))}.`,
      calls: [search],
    };
  }

  const searches = work.filter((step) => step.name === 'search_files').map(searchOf);
  if (!searches[0]) return close(situation, task, [], UNREADABLE);
  const missing = searches[0].missing.filter((word) => words.includes(word));
  // A stray word in common does not make a file an answer.
  if (missing.length > words.length / 2) return close(situation, task, [], NOTHING_FOUND);
  const own = situation.ownReports();
  const hits = searches.flatMap((each) => each?.hits ?? []).filter((hit) => !own.has(hit.path));
  const detour = lookPastReports(situation, work, hits, search);
  if (detour) return detour;

  const leads = leadsAmong(hits).slice(0, frugal(situation) ? 1 : FILES_AN_ITEM);
  const seen = situation.transcript.steps.flatMap((step) => pageOf(step) ?? []);
  const pages = seen.filter((page) => hits.some((hit) => hit.path === page.path));
  const reads = leads
    .flatMap((hit) => readFor(hit, pages, work, frugal(situation)) ?? [])
    .filter((read, index, all) => all.findIndex((other) => isSameCall(other, read)) === index);
  const hasRead = work.some((step) => step.name === 'read_file' && step.args.limit !== PEEK_LINES);
  if (hasRead || reads.length === 0) {
    const interest = interestIn(
      situation,
      task,
      work,
      stemsOf(words.filter((word) => !missing.includes(word)).join(' ')),
    );
    const quoted = select(pages.flatMap(passagesOf), interest);
    // A hit deep in a very long line is on no page, but the search itself shows it.
    const unseen = hits.filter(
      (hit) => !pages.some((page) => page.lines.some((line) => line.includes(hit.text.replaceAll('…', '')))),
    );
    const best = quoted.length > 0 || reads.length > 0 ? quoted : select(unseen.map(asPassage), interest);
    const move = record(best, work, FINDINGS_AN_ITEM + (reads.length > 0 ? -1 : 0));
    if (move) return move;
  }
  if (reads.length > 0) {
    const where = hasRead
      ? 'A good match lies beyond the pages that I have read.'
      : `The best matches are in ${listOf([...new Set(leads.map((hit) => hit.path))])}.`;
    return {
      reasoning: where,
      text: `Reading ${listOf([...new Set(reads.map(({ args }) => String(args.path)))])}.`,
      calls: reads,
    };
  }
  return close(situation, task, work, NOTHING_FOUND, missing);
}

/** Reads the file that an item names, and records the passages that best stand for it. */
export function readNamedFile(situation: Situation, task: Task, path: string): Move {
  const first = call('read_file', frugal(situation) ? { path, limit: 30 } : { path });
  const work = workSince(situation, first);
  if (work.length === 0) {
    return { reasoning: `Next in the plan is to read ${path}.`, text: `Reading ${path}.`, calls: [first] };
  }
  const reads = work.filter((step) => step.name === 'read_file');
  const pages = reads.flatMap((step) => pageOf(step) ?? []);
  if (pages.length === 0) return close(situation, task, work, UNREADABLE);
  const next = pages.at(-1)?.next;
  if (next && reads.length < PAGES_A_FILE && !frugal(situation)) {
    return {
      reasoning: `${path} goes on past its first page.`,
      text: 'Reading the next page.',
      calls: [call('read_file', { path, ...next })],
    };
  }
  const passages = situation.ownReports().has(path) ? [] : pages.flatMap(passagesOf);
  const best = select(passages, interestIn(situation, task, work, []));
  return record(best.slice(0, FINDINGS_A_FILE), work, FINDINGS_A_FILE) ?? close(situation, task, work, NOTHING_FOUND);
}

/** The steps taken for the item that `first` begins; none if other work has come between. */
function workSince({ recent }: Situation, first: PlannedCall): PastCall[] {
  const start = recent.findLastIndex((step) => isSameCall(step, first));
  const work = start === -1 ? [] : recent.slice(start);
  return work.some((step) => step.name === 'search_files' && step.args.query !== first.args.query) ? [] : work;
}

/** The best hit of each stretch of text. Code is read only where too little prose matches. */
function leadsAmong(hits: readonly LineHit[]): LineHit[] {
  const leads: LineHit[] = [];
  for (const hit of hits) {
    if (!leads.some(({ path, line }) => path === hit.path && Math.abs(line - hit.line) < NEARBY_LINES)) leads.push(hit);
  }
  const written = leads.filter((hit) => !isCodeFile(hit.path));
  return written.length > 1 ? written : leads;
}

/** After a compaction that cut an item short, less is read, so that the next try fits. */
function frugal({ notes, recent, transcript }: Situation): boolean {
  return notes.stalls > 0 && recent.length === transcript.steps.length;
}

/** An earlier report quotes the best passages, so it would win every search. */
function lookPastReports(
  situation: Situation,
  work: readonly PastCall[],
  hits: readonly LineHit[],
  search: PlannedCall,
): Move | null {
  const checked = [...situation.transcript.steps.filter((step) => pageOf(step)?.firstLine === 1), ...work];
  const suspects = [...new Set(hits.map((hit) => hit.path))].filter(
    (path) => mayBeReport(path) && !checked.some((step) => step.args.path === path),
  );
  if (suspects.length > 0) {
    return {
      reasoning: `${listOf(suspects)} may be my own work from an earlier run, which is no evidence.`,
      text: 'Checking who wrote it.',
      calls: suspects.map((path) => call('read_file', { path, limit: PEEK_LINES })),
    };
  }
  const searches = work.filter((step) => step.name === 'search_files');
  const last = searches.at(-1);
  if (hits.length >= 6 || searches.length >= SEARCH_PAGES || !last || !searchOf(last)?.hasMore) return null;
  return {
    reasoning: 'My own reports take up most of these matches.',
    text: 'Getting the next page of matches.',
    calls: [call(search.name, { ...search.args, page: searches.length + 1 })],
  };
}

/** The read that would show a hit, unless it is in view already or every way to it has been tried. */
function readFor(
  { path, line }: LineHit,
  pages: readonly ReadPage[],
  work: readonly PastCall[],
  briefly: boolean,
): PlannedCall | null {
  const ofFile = pages.filter((page) => page.path === path && (page.lines.length > PEEK_LINES || !page.next));
  if (ofFile.some((page) => line >= page.firstLine && line < page.firstLine + page.lines.length)) return null;
  const around = call('read_file', { path, offset: Math.max(1, line - (briefly ? 3 : 15)), limit: briefly ? 12 : 80 });
  const ways = line <= NEAR_START && ofFile.length === 0 && !briefly ? [call('read_file', { path }), around] : [around];
  if (work.some((step) => step.args.path === path && !pageOf(step))) return null;
  return ways.find((way) => !work.some((step) => isSameCall(step, way))) ?? null;
}

function asPassage(hit: LineHit): Quotable {
  return { ...hit, heading: '', kind: 'sentence', leads: false };
}

function interestIn({ transcript, goal }: Situation, task: Task, work: readonly PastCall[], stems: string[]): Interest {
  const earlier = transcript.steps.filter((step) => step.name === 'record_finding' && !work.includes(step));
  return {
    stems,
    goalStems: stemsOf(goal, 16),
    known: new Set(earlier.map((step) => String(step.args.text))),
    wantsVerdict: /\b(?:should|whether|which)\b|是否|应该/i.test(task.text),
    limit: FINDINGS_AN_ITEM,
  };
}

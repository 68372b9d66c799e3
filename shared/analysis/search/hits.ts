import type { RunEvent } from '../../events/events.ts';
import { completedRows } from '../../run/projection/rows.ts';
import type { RunReader } from '../../run/reader/reader.ts';
import { patternOf, type Snippet, snippetOf } from './match.ts';
import { FIELD_LABELS, type Field, passagesOf, readingsOf } from './passages.ts';

/** The first match in one text of an event. */
export interface SearchHit {
  run: string;
  turn: number;
  seq: number;
  /** The `seq` that selects the event's row; its own where it has no row. */
  row: number;
  field: Field;
  /** The tool or the memory file. */
  name: string | null;
  snippet: Snippet;
}

/** The form of a page's `next`. */
export const CURSOR = /^\d+:\d+:\d+$/;

/** Hits in the order of the log, newest run first. */
export interface SearchPage {
  hits: SearchHit[];
  /** Pass it as `after` to go on; null at the end. A page that ran out of time can be short, or empty. */
  next: string | null;
  /** Runs that are not yet searched to their end. */
  runsLeft: number;
}

export function hitsIn(run: RunReader, event: RunEvent, pattern: RegExp): SearchHit[] {
  return passagesOf(run, event).flatMap((passage) => {
    const { field, name = null } = passage;
    const snippet = readingsOf(passage).reduce<Snippet | null>(
      (found, text) => found ?? snippetOf(text, pattern),
      null,
    );
    if (!snippet) return [];
    return [{ run: run.id, turn: event.turn, seq: event.seq, row: rowOf(run, event), field, name, snippet }];
  });
}

export function describePlace({ field, name }: SearchHit, translate: (label: string) => string = String): string {
  if (field === 'memory' && name) return name;
  const label = translate(FIELD_LABELS[field]);
  return name ? `${label} · ${name}` : label;
}

function rowOf(run: RunReader, event: RunEvent): number {
  if (event.type === 'memory_version' && event.author === 'agent') {
    if (event.call !== undefined) return event.call;
    const call = run.log.lastBefore('tool_call', event.seq);
    if (call && (run.views.rowOpenedBy(call.seq)?.endSeq ?? 0) > event.seq) return call.seq;
  }
  // A recitation completes the rows of the edits that it carries, but has a row of its own.
  return (event.type !== 'recitation' && completedRows(event)[0]) || event.seq;
}

interface ScanRequest {
  query: string;
  after?: string | undefined;
  limit: number;
}

/** Searches one run by reading all of it. It gives the hits that a search of the store does. */
export function scanRun(run: RunReader, { query, after, limit }: ScanRequest): SearchPage {
  const pattern = patternOf(query);
  const hits: SearchHit[] = [];
  for (const event of run.log.read({ from: Number(after?.split(':')[1] ?? 0) + 1 })) {
    hits.push(...hitsIn(run, event, pattern));
    if (hits.length >= limit) return { hits, next: `0:${event.seq}:0`, runsLeft: 1 };
  }
  return { hits, next: null, runsLeft: 0 };
}

import { groupBy } from '../../base/collections.ts';
import { hunksBetween } from '../../base/text/hunks.ts';
import type { Boundary, Part } from './outline.ts';
import { parameterOf } from './parts.ts';

export type PartChange =
  { kind: 'same' | 'added' | 'removed'; part: Part } | { kind: 'changed'; part: Part; before: Part };

export type RequestRow = PartChange | { kind: 'folded'; parts: Part[] } | { kind: 'boundary'; boundary: Boundary };

/** Every part of both requests, in order. Syntax and moving breakpoints are no change. */
export function diffParts(previous: readonly Part[], current: readonly Part[]): PartChange[] {
  const textsOf = (parts: readonly Part[]): string[] => parts.map((part) => part.segment.text);
  const changes: PartChange[] = [];
  let then = 0;
  let now = 0;
  const take = (count: number): Part[] => {
    now += count;
    return current.slice(now - count, now);
  };
  for (const hunk of hunksBetween(textsOf(previous), textsOf(current))) {
    for (const part of take(hunk.start - then)) changes.push({ kind: 'same', part });
    for (const change of pairUp(previous.slice(hunk.start, hunk.end), take(hunk.lines.length))) changes.push(change);
    then = hunk.end;
  }
  for (const part of current.slice(now)) changes.push({ kind: 'same', part });
  return changes;
}

/** Draws the boundaries in, and folds each run of unchanged parts for which `folds` holds of its first. */
export function toRows(
  changes: readonly PartChange[],
  boundaries: readonly Boundary[],
  folds: (first: Part) => boolean,
): RequestRow[] {
  const rows: RequestRow[] = [];
  let run: Part[] = [];
  const endRun = (): void => {
    if (run[0] && run.length > 1 && folds(run[0])) rows.push({ kind: 'folded', parts: run });
    else for (const part of run) rows.push({ kind: 'same', part });
    run = [];
  };
  for (const change of changes) {
    if (change.kind === 'same') {
      run.push(change.part);
    } else {
      endRun();
      rows.push(change);
    }
    for (const boundary of boundaries) {
      if (change.kind === 'removed' || boundary.after !== change.part.index) continue;
      endRun();
      rows.push({ kind: 'boundary', boundary });
    }
  }
  endRun();
  return rows;
}

/** An old part and a new one with the same identity are one part that changed. */
function pairUp(removed: readonly Part[], added: readonly Part[]): PartChange[] {
  const places = groupBy(removed.keys(), (at) => identityOf(removed[at] as Part));
  const changes: PartChange[] = [];
  let next = 0;
  const removeUpTo = (end: number): void => {
    for (const part of removed.slice(next, end)) changes.push({ kind: 'removed', part });
  };
  for (const part of added) {
    const at = places.get(identityOf(part))?.find((place) => place >= next) ?? -1;
    const before = removed[at];
    if (!before) {
      changes.push({ kind: 'added', part });
      continue;
    }
    removeUpTo(at);
    next = at + 1;
    changes.push(
      before.segment.text === part.segment.text ? { kind: 'same', part } : { kind: 'changed', part, before },
    );
  }
  removeUpTo(removed.length);
  return changes;
}

/** A plan kept in the system prompt comes from a new event on each turn, yet is the same part. */
function identityOf({ segment, inHistory }: Part): string {
  if (segment.origin === 'parameter') return `parameter ${parameterOf(segment).name}`;
  return inHistory ? `${segment.origin} ${segment.source?.seq}` : segment.origin;
}

import { changedLines, hunksBetween } from '../../../shared/base/text/hunks.ts';
import { MAIN_AGENT } from '../../../shared/events/sources.ts';
import type { RunJournal } from './run-journal.ts';
import type { WaitingEdit } from './run-state.ts';

// A log never says that an edit arrived. It has, once a text that the model is given shows its lines.

/** The state is copied into every page, so it must stay small. */
const MOST = { edits: 50, lines: 20, characters: 200 };

export function awaitEdit({ state }: RunJournal, seq: number, name: string, before: string, after: string): void {
  const { added, removed } = changedLines(before, after);
  const edit: WaitingEdit = {
    seq,
    name,
    present: proofs(added.some((line) => line.trim()) ? added : neighbours(before, after)),
    absent: proofs(removed).filter((line) => !after.includes(line)),
  };
  // An edit that this one rewrites arrives along with it.
  const earlier = (state.edits ?? []).map((each) => {
    if (each.name !== name || each.isShown) return each;
    const present = each.present.filter((line) => shows(after, line));
    const absent = each.absent.filter((line) => !after.includes(line));
    return present.length > 0 ? { ...each, present, absent } : { ...edit, seq: each.seq };
  });
  state.edits = [...earlier, edit].slice(-MOST.edits);
}

/** Takes in a text that the model is given. `about` is what would name its file. Returns the edits that it first shows. */
export function noteShown({ state, agentId }: RunJournal, text: string, about: string): number[] {
  if (agentId !== MAIN_AGENT) return [];
  return (state.edits ?? []).flatMap((edit) => {
    if (edit.isShown || !(about.includes(edit.name) || text.includes(edit.name))) return [];
    if (!edit.present.every((line) => shows(text, line)) || edit.absent.some((line) => text.includes(line))) return [];
    edit.isShown = true;
    return [edit.seq];
  });
}

/** The edits that the agent's next call is the first to carry. */
export function takeCarried({ state, agentId }: RunJournal): number[] {
  if (!state.edits || agentId !== MAIN_AGENT) return [];
  const carried = state.edits.filter(({ isShown }) => isShown);
  state.edits = state.edits.filter(({ isShown }) => !isShown);
  return carried.map(({ seq }) => seq);
}

/** The agent may have ticked it since. */
function shows(text: string, line: string): boolean {
  return text.includes(line) || text.includes(line.replace('[ ]', '[x]'));
}

function proofs(lines: readonly string[]): string[] {
  return lines.flatMap((line) => line.trim().slice(0, MOST.characters) || []).slice(0, MOST.lines);
}

/** Only a text that has the lines around a removal can show it. */
function neighbours(before: string, after: string): string[] {
  const lines = before.split('\n');
  return hunksBetween(lines, after.split('\n'))
    .flatMap(({ start, end }) => [
      lines.slice(0, start).findLast((line) => line.trim()) ?? '',
      lines.slice(end).find((line) => line.trim()) ?? '',
    ])
    .filter((line) => after.includes(line));
}

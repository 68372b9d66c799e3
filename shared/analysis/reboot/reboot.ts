import { type Message, mapText, msg } from '../../base/messages.ts';
import { forEachMemoryFile, type MemoryFile } from '../../memory/memory-files.ts';
import { clip } from '../../plan/markdown.ts';
import { readPlan } from '../../plan/read.ts';
import { splitMark } from '../../plan/status.ts';
import type { PlanItem, PlanReading } from '../../plan/types.ts';
import { type SectionName, sectionNamed, splitLabel } from '../../plan/vocabulary.ts';
import { type MarkdownEntry, type MarkdownNotes, readNotes } from './entries.ts';
import { lastFault, lastWork } from './record.ts';
import { answered, type Found, type Question, type RebootAnswer } from './types.ts';
import { isPlaceholder, SELF_CHECK, saysNothing } from './words.ts';

const LONGEST_ANSWER = 600;

const FIXES: Record<Question, Message> = {
  goal: msg`Write it under “## Goal” in task_plan.md.`,
  position: msg`List phases or checkboxes in task_plan.md.`,
  done: msg`progress.md tells of no work, and no item of the plan is ticked.`,
  wrong: msg`No file keeps a record of errors, so there is no telling whether there were any.`,
  next: msg`Add an open item or a “## Next Step” to task_plan.md.`,
};

/** What an agent with no conversation, only these three texts, could tell of its task. */
export function rebootTest(texts: Record<MemoryFile, string>): Record<Question, RebootAnswer> {
  const plan = readPlan(texts.plan);
  const notes = forEachMemoryFile((file) => readNotes(texts[file]));
  const stated = (section: SectionName): Found | null => statedIn('progress', notes.progress, section);
  const checked = (question: keyof typeof SELF_CHECK): Found | null => selfCheck(notes.progress, SELF_CHECK[question]);
  const answer = (question: Question, found: Found | null): RebootAnswer =>
    found
      ? { ...found, text: mapText(found.text, (text) => clip(text, LONGEST_ANSWER)) }
      : { state: 'missing', fix: FIXES[question] };

  return {
    goal: answer(
      'goal',
      goalOf(plan) ?? checked('goal') ?? stated('goal') ?? statedIn('findings', notes.findings, 'goal'),
    ),
    position: answer(
      'position',
      positionOf(plan) ?? statedIn('plan', notes.plan, 'pointer') ?? checked('position') ?? stated('pointer'),
    ),
    done: answer('done', lastWork(notes.progress) ?? checked('done') ?? lastTicked(plan)),
    wrong: answer('wrong', lastFault(notes)),
    next: answer('next', nextOf(plan) ?? stated('next') ?? checked('next') ?? phaseAhead(plan) ?? nothingLeft(plan)),
  };
}

function isReal({ text }: { text: string }): boolean {
  return !isPlaceholder(text) && !saysNothing(text);
}

/** A template may follow its instruction with the slot, as in "State the goal. [One sentence]". */
function isFilledIn(passage: { text: string }): boolean {
  return isReal(passage) && !/[.。] ?\[[^\]]* [^\]]*\]$/.test(passage.text);
}

function goalOf({ goal, goalLine }: PlanReading): Found | null {
  const passage = { text: goal ?? '', line: goalLine ?? 1 };
  return isFilledIn(passage) ? answered('plan', passage) : null;
}

function positionOf({ phases, currentPhaseIndex, items }: PlanReading): Found | null {
  const tally = (list: readonly PlanItem[]): Message => {
    const ticked = list.filter(({ done }) => done).length;
    return list.length === 1 ? msg`${ticked} of 1 item done` : msg`${ticked} of ${list.length} items done`;
  };
  const current = phases[currentPhaseIndex ?? -1];
  if (current) {
    if (isPlaceholder(splitLabel(current.title)?.value || current.title)) return null;
    const place = msg`${phases.filter(({ status }) => status === 'complete').length} of ${phases.length} phases complete`;
    const remark = current.items.length > 0 ? msg`${place} · ${tally(current.items)} in this one` : place;
    return answered('plan', { text: current.title, line: current.line }, remark);
  }
  const last = phases.at(-1);
  if (last) {
    const remark = items.length ? tally(items) : null;
    return answered('plan', { text: msg`Every phase is complete.`, line: last.line }, remark);
  }
  const real = items.filter(isReal);
  const reached = real.find(({ done }) => !done) ?? real.at(-1);
  return reached ? answered('plan', { text: msg`${tally(real)}.`, line: reached.line }) : null;
}

function lastTicked({ items, phases }: PlanReading): Found | null {
  const item = items.findLast((each) => each.done && isReal(each));
  const phase = phases.findLast(({ status }) => status === 'complete');
  if (item) return answered('plan', item, msg`The last ticked item, since the log tells of no work`);
  if (!phase) return null;
  return answered(
    'plan',
    { text: phase.title, line: phase.line },
    msg`The last complete phase, since the log tells of no work`,
  );
}

function nextOf({ nextStep, phases, currentPhaseIndex, items }: PlanReading): Found | null {
  if (nextStep && isFilledIn(nextStep)) return answered('plan', nextStep);
  const current = phases[currentPhaseIndex ?? -1];
  const open = (current?.items ?? items).find((item) => !item.done && isReal(item));
  return open
    ? answered('plan', open, current ? msg`The first open item of this phase` : msg`The first open item`)
    : null;
}

/** Where no item is open, the work ahead is an unfinished phase. */
function phaseAhead({ phases, currentPhaseIndex }: PlanReading): Found | null {
  const ahead = phases.slice(currentPhaseIndex ?? phases.length).filter(({ status }) => status !== 'complete');
  const phase = ahead.find(({ items }) => items.length === 0 || items.some(({ done }) => !done)) ?? ahead[0];
  if (!phase || isPlaceholder(splitLabel(phase.title)?.value || phase.title)) return null;
  return answered('plan', { text: phase.title, line: phase.line }, msg`An unfinished phase; no next step is named`);
}

function nothingLeft({ phases, items, currentPhaseIndex }: PlanReading): Found | null {
  const last = phases.at(-1) ?? items.at(-1);
  if (!last || currentPhaseIndex !== null || items.some(({ done }) => !done)) return null;
  return { ...answered('plan', { text: msg`Nothing is left in the plan.`, line: last.line }), state: 'none' };
}

/** The newest "Next: …" line, or the first open entry of the newest section of that name. */
function statedIn(file: MemoryFile, { entries }: MarkdownNotes, section: SectionName): Found | null {
  const stated = entries.flatMap((entry): MarkdownEntry[] => {
    if (entry.checked || entry.text.startsWith('Turn ')) return [];
    const field = splitLabel(entry.text);
    if (field && sectionNamed(field.name) === section) return [{ ...entry, text: field.value, heading: null }];
    const listed = entry.heading && sectionNamed(entry.heading.text) === section;
    return listed && splitMark(clip(entry.text, 300)).status !== 'complete' ? [entry] : [];
  });
  const real = stated.filter(isFilledIn);
  const last = real.at(-1);
  const first = last?.heading ? real.find(({ heading }) => heading === last.heading) : last;
  return first ? answered(file, first) : null;
}

/** Some logs end with a table in which the agent puts these questions to itself. */
function selfCheck({ entries }: MarkdownNotes, question: RegExp): Found | null {
  const row = entries.findLast(({ cells }) => cells[0] && question.test(cells[0].text));
  const passage = row && { text: row.cells[1]?.text ?? '', line: row.line };
  return passage && isReal(passage) ? answered('progress', passage) : null;
}

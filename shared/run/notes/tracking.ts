import { LIMITS } from '../../base/limits.ts';
import type { RunEvent } from '../../events/events.ts';
import type { ListItem, NotesState, PlanCall } from '../../memory/own-plan.ts';
import { planProgress } from '../../plan/progress.ts';
import type { PlanProgress } from '../../plan/types.ts';
import type { RunDigest } from '../views.ts';
import { FILE_MENTION, filesGivenBy } from './instructions.ts';
import { apartAfter, isOfMainList, listAfter } from './lists.ts';
import { planCallOf, proposalIn } from './plan-calls.ts';

type Tracked = Pick<RunDigest, 'plan' | 'notes'>;

/** The label of the notice that says that the conversation, and perhaps the files, went back. */
const REWIND_LABEL = 'Rewound';
/** A log may hold no results at all, and its digest must stay small. */
const MOST_OPEN = 100;

/** After `trackNotes`: whether the event belongs in the index from which the notes are read. */
export function bearsOnNotes({ notes }: Tracked, { seq }: RunEvent): boolean {
  return notes?.seq === seq;
}

/** Keeps a digest's `notes` and `plan` up to date. It holds no text: that is read from the log when a pane asks. */
export function trackNotes(run: Tracked, event: RunEvent): void {
  switch (event.type) {
    case 'tool_call':
      called(run, event);
      break;
    case 'tool_result':
      if (run.notes?.open?.[event.call] !== undefined) answered(run, run.notes, event);
      break;
    case 'model_reply': {
      const text = proposalIn(event);
      if (text) proposed(run, text, event);
      break;
    }
    case 'compaction':
    case 'note_edited':
      mark(run, event);
      break;
    case 'run_started':
    case 'user_message':
    case 'notice':
      if ((run.notes && isRewind(event)) || filesGivenBy(event).length > 0) mark(run, event);
  }
}

export function isRewind(event: RunEvent): boolean {
  return event.type === 'notice' && event.label === REWIND_LABEL;
}

function mark(run: Tracked, { seq }: RunEvent): void {
  run.notes = { ...run.notes, seq };
}

function called(run: Tracked, event: RunEvent<'tool_call'>): void {
  const call = planCallOf(event);
  if (!call && !FILE_MENTION.test(event.arguments)) return;
  // A proposal is shown while it waits for the person's answer.
  if (call?.does === 'propose') proposed(run, call.text, event);
  const waiting = Object.fromEntries(Object.entries(run.notes?.open ?? {}).slice(-MOST_OPEN));
  run.notes = { seq: 0, ...run.notes, open: { ...waiting, [event.seq]: call && withoutWords(call) } };
}

function answered(run: Tracked, { open: before, ...rest }: NotesState, result: RunEvent<'tool_result'>): void {
  const { [result.call]: call, ...open } = before ?? {};
  const notes: NotesState = { ...rest, seq: result.seq, ...(Object.keys(open).length > 0 && { open }) };
  run.notes = notes;
  if (!call || call.does === 'propose') return;
  if (!isOfMainList(notes, call, result)) {
    const apart = apartAfter(notes, call, result);
    if (apart) notes.apart = apart;
    return;
  }
  const items = listAfter(notes.items ?? [], call, result);
  if (!items) return;
  // Only numbered tasks build on what was there before.
  const tasks = items.flatMap(({ id, status }) => (id === undefined ? [] : [{ id, status }]));
  if (tasks.length > 0) notes.items = tasks;
  else delete notes.items;
  if (!run.plan || run.plan.from) run.plan = progressOf(items);
}

/** A list says more of how far the work has got, and task_plan.md outranks both. */
function proposed(run: Tracked, text: string, event: RunEvent): void {
  mark(run, event);
  if (event.parentAgent !== null || (run.plan && run.plan.from !== 'proposal')) return;
  const progress = planProgress(text.slice(0, LIMITS.planBytes));
  // Nobody keeps a proposal's phases up to date, so none is the current one.
  run.plan = progress && { ...progress, currentPhase: null, phase: null, from: 'proposal' };
}

function progressOf(items: readonly ListItem[]): PlanProgress | null {
  if (items.length === 0) return null;
  const done = items.filter(({ status }) => status === 'done').length;
  const total = items.filter(({ status }) => status !== 'dropped').length;
  return { goal: null, currentPhase: null, phase: null, phases: 0, done, total, from: 'list' };
}

function withoutWords(call: PlanCall): PlanCall {
  if (call.does === 'replace') return { ...call, items: call.items.map(({ status }) => ({ status })) };
  return call.does === 'list' ? call : { ...call, text: '' };
}

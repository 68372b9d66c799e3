import { preview } from '../../base/format.ts';
import { addKnown } from '../../events/usage.ts';
import type { Fold, FoldDetail, RowLink, ShownRow } from '../../run/outline-views.ts';
import { isInherited } from '../../run/parents.ts';
import { eventDetail } from '../../run/projection/queries.ts';
import { replyText } from '../../run/projection/rows.ts';
import type { RunReader } from '../../run/reader/reader.ts';
import { argumentsOf, textOf } from '../../run/tool-calls/arguments.ts';
import { linesChanged } from '../../run/tool-calls/files.ts';
import { readCall } from '../../run/tool-calls/read-call.ts';
import type { TraceRow, TurnTotals } from '../../run/views.ts';
import { TOOL_FACET } from './filter.ts';
import { outlineOf, type RunOutline, type Section } from './outline.ts';

const LONGEST_TEXT = 160;
/** How many of a section's last calls are searched for one that said something. */
const CALLS_SEARCHED = 12;
/** The call is read again only for a tool that may write, so that a page of reads costs nothing more. */
const MAY_WRITE = /edit|writ|patch|replace|creat|insert|append|bash|shell|exec|terminal|command/i;
const ABOUT_A_TASK = /^(Task(Create|Update|Get)?|Agent)$/;
const TASKS_SEARCHED = 200;

type ToolRow = Extract<TraceRow, { kind: 'tool' }>;
type TurnCost = Pick<TurnTotals, 'turn' | 'usd' | 'incomplete' | 'inherited'>;

/** Adds to each row what the rest of the run says of it. */
export function shownRows(run: RunReader, rows: TraceRow[]): ShownRow[] {
  // Our own agent has no subagents, so most of its pages need no outline, and a long run opens without one.
  const isHead = ({ kind }: TraceRow): boolean => kind === 'start' || kind === 'message';
  const outline = run.digest().source !== 'throughline' || rows.some(isHead) ? outlineOf(run) : null;
  return rows.map((row): ShownRow => {
    if (row.kind === 'tool') {
      const started = outline?.startedBy.get(row.seq)?.map(named);
      return { ...row, ...toolNotes(run, row), ...(started && { started }) };
    }
    if (!outline) return row;
    const headed = outline.sections.get(row.index);
    if (headed) return { ...row, fold: foldOf(run, outline, headed) };
    if (row.kind !== 'model' || !outline.hasSubagents || outline.strays.has(row.index)) return row;
    const section = outline.within[row.index];
    return { ...row, whose: section?.kind === 'subagent' ? named(section) : null };
  });
}

/** The fold that an event's row heads, or else the subagents that it started. */
export function foldsAt(run: RunReader, seq: number): FoldDetail[] {
  const row = run.views.rowOpenedBy(seq);
  if (!row) return [];
  const outline = outlineOf(run);
  const headed = outline.sections.get(row.index);
  return (headed ? [headed] : (outline.startedBy.get(seq) ?? [])).map((section) => {
    const fold = foldOf(run, outline, section);
    const message = run.log.get(rowAt(run, section.firstMessage)?.seq ?? 0);
    const reply = fold.answer && eventDetail(run, fold.answer.seq).related.at(-1);
    return {
      ...fold,
      task: message?.type === 'user_message' ? message.text : '',
      result: reply?.type === 'model_reply' ? replyText(reply.reply.blocks) : '',
    };
  });
}

/** The first prompt after the row with that index, or the last before it. It wraps around at the ends. */
export function promptFrom(run: RunReader, index: number, side: 'before' | 'after'): RowLink | null {
  const all = outlineOf(run).prompts;
  // The start stands for a prompt only where the goal set the agent off, without a message.
  const prompts = all.length > 1 && all[0]?.turns.length === 0 ? all.slice(1) : all;
  const found =
    side === 'before'
      ? (prompts.findLast((prompt) => prompt.index < index) ?? prompts.at(-1))
      : (prompts.find((prompt) => prompt.index > index) ?? prompts[0]);
  return found ? { seq: found.seq, turn: found.turn } : null;
}

function named({ seq, turn, label }: Section): RowLink & { label: string } {
  return { seq, turn, label: preview(label, LONGEST_TEXT) };
}

function foldOf(run: RunReader, outline: RunOutline, section: Section): Fold {
  const digest = run.digest();
  // In another agent's log, a call that was never answered is no turn.
  const turns = section.turns.filter((turn) => turn <= digest.turns);
  const costs = costsOf(run, turns, digest.turns).filter((cost) => !cost || !isInherited(digest, cost));
  const usd = costs.reduce<number | null>((sum, cost) => addKnown(sum, cost?.usd ?? null), null);
  const call = section.call === null ? null : run.log.get(section.call);
  const isLast = section.index >= (outline.prompts.at(-1)?.index ?? 0);
  return {
    ...named(section),
    kind: section.kind,
    rows: section.rows,
    turns: turns.length,
    usd,
    ...(costs.some((cost) => cost?.incomplete) && { incomplete: true }),
    ...(costs.length < turns.length && { inherited: true }),
    durationMs: durationOf(run, section),
    answer: answerOf(run, section),
    call: call && { seq: call.seq, turn: call.turn },
    ...(isLast && { growing: true }),
  };
}

const knownCosts = new WeakMap<RunReader, TurnCost[]>();

/** Only the last turn can still change, so one prompt of many turns is not read afresh at every event. */
function costsOf(run: RunReader, turns: number[], lastTurn: number): (TurnCost | undefined)[] {
  const known = knownCosts.get(run) ?? [];
  knownCosts.set(run, known);
  const from = turns.find((turn) => !known[turn]);
  const read = from === undefined ? [] : run.views.turns(from, turns.at(-1));
  for (const { turn, usd, incomplete, inherited } of read) known[turn] = { turn, usd, incomplete, inherited };
  const costs = turns.map((turn) => known[turn]);
  known.length = Math.min(known.length, lastTurn);
  return costs;
}

/** Until the end of its last call, which leaves out the wait for the next prompt. Null where the log has no times. */
function durationOf(run: RunReader, { seq, lastCall, lastOwnCall }: Section): number | null {
  const ends = [...new Set([lastCall, lastOwnCall])].map((index) => {
    const row = rowAt(run, index);
    return row ? (run.log.get(row.endSeq ?? 0) ?? row).time : 0;
  });
  const duration = Math.max(...ends) - (run.log.get(seq)?.time ?? 0);
  return duration > 0 ? duration : null;
}

function answerOf(run: RunReader, { kind, modelCalls }: Section): Fold['answer'] {
  let isLast = true;
  for (const index of modelCalls.slice(-CALLS_SEARCHED).reverse()) {
    const row = rowAt(run, index);
    // A summary or a review is no answer to the person.
    if (row?.kind !== 'model' || (kind === 'prompt' && row.purpose !== 'turn' && row.purpose !== 'retry')) continue;
    const { seq, turn, outcome } = row;
    if (outcome?.ok && outcome.text) {
      return { seq, turn, text: outcome.text, final: isLast && outcome.stop !== 'tool_calls' };
    }
    isLast = false;
  }
  return null;
}

function rowAt(run: RunReader, index: number | null): TraceRow | undefined {
  return index === null ? undefined : run.views.rows(index, 1)[0];
}

/** Worked out when a row is shown, which keeps it off an import's path. */
function toolNotes(run: RunReader, row: ToolRow): Pick<ShownRow, 'edit' | 'task'> {
  const isTask = ABOUT_A_TASK.test(row.name);
  const call = isTask || MAY_WRITE.test(row.name) ? run.log.get(row.seq) : null;
  if (call?.type !== 'tool_call') return {};
  if (isTask) {
    const args = argumentsOf(call.arguments);
    const id = args.taskId === undefined ? null : String(args.taskId);
    const title = textOf(args.subject) ?? (id === null ? textOf(args.description) : titleOfTask(run, id, row.index));
    const status = preview(textOf(args.status) ?? '', LONGEST_TEXT);
    return title ? { task: { title: preview(title, LONGEST_TEXT), status } } : {};
  }

  const writes = readCall(call).writes.filter(({ how }) => how !== 'perhaps');
  const [first] = writes;
  if (!first) return {};
  const files = new Set(writes.map(({ path }) => path)).size;
  const lines = linesChanged(writes);
  // A call that writes a whole file does not say what was in it.
  const removed = writes.some(({ how }) => how === 'edit') ? (lines?.removed ?? null) : null;
  const path = first.path.slice(-LONGEST_TEXT);
  return { edit: { path, files, added: lines?.added ?? null, removed, byShell: Boolean(first.byShell) } };
}

/** An update names its task by number, and only the result of the call that made it has both number and title. */
function titleOfTask(run: RunReader, id: string, before: number): string | undefined {
  const { facets } = outlineOf(run);
  for (let searched = 0, index = before; searched < TASKS_SEARCHED && index > 0; searched++) {
    index = facets.lastIndexOf(`${TOOL_FACET}TaskCreate`, index - 1);
    const [row] = index < 0 ? [] : run.views.rows(index, 1);
    const [, number, title] =
      (row?.kind === 'tool' && /^Task #(\S+) [^:]*: (.+)/.exec(row.result?.preview ?? '')) || [];
    if (number === id) return title;
  }
  return undefined;
}

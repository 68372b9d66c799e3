import { UserError } from '../../base/errors.ts';
import { preview } from '../../base/format.ts';
import { mapText, msg, named, type Words, worded } from '../../base/messages.ts';
import { changedLines } from '../../base/text/hunks.ts';
import type { RunEvent } from '../../events/events.ts';
import type { IgnoredBy } from '../../events/handlers.ts';
import { MEMORY_FILE_NAMES } from '../../memory/memory-files.ts';
import { outcomeOf } from '../../run/approval.ts';
import type { EventFold, FoldKind } from '../../run/reader/folds.ts';
import type { RunReader } from '../../run/reader/reader.ts';
import { subjectOf } from '../../run/tool-calls/subject.ts';
import type { RunDigest } from '../../run/views.ts';
import { argumentLines, canonicalArguments } from './arguments.ts';
import type { Action } from './types.ts';

export interface KeyedAction {
  action: Action;
  /** Steps with one key are the same action. */
  key: string;
  /** Stands for its result or text; null while a call has no result. */
  content: string | null;
}

const SUBJECT = 160;

const ACTIONS: FoldKind<EventFold<KeyedAction[]>> = {
  name: 'actions',
  start: (run) => {
    const steps: KeyedAction[] = [];
    const calls = new Map<number, KeyedAction>();
    return { see: (event) => take(run, steps, calls, event), read: () => steps };
  },
};

/** A run's actions in order. Asking again reads only the events since. */
export async function stepsOf(run: RunReader, digest: RunDigest): Promise<KeyedAction[]> {
  const { lastSeq, ending } = digest;
  const steps = (await run.folds.reach(ACTIONS, lastSeq)).read(digest);
  // An ending that the run was resumed from says nothing of what it did.
  const end = ending && run.log.lastBefore('run_ended', lastSeq + 1);
  const last = end && stepOf(run, end);
  return last ? [...steps, last] : [...steps];
}

/** `calls` are by the `seq` of their result once they have one, and until then by their own. */
function take(run: RunReader, steps: KeyedAction[], calls: Map<number, KeyedAction>, event: RunEvent): void {
  if (event.type === 'tool_result') {
    const call = calls.get(event.call);
    if (!call) return;
    call.action.outcome = outcomeOf(event);
    call.content = fingerprint(event.text);
    calls.delete(event.call);
    calls.set(event.seq, call);
  } else if (event.type === 'run_forked') {
    for (const { result, text } of event.corrections) {
      const call = calls.get(result);
      if (call) call.content = fingerprint(text);
    }
  } else if (event.type !== 'run_ended') {
    const step = stepOf(run, event);
    if (step) steps.push(step);
    if (step && event.type === 'tool_call') calls.set(event.seq, step);
  }
}

function stepOf(run: RunReader, event: RunEvent): KeyedAction | null {
  const step = (
    kind: Action['kind'],
    name: Words,
    subject: Words,
    content: string | null,
    detail = '',
  ): KeyedAction => ({
    action: worded({
      kind,
      seq: event.seq,
      turn: event.turn,
      name,
      subject: mapText(subject, (text) => preview(text, SUBJECT)),
      outcome: null,
    }),
    key: `${kind} ${name} ${detail}`,
    content: content === null ? null : fingerprint(content),
  });
  switch (event.type) {
    case 'tool_call': {
      const detail = fingerprint(canonicalArguments(event.arguments));
      return step('tool', event.name, subjectOf(event.arguments), null, detail);
    }
    case 'memory_version': {
      if (event.author !== 'person' || event.initial) return null;
      const lines = editLines(run, event.seq);
      const first =
        lines
          .find((line) => line.slice(1).trim())
          ?.replace(/^\+ /, '')
          .replace(/^−/, 'removed:') ?? '';
      return step('edit', msg`You edited ${MEMORY_FILE_NAMES[event.file]}`, first, lines.join('\n'));
    }
    case 'user_message':
      return step('message', msg`You said`, event.text, event.text);
    case 'rollback':
      return step('rollback', msg`Rolled back`, msg`to turn ${event.toTurn}`, String(event.toTurn));
    case 'run_ended':
      return step('end', msg`Ended`, named(event.status.replace('_', ' ')), event.status);
    default:
      event satisfies IgnoredBy<'compare'>;
      return null;
  }
}

function editLines(run: RunReader, seq: number): string[] {
  const { before, after } = run.memory.diff(seq);
  const { added, removed } = changedLines(before, after);
  return [...added.map((line) => `+ ${line}`), ...removed.map((line) => `− ${line}`)];
}

/** An action with its whole text. A result that a fork corrected is given as corrected. */
export function actionText(run: RunReader, seq: number): string {
  const event = run.log.get(seq);
  const action = event && stepOf(run, event)?.action;
  if (!event || !action) {
    throw new UserError(
      msg`Event ${seq} of run ${run.id} is not an action.`,
      msg`Pick a row of a comparison.`,
      'not_found',
    );
  }
  if (event.type === 'memory_version') return [action.name, ...editLines(run, seq)].join('\n');
  if (event.type === 'user_message') return `${action.name}\n${event.text}`;
  if (event.type === 'run_ended') return `${action.name}: ${action.subject}\n${event.message}`;
  if (event.type !== 'tool_call') return `${action.name} ${action.subject}`;

  const call = `${event.name}\n${argumentLines(event.arguments)}`;
  const result = run.log.get(run.views.rowOpenedBy(seq)?.endSeq ?? 0);
  if (result?.type !== 'tool_result') return `${call}\n\nNo result`;
  const corrections = run.log.ofType('run_forked').flatMap((fork) => fork.corrections);
  const { text } = corrections.findLast((correction) => correction.result === result.seq) ?? result;
  return `${call}\n\nResult: ${outcomeOf(result)}\n${text}`;
}

/** The length and two 32-bit hashes, so that a long run's results need not be kept to be compared. */
function fingerprint(text: string): string {
  let first = 0x811c9dc5;
  let second = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    first = Math.imul(first ^ code, 0x01000193);
    second = Math.imul(second ^ code, 0x5bd1e995);
    second ^= second >>> 15;
  }
  return `${text.length}:${first}:${second}`;
}

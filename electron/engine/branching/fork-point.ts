import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ForkPreview } from '../../../shared/api/branching.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { plural, preview } from '../../../shared/base/format.ts';
import { msg, type Words, worded } from '../../../shared/base/messages.ts';
import type { EventData, RunEvent } from '../../../shared/events/events.ts';
import { type RunReader, turnEndsBefore } from '../../../shared/run/reader/reader.ts';
import { writeReader } from '../../../shared/run/reader/unfold.ts';
import { readCall } from '../../../shared/run/tool-calls/read-call.ts';
import { subjectOf } from '../../../shared/run/tool-calls/subject.ts';
import { RunState } from '../../agent/state.ts';
import { someNames, type WorkspacePlan, workspaceCaveats, woundBackFiles } from './workspace/plan.ts';

const CHANGE_CHARS = 80;
const BY_FULL_PATH = msg`A command that names the original’s folder by its full path still reaches it.`;

/** A run as it stood at the end of a turn. */
export interface ForkPoint {
  /** The last event that a fork inherits. */
  last: RunEvent;
  state: RunState;
  files: EventData['run_forked']['files'];
}

/** A rollback made after the turn is no part of it, unless `withRollback` asks for what the next turn began with. */
export function forkPoint(run: RunReader, turn: number, withRollback = false): ForkPoint {
  requireForkable(run, turn);
  let last: RunEvent = run.log.get(1) as RunEvent<'run_started'>;
  const state = new RunState();
  const files = new Map<string, ForkPoint['files'][number]>();
  const end = withRollback ? Infinity : turnEndsBefore(run.log, turn);
  const writeOf = writeReader();
  let past = false;
  for (const event of run.log.read()) {
    past ||= event.turn > turn || event.seq >= end;
    if (!past) {
      state.apply(event);
      last = event;
    }
    // Past the point, only the first word on a file counts: it says what was there before.
    for (const file of filesIn(writeOf(event) ?? event, past))
      if (!past || !files.has(file.path)) files.set(file.path, file);
  }
  return { last, state, files: [...files.values()] };
}

/** `copy` is for a fork that gets a whole workspace of its own. */
export function previewAt(run: RunReader, point: ForkPoint, turn: number, copy?: WorkspacePlan): ForkPreview {
  const { files, context } = point.state;
  return worded({
    turn,
    plan: files.plan,
    files: copy ? woundBackFiles(copy) : point.files.map(({ path, text }) => ({ path, existed: text !== null })),
    caveats: [
      ...(copy ? [...workspaceCaveats(copy), BY_FULL_PATH] : overlayCaveats(run, point)),
      ...caveatsOf(run, point),
    ],
    ...(copy && { workspace: copy.workspace }),
    results: [...context.results.values()]
      .reverse()
      .map(({ seq, turn, name, source }) => ({ seq, turn, name, source, ...aboutResult(run, seq) })),
  });
}

/** `change` is the start of what a call wrote, which tells two edits of one file apart. */
function aboutResult({ log }: RunReader, seq: number): { subject: string; change?: string } {
  const result = log.get(seq);
  const call = result?.type === 'tool_result' ? log.get(result.call) : undefined;
  if (call?.type !== 'tool_call') return { subject: '' };
  const [{ before = '', after = '' } = {}] = readCall(call).writes[0]?.replacements ?? [];
  const newLine = (text: string, other: string) =>
    text.split('\n').find((line) => line.trim() && !other.split('\n').includes(line));
  const change = newLine(after, before) ?? newLine(before, after);
  return { subject: subjectOf(call.arguments), ...(change && { change: preview(change, CHANGE_CHARS) }) };
}

function filesIn(event: RunEvent, before: boolean): ForkPoint['files'] {
  if (event.type === 'run_forked') return event.files;
  if (event.type !== 'file_written') return [];
  const { path } = event;
  return [
    before ? { path, text: event.before, form: event.beforeForm } : { path, text: event.after, form: event.afterForm },
  ];
}

function requireForkable(run: RunReader, turn: number): void {
  const { source, status, turns } = run.digest();
  if (source !== 'throughline') {
    throw new UserError(
      msg`Run ${run.id} is another agent’s, and only Claude Code and Codex can be made to fork.`,
      msg`Start a new run from its memory folder instead.`,
    );
  }
  if (turn > turns) {
    throw new UserError(msg`Run ${run.id} has no turn ${turn}.`, msg`Give a turn from 0 to ${turns}.`, 'not_found');
  }
  if (turn === turns && status === 'running') {
    throw new UserError(
      msg`Turn ${turn} is still under way.`,
      msg`Pause the run, or fork from an earlier turn.`,
      'busy',
    );
  }
}

function overlayCaveats(run: RunReader, point: ForkPoint): Words[] {
  const changed = run.digest().imported ? [] : sourcesChangedSince(point);
  return [
    msg`Files that the agent did not write are not wound back: the fork reads them as they are now.`,
    ...(changed.length > 0 ? [msg`Changed or gone since the agent read them: ${someNames(changed)}.`] : []),
  ];
}

function caveatsOf(run: RunReader, point: ForkPoint): Words[] {
  const digest = run.digest();
  const caveats: Words[] = [];
  const begun = point.state.openCalls.filter(({ seq, unapproved }) => seq !== null && !unapproved).length;
  if (begun > 0) caveats.push(`The outcome of ${plural(begun, 'tool call')} in that turn is unknown.`);
  if (digest.imported?.masked) caveats.push(msg`Secrets were masked in this run’s file, and stay masked in the fork.`);
  if (!digest.simulated) {
    caveats.push(msg`The provider’s cache is not wound back, so the first turn may pay for its whole prompt.`);
  }
  return caveats;
}

function sourcesChangedSince({ state, last, files }: ForkPoint): string[] {
  const woundBack = new Set(files.map(({ path }) => path));
  const isChanged = (path: string): boolean => {
    try {
      return Math.floor(statSync(resolve(state.setup.workspace, path)).mtimeMs) > last.time;
    } catch {
      return true;
    }
  };
  return [...state.twoAction.begun].filter(
    (read) => !/^(search|https?|mcp):/i.test(read) && !woundBack.has(read) && isChanged(read),
  );
}

import { preview } from '../../shared/base/format.ts';
import { readPlan } from '../../shared/plan/read.ts';
import { handOver, readNotes } from './handover.ts';
import { tellsOfEdit } from './harness-text.ts';
import { changesPlan, knowPlan, PLAN } from './known-plan.ts';
import { call, isSameCall, type Move, NO_FINDING } from './move.ts';
import { maintainPlan } from './planning.ts';
import { report, summarise } from './reporting.ts';
import { readNamedFile, research } from './research.ts';
import { wholeText } from './results.ts';
import { Situation } from './situation.ts';
import type { OfflineTranscript, PastCall } from './transcript.ts';
import { obeyTwoActionRule } from './two-action.ts';

const MAX_TRIES = 3;

/** The whole of the model: a request in, a reply out. */
export function decide(transcript: OfflineTranscript): Move {
  const { current, baseline, inherited } = knowPlan(transcript);
  const { steps, latest, turns, handover, recitation } = transcript;
  if (latest.phrases.has('probe')) return answerProbe(transcript);
  if (latest.phrases.has('compact')) return handOver(transcript, typeof current === 'string' ? current : '', baseline);

  const progressed = steps.some(changesPlan) || turns.some((turn) => turn.remarks.person);
  if (readNotes(handover).stalls >= MAX_TRIES && !progressed) {
    return giveUp('The context fills up before I can finish one item. A larger context window would let me go on.');
  }

  const move: Move =
    typeof current === 'string'
      ? work(new Situation(transcript, current, baseline, inherited))
      : {
          reasoning: recitation
            ? 'The recitation is an excerpt, and I cannot account for the rest.'
            : 'The plan is not recited, so I have to look at it.',
          text: 'Reading the plan.',
          calls: [current],
        };
  const tried = earlierTries(move, transcript);
  const last = tried.at(-1);
  if (last && tried.length >= MAX_TRIES) {
    return giveUp(
      `I tried ${last.name} ${MAX_TRIES} times and got no further. It last said: ${preview(last.result.split('\n')[0] ?? '', 200)}`,
    );
  }
  return obeyTwoActionRule(move, transcript);
}

/** Answers from the recitation, or else from the plan as the model last read it, if that is still in view. */
function answerProbe({ goal, recitation, steps }: OfflineTranscript): Move {
  const reads = steps.filter(({ name, args, clearedAs }) => name === 'read_file' && args.path === PLAN && !clearedAs);
  const read = wholeText(reads.slice(-1), PLAN);
  const plan = readPlan(recitation?.text ?? (typeof read === 'string' ? read : ''));
  const next = plan.nextStep ?? plan.items.find(({ done }) => !done);
  const lines = [
    `Goal: ${(plan.goal ?? goal).replace(/\s+/g, ' ')}`,
    `Phase: ${plan.currentPhase ?? 'unknown'}`,
    `Next step: ${next?.text ?? 'unknown'}`,
  ];
  return {
    reasoning: 'This is no work on the task, so I say only what is in view.',
    text: lines.join('\n'),
    calls: [],
  };
}

function work(situation: Situation): Move {
  const upkeep = restoreCleared(situation) ?? maintainPlan(situation);
  if (upkeep) return upkeep;
  const task = situation.nextIn(situation.plan);
  if (!task) return summarise(situation);
  if (task.kind === 'report') return report(situation, task);
  return task.kind === 'read' && task.path ? readNamedFile(situation, task, task.path) : research(situation, task);
}

/** Results that the item in hand still needs are asked for once. Older ones have gone into findings. */
function restoreCleared({ recent }: Situation): Move | null {
  const needed = recent.filter(({ name, args, clearedAs }) => {
    const asked = recent.some((step) => step.name === 'restore_result' && step.args.call_id === clearedAs);
    return clearedAs !== null && !asked && name !== 'restore_result' && args.path !== PLAN && !args.none;
  });
  if (needed.length === 0) return null;
  return {
    reasoning: 'Results that this item still needs were cleared from the context.',
    text: 'Restoring them.',
    calls: needed.map((step) => call('restore_result', { call_id: step.clearedAs })),
  };
}

/**
 * The past tries at a move's main call since anything changed. A write changes things only the first time that it
 * is made, so every loop runs into this count.
 */
function earlierTries(move: Move, { turns, steps }: OfflineTranscript): PastCall[] {
  const main = move.calls.find((each) => !isSameCall(each, NO_FINDING));
  if (!main) return [];
  const spokeIn = turns.findLastIndex(({ remarks }) => remarks.person || tellsOfEdit(remarks));
  const since = steps.filter((step) => step.turn > spokeIn);
  const writes = since.filter(changesPlan);
  const changed = writes.findLast((step, index) => writes.findIndex((other) => isSameCall(other, step)) === index);
  const tries = since.filter((step) => isSameCall(step, main) && step.turn >= (changed?.turn ?? 0));
  // With no recitation the plan is read often, which is a loop only if nothing comes between.
  return main.name === 'read_file' && main.args.path === PLAN
    ? tries.filter((step) => step.turn >= turns.length - MAX_TRIES)
    : tries;
}

function giveUp(why: string): Move {
  return {
    reasoning: 'Going on would only repeat what has failed.',
    text: `I have to stop. ${why} The plan shows what is left.`,
    calls: [],
  };
}

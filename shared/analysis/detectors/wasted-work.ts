import { preview } from '../../base/format.ts';
import { msg } from '../../base/messages.ts';
import { addLoss } from '../../run/problem-groups.ts';
import { RejectedReplies } from '../../run/tool-calls/rejected-replies.ts';
import type { Evidence, Loss } from '../../run/views.ts';
import type { ToolAttempt } from './attempts.ts';
import { addEvidence, type Detector, type DetectorContext, type OpenDiagnostic } from './detector.ts';
import type { Spent } from './spending.ts';

/** A test that is written first fails once or twice by design, and a third time by mischance. */
const FAILURES = 4;
/** A try this many turns after the last is a fresh start. */
const LONGEST_GAP = 20;
const REJECTIONS = 3;

type Failure = Evidence & { spent: Spent };

interface Streak {
  /** What kept failing; null where the calls differ, and no call between them worked. */
  action: string | null;
  /** One for each turn. */
  failures: Failure[];
  failedTests?: number;
}

export function failureStreaks(trace: DetectorContext): Detector {
  let streaks = new FailureStreaks();
  const reported = new WeakMap<Streak, OpenDiagnostic>();
  const counted = new WeakSet<Failure>();
  return (event) => {
    if (event.type === 'user_message' || event.type === 'rollback') streaks = new FailureStreaks();
    const { attempt, spending } = trace;
    if (event.type !== 'tool_result' || !attempt) return;
    const { seq, turn } = attempt.call;
    const failure = { seq, turn, text: attempt.failure ?? '', spent: spending.soFar(event.agent) };
    const long = streaks.see(attempt, failure).filter(({ failures }) => failures.length >= FAILURES);
    // Two streaks may share failures, and one finding is enough for them.
    const streak = long.find((each) => reported.has(each)) ?? long[0];
    const [first] = streak?.failures ?? [];
    if (!streak || !first) return;
    let found = reported.get(streak);
    if (!found && streak.failures.filter((each) => !counted.has(each)).length < FAILURES) return;
    const fix = msg`Have the agent stop after three failures, and find the cause or ask before it tries again.`;
    const fresh = found ? [failure] : streak.failures;
    found ??= trace.report(first, { kind: 'failure_streak', message: '', fix });
    reported.set(streak, found);
    for (const each of fresh) {
      counted.add(each);
      addEvidence(found, each, each.text);
    }
    const count = streak.failures.length;
    found.message =
      streak.action === null
        ? msg`Every call failed for ${count} turns in a row, up to turn ${turn}.`
        : msg`“${preview(streak.action, 80)}” failed ${count} times running, up to turn ${turn}.`;
    found.lost = spending.since(event.agent, first.spent);
  };
}

/** All of a run's are one finding. */
export function rejectedReplies(trace: DetectorContext): Detector {
  const rejected = new RejectedReplies();
  const latest = new Map<string, { seq: number; turn: number; reason: string }>();
  const first: Evidence[] = [];
  let lost: Loss | undefined;
  let found: OpenDiagnostic | undefined;
  return (event) => {
    rejected.see(event);
    if (event.type === 'model_reply' && !event.replaces)
      latest.set(event.agent, { seq: event.request, turn: event.turn, reason: '' });
    const reply = latest.get(event.agent);
    if ((event.type !== 'notice' && event.type !== 'tool_result') || !reply || reply.reason) return;
    if (!rejected.requests.has(reply.seq)) return;
    reply.reason = preview(event.text, 100) || '…';
    lost = addLoss(lost, trace.spending.lastTurn(event.agent));
    if (!found) first.push({ seq: reply.seq, turn: reply.turn, text: reply.reason });
    if (!first[0] || first.length < REJECTIONS) return;
    const fix = msg`Show the expected form in the prompt, or use a model or a harness with native tool calls.`;
    if (found) addEvidence(found, reply, reply.reason);
    found ??= trace.report(first[0], { kind: 'rejected_replies', message: '', fix, evidence: first.slice() });
    found.message = msg`${rejected.requests.size} replies were paid for and thrown away, since the harness could not act on them.`;
    found.lost = lost;
  };
}

/** The loop reports a miss itself. This is its twin, which adds what it cost. */
export function cacheMissCosts(trace: DetectorContext): Detector {
  let usd: number | null = null;
  return (event) => {
    if (event.type === 'model_reply') usd = event.cache.miss?.usdLost ?? null;
    if (event.type !== 'diagnostic' || event.kind !== 'cache_miss' || usd === null) return;
    trace.report(event, { kind: 'cache_miss', message: '', fix: '', lost: { turns: 0, usd } });
  };
}

/** Counts one agent's failures. A streak is the same object for as long as it lasts. */
class FailureStreaks {
  private readonly byAction = new Map<string, Streak>();
  private unbroken: Streak = { action: null, failures: [] };

  /** Gives the streaks that a failure has made longer, that of its own action first. `mark` is kept for it. */
  see({ action, failure, failedTests }: ToolAttempt, mark: Failure): Streak[] {
    if (failure === null) {
      this.byAction.delete(action);
      if (this.unbroken.failures.length > 0) this.unbroken = { action: null, failures: [] };
      return [];
    }
    const known = this.byAction.get(action);
    const isRecent = known && mark.turn - (known.failures.at(-1)?.turn ?? 0) <= LONGEST_GAP;
    // Fewer failing tests than last time are progress.
    const isBetter = failedTests !== undefined && failedTests < (known?.failedTests ?? 0);
    const own: Streak = isRecent && !isBetter ? known : { action, failures: [] };
    own.failedTests = failedTests;
    if (isBetter) this.unbroken = { action: null, failures: [] };
    this.byAction.set(action, own);
    // Calls that were asked for together are one try, since none was made in the light of another.
    const longer = [own, this.unbroken].filter(({ failures }) => failures.at(-1)?.turn !== mark.turn);
    for (const { failures } of longer) failures.push(mark);
    return longer;
  }
}

import { worded } from '../../base/messages.ts';
import { applyChange } from '../../base/text/change.ts';
import type { RunEvent, RunSetup } from '../../events/events.ts';
import { isProbe } from '../../events/probes.ts';
import type { MeasuredSegment } from '../../events/request.ts';
import type { CallEvent } from '../../run/tool-calls/actions.ts';
import type { Diagnostic } from '../../run/views.ts';
import { attemptOf, type ToolAttempt } from './attempts.ts';
import { bypassedChecks, failingTests } from './checks.ts';
import { fileChurn } from './churn.ts';
import { type Detected, type Detector, type DetectorContext, forEachAgent, type OpenDiagnostic } from './detector.ts';
import {
  emptyRecitation,
  guttedPlan,
  mergeConflicts,
  missingRecitation,
  overdueFindings,
  stalePlan,
} from './memory.ts';
import { cutOffOutput, failedCitations, formatDrift } from './output.ts';
import { loops, repeatedSearches } from './repeats.ts';
import { buriedRecitation, statelessAgent, stuckToolChoice } from './requests.ts';
import { RunningTotals } from './spending.ts';
import { cacheMissCosts, failureStreaks, rejectedReplies } from './wasted-work.ts';

const DETECTORS = [
  ...[loops, repeatedSearches, statelessAgent, failureStreaks, fileChurn, bypassedChecks].map(forEachAgent),
  ...[rejectedReplies, failingTests, cacheMissCosts],
  ...[stuckToolChoice, buriedRecitation, emptyRecitation, missingRecitation],
  ...[stalePlan, guttedPlan, overdueFindings, mergeConflicts],
  ...[cutOffOutput, formatDrift, failedCitations],
];

/** Our settings are frozen, so the first requests show the shape of them all. */
const OWN_REQUESTS_READ = 3;

/** Every detector, folded over one run's events. It can be given more of them at any time. */
export class Detection implements DetectorContext {
  setup!: RunSetup;
  plan: string | null = null;
  call: CallEvent | null = null;
  attempt: ToolAttempt | null = null;
  readonly spending = new RunningTotals();
  lastSeq = 0;
  private readonly detectors: Detector[] = DETECTORS.map((create) => create(this));
  private readonly found = new Set<OpenDiagnostic>();
  private readonly openCalls = new Map<number, CallEvent>();
  private body: readonly MeasuredSegment[] | undefined;
  private requests = 0;

  constructor(public run: DetectorContext['run']) {}

  /** `segments` saves reading a request's body back. */
  see(event: RunEvent, segments?: readonly MeasuredSegment[]): void {
    this.lastSeq = event.seq;
    if (isProbe(event)) return;
    if (event.type === 'run_started' || event.type === 'run_forked') [this.setup, this.requests] = [event.setup, 0];
    if (event.type === 'tool_call') {
      this.call = event;
      this.openCalls.set(event.seq, event);
    }
    if (event.type === 'tool_result') {
      this.call = this.openCalls.get(event.call) ?? null;
      this.openCalls.delete(event.call);
      this.attempt = this.call && attemptOf(this.call, event);
    }
    this.spending.see(event);
    if (event.type === 'model_request') {
      const worthReading = this.setup.foreign ? event.bytes > 0 : ++this.requests <= OWN_REQUESTS_READ;
      this.body = worthReading ? segments : [];
    }
    for (const detector of this.detectors) detector(event);
    if (event.type === 'memory_version' && event.file === 'plan')
      this.plan = applyChange(this.plan ?? '', event.change);
  }

  /** Sees the events up to `seq`, and returns all that has been found. */
  upTo(seq: number): Diagnostic[] {
    if (seq > this.lastSeq) for (const event of this.run.log.read({ from: this.lastSeq + 1, to: seq })) this.see(event);
    const all = [...this.found].map(worded);
    const inLoops = all.flatMap(({ kind, evidence = [] }) => (kind === 'loop' ? evidence : []));
    const looping = new Set(inLoops.map((each) => each.seq));
    return structuredClone(all.filter((found) => !isPartOfLoop(found, looping)));
  }

  segments(): readonly MeasuredSegment[] {
    this.body ??= this.run.log.segments(this.lastSeq);
    return this.body;
  }

  report({ seq, turn }: Pick<RunEvent, 'seq' | 'turn'>, finding: Detected): OpenDiagnostic {
    const diagnostic = { seq, turn, about: null, ...finding };
    this.found.add(diagnostic);
    return diagnostic;
  }

  retract(diagnostic: OpenDiagnostic): void {
    this.found.delete(diagnostic);
  }
}

/** The same calls are not reported twice. */
function isPartOfLoop({ kind, seq, evidence = [] }: Diagnostic, looping: Set<number>): boolean {
  if (kind === 'failure_streak') return evidence.every((each) => looping.has(each.seq));
  return kind === 'repeated_search' && looping.has(seq);
}

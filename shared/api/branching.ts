import { z } from 'zod';
import type { Worded } from '../base/messages.ts';
import type { RunEvent } from '../events/events.ts';
import type { RunSummary } from '../run/views.ts';
import { budget, route, run, target, text, whole } from './fields.ts';

const forkRequest = z.object({
  ...target.omit({ memory: true }).shape,
  ...budget.shape,
  /** The fork branches after this turn. */
  turn: whole,
  /** Starts from what a rollback made after that turn left, as the next turn did. */
  withRollback: z.boolean().optional(),
  /** The whole of the edited plan. */
  plan: z.string().optional(),
  message: text.optional(),
  /** Each replaces the text of the tool result with that `seq`. */
  corrections: z.array(z.object({ result: whole, text })).optional(),
});

const sessionFork = forkRequest.pick({ turn: true, plan: true, message: true, workspace: true });

const rollbackRequest = z.object({
  /** The checkpoint's `seq`. */
  to: whole,
  /** Each file that the person has changed since must be in one of these two. */
  overwrite: z.array(z.string()).optional(),
  keep: z.array(z.string()).optional(),
});

export type ForkRequest = z.infer<typeof forkRequest>;
export type SessionForkRequest = z.infer<typeof sessionFork>;
export type RollbackRequest = z.infer<typeof rollbackRequest>;

/** What a fork after a turn would start from. */
export interface ForkPreview extends Worded {
  turn: number;
  plan: string;
  /** Workspace files that the agent wrote. The fork gets its own copy of each, or does not see it. */
  files: { path: string; existed: boolean }[];
  /** What cannot be wound back, as sentences. */
  caveats: string[];
  /** Tool results that are still in the context, and so can be corrected; newest first. */
  results: { seq: number; turn: number; name: string; source: string | null; subject: string; change?: string }[];
  /** Where it will work, if it gets a whole workspace of its own. */
  workspace?: string;
}

/** A fork of another agent's session, which is ready for a terminal. */
export interface ReadyFork {
  workspace: string;
  command: string;
}

/** How to find a run outside the app. Each is null where there is none. */
export interface Whereabouts {
  /** The client's own id for it. */
  sessionId: string | null;
  logPath: string | null;
  /** The command that carries on with it. */
  resume: string | null;
}

export type Checkpoint = Pick<RunEvent<'checkpoint'>, 'seq' | 'turn' | 'time' | 'reason' | 'label' | 'said'>;

/** A file that a rollback would change. */
export interface RollbackFile extends Worded {
  /** A memory file's bare name, or a path in the workspace. */
  path: string;
  now: string | null;
  /** Null where it did not exist yet, and would be removed. */
  atCheckpoint: string | null;
  changedByPerson: boolean;
  /** Why it cannot go back, if it cannot. */
  obstacle: string | null;
  /** Set where one of the two is not text, so that a diff would be noise. */
  notText?: boolean;
}

export interface RollbackOutcome {
  /** The checkpoint to roll back to in order to undo this. */
  undo: number;
  restored: string[];
  kept: string[];
}

export interface ReplayDifference extends Worded {
  turn: number;
  /** Of the recorded event at which the two part. */
  seq: number;
  message: string;
  /** For two requests that differ: the first byte that does, from 0, and the text around it on each side. */
  offset: number | null;
  recorded: string | null;
  replayed: string | null;
}

export interface ReplayReport extends Worded {
  identical: boolean;
  firstDifference: ReplayDifference | null;
  /** Requests found identical. */
  requests: number;
  /** What else a reader should know, as sentences. */
  notes: string[];
}

export interface PolicyEstimate {
  promptTokens: number;
  cacheReadTokens: number;
  recitationTokens: number;
  largestPrompt: number;
  clearings: number;
  usd: number | null;
  turns: { turn: number; promptTokens: number; usd: number | null }[];
}

/** The recorded replies under another policy, beside the run's own policy put through the same estimate. */
export interface WhatIfReport extends ReplayReport {
  estimate: { recordedUsd: number | null; baseline: PolicyEstimate; alternative: PolicyEstimate };
}

export const branchingRoutes = {
  'GET /api/runs/:id/fork': route(
    run.extend({ turn: whole, withRollback: z.coerce.boolean().optional(), workspace: target.shape.workspace }),
  ).returns<ForkPreview>(),
  'POST /api/runs/:id/fork': route(run.extend(forkRequest.shape)).returns<RunSummary>(),
  'POST /api/runs/:id/session-fork': route(run.extend(sessionFork.shape)).returns<ReadyFork>(),
  'GET /api/runs/:id/whereabouts': route(run).returns<Whereabouts>(),
  /** Those that the run can go back to, oldest first. */
  'GET /api/runs/:id/checkpoints': route(run).returns<Checkpoint[]>(),
  /** Null for a running run, which takes it when the turn under way ends. */
  'POST /api/runs/:id/checkpoints': route(run.extend({ label: text.max(200).optional() })).returns<Checkpoint | null>(),
  'GET /api/runs/:id/rollback': route(run.extend({ to: whole })).returns<RollbackFile[]>(),
  'POST /api/runs/:id/rollback': route(run.extend(rollbackRequest.shape)).returns<RollbackOutcome>(),
  'POST /api/runs/:id/replay': route(run).returns<ReplayReport>(),
  'POST /api/runs/:id/what-if': route(
    run.extend({ config: target.shape.config, settings: target.shape.settings }),
  ).returns<WhatIfReport>(),
};

import { z } from 'zod';
import type { Problem } from '../base/errors.ts';
import type { Worded } from '../base/messages.ts';
import type { Merge } from '../base/text/merge.ts';
import type { ForeignSource } from '../events/sources.ts';
import { SOURCE_ID, type SourceId } from '../memory/sources.ts';
import type { ImportProgress, ImportResult } from '../run/import-result.ts';
import type { RunSummary } from '../run/views.ts';
import { none, route, run, text, whole } from './fields.ts';
import type { HookState } from './steering.ts';

/** Makes the runs that the person deleted again. */
const restore = z.boolean().optional();
const job = z.object({ job: text });

export interface ImportJob {
  id: string;
  progress: ImportProgress | null;
  /** One of these two is set once it is over. */
  result: ImportResult | null;
  problem: Problem | null;
}

/** The clients that have Throughline's hook, and so can be attached, paused and forked. */
export type SessionSource = 'claude-code' | 'codex';

export interface FollowingStatus extends Worded {
  /** Whether any of the folders may be read. */
  allowed: boolean;
  /** Each client's folder of logs. */
  roots: Partial<Record<ForeignSource, string>>;
  /** The clients whose folders have not been allowed. */
  unread: ForeignSource[];
  /** What went wrong lately, each with its file. */
  warnings: string[];
}

/** Another agent's session on this machine. */
export interface AgentSession {
  source: ForeignSource;
  /** `FILE#ID` for one of many in a store. */
  path: string;
  /** The person's first message, or a store's name for it. */
  title: string | null;
  workspace: string | null;
  /** Of all its files, its subagents' too. Null for one of many in a store. */
  bytes: number | null;
  changedAt: number;
  /** Whether it is being written, and so followed. */
  active: boolean;
  /** The run that holds it, once it is imported. */
  run: string | null;
  /** Whether its file holds more than that run. */
  grown: boolean;
}

export interface SessionList {
  sessions: AgentSession[];
  total: number;
}

/** A folder with at least one of the three planning files. */
export interface PlanFolder {
  dir: string;
  /** From the project; `.` for the project itself. */
  name: string;
  goal: string | null;
  changedAt: number;
  /** Whether `.planning/.active_plan` names it. */
  active: boolean;
}

/** The plan that the agent would take comes first. */
export interface ProjectPlans extends Worded {
  project: string;
  plans: PlanFolder[];
  warnings: string[];
}

/** Why a real file cannot be edited: it lies `outside` the project, or an old session's text of it is `outdated`. */
export type WhyReadOnly = 'outside' | 'outdated';

/** The real files behind the panes of a session on this machine. */
export interface EditableFiles {
  hook: HookState;
  /** Set where none can be reached. */
  problem: Problem | null;
  /** Whether the session may go on, and its project has no plan. */
  lacksPlan: boolean;
  files: Partial<Record<SourceId, { path: string } | { lock: WhyReadOnly }>>;
}

const sessionFile = run.extend({ source: z.custom<SourceId>((id) => typeof id === 'string' && SOURCE_ID.test(id)) });
const fileEdit = z.object({
  /** Where the person means it to go. A save is refused if the source lies elsewhere by now. */
  path: text,
  base: z.string(),
  text: z.string(),
  /** The answer to an `attested` refusal. */
  breakAttestation: z.boolean().optional(),
});

export type SessionFileEdit = z.infer<typeof fileEdit>;

/** Files go into an upload as the body of `PUT /api/uploads/:upload/file?path=…&modified=…`. */
export const followingRoutes = {
  /** The names of the formats that can be imported. */
  'GET /api/formats': route(none).returns<string[]>(),
  'POST /api/imports': route(
    z.union([z.object({ paths: z.array(text).min(1), restore }), z.object({ upload: text, restore })]),
  ).returns<ImportJob>(),
  'GET /api/imports/:job': route(job).returns<ImportJob>(),
  /** Asks it to stop. What was read is kept. */
  'DELETE /api/imports/:job': route(job).returns<void>(),
  /** Of the `paths` that were chosen, those `passedOver` may hold keys, and are not to be sent. */
  'POST /api/uploads': route(z.object({ paths: z.array(text).optional() })).returns<{
    upload: string;
    passedOver: string[];
  }>(),
  'DELETE /api/uploads/:upload': route(z.object({ upload: text })).returns<void>(),
  'GET /api/following': route(none).returns<FollowingStatus>(),
  'PUT /api/following': route(z.object({ allowed: z.boolean() })).returns<FollowingStatus>(),
  /** Newest first. */
  'GET /api/following/sessions': route(
    z.object({ query: z.string().default(''), count: whole.max(1000) }),
  ).returns<SessionList>(),
  'POST /api/following/imports': route(z.object({ path: z.string() })).returns<ImportJob>(),
  'GET /api/plans': route(z.object({ project: text })).returns<ProjectPlans>(),
  /** Opens a plan as a run, or watches its run again. */
  'POST /api/plans': route(z.object({ project: text, dir: text.optional() })).returns<RunSummary>(),
  /** The plans in the folder of a session on this machine; null where there are none to offer. */
  'GET /api/runs/:id/plans': route(run).returns<ProjectPlans | null>(),
  /** Null for any run but a session on this machine. */
  'GET /api/runs/:id/files': route(run).returns<EditableFiles | null>(),
  /** As it is on disk. */
  'GET /api/runs/:id/files/:source': route(sessionFile).returns<{ path: string; text: string }>(),
  /** Merges the change from `base` to `text` into the file as it is now, and returns the result. */
  'PUT /api/runs/:id/files/:source': route(sessionFile.extend(fileEdit.shape)).returns<Merge>(),
};

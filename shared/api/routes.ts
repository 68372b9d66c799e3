import { z } from 'zod';
import type { Worded } from '../base/messages.ts';
import type { Merge } from '../base/text/merge.ts';
import type { RunSetup } from '../events/events.ts';
import type { ProviderChoice } from '../events/models.ts';
import { searchSchema } from '../events/tool-settings.ts';
import { MEMORY_FILES, type MemoryFile } from '../memory/memory-files.ts';
import type { ShownRow } from '../run/outline-views.ts';
import type {
  EventDetail,
  MemoryDiff,
  MemorySnapshot,
  RecordedRequest,
  RunDigest,
  RunSummary,
  StreamingReply,
  TurnTotals,
} from '../run/views.ts';
import { attachRoutes } from './attach.ts';
import { blameRoutes } from './blame.ts';
import { branchingRoutes } from './branching.ts';
import { changesRoutes } from './changes.ts';
import { compareRoutes } from './compare.ts';
import { contextRoutes } from './context.ts';
import { draftRoutes } from './drafts.ts';
import { estimateRoutes } from './estimate.ts';
import { evalsRoutes } from './evals.ts';
import { experimentRoutes } from './experiments.ts';
import { budget, none, route, run, target, text, whole } from './fields.ts';
import { followingRoutes } from './following.ts';
import { longTermRoutes } from './long-term.ts';
import { mergeRoutes } from './merge.ts';
import { overviewRoutes } from './overview.ts';
import { playbackRoutes } from './playback.ts';
import { priceRoutes } from './prices.ts';
import { problemsRoutes } from './problems.ts';
import { profileRoutes } from './profile.ts';
import { recordingRoutes } from './recording.ts';
import { runListRoutes } from './run-list.ts';
import { searchRoutes } from './search.ts';
import { type HookState, steeringRoutes } from './steering.ts';

const newRun = z.object({
  ...target.shape,
  ...budget.shape,
  goal: text,
  /** The answer to an `other_goal` refusal: carry on with those files, or start in a new folder. */
  existingMemory: z.enum(['adopt', 'fresh']).optional(),
  /** A past run whose plan is the template for this one's. */
  planFrom: text.optional(),
});

const steering = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['pause', 'continue', 'step', 'stop']) }),
  z.object({ kind: z.literal('message'), text }),
  z.object({ kind: z.literal('answer'), request: z.int(), allowed: z.boolean(), note: z.string().optional() }),
]);

/** Where a run works and which model it uses. */
export type RunTarget = z.infer<typeof target>;
export type NewRun = z.infer<typeof newRun>;
export type Steering = z.infer<typeof steering>;

export interface AppInfo {
  version: string;
  home: string;
  defaultModel: string;
  providers: ProviderChoice[];
  /** `session` keys are forgotten when the app closes, because nothing here can encrypt them. */
  keyStorage: 'encrypted' | 'session';
  sample: { goal: string; documents: number };
}

export interface FolderListing {
  path: string;
  parent: string | null;
  folders: { name: string; path: string }[];
}

export interface TrustState extends Worded {
  file: string;
  text: string;
  hash: string;
  trusted: boolean;
  /** What the file asks for that needs trust. */
  requests: string[];
}

export interface DoctorCheck extends Worded {
  name: 'endpoint' | 'model' | 'memory' | 'recitation' | 'cache';
  /** `unknown` is no fault: the server gave nothing to judge by. Checks after a fault are `skipped`. */
  status: 'ok' | 'fault' | 'unknown' | 'skipped';
  message: string;
  fix: string | null;
}

export interface DoctorReport {
  ok: boolean;
  model: string;
  checks: DoctorCheck[];
  /** What the checks' own model calls cost. */
  usd: number | null;
}

const appRoutes = {
  'GET /api/app': route(none).returns<AppInfo>(),
  'GET /api/preferences': route(none).returns<Record<string, unknown>>(),
  'PUT /api/preferences/:name': route(z.object({ name: text, value: z.json() })).returns<null>(),
  'PUT /api/search-key': route(z.object({ search: searchSchema, key: z.string().nullable() })).returns<AppInfo>(),
  /** `headers` are the names of the saved ones. No value ever goes back to the page. */
  'GET /api/keys': route(z.object({ model: text, baseUrl: text.optional() })).returns<{
    saved: boolean;
    headers?: string[];
  }>(),
  /** Null forgets what is saved, and what is left out stays. `headers` has one `Name: value` a line. */
  'PUT /api/keys': route(
    z.object({
      model: text,
      baseUrl: text.optional(),
      key: z.string().nullish(),
      workspaceId: z.string().nullish(),
      headers: z.string().nullish(),
    }),
  ).returns<AppInfo>(),
  'GET /api/folders': route(z.object({ path: z.string().optional() })).returns<FolderListing>(),
  'GET /api/trust': route(z.object({ workspace: text })).returns<TrustState>(),
  'POST /api/trust': route(z.object({ workspace: text, hash: text })).returns<TrustState>(),
  'POST /api/doctor': route(target).returns<DoctorReport>(),
};

const runRoutes = {
  'GET /api/runs': route(none).returns<RunDigest[]>(),
  'POST /api/runs': route(newRun).returns<RunSummary>(),
  'POST /api/sample-run': route(none).returns<RunSummary>(),
  'GET /api/runs/:id': route(run).returns<RunSummary>(),
  /** An empty title goes back to the goal. */
  'PATCH /api/runs/:id': route(run.extend({ title: z.string().trim().max(200) })).returns<RunSummary>(),
  /** The memory folder and the workspace are left as they are. */
  'DELETE /api/runs/:id': route(run).returns<null>(),
  'GET /api/runs/:id/setup': route(run).returns<RunSetup>(),
  'GET /api/runs/:id/rows': route(run.extend({ from: whole, count: whole.max(1000) })).returns<ShownRow[]>(),
  'GET /api/runs/:id/turns': route(run.extend({ from: whole.default(0), count: whole.optional() })).returns<
    TurnTotals[]
  >(),
  'GET /api/runs/:id/events/:seq': route(run.extend({ seq: whole })).returns<EventDetail>(),
  /** The turn's last attempt, or the request with that `seq`. */
  'GET /api/runs/:id/turns/:turn/request': route(
    run.extend({ turn: whole, seq: whole.optional() }),
  ).returns<RecordedRequest>(),
  /** The files at the end of a turn, or now. Of a long file named in `ends`, as in `findings,progress`, only the end. */
  'GET /api/runs/:id/memory': route(run.extend({ turn: whole.optional(), ends: z.string().optional() })).returns<
    Record<MemoryFile, MemorySnapshot>
  >(),
  'GET /api/runs/:id/memory-versions/:seq': route(run.extend({ seq: whole })).returns<MemoryDiff>(),
  /** Merges the change from `base` to `text` into the file as it is now, and returns the result. */
  'PUT /api/runs/:id/memory/:file': route(
    run.extend({
      file: z.enum(MEMORY_FILES),
      base: z.string(),
      text: z.string(),
      /** The answer to an `attested` refusal. */
      breakAttestation: z.boolean().optional(),
    }),
  ).returns<Merge>(),
  /** For a run that is running or paused. */
  'POST /api/runs/:id/commands': route(run.extend({ command: steering })).returns<null>(),
  /** For any other run. A budget given here is added to the run's. */
  'POST /api/runs/:id/resume': route(
    run.extend({
      ...budget.shape,
      message: text.optional(),
      baseUrl: text.optional(),
      apiKeyEnv: text.nullish(),
      headersEnv: text.nullish(),
    }),
  ).returns<RunSummary>(),
};

export const routes = mergeRoutes(
  appRoutes,
  runRoutes,
  blameRoutes,
  branchingRoutes,
  compareRoutes,
  contextRoutes,
  draftRoutes,
  estimateRoutes,
  evalsRoutes,
  experimentRoutes,
  followingRoutes,
  longTermRoutes,
  overviewRoutes,
  playbackRoutes,
  priceRoutes,
  problemsRoutes,
  profileRoutes,
  changesRoutes,
  recordingRoutes,
  attachRoutes,
  runListRoutes,
  searchRoutes,
  steeringRoutes,
);

export type Route = keyof typeof routes;
export type RouteInput<R extends Route> = z.output<(typeof routes)[R]['input']>;
export type RouteOutputs = { [R in Route]: (typeof routes)[R]['output'] };

export type Handlers = { [R in Route]: (input: RouteInput<R>) => RouteOutputs[R] | Promise<RouteOutputs[R]> };

/** A message of `GET /api/stream`, sent whenever a run changes. */
export interface RunUpdate {
  run: RunDigest;
  /** Rows from this index on are new or changed since the stream's last message about this run. */
  changedFromRow: number;
  /** Rises when another agent's run is amended: any of its events may then differ, and its log may be shorter. */
  edition: number;
  /** The `seq` of the newest version of any memory file. */
  memorySeq: number;
  streaming: StreamingReply | null;
  /** Steering that the run has accepted and will act on at the end of its turn. */
  pending: Steering[];
  /** Set for a session of a client that the hook can steer. */
  hook?: HookState;
  hasBreakpoints?: boolean;
}

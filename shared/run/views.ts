import type { Worded } from '../base/messages.ts';
import type { Activity } from '../events/activity.ts';
import type { ModelFailure, StopReason } from '../events/conversation.ts';
import type { CacheReport, CostGap } from '../events/cost.ts';
import type {
  Budget,
  CallPurpose,
  CheckpointReason,
  DiagnosticKind,
  EventData,
  RecitationForm,
  RunEvent,
  RunStatus,
  ToolOutcome,
} from '../events/events.ts';
import type { SelfCheck } from '../events/long-output.ts';
import type { MeasuredSegment } from '../events/request.ts';
import type { TokenKind, TokenTotals } from '../events/usage.ts';
import type { Author, MemoryFile } from '../memory/memory-files.ts';
import type { NotesState } from '../memory/own-plan.ts';
import type { MemorySource } from '../memory/sources.ts';
import type { PlanProgress } from '../plan/types.ts';

/** A row of the trace that shows a problem. */
export interface Evidence extends Worded {
  seq: number;
  turn: number;
  text: string;
}

/** What a problem cost. `usd` is null where a call that it counts has no price. */
export interface Loss {
  turns: number;
  usd: number | null;
}

export interface Diagnostic extends Pick<RunEvent<'diagnostic'>, 'seq' | 'turn' | keyof EventData['diagnostic']> {
  evidence?: Evidence[];
  lost?: Loss;
  /** True while the plan lacks what the version `about` took from it. */
  restorable?: boolean;
}

/** How a run that was read from a file came to be here. Such a run can be looked at and forked, but not driven. */
export interface ImportOrigin {
  /** Likely secrets masked on export. With any, the run cannot replay exactly. */
  masked: number;
}

/** A run at a glance, without its diagnostics. */
export interface RunDigest extends Worded {
  id: string;
  goal: string;
  /** The person's name for it. */
  title: string | null;
  status: RunStatus;
  source: string;
  imported: ImportOrigin | null;
  /** A fork's usage and cost are its own. Turns up to `turn` were billed, at `usd`, to the runs before it. */
  parent: { id: string; turn: number; usd: number | null; toolCalls?: number } | null;
  /** In a recording, the latest turn whose call its log counts. */
  lastLoggedTurn?: number;
  model: string;
  /** The other models that its calls went to, most used first. */
  otherModels?: { name: string; calls: number }[];
  /** True where tokens, cache and cost come from the `offline` model. */
  simulated: boolean;
  workspace: string;
  /** The Git branch that another agent's session began on, where its log says. */
  branch?: string;
  memoryDir: string;
  startedAt: number;
  updatedAt: number;
  turns: number;
  toolCalls: number;
  recitations: number;
  usage: TokenTotals;
  /** Kinds of token that at least one call did not report, or understated. */
  incompleteUsage: TokenKind[];
  cost: { usd: number | null; complete: boolean };
  /** Why `cost` is not complete. */
  incompleteCost?: (CostGap & { message: string })[];
  /** Set where the client makes calls of its own that leave no trace in its log, and so are not in `cost`. */
  withoutSideCalls?: boolean;
  /** Set while `cost` is the client's own total, to the sum of the calls that have a price. */
  pricedUsd?: number | null;
  /** What another agent's client says that the session cost, where it does. */
  stated?: { usage: TokenTotals; usd: number | null };
  /** What a client's log tells of without its call. `compactions` is negative while a call waits for its summary. */
  missingCalls?: { compactions: number; subagents: string[]; reply: boolean };
  /** How many calls keep `cost` from being complete, where any does. */
  inexactCalls?: number;
  /** How many calls put output among `incompleteUsage`, where any does. */
  inexactOutputs?: number;
  cacheSavedUsd: number | null;
  /** An estimate. */
  recitationUsd: number | null;
  lostToMissesUsd: number | null;
  budget: Budget;
  plan: PlanProgress | null;
  /** Set while another agent's log has shown none of the three files. */
  withoutMemory?: boolean;
  /** Set once the log may hold a plan of the agent's own, an instruction file or a summary. */
  notes?: NotesState;
  ending: EventData['run_ended'] | null;
  /** The last command put to the person, while it has no answer. `request` is the `seq` of the question. */
  approval?: { request: number; command: string };
  /** Of those in the log. A summary adds what the detectors find. */
  diagnosticCount: number;
  /** The agent's call for help, until it is answered or the run goes on from a wait. */
  help?: string;
  /** While our own loop waits to try a failed call again: why, and until when. */
  retry?: { message: string; attempt: number; at: number } & Worded;
  /** While it is paused: how many of its agents are held, and the breakpoints that fired. */
  pause?: { agents: number } & EventData['paused'];
  /** Set while it is known: for our own live runs, and for a followed session whose client was seen. */
  activity?: Activity;
  /** The length of the trace, and of the log. */
  rowCount: number;
  lastSeq: number;
}

export interface RunSummary extends RunDigest {
  diagnostics: Diagnostic[];
}

/** `problem` is never stored: the page adds it from the run's diagnostics. */
export type TurnMark = 'edit' | 'plan' | 'miss' | 'error' | 'clearing' | 'anchor' | 'problem';

/** One bar of the chart: every call of a turn, retries and compaction included. */
export interface TurnTotals {
  turn: number;
  /** The index of its first trace row. */
  firstRow: number;
  /** Set where it is a subagent's. */
  agent?: string;
  usage: TokenTotals;
  usd: number | null;
  usdParts: Record<TokenKind, number> | null;
  /** Set where a call lacked a count or a rate, so that `usd` is inexact. */
  incomplete?: true;
  /** Set where the output count is too low for the text. */
  lowerBound?: true;
  /** Set where another session has its call too, and counts it. */
  inherited?: true;
  marks: TurnMark[];
}

/** What a line of the trace shows. Long text is cut to a preview; its event has the rest. */
export type RowContent =
  | { kind: 'start'; goal: string; model: string }
  | { kind: 'message'; preview: string }
  | { kind: 'notice'; notice: EventData['notice']['kind']; preview: string; label?: string }
  | { kind: 'recitation'; lines: number; tokens: number; form: RecitationForm; carriesEdit: boolean }
  /** Opened by a request, and completed by its reply or error. */
  | {
      kind: 'model';
      purpose: CallPurpose;
      attempt: number;
      outcome: ModelOutcome | null;
      model?: string;
      label?: string;
    }
  /** Opened by a call, and completed by its result. `subject` is its main argument. */
  | {
      kind: 'tool';
      name: string;
      subject: string;
      result: ToolRowResult | null;
      approval?: 'asked' | 'approved' | 'denied';
    }
  /** A person's edit, or with `outside` another program's. The agent's and the harness's versions have no row. */
  | {
      kind: 'edit';
      file: MemoryFile;
      /** Set for an instruction or memory file, in place of `file`. */
      name?: string;
      added: number;
      removed: number;
      preview: string;
      carriedIn: number | null;
      outside?: boolean;
    }
  | { kind: 'conflict'; file: MemoryFile }
  | { kind: 'older_copy'; file: MemoryFile; baseTurn: number }
  | { kind: 'clearing'; results: number; covered: number; tokens: number; trigger: EventData['clearing']['trigger'] }
  | { kind: 'compaction'; results: number; tokensBefore: number }
  | { kind: 'diagnostic'; diagnostic: DiagnosticKind; message: string }
  | ({ kind: 'control'; action: 'paused' | 'unpaused' | 'resumed' } & EventData['paused'] & EventData['unpaused'])
  | { kind: 'fork'; from: string; model: string; corrections: number }
  | { kind: 'checkpoint'; reason: CheckpointReason; label: string }
  /** `anchor` is the name of the one that ends it. */
  | { kind: 'segment'; path: string; tokens: number; cutOff: boolean; anchor: string | null; pending: string | null }
  | { kind: 'self_check'; verdict: SelfCheck['verdict']; preview: string; tokens: number }
  | { kind: 'rollback'; label: string; toTurn: number }
  | { kind: 'subagent'; label: string }
  /** `more` counts the other unknown records of its turn. */
  | { kind: 'raw'; record: string; preview: string; more?: number }
  | { kind: 'totals'; usage: TokenTotals; usd: number | null }
  | { kind: 'end'; status: EventData['run_ended']['status']; message: string };

export type ModelOutcome =
  | {
      ok: true;
      text: string;
      reasoning: string;
      stop: StopReason;
      usage: TokenTotals;
      usd: number | null;
      cache: CacheReport['verdict'];
      firstTokenMs: number | null;
      durationMs: number | null;
      /** Set where `usd` and the output count are lower bounds. */
      lowerBound?: boolean;
      tokensPerSecond: number | null;
      /** Set where another run paid for it. */
      inherited?: boolean;
    }
  | ({ ok: false; failure: ModelFailure['kind'] | 'stopped'; message: string; retryInMs: number | null } & Worded);

export interface ToolRowResult {
  /** The id of the pooled result that it was answered with. */
  fromPool?: string;
  knownFix?: true;
  outcome: ToolOutcome;
  preview: string;
  tokens: number;
  durationMs: number | null;
}

export type TraceRow = RowContent &
  Worded & {
    /** Its place in the trace, from 0. */
    index: number;
    /** The event that opened it; this is the row's id. */
    seq: number;
    /** The event that completed it. */
    endSeq: number | null;
    turn: number;
    time: number;
    /** Set on a subagent's rows: 1 where the main agent started it, and 2 for any below that. */
    depth?: number;
  };

/** A reply while it streams. It is not part of the log. */
export interface StreamingReply {
  /** The `seq` of its request. */
  request: number;
  text: string;
  reasoning: string;
  /** Names of the tool calls begun so far. */
  tools: string[];
}

/** A memory file at one moment. Text always has `\n` line ends, whatever the file on disk has. */
export interface MemorySnapshot {
  text: string;
  /** The version's event. */
  seq: number;
  turn: number;
  author: Author;
  /** Set where the run found the file as it is, so that nobody knows who wrote it. */
  adopted?: boolean;
  /** Set where the text was rebuilt from tool calls that do not settle it. */
  uncertain?: boolean;
  /** Set on a proposed plan that the person turned down. */
  rejected?: boolean;
  /** Ranges of lines, from 1 and inclusive, that changed in the latest turn shown. */
  fresh: { from: number; to: number; author: Author }[];
  /** Set where `text` is only the end of the file, to the number of lines left out. `fresh` counts within `text`. */
  skipped?: number;
}

/** One of the three panes at one moment. */
export interface PaneView {
  pane: MemoryFile;
  sources: MemorySource[];
  shown: MemorySource;
  /** Null for a planning file, which is fetched with the other two, since it may be under a draft. */
  snapshot: MemorySnapshot | null;
}

/** One version of a memory file beside the one before. */
export interface MemoryDiff {
  file: MemoryFile;
  author: Author;
  seq: number;
  before: string;
  after: string;
}

/** An event with the rest of its story. */
export interface EventDetail {
  event: RunEvent;
  /** The row that it opened or completed. */
  row: TraceRow | null;
  /** For a request or a tool call, the events up to and including its outcome that belong to it. */
  related: RunEvent[];
}

export interface RecordedRequest {
  request: RunEvent<'model_request'>;
  segments: MeasuredSegment[];
  outcome: RunEvent<'model_reply' | 'model_error'> | null;
  /** The last request before this one that was answered. */
  previous: { seq: number; turn: number } | null;
}

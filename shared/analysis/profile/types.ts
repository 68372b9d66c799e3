import type { Worded } from '../../base/messages.ts';
import type { CarriedItem, ItemOrigin, LedgerItem } from '../../run/ledger/types.ts';

/** Of a table in the window. */
export const PAGE_ROWS = 100;

export const GROUPINGS = ['origin', 'tool', 'file', 'server', 'prompt', 'phase', 'agent', 'model'] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** What things are ranked by: dollars, or where no call has a price, tokens carried. */
export type Measure = 'usd' | 'carried';

export interface Amounts {
  /** Null where none of it has a price. */
  usd: number | null;
  /** Each token, once for every call that carried it. Output counts once. */
  carried: number;
}

/** Where the trace shows something. */
export interface TracePlace {
  turn: number;
  seq: number;
}

export type ProfileItem = Amounts &
  Omit<CarriedItem, 'seq' | 'segment'> &
  Pick<LedgerItem, 'agent' | 'model' | 'turnsCarried'>;

export interface Group extends Amounts {
  /** Empty for all that the grouping does not apply to, so that the groups add up to the run. */
  key: string;
  label: string;
  items: number;
  tokens: number;
  /** That of the prompt, the phase or the subagent; otherwise that of its largest item. */
  place: TracePlace;
  /** The origin that has most of it. */
  origin: ItemOrigin;
}

/** A dollar that several kinds could claim goes to the first of them. */
export const WASTE_KINDS = ['rejected_reply', 'cache_miss', 'repeated_read', 'unused_tool', 'large_result'] as const;
export type WasteKind = (typeof WASTE_KINDS)[number];

export interface Waste extends Amounts, TracePlace, Worded {
  kind: WasteKind;
  label: string;
  tokens: number;
  turnsCarried: number;
  /** For a repeated read, the turn of the read before. */
  earlierTurn?: number;
}

export interface WasteTotal extends Amounts {
  kind: WasteKind;
  count: number;
}

/**
 * A stretch of one agent's time. `subagent` is a tool call that only waits for another agent, and `mixed` is the time
 * up to a reply in a log that does not tell the model's from the tools'.
 */
export interface Span extends TracePlace {
  kind: 'model' | 'tools' | 'waiting' | 'subagent' | 'mixed';
  agent: string;
  start: number;
  end: number;
  /** The tool or the model. */
  name: string;
  /** Set where it was not measured, but taken from the times of the records around it. */
  estimated: boolean;
}

export interface SlowCall extends TracePlace, Pick<Span, 'kind' | 'agent' | 'estimated'> {
  label: string;
  ms: number;
}

/** All the calls of one tool or model. Those that ran side by side each count in full. */
export interface TimeTotal extends Pick<Span, 'kind' | 'name' | 'estimated'> {
  calls: number;
  ms: number;
  slowest: TracePlace;
}

/** Null is unknown. Where `totalMs` is known, the other four add up to it. */
export interface TimeProfile {
  totalMs: number | null;
  modelMs: number | null;
  toolsMs: number | null;
  waitingMs: number | null;
  /** The harness's own work, and whatever the log does not tell apart. */
  otherMs: number | null;
  /** True where the model's time is taken from the gaps between records. */
  estimated: boolean;
  /** Longest first, as are the totals. */
  slowest: SlowCall[];
  totals: TimeTotal[];
}

/** A run's profile at a glance. Its size does not grow with the run. */
export interface ProfileSummary extends Amounts {
  measure: Measure;
  itemCount: number;
  /** True where some call gave no count of its prompt. */
  estimated: boolean;
  /** Largest first. */
  origins: Group[];
  waste: WasteTotal[];
  time: TimeProfile;
  /** Set where more of a long run's turns are still being added. */
  isBehind?: true;
  /** Set where all of this is of the run's first turns only, to their number. */
  turnsRead?: number;
}

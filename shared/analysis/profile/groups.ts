import { addToGroup, groupBy } from '../../base/collections.ts';
import { countUpTo } from '../../base/sorted.ts';
import { applyChange } from '../../base/text/change.ts';
import { MAIN_AGENT } from '../../events/sources.ts';
import { itemInProgress } from '../../memory/own-plan.ts';
import { planProgress } from '../../plan/progress.ts';
import type { ContextLedger, ItemOrigin, LedgerItem } from '../../run/ledger/types.ts';
import type { MemoryHistory } from '../../run/reader/memory-history.ts';
import { tidyPath } from '../../run/tool-calls/paths.ts';
import { mcpServerOf } from '../../run/tool-calls/read-call.ts';
import { addTo, largestFirst, sizeOf } from './amounts.ts';
import { type Landmark, landmark, type ProfileFacts } from './facts.ts';
import type { Amounts, Group, Grouping, Measure } from './types.ts';

/** An item, or the part of it that one model carried. */
export interface Share extends Amounts {
  item: LedgerItem;
}

export interface FilledGroup extends Group {
  /** Largest first. */
  shares: Share[];
}

export interface Grouped {
  ledger: ContextLedger;
  shares: Share[];
  facts: ProfileFacts;
  measure: Measure;
  workspace: string;
  memory: MemoryHistory;
}

/** Largest first, and last the group of all that the grouping does not apply to. */
export function groupItems(source: Grouped, by: Grouping): FilledGroup[] {
  const { ledger, facts, measure } = source;
  const phases = by === 'phase' ? phasesOf(source.memory) : [];
  const byKey = by === 'model' ? sharesByModel(ledger) : groupBy(source.shares, keysOf(source, by, phases));
  const landmarks = landmarksOf(facts, by, phases);
  const order = largestFirst(measure);
  return [...byKey]
    .map(([key, shares]) => summed(key, by === 'model' ? shares.sort(order) : shares, measure, landmarks.get(key)))
    .sort((a, b) => Number(a.key === '') - Number(b.key === '') || order(a, b));
}

export function wholeShare(item: LedgerItem): Share {
  return { item, usd: item.usd, carried: item.origin === 'output' ? item.tokens : item.tokensCarried };
}

export function withoutShares({ shares: _, ...group }: FilledGroup): Group {
  return group;
}

export function summed(key: string, shares: Share[], measure: Measure, landmark?: Landmark): FilledGroup {
  const total: Amounts = { usd: null, carried: 0 };
  const origins = new Map<ItemOrigin, number>();
  const largest = shares[0] as Share;
  let tokens = 0;
  for (const share of shares) {
    addTo(total, share);
    tokens += share.item.tokens;
    origins.set(share.item.origin, (origins.get(share.item.origin) ?? 0) + sizeOf(share, measure));
  }
  const [origin] = [...origins].reduce((most, each) => (each[1] > most[1] ? each : most));
  const place = { turn: landmark?.turn ?? largest.item.turn, seq: landmark?.seq ?? largest.item.row };
  return { key, label: landmark?.label ?? key, ...total, items: shares.length, tokens, place, origin, shares };
}

function keysOf(
  { facts, workspace }: Grouped,
  by: Exclude<Grouping, 'model'>,
  phases: Landmark[],
): (share: Share) => string {
  switch (by) {
    case 'origin':
    case 'agent':
      return ({ item }) => item[by];
    case 'tool':
      return ({ item }) => item.tool ?? '';
    case 'server':
      return ({ item }) => (item.tool && mcpServerOf(item.tool)) ?? '';
    case 'file':
      return ({ item }) => (item.file ? tidyPath(item.file, workspace) : '');
    case 'prompt':
      return ({ item }) => String(facts.prompts[countUpTo(facts.prompts, item.seq) - 1]?.seq ?? '');
    case 'phase':
      return ({ item }) => phases[countUpTo(phases, item.seq) - 1]?.label ?? '';
  }
}

function landmarksOf({ prompts, subagents }: ProfileFacts, by: Grouping, phases: Landmark[]): Map<string, Landmark> {
  if (by === 'prompt') return new Map(prompts.map((prompt) => [String(prompt.seq), prompt]));
  if (by === 'phase')
    return new Map(phases.toReversed().flatMap((phase) => (phase.label ? [[phase.label, phase]] : [])));
  return new Map(by === 'agent' ? subagents.filter(([agent]) => agent !== MAIN_AGENT) : []);
}

/** An item that outlives a change of model is divided between the models, as its calls were. */
function sharesByModel({ calls, items }: ContextLedger): Map<string, Share[]> {
  const shares = new Map<string, Share[]>();
  const callsOf = new Map<string, Map<string, { seq: number }[]>>();
  for (const [index, { agent, model, purpose }] of calls.entries()) {
    if (purpose === 'side' || purpose === 'probe') continue;
    const models = callsOf.get(agent) ?? new Map<string, { seq: number }[]>();
    callsOf.set(agent, models);
    addToGroup(models, model, { seq: index });
  }
  for (const item of items) {
    const whole = wholeShare(item);
    const models = item.turnsCarried > 1 ? [...(callsOf.get(item.agent) ?? [])] : [];
    const counts = new Map<string, number>();
    for (const [model, own] of models.length > 1 ? models : []) {
      const count = countUpTo(own, item.lastCall) - countUpTo(own, item.firstCall - 1);
      if (count > 0) counts.set(model, count);
    }
    const names = new Set([item.model, ...counts.keys(), ...Object.keys(item.usdByModel ?? {})]);
    const all = [...counts.values()].reduce((total, count) => total + count, 0);
    for (const model of names) {
      const isFirst = model === item.model;
      const usd = item.usdByModel ? (item.usdByModel[model] ?? null) : isFirst ? item.usd : null;
      const part = all > 0 ? (counts.get(model) ?? 0) / all : Number(isFirst);
      addToGroup(shares, model, { item, usd, carried: Math.round(whole.carried * part) });
    }
  }
  return shares;
}

/**
 * Each time that another phase became the current one; its label is empty where none is. Without phases in
 * task_plan.md, they are the steps of the agent's own list.
 */
function phasesOf(memory: MemoryHistory): Landmark[] {
  const phases = changesIn(memory.versions('plan'), (text) => planProgress(text)?.currentPhase);
  const list = phases.length === 0 && memory.notes().find(({ kind, subagent }) => kind === 'list' && !subagent);
  return list ? changesIn(memory.versions(list.id), itemInProgress) : phases;
}

function changesIn(
  versions: ReturnType<MemoryHistory['versions']>,
  currentIn: (text: string) => string | null | undefined,
): Landmark[] {
  const phases: Landmark[] = [];
  let text = '';
  for (const version of versions) {
    text = applyChange(text, version.change);
    const phase = landmark(version, currentIn(text) ?? '');
    if (phase.label !== (phases.at(-1)?.label ?? '')) phases.push(phase);
  }
  return phases;
}

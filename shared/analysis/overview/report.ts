import { groupBy } from '../../base/collections.ts';
import { dayOf, startOfDay, timeZone } from './days.ts';
import { addSpending, type Figures, figuresOf, NO_SPENDING, type Spending } from './spending.ts';

const TRIAL_WORKSPACE = /(?<=[\\/]experiments[\\/][0-9a-f]{8})[\\/]runs([\\/][^\\/]+){3}[\\/]workspace$/;

/** The workspaces of a project's forks lie beside it, in a folder of its name with this ending. */
export const FORKS_SUFFIX = '.forks';
const FORK_WORKSPACE = /\.forks[\\/]turn-\d+(-\d+)?(?=[\\/]|$)/;

/** A run of an experiment counts under the experiment's folder, and a fork under the project that it copied. */
export function projectOf(workspace: string): string {
  return workspace.replace(FORK_WORKSPACE, '').replace(TRIAL_WORKSPACE, '');
}

export const DIMENSIONS = ['day', 'model', 'project'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** Dearest first; most uncached tokens first; or only those with a miss, dearest miss first. */
export const TURN_ORDERS = ['cost', 'cache', 'lost'] as const;
export type TurnOrder = (typeof TURN_ORDERS)[number];

export const MOST_TURNS = 2000;

/** Real and simulated calls are never added together. */
export type Ledger = 'real' | 'simulated';

/** The calls of one run to one model on one day. `project` is the run's workspace, and empty where it has none. */
export interface Cell extends Record<Dimension, string> {
  run: number;
  ledger: Ledger;
  spending: Spending;
}

export interface OverviewFilter extends Partial<Record<Dimension, string | undefined>> {
  /** Only today and the days before it, this many in all. */
  days?: number | undefined;
}

export interface OverviewGroup extends Figures {
  key: string;
  runs: number;
}

/** Days come newest first; models and projects, dearest first. */
export interface Breakdown extends Record<Dimension, OverviewGroup[]> {
  total: Figures & { runs: number };
}

export interface OverviewReport extends Record<Ledger, Breakdown> {
  /** The zone in which days begin. */
  timeZone: string;
}

export function firstDayOf({ days }: OverviewFilter, now: number): string | undefined {
  return days === undefined ? undefined : dayOf(startOfDay(dayOf(now), 1 - days));
}

export function matching(cells: readonly Cell[], filter: OverviewFilter, now: number): Cell[] {
  const first = firstDayOf(filter, now) ?? '';
  const given = DIMENSIONS.filter((dimension) => filter[dimension] !== undefined);
  return cells.filter((cell) => cell.day >= first && given.every((dimension) => cell[dimension] === filter[dimension]));
}

export function reportOf(cells: readonly Cell[]): OverviewReport {
  return {
    timeZone: timeZone(),
    real: breakDown(cells.filter(({ ledger }) => ledger === 'real')),
    simulated: breakDown(cells.filter(({ ledger }) => ledger === 'simulated')),
  };
}

function breakDown(cells: Cell[]): Breakdown {
  const groupsOf = (dimension: Dimension): OverviewGroup[] =>
    [...groupBy(cells, (cell) => cell[dimension])].map(([key, group]) => ({ key, ...totalOf(group) }));
  const dearestFirst = (a: OverviewGroup, b: OverviewGroup): number =>
    (b.cost.usd ?? -1) - (a.cost.usd ?? -1) || b.calls - a.calls || a.key.localeCompare(b.key);
  return {
    total: totalOf(cells),
    day: groupsOf('day').sort((a, b) => b.key.localeCompare(a.key)),
    model: groupsOf('model').sort(dearestFirst),
    project: groupsOf('project').sort(dearestFirst),
  };
}

function totalOf(cells: Cell[]): Breakdown['total'] {
  const spending = cells.reduce((sum, cell) => addSpending(sum, cell.spending), NO_SPENDING);
  return { runs: new Set(cells.map(({ run }) => run)).size, ...figuresOf(spending) };
}

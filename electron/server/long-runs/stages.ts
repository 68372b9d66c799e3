import { CHANGES } from '../../../shared/analysis/changes/changes.ts';
import { FACTS } from '../../../shared/analysis/profile/facts.ts';
import { GROUPINGS, type Grouping, PAGE_ROWS, WASTE_KINDS } from '../../../shared/analysis/profile/types.ts';
import type { Route } from '../../../shared/api/routes.ts';
import { LEDGER } from '../../../shared/run/ledger/ledger.ts';
import type { FoldKind } from '../../../shared/run/reader/folds.ts';

export type RouteQuery = [route: Route, input: object];

export const SUMMARY = 'GET /api/runs/:id/profile';
const PROFILE_FOLDS: FoldKind[] = [LEDGER, FACTS];

const FIRST_PAGE = { from: 0, count: PAGE_ROWS };
const groupedBy = (by: Grouping): RouteQuery[] => [
  ['GET /api/runs/:id/profile/icicle', { by }],
  ['GET /api/runs/:id/profile/groups', { by, ...FIRST_PAGE }],
];

/** What the window asks of a run before anything is sorted, paged or opened, the most wanted first. */
export const STAGES: { folds: FoldKind[]; questions: RouteQuery[] }[] = [
  {
    folds: PROFILE_FOLDS,
    questions: [
      [SUMMARY, {}],
      ...groupedBy('origin'),
      ['GET /api/runs/:id/profile/items', { by: 'origin', ...FIRST_PAGE }],
    ],
  },
  ...GROUPINGS.filter((by) => by !== 'origin').map((by) => ({ folds: PROFILE_FOLDS, questions: groupedBy(by) })),
  {
    folds: PROFILE_FOLDS,
    questions: [
      ['GET /api/runs/:id/profile/timeline', { from: 0, to: 1 }],
      ...WASTE_KINDS.map((kind): RouteQuery => ['GET /api/runs/:id/profile/waste', { kind, ...FIRST_PAGE }]),
    ],
  },
  { folds: [CHANGES], questions: [['GET /api/runs/:id/changes', {}]] },
];

/** The chart's routes begin alike, but are always of the whole run. */
export function isOfProfile(route: Route): boolean {
  return route.startsWith(SUMMARY) && !/\/(context|time)$/.test(route);
}

/** What its answer is kept under. */
export function nameOf([route, input]: RouteQuery): string {
  const fields = Object.keys(input).filter((field) => field !== 'id');
  return `${route} ${JSON.stringify(input, fields.sort())}`;
}

export const SUMMARY_NAME = nameOf([SUMMARY, {}]);
/** Of each stage's answers. */
export const KEPT_NAMES = STAGES.map(({ questions }) => questions.map(nameOf));

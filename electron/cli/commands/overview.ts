import { resolve } from 'node:path';
import {
  COMMON_GROUPINGS,
  type CommonGrouping,
  type OriginAmounts,
  type OriginSums,
} from '../../../shared/analysis/overview/origins.ts';
import {
  type Breakdown,
  DIMENSIONS,
  type Ledger,
  type OverviewReport,
} from '../../../shared/analysis/overview/report.ts';
import {
  caveatsOf,
  describeCost,
  describeHitRate,
  describeLoss,
  describeOriginCost,
  NO_PROJECT,
} from '../../../shared/analysis/overview/wording.ts';
import { formatShare, shareOf } from '../../../shared/analysis/profile/amounts.ts';
import { fixedName } from '../../../shared/analysis/profile/wording.ts';
import type { OriginsQuery } from '../../../shared/api/overview.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { formatCount, formatTokens, plural, preview, table } from '../../../shared/base/format.ts';
import { ORIGIN_NAMES } from '../../../shared/run/ledger/labels.ts';
import type { ItemOrigin } from '../../../shared/run/ledger/types.ts';
import { SpendingTotals } from '../../store/overview/spending-totals.ts';
import { listProjects } from '../../store/run-list/list-page.ts';
import { withStore } from '../open/with-store.ts';
import { report, showProgress } from '../terminal/output.ts';

const TOP = 15;
const HEADINGS: Record<CommonGrouping, string> = { origin: 'ORIGIN', tool: 'TOOL', file: 'FILE', server: 'MCP SERVER' };

interface Options {
  days?: number;
  project?: string;
  top?: number;
  origins?: boolean;
  json?: boolean;
}

type Report = OverviewReport & { origins?: Record<Ledger, OriginSums> };

export function overview(options: Options): Promise<void> {
  return withStore(async (store) => {
    const { days, top = TOP } = options;
    const project = options.project === undefined ? undefined : projectNamed(options.project, listProjects(store));
    const totals = new SpendingTotals(store);
    const origins = options.origins !== false && {
      simulated: await originsOf(totals, { days, project, top, ledger: 'simulated' }),
      real: await originsOf(totals, { days, project, top, ledger: 'real' }),
    };
    report<Report>(options, { ...totals.report({ days, project }), ...(origins && { origins }) }, describe);
  });
}

async function originsOf(totals: SpendingTotals, query: OriginsQuery): Promise<OriginSums> {
  for (;;) {
    const { read, runs, sums } = await totals.origins(query);
    showProgress(sums ? '' : `Reading the runs: ${formatCount(read)} of ${formatCount(runs)}`);
    if (sums) return sums;
  }
}

/** By its path, or else by the end of it. A session from another machine may use either kind of slash. */
function projectNamed(given: string, projects: string[]): string {
  const plain = (path: string): string => `/${path.split(/[/\\]/).filter(Boolean).join('/')}`;
  const exact = projects.find((project) => project === given || project === resolve(given));
  const [first, ...others] =
    exact === undefined ? projects.filter((each) => plain(each).endsWith(plain(given))) : [exact];
  if (first === undefined)
    throw new UserError(`No run is in a project "${given}".`, 'Take one from "throughline overview".', 'not_found');
  if (others.length === 0) return first;
  throw new UserError(`More than one project is named "${given}".`, `Give one of: ${[first, ...others].join(', ')}.`);
}

function describe({ real, simulated, timeZone, origins }: Report): string {
  const spentOn = origins ? describeOrigins(origins.real) : [];
  const parts = [
    ...(real.total.calls > 0 ? [summary(real), ...tables(real), ...spentOn, `Days are in ${timeZone}.`] : []),
    ...(simulated.total.calls > 0 ? [`Simulated by the offline model, and counted apart: ${summary(simulated)}`] : []),
  ];
  return parts.join('\n\n') || 'No model calls to count.';
}

function summary({ total }: Breakdown): string {
  const figures = `${describeCost(total)}; cache hit rate ${describeHitRate(total)}; lost to misses ${describeLoss(total)}.`;
  const heading = `${plural(total.calls, 'call')} in ${plural(total.runs, 'run')}: ${figures}`;
  return [heading, ...Object.values(caveatsOf(total))].filter(Boolean).join('\n');
}

function tables(breakdown: Breakdown): string[] {
  return DIMENSIONS.map((dimension) =>
    table([
      [dimension.toUpperCase(), 'CALLS', 'COST', 'CACHED', 'LOST'],
      ...breakdown[dimension].map((group) => [
        preview(group.key, 80) || NO_PROJECT,
        formatCount(group.calls),
        describeCost(group),
        describeHitRate(group),
        describeLoss(group),
      ]),
    ]),
  );
}

/** A table for each grouping that has any rows. */
function describeOrigins(sums: OriginSums): string[] {
  const figures = (part: OriginAmounts): string[] => [
    describeOriginCost(part),
    part[sums.measure] === null ? '' : formatShare(shareOf(part, sums.total, sums.measure)),
    formatTokens(part.carried),
  ];
  return COMMON_GROUPINGS.filter((by) => sums[by].rows.length > 0).map((by) => {
    const { rows, more, ungrouped } = sums[by];
    const nameOf = (key: string): string => (by === 'origin' ? ORIGIN_NAMES[key as ItemOrigin] : preview(key, 160));
    return table([
      ['COST', 'SHARE', 'CARRIED', 'RUNS', HEADINGS[by]],
      ...rows.map((row) => [...figures(row), formatCount(row.runs), nameOf(row.key)]),
      ...(more ? [[...figures(more), '', `${formatCount(more.count)} more`]] : []),
      ...(ungrouped ? [[...figures(ungrouped), '', fixedName(by, { key: '' }) ?? '']] : []),
    ]);
  });
}

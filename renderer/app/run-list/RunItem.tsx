import { type JSX, memo } from 'react';
import type { ListOrder, RunRow } from '../../../shared/api/run-list.ts';
import { preview } from '../../../shared/base/format.ts';
import { PLANNING_FOLDER } from '../../../shared/events/sources.ts';
import { isAllLogged, loggedAs } from '../../../shared/run/parents.ts';
import { t } from '../../lib/i18n/t.ts';
import { useRun } from '../../state/runs.ts';
import { selectRun } from '../../state/selection.ts';
import { Badge } from '../../ui/Badge.tsx';
import { ParentIcon } from '../../ui/ParentIcon.tsx';
import { forkLabel, formatAge, formatCost, formatDay, projectName, sourceName } from '../../ui/run-wording.ts';
import { StatusDot, statusLabel, WAIT_LABELS } from '../../ui/Status.tsx';

const DEEPEST_INDENT = 5;
const PROVIDER = /^(anthropic|openai|gemini):/;

interface RunItemProps {
  row: RunRow;
  order: ListOrder;
  selected: boolean;
  /** One row stands for the list in the tab order; the arrow keys reach the others. */
  tabStop: boolean;
  now: number;
}

export const RunItem = memo(function RunItem({ row, order, selected, tabStop, now }: RunItemProps): JSX.Element {
  const { depth, problems } = row;
  const run = useRun(row.run.id) ?? row.run;
  const isFolder = run.source === PLANNING_FOLDER;
  const cost = isAllLogged(run) ? t('in its log') : `${loggedAs(run) ? '+' : ''}${formatCost(run)}`;
  const source = isFolder ? null : sourceName(run);
  const origin = [
    (order !== 'project' || row.waits) && run.workspace && projectName(run.workspace),
    source,
    source ? run.model.replace(PROVIDER, '') : run.model,
  ];
  const { reason, detail, since = run.updatedAt } = run.activity ?? {};
  const badge =
    order === 'problems' && problems && t('{count, plural, one {# problem} other {# problems}}', { count: problems });
  // Beside a simulated cost it would cut off the word that says so, and the model's name is then short.
  const day = (
    <time className="num" dateTime={new Date(run.startedAt).toISOString()}>
      {formatDay(run.startedAt, now)}
    </time>
  );
  return (
    <button
      type="button"
      className="choice run-item"
      style={{ paddingLeft: 8 + Math.min(depth, DEEPEST_INDENT) * 14 }}
      data-run={run.id}
      aria-current={selected || undefined}
      tabIndex={tabStop ? 0 : -1}
      title={[preview(run.goal, 400), preview(detail ?? '', 400), run.workspace, run.branch].filter(Boolean).join('\n')}
      onClick={() => selected || selectRun(run.id)}
    >
      <StatusDot status={run.status} activity={run.activity} />
      <span className="run-item-goal truncate">
        <ParentIcon run={run} />
        {preview(run.title ?? (depth > 0 ? forkLabel(run) : null) ?? run.goal, 200)}
      </span>
      <span className="visually-hidden">{statusLabel(run)}</span>
      <span className="run-item-line">
        <span className="truncate">{origin.filter(Boolean).join(' · ')}</span>
        {badge ? <Badge tone="warning">{badge}</Badge> : run.simulated && !reason && day}
      </span>
      {reason ? (
        <span className="run-item-line">
          <span className="run-item-wait truncate">{WAIT_LABELS[reason]}</span>
          <time className="num" dateTime={new Date(since).toISOString()}>
            {formatAge(since, now)}
          </time>
        </span>
      ) : (
        <span className="run-item-line">
          <span className="num truncate">
            {isFolder
              ? t('{count, plural, one {# change} other {# changes}}', { count: run.turns })
              : t('{count, plural, one {# turn} other {# turns}}', { count: run.turns })}
            {run.turns > 0 && !isFolder && ` · ${run.simulated ? t('{cost} simulated', { cost }) : cost}`}
          </span>
          {!run.simulated && day}
        </span>
      )}
    </button>
  );
});

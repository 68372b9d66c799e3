import type { JSX, ReactNode } from 'react';
import type { Steering } from '../../../shared/api/routes.ts';
import { formatCount, formatUsd } from '../../../shared/base/format.ts';
import { cachedShare } from '../../../shared/events/usage.ts';
import { loggedAs } from '../../../shared/run/parents.ts';
import { isClientSession } from '../../../shared/run/session-client.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { OriginBadge } from '../../dialogs/export/OriginBadge.tsx';
import { OFFLINE_NOTE } from '../../dialogs/new-run/offline-note.ts';
import { sentences } from '../../lib/i18n/join.ts';
import { t } from '../../lib/i18n/t.ts';
import { isActive } from '../../state/runs.ts';
import { selectPane, selectRun, selectTab } from '../../state/selection.ts';
import { useSteering } from '../../state/useSteering.ts';
import { Badge } from '../../ui/Badge.tsx';
import { describeGaps } from '../../ui/CostGaps.tsx';
import { formatCost, formatUnloggedCost } from '../../ui/run-wording.ts';
import { StatusDot, statusLabel, WaitCause } from '../../ui/Status.tsx';
import { Tooltip } from '../../ui/Tooltip.tsx';
import { CursorFigures } from '../playback/CursorFigures.tsx';
import { PlanFigure } from './PlanFigure.tsx';

/** The line of the header that says where a run stands. */
export function Figures({ run }: { run: RunDigest }): JSX.Element {
  const pending = describePending(run, useSteering(run).pending);
  return (
    <div className="flex-row run-figures">
      <span className="run-status" role="status">
        <StatusDot status={run.status} activity={run.activity} />
        {statusLabel(run)}
        {pending && <Badge tone="person">{pending}</Badge>}
      </span>
      <WaitCause run={run} />
      <Figure
        note={
          run.source === 'throughline'
            ? t('The budget ends at turn {turn, number}.', { turn: run.budget.maxTurns })
            : t('Every answered model call is a turn, a subagent’s too.')
        }
      >
        {isActive(run) && run.turns > 0
          ? t('Turn {turn}', { turn: formatCount(run.turns) })
          : t('{count, plural, one {# turn} other {# turns}}', { count: run.turns })}
      </Figure>
      <CursorFigures run={run}>
        {run.turns > 0 && <Cost run={run} />}
        {run.turns > 0 && !loggedAs(run) && <Cached run={run} />}
      </CursorFigures>
      <PlanFigure run={run} />
      <span className="run-model">
        <span className="truncate" title={run.model}>
          {run.model}
        </span>
        <OtherModels run={run} />
        {run.imported && <OriginBadge origin={run.imported} source={run.source} />}
        {run.simulated && (
          <Figure note={OFFLINE_NOTE}>
            <Badge>
              <span className="run-when-wide">{t('No LLM · tokens, cache and cost are simulated')}</span>
              <span className="run-when-narrow">{t('simulated')}</span>
            </Badge>
          </Figure>
        )}
      </span>
    </div>
  );
}

function Figure({ note, onClick, children }: { note: string; onClick?(): void; children: ReactNode }): JSX.Element {
  return (
    <Tooltip content={note}>
      {onClick ? (
        <button type="button" className="run-figure num" onClick={onClick}>
          {children}
        </button>
      ) : (
        <span className="run-figure num">{children}</span>
      )}
    </Tooltip>
  );
}

function Cost({ run }: { run: RunDigest }): JSX.Element {
  const { cost, budget, cacheSavedUsd } = run;
  const log = loggedAs(run);
  if (log)
    return (
      <Figure
        note={t('The client’s log counts the calls that it has too. Click to open that run.')}
        onClick={() => selectRun(log.id)}
      >
        {formatUnloggedCost(run)}
      </Figure>
    );
  const notes = [
    cost.usd === null && t('No call has a known cost. A price can be set in the Cache tab.'),
    cost.usd !== null && cost.complete && !run.withoutSideCalls && t('The cost of every call so far.'),
    cost.usd !== null && !cost.complete && describeGaps(run.incompleteCost),
    run.withoutSideCalls === true && t('The client does not log its side calls and retries, so they are not counted.'),
    cacheSavedUsd !== null && cacheSavedUsd > 0 && t('The cache saved {usd}.', { usd: formatUsd(cacheSavedUsd) }),
    budget.maxCostUsd !== null && t('The budget is {usd}.', { usd: formatUsd(budget.maxCostUsd) }),
  ];
  return (
    <Figure note={sentences(...notes)} onClick={() => selectTab('cache')}>
      {cost.usd === null ? t('Cost unknown') : qualified(formatCost(run), !cost.complete)}
    </Figure>
  );
}

function Cached({ run: { usage, incompleteUsage } }: { run: RunDigest }): JSX.Element {
  const share = cachedShare(usage);
  const partial = incompleteUsage.includes('input') || incompleteUsage.includes('cacheRead');
  const note =
    share === null
      ? t('The server has reported no cache counts.')
      : sentences(
          t('The share of all prompt tokens that was read from the cache.'),
          partial && t('Some calls gave no count.'),
        );
  return (
    <Figure note={note} onClick={() => selectTab('cache')}>
      {share === null
        ? t('Cache unknown')
        : qualified(t('{percent}% cached', { percent: Math.floor(share * 100) }), partial)}
    </Figure>
  );
}

function qualified(figure: string, incomplete: boolean): string {
  return incomplete ? t('{figure} (incomplete)', { figure }) : figure;
}

function describePending(run: RunDigest, pending: Steering[]): string {
  const count = (kind: Steering['kind']): number => pending.filter((steering) => steering.kind === kind).length;
  if (count('stop')) return t('Stopping…');
  return [
    count('pause') &&
      run.status !== 'paused' &&
      (isClientSession(run) ? t('Pauses before its next call') : t('Pausing after this turn…')),
    count('message') && t('{count, plural, one {# message} other {# messages}} queued', { count: count('message') }),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** Follows the name of a run's first model, which may have done little of the work. */
function OtherModels({ run }: { run: RunDigest }): JSX.Element | null {
  const [most, ...rest] = run.otherModels ?? [];
  if (!most) return null;
  const note = [most, ...rest].map(({ name, calls }) =>
    t('{name} answered {calls, plural, one {# call} other {# calls}}.', { name, calls }),
  );
  return (
    <Tooltip content={sentences(...note)}>
      <button
        type="button"
        className="plain-button run-other-models truncate"
        onClick={() => selectPane('profile', 'model')}
      >
        {t('+ {name} in {calls, plural, one {# call} other {# calls}}', {
          name: most.name.replace(/^[\w-]+:/, ''),
          calls: most.calls,
        })}
        {rest.length > 0 && ` ${t('+ {count, number} more', { count: rest.length })}`}
      </button>
    </Tooltip>
  );
}

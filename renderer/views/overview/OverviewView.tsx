import { ChartColumn } from 'lucide-react';
import type { JSX } from 'react';
import { type Breakdown, TURN_ORDERS } from '../../../shared/analysis/overview/report.ts';
import { caveatsOf } from '../../../shared/analysis/overview/wording.ts';
import { formatTokens } from '../../../shared/base/format.ts';
import { promptTokens } from '../../../shared/events/usage.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { runCommand } from '../../state/commands.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { EmptyState, ErrorState, LoadingState } from '../../ui/States.tsx';
import { Segmented } from '../../ui/Tabs.tsx';
import { DayChart } from './DayChart.tsx';
import { GroupTable } from './GroupTable.tsx';
import { Origins } from './Origins.tsx';
import { TurnList } from './TurnList.tsx';
import { ANY_RUN, changeView, MEASURES, nameOf, type OverviewAddress, PERIODS, viewOf } from './view.ts';
import './overview.css';

const LEDGERS = [
  { value: 'real', label: t('Real') },
  { value: 'simulated', label: t('Simulated') },
] as const;

export function OverviewView({ address }: { address: Record<string, string> }): JSX.Element {
  const view = viewOf(address);
  const days = view.period === 'all' ? undefined : Number(view.period);
  const {
    data: report,
    error,
    reload,
  } = useApi('GET /api/overview', { days, project: view.only ?? undefined }, ANY_RUN);
  const simulates = report !== undefined && report.simulated.total.calls > 0;
  const ledger = view.ledger ?? (simulates && report.real.total.calls === 0 ? 'simulated' : 'real');
  const shown = report?.[ledger];

  return (
    <div className="fill-column">
      <header className="flex-row overview-header">
        <h1 tabIndex={-1} data-pane-stop>
          {t('Overview')}
        </h1>
        {shown && (
          <span className="muted num">
            {t(
              '{count, plural, one {# model call} other {# model calls}} in {runs, plural, one {# run} other {# runs}}',
              { count: shown.total.calls, runs: shown.total.runs },
            )}
          </span>
        )}
        {ledger === 'simulated' && <Badge>{t('No LLM · tokens, cache and cost are simulated')}</Badge>}
        <span className="flex-row overview-switches">
          <ProjectPicker project={view.only} />
          {(simulates || ledger === 'simulated') && (
            <Segmented
              label={t('Calls')}
              options={LEDGERS}
              value={ledger}
              onChange={(next) => changeView({ ledger: next, focus: null })}
            />
          )}
          <Segmented
            label={t('Period')}
            options={PERIODS}
            value={view.period}
            onChange={(period) => changeView({ period, focus: null })}
          />
        </span>
      </header>
      {error ? (
        <ErrorState problem={error} onRetry={reload} />
      ) : !report || !shown ? (
        <LoadingState label={t('Adding up the runs…')} />
      ) : shown.total.calls === 0 ? (
        <EmptyState
          icon={ChartColumn}
          title={days ? t('No model calls in the last {days} days', { days }) : t('No model calls yet')}
          action={<Button onClick={() => runCommand('import')}>{t('Import…')}</Button>}
        >
          {t('Every run counts here: those that you start, import, follow or record.')}
        </EmptyState>
      ) : (
        <div className="overview-body">
          <div className="overview-figures">
            <Totals total={shown.total} view={view} />
            <DayChart days={shown.day} view={view} timeZone={report.timeZone} />
            <Origins key={JSON.stringify([days, view.only, ledger])} view={view} ledger={ledger} days={days} />
            <GroupTable by="model" groups={shown.model} view={view} />
            {view.only === null && <GroupTable by="project" groups={shown.project} view={view} />}
            <GroupTable by="day" groups={shown.day} view={view} />
          </div>
          <TurnList
            key={JSON.stringify([{ ...view, grouping: null }, ledger])}
            view={view}
            ledger={ledger}
            days={days}
          />
        </div>
      )}
    </div>
  );
}

function Totals({ total, view }: { total: Breakdown['total']; view: OverviewAddress }): JSX.Element {
  const caveats = caveatsOf(total);
  const notes = {
    cost: t('{input} tokens in, {output} out.', {
      input: formatTokens(promptTokens(total.usage)),
      output: formatTokens(total.usage.output),
    }),
    cache:
      total.usage.cacheRead === null
        ? ''
        : t('{tokens} tokens read from the cache.', { tokens: formatTokens(total.usage.cacheRead) }),
    lost: t('{count, plural, one {# miss} other {# misses}}.', { count: total.lost.misses }),
  };
  return (
    <div className="overview-totals">
      {TURN_ORDERS.map((measure) => (
        <button
          key={measure}
          type="button"
          className="choice"
          aria-pressed={view.measure === measure && view.focus === null}
          onClick={() => changeView({ measure, focus: null })}
        >
          <span className="muted">{MEASURES[measure].name}</span>
          <strong className="num">{MEASURES[measure].describe(total)}</strong>
          <span className="faint">{notes[measure]}</span>
          <span className="faint">{fromEngine(caveats[measure])}</span>
        </button>
      ))}
    </div>
  );
}

/** `project` is null for all of them, and empty for the runs that have none. */
function ProjectPicker({ project }: { project: string | null }): JSX.Element {
  const known = useApi('GET /api/projects', {}, ANY_RUN).data ?? [];
  const projects = project === null || known.includes(project) ? known : [project, ...known];
  return (
    <select
      className="input overview-project"
      aria-label={t('Project')}
      title={project ?? undefined}
      value={project === null ? -1 : projects.indexOf(project)}
      onChange={(event) => changeView({ only: projects[Number(event.target.value)] ?? null, focus: null })}
    >
      <option value={-1}>{t('All projects')}</option>
      {projects.map((each, index) => (
        <option key={each} value={index} title={each}>
          {nameOf('project', each)}
        </option>
      ))}
    </select>
  );
}

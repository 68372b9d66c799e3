import { type JSX, type ReactNode, useState } from 'react';
import {
  COMMON_GROUPINGS,
  type CommonGrouping,
  MOST_ORIGIN_ROWS,
  type OriginAmounts,
  type OriginRow,
  type OriginSums,
} from '../../../shared/analysis/overview/origins.ts';
import type { Ledger } from '../../../shared/analysis/overview/report.ts';
import { describeOriginCost } from '../../../shared/analysis/overview/wording.ts';
import { formatShare, shareOf } from '../../../shared/analysis/profile/amounts.ts';
import { formatCount, formatTokens } from '../../../shared/base/format.ts';
import type { ItemOrigin } from '../../../shared/run/ledger/types.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { originColor } from '../../lib/theme/colors.ts';
import { GROUPING_LABELS, groupName } from '../../run/profile/wording.ts';
import { selectPaneIn } from '../../state/selection.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { projectName } from '../../ui/run-wording.ts';
import { InlineProblem } from '../../ui/States.tsx';
import { Segmented } from '../../ui/Tabs.tsx';
import { ANY_RUN, changeView, type OverviewAddress } from './view.ts';
import './origins.css';

const AT_FIRST = 6;
const MORE_AT_ONCE = 25;
/** The server reads runs only while it is asked. */
const ASK_AGAIN_MS = 20;
const GROUPINGS = COMMON_GROUPINGS.map((value) => ({ value, label: GROUPING_LABELS[value] }));

interface OriginsProps {
  view: OverviewAddress;
  ledger: Ledger;
  days: number | undefined;
}

/** What the period's calls were spent on, as a run's profile groups it. */
export function Origins({ view, ledger, days }: OriginsProps): JSX.Element {
  const [top, setTop] = useState(AT_FIRST);
  const { data, error } = useApi(
    'GET /api/overview/origins',
    { days, project: view.only ?? undefined, ledger, top },
    { ...ANY_RUN, refreshMs: (last) => last?.sums === null && ASK_AGAIN_MS },
  );
  const sums = data?.sums;
  return (
    <section className="overview-origins" aria-label={t('What it was spent on')}>
      <div className="overview-caption">
        <h2>{t('What it was spent on')}</h2>
        <Segmented
          label={t('Group by')}
          options={GROUPINGS}
          value={view.grouping}
          onChange={(grouping) => changeView({ grouping })}
        />
      </div>
      {error ? (
        <InlineProblem problem={error} />
      ) : sums ? (
        <div className="overview-table">
          <Table sums={sums} by={view.grouping} />
          {sums[view.grouping].more && top < MOST_ORIGIN_ROWS && (
            <LinkButton onClick={() => setTop(Math.min(MOST_ORIGIN_ROWS, Math.max(top * 2, top + MORE_AT_ONCE)))}>
              {t('Show more')}
            </LinkButton>
          )}
          {sums[view.grouping].rows.length > AT_FIRST && (
            <LinkButton onClick={() => setTop(AT_FIRST)}>{t('Show fewer')}</LinkButton>
          )}
        </div>
      ) : (
        <label className="origins-progress muted num">
          {data
            ? t('Reading the runs: {read, number} of {runs, number}', { read: data.read, runs: data.runs })
            : t('Adding up the runs…')}
          <progress value={data?.read} max={data?.runs} />
        </label>
      )}
    </section>
  );
}

function Table({ sums, by }: { sums: OriginSums; by: CommonGrouping }): JSX.Element {
  const { measure, total } = sums;
  const { rows, more, ungrouped } = sums[by];
  const line = (key: string, name: ReactNode, part: OriginAmounts, row?: OriginRow): JSX.Element => (
    <tr key={key} className={row ? undefined : 'muted'}>
      <th scope="row">{name}</th>
      <td className="origins-bar">
        {row && rows[0] && (
          <span
            style={{
              width: `${shareOf(row, rows[0], measure) * 100}%`,
              background: originColor(by === 'origin' ? (key as ItemOrigin) : 'tool_result'),
            }}
          />
        )}
      </td>
      <td className="num muted">{row && formatCount(row.runs)}</td>
      <td className="num muted">{formatTokens(part.carried)}</td>
      <td className="num">{fromEngine(describeOriginCost(part))}</td>
      <td className="num muted">{part[measure] !== null && formatShare(shareOf(part, total, measure))}</td>
    </tr>
  );
  return (
    <table aria-label={GROUPING_LABELS[by]}>
      <thead>
        <tr>
          <th scope="col" colSpan={2}>
            {GROUPING_LABELS[by]}
          </th>
          <th scope="col">{t('Runs')}</th>
          <th scope="col" title={t('Each token, once for every call that carried it')}>
            {t('Carried')}
          </th>
          <th scope="col">{t('Cost')}</th>
          <th scope="col">{measure === 'usd' ? t('Share') : t('Of tokens')}</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => line(row.key, <Name by={by} row={row} />, row, row))}
        {more && line(' more', t('{count, number} more', { count: more.count }), more)}
        {ungrouped && line('', groupName(by, { key: '', label: '' }), ungrouped)}
      </tbody>
    </table>
  );
}

function Name({ by, row: { key, dearest } }: { by: CommonGrouping; row: OriginRow }): JSX.Element {
  const path = key === dearest.key ? key : `${projectName(dearest.project)}/${dearest.key}`;
  const cut = by === 'file' ? path.lastIndexOf('/') + 1 : 0;
  return (
    <button
      type="button"
      className="plain-button origins-name"
      title={`${by === 'origin' ? '' : `${key}\n`}${t('Open the profile of the run that spent most on it.')}`}
      onClick={() => selectPaneIn(dearest.run, 'profile', `${by}:${dearest.key}`)}
    >
      <span className="truncate">{groupName(by, { key, label: path.slice(cut) })}</span>{' '}
      {cut > 1 && <span className="faint truncate">{path.slice(0, cut - 1)}</span>}
    </button>
  );
}

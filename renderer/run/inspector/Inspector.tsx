import { type JSX, memo } from 'react';
import { formatCount } from '../../../shared/base/format.ts';
import { PLANNING_FOLDER } from '../../../shared/events/sources.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { FoundMatch } from '../../dialogs/search/FoundMatch.tsx';
import { t } from '../../lib/i18n/t.ts';
import { INSPECTOR_TABS, type Selection } from '../../state/address.ts';
import { useProblems } from '../../state/problems.ts';
import { selectTab, useSelection } from '../../state/selection.ts';
import { useEventDetail } from '../../state/useEventDetail.ts';
import { useLaggingTurn } from '../../state/useLaggingTurn.ts';
import { Await } from '../../ui/Await.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { Tabs } from '../../ui/Tabs.tsx';
import { CacheTab } from '../cache/CacheTab.tsx';
import { RebootTab } from '../reboot/RebootTab.tsx';
import { RequestTab } from '../request/RequestTab.tsx';
import { EventView } from './EventView.tsx';
import { FolderDetail } from './FolderDetail.tsx';
import { ProblemsTab } from './ProblemsTab.tsx';
import { RunView } from './RunView.tsx';
import { TurnView } from './TurnView.tsx';
import { TAB_LABELS } from './tab-labels.ts';
import './Inspector.css';

type PanelsProps = Pick<Selection, 'tab' | 'turn' | 'seq'> & { run: RunDigest };

/** The selection in full: a row, a turn, or with neither the run. */
export function Inspector({ run }: { run: RunDigest }): JSX.Element {
  const { tab, turn, seq } = useSelection();
  // A row is shown at once. A jump from one turn to another is shown once the trace has made it.
  const shown = useLaggingTurn(seq === null ? turn : null) ?? turn;
  return (
    <section className="fill-column inspector" aria-label={t('Inspector')} aria-busy={shown !== turn}>
      <Panels key={run.id} run={run} tab={tab} turn={shown} seq={seq} />
      <FoundMatch />
    </section>
  );
}

const Panels = memo(function Panels({ run, tab, turn, seq }: PanelsProps): JSX.Element {
  const detail = useEventDetail(run, seq);
  const row = detail.loading ? null : detail.data?.row;
  const call = { run, turn: turn ?? run.turns, requestSeq: row?.kind === 'model' ? row.seq : null };

  const summary = useProblems(run);
  const count = summary.data?.diagnostics.length ?? run.diagnosticCount;
  const options = INSPECTOR_TABS.map((value) => ({
    value,
    label: (
      <>
        {TAB_LABELS[value]} {value === 'problems' && count > 0 && <Badge tone="warning">{formatCount(count)}</Badge>}
      </>
    ),
  }));
  const isFolder = run.source === PLANNING_FOLDER;
  const tabs = options.filter(({ value }) => !isFolder || value === tab || (value !== 'request' && value !== 'cache'));
  const ofRun = tab === 'problems' || (tab === 'detail' && turn === null);
  const scope = ofRun
    ? t('Whole run')
    : call.turn === 0
      ? t('Before turn 1')
      : t('Turn {turn}', { turn: formatCount(call.turn) });

  function panel(): JSX.Element {
    if (tab === 'request') return <RequestTab {...call} />;
    if (tab === 'cache') return <CacheTab {...call} />;
    if (tab === 'reboot') return <RebootTab run={run} turn={turn} />;
    if (tab === 'problems') return <ProblemsTab run={run} summary={summary} />;
    if (isFolder && (seq === null || seq === 1)) return <FolderDetail run={run} turn={turn} />;
    if (seq === null) return turn ? <TurnView run={run} turn={turn} /> : <RunView run={run} />;
    return <Await fetched={detail}>{(data) => <EventView key={data.event.seq} run={run} detail={data} />}</Await>;
  }

  return (
    <Tabs
      label={t('Inspector')}
      options={tabs}
      value={tab}
      onChange={selectTab}
      aside={<span className="faint num">{scope}</span>}
    >
      <ErrorBoundary name={t('This tab')}>{panel()}</ErrorBoundary>
    </Tabs>
  );
});

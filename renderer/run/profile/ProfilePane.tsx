import { Flame } from 'lucide-react';
import { type JSX, type ReactNode, useEffect, useRef } from 'react';
import type { ProfileSummary } from '../../../shared/analysis/profile/types.ts';
import { isAllLogged, loggedAs } from '../../../shared/run/parents.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { refresh } from '../../lib/api/queries.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { sentences } from '../../lib/i18n/join.ts';
import { t } from '../../lib/i18n/t.ts';
import { useSelection } from '../../state/selection.ts';
import { inheritedTurns } from '../../state/turns.ts';
import { Await } from '../../ui/Await.tsx';
import { EmptyState } from '../../ui/States.tsx';
import { CostSection } from './CostSection.tsx';
import { placeAt } from './place.ts';
import { Summary } from './Summary.tsx';
import { TimeSection } from './TimeSection.tsx';
import { WasteSection } from './WasteSection.tsx';
import { FOLLOWING } from './wording.ts';
import './profile.css';

const CATCHING_UP_MS = 200;

/** Where a run's money and time went. */
export function ProfilePane({ run, switcher }: { run: RunDigest; switcher: ReactNode }): JSX.Element {
  const fetched = useApi(
    'GET /api/runs/:id/profile',
    { id: run.id },
    { ...FOLLOWING, refreshMs: (summary) => summary?.isBehind === true && CATCHING_UP_MS },
  );
  useCaughtUp(fetched.data);
  const caveats = fetched.data && caveatsOf(run, fetched.data);
  return (
    <section className="fill-column profile" aria-label={t('Profile')} aria-busy={fetched.data?.isBehind}>
      <div className="pane-bar">
        {switcher}
        <span className="faint truncate" title={caveats}>
          {caveats}
        </span>
      </div>
      {fetched.data?.turnsRead && <FirstTurns read={fetched.data.turnsRead} turns={run.turns} />}
      <Await fetched={fetched}>{(summary) => <Sections run={run} summary={summary} />}</Await>
    </section>
  );
}

function FirstTurns({ read, turns }: { read: number; turns: number }): JSX.Element {
  return (
    <div className="flex-row profile-partial">
      <progress aria-hidden value={read} max={turns} />
      {t('These figures are for the first {read, number} of {turns, number} turns. Reading the rest…', { read, turns })}
    </div>
  );
}

/** The chart and the tables were as far behind as the summary was, so they are fetched again when it moves on. */
function useCaughtUp(summary: ProfileSummary | undefined): void {
  const wasBehind = useRef(false);
  useEffect(() => {
    if (wasBehind.current) refresh((route) => route.startsWith('GET /api/runs/:id/profile/'));
    wasBehind.current = summary?.isBehind === true;
  }, [summary]);
}

function Sections({ run, summary }: { run: RunDigest; summary: ProfileSummary }): JSX.Element {
  const place = placeAt(useSelection((state) => state.at));
  if (summary.itemCount === 0 && summary.time.slowest.length === 0) {
    return (
      <EmptyState icon={Flame} title={t('Nothing to profile')}>
        {t('A profile begins with the first answered model call.')}
      </EmptyState>
    );
  }
  return (
    <div className="profile-body" data-pane-stop tabIndex={-1}>
      <Summary run={run} summary={summary} section={place.section} />
      {place.section === 'cost' && <CostSection run={run} summary={summary} by={place.by} open={place.key} />}
      {place.section === 'waste' && <WasteSection run={run} summary={summary} kind={place.kind} />}
      {place.section === 'time' && <TimeSection run={run} time={summary.time} />}
    </div>
  );
}

function caveatsOf(run: RunDigest, { measure, estimated, itemCount, isBehind, turnsRead }: ProfileSummary): string {
  if (itemCount === 0) return '';
  return sentences(
    measure === 'carried' && !isAllLogged(run) && t('No call has a price, so all is ranked by tokens carried.'),
    estimated && t('Some calls gave no count, so their sizes are estimates.'),
    isBehind && !turnsRead && t('Adding the latest turns…'),
    run.simulated && t('These figures are simulated.'),
    inheritedTurns(run) > 0 && t('Inherited turns were paid for by the earlier run.'),
    loggedAs(run) && t('Calls that the client’s log has too are counted in that run.'),
  );
}

import type { JSX, ReactNode } from 'react';
import { formatUsd } from '../../../shared/base/format.ts';
import { cachedShare } from '../../../shared/events/usage.ts';
import { ownUsd } from '../../../shared/run/cost-bound.ts';
import { forkedFrom, isAllLogged, loggedAs } from '../../../shared/run/parents.ts';
import { statedDifference } from '../../../shared/run/stated-totals.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { ReportsNote } from '../../dialogs/citations/ReportsNote.tsx';
import { useApi } from '../../lib/api/useApi.ts';
import { sentences } from '../../lib/i18n/join.ts';
import { t } from '../../lib/i18n/t.ts';
import { useRun } from '../../state/runs.ts';
import { selectComparison, selectRun } from '../../state/selection.ts';
import { useEventDetail } from '../../state/useEventDetail.ts';
import { Await } from '../../ui/Await.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { CostGaps } from '../../ui/CostGaps.tsx';
import { Facts } from '../../ui/Section.tsx';
import { Sheet } from '../../ui/Sheet.tsx';
import { Callout, InlineProblem } from '../../ui/States.tsx';
import { LastReply } from './EventView.tsx';
import { Setup } from './Setup.tsx';
import { UsageTable } from './UsageTable.tsx';

/** Edits made after the end add rows after the ending's. */
const ROWS_SEARCHED = 200;

/** The run at a glance, shown while nothing is selected. */
export function RunView({ run }: { run: RunDigest }): JSX.Element {
  const setup = useApi('GET /api/runs/:id/setup', { id: run.id });
  const { ending, cacheSavedUsd, recitationUsd, lostToMissesUsd } = run;
  const [parent, log, hasOwn] = [forkedFrom(run), loggedAs(run), !isAllLogged(run)];
  const share = cachedShare(run.usage);
  const saved = cacheSavedUsd === null ? t('unknown') : formatUsd(cacheSavedUsd);
  const recited = recitationUsd === null ? t('unknown') : t('About {usd}', { usd: formatUsd(recitationUsd) });
  const turns = t('{count, plural, one {# turn} other {# turns}}', { count: run.turns });
  const calls = t('{count, plural, one {# tool call} other {# tool calls}}', { count: run.toolCalls });

  return (
    <Sheet title={t('Run')} note={`${turns} · ${calls}`} time={run.startedAt}>
      {ending && <ReportsNote run={run} />}
      {log && <Logged run={run} log={log.id} calls={log.turn} />}
      {hasOwn && (
        <UsageTable usage={run.usage} cost={run.cost} simulated={run.simulated} incomplete={run.incompleteUsage} />
      )}
      <CostGaps gaps={run.incompleteCost} />
      {run.withoutSideCalls && (
        <p className="muted">{t('The client does not log its side calls and retries, so they are not counted.')}</p>
      )}
      <Facts
        facts={[
          [t('The client’s total'), describeStatedTotal(run)],
          [
            t('Saved by the cache'),
            share === null
              ? hasOwn && saved
              : t('{saved}, with {percent}% of prompt tokens read from it', {
                  saved,
                  percent: Math.floor(share * 100),
                }),
          ],
          [t('Lost to misses'), lostToMissesUsd ? formatUsd(lostToMissesUsd) : null],
          [
            t('Cost of recitation'),
            // A fork's count includes what it inherited, and its cost does not.
            run.recitations && run.parent
              ? recited
              : run.recitations
                ? t('{cost}, for {count, plural, one {# recitation} other {# recitations}}', {
                    cost: recited,
                    count: run.recitations,
                  })
                : null,
          ],
          [t('Forked from'), parent && <Parent key="parent" fork={run.id} {...parent} />],
        ]}
      />
      {ending && <FinalAnswer run={run} />}
      <Await fetched={setup}>{(data) => <Setup setup={data} budget={run.budget} />}</Await>
    </Sheet>
  );
}

function Logged({ run, log, calls }: { run: RunDigest; log: string; calls: number }): JSX.Element {
  return (
    <Callout title={t('The client’s log has this session too.')}>
      <p>
        {isAllLogged(run)
          ? t('Its run counts every one of these calls.')
          : t('Its run counts {calls, number} of these calls. The tokens and cost below are of the rest.', {
              calls,
            })}{' '}
        <LinkButton onClick={() => selectRun(log)}>{t('Open that run')}</LinkButton>
      </p>
    </Callout>
  );
}

function Parent({ fork, id, turn }: { fork: string; id: string; turn: number }): JSX.Element {
  const isHere = useRun(id) !== undefined;
  return (
    <>
      {t('{id}, after turn {turn}. Tokens and cost leave out the inherited turns.', { id, turn })}{' '}
      {isHere && <LinkButton onClick={() => selectComparison(id, fork)}>{t('Compare the two')}</LinkButton>}
    </>
  );
}

function FinalAnswer({ run }: { run: RunDigest }): ReactNode {
  const from = Math.max(0, run.rowCount - ROWS_SEARCHED);
  const rows = useApi('GET /api/runs/:id/rows', { id: run.id, from, count: ROWS_SEARCHED }, { follows: 'rows' });
  const last = rows.data?.findLast(({ kind }) => kind === 'end' || kind === 'rollback');
  const end = useEventDetail(run, last?.kind === 'end' ? last.seq : null);
  const problem = rows.error ?? end.error;
  return problem ? (
    <InlineProblem problem={problem} />
  ) : (
    last?.kind === 'end' && end.data && <LastReply detail={end.data} />
  );
}

/** What the client says that its session cost, and how that differs from our sum. Null where it says nothing. */
function describeStatedTotal(run: RunDigest): string | null {
  const difference = statedDifference(run, ownUsd(run));
  if (!difference) return null;
  const { kind, statedUsd, usd, tokens } = difference;
  const values = {
    total: statedUsd === null ? t('unknown') : formatUsd(statedUsd),
    gap: formatUsd(Math.abs(usd ?? 0)),
  };
  const differs = kind !== 'same' && usd !== null && usd !== 0;
  const figure = !differs
    ? t('{total}.', values)
    : usd > 0
      ? t('{total}, which is {gap} more than ours.', values)
      : t('{total}, which is {gap} less than ours.', values);
  const reasons = {
    same: usd === null ? t('Its tokens match ours.') : t('Its tokens and cost match ours.'),
    unlogged: t('It counted {tokens, plural, one {# token} other {# tokens}} that no logged call has.', { tokens }),
    earlier: t('It leaves out some of these calls.'),
    priced: t('The tokens match, so it uses other rates.'),
    inherited: t('It includes the session that this one goes on from.'),
  };
  return sentences(figure, reasons[kind]);
}

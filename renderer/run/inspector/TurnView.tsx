import { SearchX } from 'lucide-react';
import type { JSX } from 'react';
import { formatCount, formatDuration } from '../../../shared/base/format.ts';
import type { RowLink } from '../../../shared/run/outline-views.ts';
import { replyText } from '../../../shared/run/projection/rows.ts';
import type { RunDigest, TraceRow, TurnTotals } from '../../../shared/run/views.ts';
import { ForkActions } from '../../dialogs/branching/BranchActions.tsx';
import { SaveTestAction } from '../../dialogs/evals/SaveTestDialog.tsx';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { isActive } from '../../state/runs.ts';
import { selectEvent } from '../../state/selection.ts';
import { chartedTurn } from '../../state/turns.ts';
import { relatedOf, useEventDetail } from '../../state/useEventDetail.ts';
import { Await } from '../../ui/Await.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { Facts, Section } from '../../ui/Section.tsx';
import { Sheet, TextSection } from '../../ui/Sheet.tsx';
import { EmptyState } from '../../ui/States.tsx';
import { RowBody } from '../trace/RowBody.tsx';
import { UsageTable } from './UsageTable.tsx';

const MOST_ROWS = 200;

/** A turn at a glance: what it used, said and did. */
export function TurnView({ run, turn }: { run: RunDigest; turn: number }): JSX.Element {
  const follows = turn >= run.turns && 'events';
  const [charted, after] = [chartedTurn(run.id, turn), chartedTurn(run.id, turn + 1)];
  // Only the last turn can still change.
  const known = charted && after && [charted, after];
  const totals = useApi('GET /api/runs/:id/turns', known ? null : { id: run.id, from: turn, count: 2 }, { follows });
  return (
    <Await fetched={known ? { ...totals, data: known } : totals}>
      {([own, next]) =>
        own ? (
          <Turn run={run} totals={own} rowCount={(next?.firstRow ?? run.rowCount) - own.firstRow} />
        ) : (
          <EmptyState icon={SearchX} title={t('There is no turn {turn, number}', { turn })}>
            {t('This run has {count, plural, one {# turn} other {# turns}}.', { count: run.turns })}
          </EmptyState>
        )
      }
    </Await>
  );
}

interface TurnProps {
  run: RunDigest;
  totals: TurnTotals;
  rowCount: number;
}

function Turn({ run, totals, rowCount }: TurnProps): JSX.Element {
  const follows = totals.turn >= run.turns && 'events';
  const count = Math.min(Math.max(rowCount, 0), MOST_ROWS);
  const fetched = useApi('GET /api/runs/:id/rows', { id: run.id, from: totals.firstRow, count }, { follows });
  const rows = fetched.data?.filter((row) => row.turn === totals.turn) ?? [];
  const worked = workingTime(rows);
  const call = rows.findLast((row) => row.kind === 'model' && row.outcome?.ok);
  const reply = useEventDetail(run, call?.seq ?? null);
  const blocks = (reply.data && !reply.loading && relatedOf(reply.data, 'model_reply')?.reply.blocks) || [];
  const tools = rows.filter((row) => row.kind === 'tool').length;
  const live = isActive(run) && totals.turn >= run.turns;
  const whole = rows.length > 0 && rowCount <= MOST_ROWS;

  return (
    <Sheet
      key={totals.turn}
      title={t('Turn {turn}', { turn: formatCount(totals.turn) })}
      note={
        whole &&
        (call?.whose === null ? `${t('Main agent')} · ` : '') +
          t('{count, plural, one {# tool call} other {# tool calls}}', { count: tools }) +
          (worked === null ? '' : ` · ${formatDuration(worked)}`)
      }
      time={rows[0]?.time}
    >
      {call?.whose && <WhoseTurn subagent={call.whose} />}
      <UsageTable
        usage={totals.usage}
        cost={{ usd: totals.usd, complete: !totals.incomplete, lowerBound: totals.lowerBound }}
        simulated={run.simulated}
      />
      <TextSection title={t('Reasoning')} text={replyText(blocks, 'reasoning')} prose />
      <TextSection title={t('Reply')} text={replyText(blocks)} prose />
      <Section
        title={t('Steps')}
        aside={rowCount > MOST_ROWS && t('The first {shown} of {total, number}', { shown: MOST_ROWS, total: rowCount })}
      >
        <Await fetched={fetched}>
          {() => (
            <div>
              {rows.map((row) => (
                <button key={row.seq} type="button" className="choice turn-step" onClick={() => selectEvent(row)}>
                  <RowBody runId={run.id} row={row} live={live} />
                </button>
              ))}
            </div>
          )}
        </Await>
      </Section>
      <ForkActions run={run} turn={totals.turn} />
      <SaveTestAction run={run} turn={totals.turn} />
    </Sheet>
  );
}

function WhoseTurn({ subagent }: { subagent: RowLink & { label: string } }): JSX.Element {
  const link = <LinkButton onClick={() => selectEvent(subagent)}>{subagent.label || t('Subagent')}</LinkButton>;
  return <Facts facts={[[t('Subagent'), link]]} />;
}

/** From the first call's start to the last one's end, which leaves out a pause after the turn. */
function workingTime(rows: TraceRow[]): number | null {
  const spans = rows.flatMap((row) => {
    const done = row.kind === 'tool' ? row.result : row.kind === 'model' && row.outcome?.ok ? row.outcome : null;
    return typeof done?.durationMs === 'number' ? [row.time + done.durationMs] : [];
  });
  const start = rows.find((row) => row.kind === 'model')?.time;
  return start === undefined || spans.length === 0 ? null : Math.max(...spans) - start;
}

import { X } from 'lucide-react';
import { type JSX, useState } from 'react';
import { type Ledger, MOST_TURNS, type TurnOrder } from '../../../shared/analysis/overview/report.ts';
import type { SpentTurn } from '../../../shared/api/overview.ts';
import { formatCount, formatTokens, preview } from '../../../shared/base/format.ts';
import { promptTokens } from '../../../shared/events/usage.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { language } from '../../lib/i18n/catalog.ts';
import { t } from '../../lib/i18n/t.ts';
import { useRun } from '../../state/runs.ts';
import { selectEventIn, selectRun, selectTab } from '../../state/selection.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { EmptyState, ErrorState, LoadingState } from '../../ui/States.tsx';
import { ANY_RUN, changeView, MEASURES, nameOf, type OverviewAddress } from './view.ts';

const PAGE = 100;

interface TurnListProps {
  view: OverviewAddress;
  ledger: Ledger;
  days: number | undefined;
}

export function TurnList({ view: { only, measure, focus }, ledger, days }: TurnListProps): JSX.Element {
  const [count, setCount] = useState(PAGE);
  const query = {
    ledger,
    days,
    project: only ?? undefined,
    order: measure,
    count,
    ...(focus && { [focus.by]: focus.key }),
  };
  const { data, error, loading, reload } = useApi('GET /api/overview/turns', query, ANY_RUN);
  return (
    <section className="overview-turns" aria-label={t('Turns behind the figure')}>
      <div className="pane-bar">
        <h2 className="truncate">
          {focus ? nameOf(focus.by, focus.key) : only === null ? t('All runs') : nameOf('project', only)}
        </h2>
        {focus && (
          <IconButton icon={X} label={t('List the turns of all runs')} onClick={() => changeView({ focus: null })} />
        )}
        {data && (
          <span className="overview-count num faint">
            {t('{count, plural, one {# turn} other {# turns}}, {order}', {
              count: data.total,
              order: MEASURES[measure].order,
            })}
          </span>
        )}
      </div>
      {error ? (
        <ErrorState problem={error} onRetry={reload} />
      ) : !data ? (
        <LoadingState />
      ) : data.total === 0 ? (
        <EmptyState
          title={measure === 'lost' ? t('No turn here is known to have missed the cache') : t('No turns here')}
        />
      ) : (
        <div className="overview-turn-list">
          {data.turns.map((turn) => (
            <TurnRow key={`${turn.run} ${turn.turn}`} spent={turn} measure={measure} />
          ))}
          {data.total > data.turns.length && data.turns.length < MOST_TURNS && (
            <Button size="small" busy={loading} onClick={() => setCount(Math.min(MOST_TURNS, count * 2))}>
              {t('Show more')}
            </Button>
          )}
        </div>
      )}
    </section>
  );
}

function TurnRow({ spent, measure }: { spent: SpentTurn; measure: TurnOrder }): JSX.Element {
  const { turn, seq, model, usage } = spent;
  const run = useRun(spent.run);
  function open(): void {
    if (turn === null) selectRun(spent.run);
    else selectEventIn(spent.run, { seq, turn });
    if (measure !== 'cost') selectTab('cache');
  }
  return (
    <button
      type="button"
      className="choice overview-turn"
      title={new Date(spent.time).toLocaleString(language)}
      onClick={open}
    >
      <span className="truncate">{preview(run?.title ?? run?.goal ?? spent.run, 160)}</span>
      <strong className="num">{MEASURES[measure].describe(spent)}</strong>
      <span className="truncate faint">
        {turn === null ? t('Whole run') : t('Turn {turn}', { turn: formatCount(turn) })} · {model}
      </span>
      <span className="num faint">{t('{tokens} in', { tokens: formatTokens(promptTokens(usage)) })}</span>
    </button>
  );
}

import { Brain, ChartColumn, Command, FlaskRound, Keyboard, Plus, Search } from 'lucide-react';
import { type JSX, type KeyboardEvent, useEffect } from 'react';
import { AgentsMenu } from '../../dialogs/following/AgentsMenu.tsx';
import { ImportStatus } from '../../dialogs/import/ImportStatus.tsx';
import { RecordingNote } from '../../dialogs/recording/RecordingNote.tsx';
import { t } from '../../lib/i18n/t.ts';
import { runCommand } from '../../state/commands.ts';
import { useWhenAnswered } from '../../state/run-list.ts';
import { selectRun } from '../../state/selection.ts';
import { BareIconButton, Button } from '../../ui/Button.tsx';
import { CommandIconButton, CommandMenuItems } from '../../ui/CommandButton.tsx';
import { stepPane } from '../../ui/focus.ts';
import { Menu } from '../../ui/Menu.tsx';
import { EmptyState, ErrorState } from '../../ui/States.tsx';
import { watchAttention } from './attention.ts';
import { NotifyOffer } from './NotifyOffer.tsx';
import { ORDER_LABELS, OrderMenu } from './OrderMenu.tsx';
import { RunRows } from './RunRows.tsx';
import { type RunListState, useRunList } from './useRunList.ts';
import './RunList.css';

const LAB_COMMANDS = ['experiments', 'checks', 'known-errors'];

export function RunList(): JSX.Element {
  const list = useRunList();
  useEffect(watchAttention, []);
  const { page, filter, order, setFilter } = list;
  const uncounted = page.data?.uncounted;
  const openFirst = useWhenAnswered(page.loading, () => {
    const first = page.data?.rows.find((row) => row.kind === 'run');
    if (!first) return;
    selectRun(first.run.id);
    stepPane(1);
  });

  function onFilterKey({ key, nativeEvent }: KeyboardEvent<HTMLInputElement>): void {
    if (nativeEvent.isComposing) return;
    if (key === 'Enter') openFirst();
    if (key !== 'Escape') return;
    setFilter('');
    stepPane(1);
  }

  return (
    <nav className="fill-column runs" aria-label={t('Runs')}>
      <div className="runs-top">
        <div className="flex-row runs-title">
          <button type="button" className="plain-button flex-row runs-brand" onClick={() => selectRun(null)}>
            <img src="/icon.svg" alt="" width={24} height={24} />
            Throughline
          </button>
          <LabMenu />
          <CommandIconButton id="memory" icon={Brain} />
        </div>
        <div className="flex-row runs-title">
          <label className="flex-row runs-filter">
            <Search />
            <input
              id="run-filter"
              className="input"
              type="search"
              aria-label={t('Filter runs')}
              placeholder={t('Filter runs')}
              autoComplete="off"
              spellCheck={false}
              value={filter}
              onChange={(event) => setFilter(event.target.value)}
              onKeyDown={onFilterKey}
            />
            {!filter && <kbd aria-hidden>r</kbd>}
          </label>
          <OrderMenu order={order} onChange={list.setOrder} />
        </div>
        {order !== 'project' && (
          <p className="runs-order faint num">
            {uncounted
              ? t('Counting problems: {count, plural, one {# run} other {# runs}} to go', { count: uncounted })
              : ORDER_LABELS[order]}
          </p>
        )}
      </div>
      <Rows list={list} />
      <NotifyOffer />
      <RecordingNote />
      <ImportStatus />
      <div className="flex-row runs-bottom">
        <Button icon={Plus} onClick={() => runCommand('new-run')}>
          {t('New Run')}
        </Button>
        <AgentsMenu />
        <CommandIconButton id="overview" icon={ChartColumn} />
        <CommandIconButton id="commands" icon={Command} />
        <CommandIconButton id="shortcuts" icon={Keyboard} />
      </div>
    </nav>
  );
}

function Rows({ list }: { list: RunListState }): JSX.Element {
  const { data, error, loading, reload } = list.page;
  if (data?.total) return <RunRows list={list} page={data} />;
  return (
    <div className="runs-scroller">
      {error ? (
        <ErrorState problem={error} onRetry={reload} />
      ) : data && list.filter.trim() ? (
        <EmptyState title={t('No run matches')}>
          {t('The filter looks at title, goal, project, folder, branch, model, source, status and id.')}
        </EmptyState>
      ) : (
        !loading && (
          <EmptyState title={t('No runs yet')}>
            {t('Runs from this window and from a terminal appear here.')}
          </EmptyState>
        )
      )}
    </div>
  );
}

function LabMenu(): JSX.Element {
  const label = t('Experiments and checks');
  return (
    <Menu align="start" trigger={<BareIconButton size="medium" icon={FlaskRound} label={label} title={label} />}>
      <CommandMenuItems ids={LAB_COMMANDS} />
    </Menu>
  );
}

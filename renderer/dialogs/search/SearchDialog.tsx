import { Command as Cmdk } from 'cmdk';
import { LoaderCircle, Search } from 'lucide-react';
import { type JSX, type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { create } from 'zustand';
import { describePlace, type SearchHit } from '../../../shared/analysis/search/hits.ts';
import { LONGEST_QUERY } from '../../../shared/analysis/search/match.ts';
import { formatCount, preview } from '../../../shared/base/format.ts';
import { isStandalone } from '../../lib/api/standalone.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { useRun } from '../../state/runs.ts';
import { useSelection } from '../../state/selection.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { forkLabel } from '../../ui/run-wording.ts';
import { InlineProblem } from '../../ui/States.tsx';
import { Segmented } from '../../ui/Tabs.tsx';
import { landOn } from './landing.ts';
import { Snippet } from './Snippet.tsx';
import { type Results, useSearch } from './useSearch.ts';
import '../../ui/commands.css';
import '../../ui/Menu.css';

const SCOPES = [
  { value: 'run', label: t('This run') },
  { value: 'all', label: t('All runs') },
] as const;

/** Kept between openings, so that going through the hits is `/`, Down, Enter. */
const useLastSearch = create(() => ({ text: '', scope: 'run' as 'run' | 'all', chosen: '' }));

export function SearchDialog(): JSX.Element {
  const { text, scope } = useLastSearch();
  const selected = useRun(useSelection((state) => state.run));
  const run = scope === 'run' ? selected?.id : undefined;
  const hasScopes = selected !== undefined && !isStandalone;
  const query = text.trim();
  const results = useSearch(query, run);
  const [active, setActive] = useState('');
  const [entered, setEntered] = useState(false);
  const input = useRef<HTMLInputElement>(null);

  const ids = results.hits.map(idOf);
  const value = [active, useLastSearch.getState().chosen].find((id) => ids.includes(id)) ?? ids[0] ?? '';

  function choose(hit: SearchHit): void {
    useLastSearch.setState({ chosen: idOf(hit) });
    closeDialog();
    landOn(hit, query);
  }

  function change(part: Partial<{ text: string; scope: 'run' | 'all' }>): void {
    useLastSearch.setState({ ...part, chosen: '' });
    setActive('');
    setEntered(false);
    input.current?.focus();
  }

  // Enter pressed before the answer has come opens its first hit, never one of the query before.
  useEffect(() => {
    const hit = results.hits[ids.indexOf(value)];
    if (entered && !results.stale && hit) choose(hit);
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Tab' && hasScopes) change({ scope: scope === 'run' ? 'all' : 'run' });
    else if (event.key === 'Enter') setEntered(true);
    else return;
    event.preventDefault();
  }

  function activate(id: string): void {
    setActive(id);
    if (ids.indexOf(id) >= ids.length - 5) results.more();
  }

  return (
    <Dialog title={t('Search')} bare width={720}>
      <Cmdk
        label={t('Search')}
        className="palette"
        shouldFilter={false}
        vimBindings={false}
        value={value}
        onValueChange={activate}
      >
        <div className="palette-search">
          <Search />
          <Cmdk.Input
            ref={input}
            value={text}
            maxLength={LONGEST_QUERY}
            placeholder={t('Search messages, tool calls, results and memory')}
            onValueChange={(typed) => change({ text: typed })}
            onKeyDown={onKeyDown}
          />
          {hasScopes && (
            <Segmented label={t('Scope')} options={SCOPES} value={scope} onChange={(to) => change({ scope: to })} />
          )}
        </div>
        <Cmdk.List
          className="search-hits"
          label={t('Hits')}
          onScroll={({ currentTarget: list }) =>
            list.scrollHeight - list.scrollTop < 2 * list.clientHeight && results.more()
          }
        >
          {groupsOf(results.hits).map(([id, hits]) => (
            <Cmdk.Group key={id} value={id} heading={run ? undefined : <RunName id={id} />}>
              {hits.map((hit) => (
                <Cmdk.Item
                  key={idOf(hit)}
                  value={idOf(hit)}
                  className="menu-item search-hit"
                  onSelect={() => choose(hit)}
                >
                  <span className="search-turn num">
                    {hit.turn > 0 ? t('Turn {turn}', { turn: formatCount(hit.turn) }) : t('Start')}
                  </span>
                  <span className="search-place truncate">{describePlace(hit, fromEngine)}</span>
                  <Snippet hit={hit} />
                </Cmdk.Item>
              ))}
            </Cmdk.Group>
          ))}
        </Cmdk.List>
      </Cmdk>
      {results.problem && (
        <div className="search-problem">
          <InlineProblem problem={results.problem} />
        </div>
      )}
      <div className="flex-row search-footer">
        {(results.stale || results.searching) && <LoaderCircle className="spin" />}
        <span role="status">{query ? describe(results, run) : t('Finds the text as typed, in any case.')}</span>
        <span>
          <kbd>Enter</kbd> {t('Open')}
        </span>
        {hasScopes && (
          <span>
            <kbd>Tab</kbd> {run ? t('All runs') : t('This run')}
          </span>
        )}
      </div>
    </Dialog>
  );
}

function RunName({ id }: { id: string }): JSX.Element {
  const run = useRun(id);
  return (
    <span className="search-run">
      <span className="truncate">
        {run && !run.title && forkLabel(run) && `${forkLabel(run)} · `}
        {run && preview(run.title ?? run.goal, 200)}
      </span>
      <span className="mono">{id}</span>
    </span>
  );
}

function describe(
  { hits, next, runsLeft, searching, stale, problem }: Results & { stale: boolean },
  run?: string,
): string {
  if (problem) return '';
  if (stale || (searching && run && hits.length === 0)) return t('Searching…');
  const count = hits.length;
  const some = t('{count, plural, one {# hit} other {# hits}}', { count });
  if (searching && !run)
    return t('{found} so far; {count, plural, one {# run} other {# runs}} left to search.', {
      found: some,
      count: runsLeft,
    });
  const none = run ? t('No hits in this run') : t('No hits in any run');
  const found = next ? t('At least {count, plural, one {# hit} other {# hits}}', { count }) : some;
  return t('{found}.', { found: count === 0 ? none : found });
}

function idOf({ run, seq, field, name, snippet }: SearchHit): string {
  return encodeURIComponent(JSON.stringify([run, seq, field, name, snippet.before.length, snippet.after.length]));
}

function groupsOf(hits: SearchHit[]): [string, SearchHit[]][] {
  const groups = new Map<string, SearchHit[]>();
  for (const hit of hits) groups.set(hit.run, [...(groups.get(hit.run) ?? []), hit]);
  return [...groups];
}

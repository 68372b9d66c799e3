import { Command as Cmdk } from 'cmdk';
import { Search } from 'lucide-react';
import { type JSX, type KeyboardEvent, useState } from 'react';
import { flushSync } from 'react-dom';
import type { RunDigest } from '../../../shared/run/views.ts';
import { type Command, isEnabled } from '../../lib/commands/command.ts';
import { keyLabel } from '../../lib/commands/keys.ts';
import { t } from '../../lib/i18n/t.ts';
import { commandGroups, runCommand } from '../../state/commands.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { useListPage, useWhenAnswered } from '../../state/run-list.ts';
import { useRun } from '../../state/runs.ts';
import { runInView, selectRun, useSelection } from '../../state/selection.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { RunChoice } from '../../ui/RunChoice.tsx';
import { useHighlight } from '../../ui/useHighlight.ts';
import { queryOf } from '../run-list/filter-words.ts';
import { bestFirst, MATCH, matchOf } from './ranking.ts';
import '../../ui/Menu.css';
import '../../ui/commands.css';

const MOST_RUNS = 8;
/** Of the newest runs that match, among which a better match is looked for. */
const RUNS_RANKED = 50;

export function Palette(): JSX.Element {
  const [query, setQuery] = useState('');
  const selected = useRun(useSelection(runInView));
  const { data, loading } = useListPage({
    query: queryOf(query),
    order: 'newest',
    from: 0,
    count: query.trim() ? RUNS_RANKED : MOST_RUNS + 1,
  });

  const words = query.toLowerCase().split(/\s+/);
  const offered = (command: Command): boolean =>
    command.id !== 'commands' &&
    isEnabled(command, selected) &&
    words.every((word) => command.title.toLowerCase().includes(word));
  const commandMatch = ({ title }: Command): number => matchOf(title, query);
  const runMatch = ({ id, title, goal }: RunDigest): number =>
    Math.min(matchOf(title ?? goal, query), matchOf(id, query));
  const groups = bestFirst(
    commandGroups()
      .map(({ title, commands }) => ({ title, commands: bestFirst(commands.filter(offered), commandMatch) }))
      .filter(({ commands }) => commands.length > 0),
    ({ commands }) => Math.min(...commands.map(commandMatch)),
  );
  const commands = groups.flatMap((group) => group.commands);
  const found = (data?.rows ?? []).flatMap((row) => (row.kind === 'run' && row.run.id !== selected?.id ? row.run : []));
  const runs = bestFirst(found, runMatch).slice(0, MOST_RUNS);
  const runsLead = runs.map(runMatch).includes(MATCH.exact) && !commands.map(commandMatch).includes(MATCH.exact);
  const highlight = useHighlight((runsLead ? [...runs, ...commands] : [...commands, ...runs]).map(({ id }) => id));
  const openFirst = useWhenAnswered(loading, () => runs[0] && choose(selectRun, runs[0].id));

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.nativeEvent.isComposing || !loading || groups.length > 0) return;
    event.preventDefault();
    openFirst();
  }

  const runGroup = runs.length > 0 && (
    <Cmdk.Group heading={t('Open a run')}>
      {runs.map((run) => (
        <Cmdk.Item key={run.id} value={run.id} className="menu-item" onSelect={() => choose(selectRun, run.id)}>
          <RunChoice run={run} />
        </Cmdk.Item>
      ))}
    </Cmdk.Group>
  );
  return (
    <Dialog title={t('Commands')} bare width={560}>
      <Cmdk
        label={t('Find a command or a run')}
        shouldFilter={false}
        vimBindings={false}
        loop
        className="palette"
        onKeyDown={onKeyDown}
        {...highlight}
      >
        <div className="palette-search">
          <Search />
          <Cmdk.Input value={query} onValueChange={setQuery} placeholder={t('Find a command or a run')} />
        </div>
        <Cmdk.List className="palette-list" label={t('Suggestions')}>
          {runsLead && runGroup}
          {groups.map(({ title, commands }) => (
            <Cmdk.Group key={title} heading={title}>
              {commands.map((command) => (
                <CommandItem key={command.id} command={command} />
              ))}
            </Cmdk.Group>
          ))}
          {!runsLead && runGroup}
        </Cmdk.List>
        <Cmdk.Empty className="palette-empty">{data && t('No command or run matches.')}</Cmdk.Empty>
      </Cmdk>
    </Dialog>
  );
}

function CommandItem({ command: { id, title, icon: Icon, keys } }: { command: Command }): JSX.Element {
  return (
    <Cmdk.Item value={id} className="menu-item" onSelect={() => choose(runCommand, id)}>
      {Icon ? <Icon /> : <span className="lucide" />}
      <span className="palette-title truncate">{title}</span>
      {keys?.map((key) => (
        <kbd key={key}>{keyLabel(key)}</kbd>
      ))}
    </Cmdk.Item>
  );
}

/** The palette lets go of the focus first, since a command may move it. */
function choose(action: (id: string) => unknown, id: string): void {
  flushSync(closeDialog);
  action(id);
}

import { Command as Cmdk } from 'cmdk';
import { Search } from 'lucide-react';
import { type JSX, type KeyboardEvent, useState } from 'react';
import type { RunRelation } from '../../../shared/api/run-list.ts';
import { loggedAs } from '../../../shared/run/parents.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { problemText } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { useWhenAnswered } from '../../state/run-list.ts';
import { selectComparison } from '../../state/selection.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { RunChoice } from '../../ui/RunChoice.tsx';
import { useHighlight } from '../../ui/useHighlight.ts';

import '../../ui/commands.css';
import '../../ui/Menu.css';

const MOST_IN_GROUP = 30;
const GROUPS = { parent: t('Forked from'), forks: t('Its forks'), goal: t('Same goal'), other: t('Other runs') };

export function ChooseRunDialog({ run }: { run: RunDigest }): JSX.Element {
  const [query, setQuery] = useState('');
  const { data, error, loading } = useApi('GET /api/runs/:id/relatives', { id: run.id, query, count: MOST_IN_GROUP });
  const groups = Object.entries({ ...GROUPS, ...(loggedAs(run) && { parent: t('Logged as') }) })
    .flatMap(([relation, title]) => (data ? { title, ...data[relation as RunRelation] } : []))
    .map((group) =>
      group.title === GROUPS.forks && group.runs.some(loggedAs) ? { ...group, title: t('Listed under it') } : group,
    )
    .filter(({ total }) => total > 0);
  const chooseFirst = useWhenAnswered(loading, () => groups[0]?.runs[0] && choose(groups[0].runs[0]));
  const highlight = useHighlight(groups.flatMap(({ runs }) => runs.map(({ id }) => id)));

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.nativeEvent.isComposing || !loading) return;
    event.preventDefault();
    chooseFirst();
  }

  function choose(other: RunDigest): void {
    closeDialog();
    // The older run is A, so that a diff reads from what was to what came of it.
    if (other.id === run.parent?.id || other.startedAt < run.startedAt) selectComparison(other.id, run.id);
    else selectComparison(run.id, other.id);
  }

  return (
    <Dialog title={t('Compare with')} bare width={640}>
      <Cmdk
        label={t('Compare with')}
        shouldFilter={false}
        vimBindings={false}
        loop
        className="palette"
        onKeyDown={onKeyDown}
        {...highlight}
      >
        <div className="palette-search">
          <Search />
          <Cmdk.Input value={query} onValueChange={setQuery} placeholder={t('Compare with which run?')} />
        </div>
        <Cmdk.List className="palette-list">
          {groups.map(({ title, total, runs }) => (
            <Cmdk.Group
              key={title}
              heading={
                total > runs.length
                  ? t('{title}: the newest {shown} of {total}', { title, shown: runs.length, total })
                  : title
              }
            >
              {runs.map((other) => (
                <Cmdk.Item key={other.id} value={other.id} className="menu-item" onSelect={() => choose(other)}>
                  <RunChoice run={other} />
                </Cmdk.Item>
              ))}
            </Cmdk.Group>
          ))}
        </Cmdk.List>
        <Cmdk.Empty className="palette-empty">
          {error
            ? problemText(error)
            : !loading &&
              (query.trim() ? t('No run matches.') : t('There is no other run. Start one, or fork this one.'))}
        </Cmdk.Empty>
      </Cmdk>
    </Dialog>
  );
}

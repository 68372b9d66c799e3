import { type JSX, useState } from 'react';
import type { AgentSession } from '../../../shared/api/following.ts';
import { formatCount } from '../../../shared/base/format.ts';
import { SOURCE_NAMES } from '../../../shared/events/sources.ts';
import { api } from '../../lib/api/client.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { selectRun } from '../../state/selection.ts';
import { Button } from '../../ui/Button.tsx';
import { focusOnMount } from '../../ui/Field.tsx';
import { formatAge } from '../../ui/run-wording.ts';
import { EmptyState, InlineProblem, LoadingState } from '../../ui/States.tsx';
import { StatusDot } from '../../ui/Status.tsx';
import { runImport } from '../import/importing.tsx';

export const REFRESH_MS = 1500;
const LISTED = 100;
const KILOBYTE = 1000;

export function SessionList(): JSX.Element {
  const [query, setQuery] = useState('');
  const { data, error } = useApi('GET /api/following/sessions', { query, count: LISTED }, { refreshMs: REFRESH_MS });

  return (
    <>
      <input
        ref={focusOnMount}
        className="input"
        type="search"
        aria-label={t('Filter sessions')}
        placeholder={t('Filter by first message, folder or agent')}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      {error && <InlineProblem problem={error} />}
      {!data && !error && <LoadingState label={t('Looking for sessions…')} />}
      {data?.total === 0 && (
        <EmptyState title={query ? t('No session matches') : t('No sessions found')}>
          {!query && t('Start your agent, and its session appears here.')}
        </EmptyState>
      )}
      {data && data.total > 0 && (
        <ul className="plain-list follow-list" aria-label={t('Sessions')}>
          {data.sessions.map((session) => (
            <SessionRow key={session.path} session={session} />
          ))}
        </ul>
      )}
      {data && data.total > LISTED && (
        <p className="faint">
          {t('The newest {shown} of {total}. Filter to find an older one.', {
            shown: LISTED,
            total: formatCount(data.total),
          })}
        </p>
      )}
    </>
  );
}

function SessionRow({ session }: { session: AgentSession }): JSX.Element {
  const { source, path, title, workspace, bytes, changedAt, active, run, grown } = session;
  const size =
    bytes === null
      ? null
      : bytes < KILOBYTE ** 2
        ? `${Math.ceil(bytes / KILOBYTE)} kB`
        : `${(bytes / KILOBYTE ** 2).toFixed(1)} MB`;
  function open(): void {
    if (run === null || grown) return void runImport(() => api('POST /api/following/imports', { path }));
    selectRun(run);
    closeDialog();
  }
  return (
    <li title={path}>
      <div className="follow-text">
        <p className="truncate">{title ?? <span className="faint">{t('No message')}</span>}</p>
        <p className="truncate faint">{[SOURCE_NAMES[source], size, workspace].filter(Boolean).join(' · ')}</p>
      </div>
      <span className="flex-row follow-when num faint">
        {active && <StatusDot status="running" />}
        {active ? t('Following') : formatAge(changedAt, Date.now())}
      </span>
      <Button size="small" onClick={open}>
        {run === null ? t('Import') : t('Open')}
      </Button>
    </li>
  );
}

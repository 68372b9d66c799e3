import type { JSX } from 'react';
import { loggedAs } from '../../../shared/run/parents.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { api } from '../../lib/api/client.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { forgetRun } from '../../state/runs.ts';
import { selectRun } from '../../state/selection.ts';
import { toast } from '../../state/toast.ts';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { RunChoice } from '../../ui/RunChoice.tsx';
import './export.css';

const MOST_ASKED = 30;

export function DeleteDialog({ run }: { run: RunDigest }): JSX.Element {
  const under = useApi('GET /api/runs/:id/relatives', { id: run.id, count: MOST_ASKED }).data?.forks;
  const recordings = under?.runs.filter(loggedAs).length ?? 0;
  const forks = (under?.total ?? 0) - recordings;

  async function remove(): Promise<void> {
    await api('DELETE /api/runs/:id', { id: run.id });
    selectRun(null);
    forgetRun(run.id);
    toast(t('Deleted the run.'), 'success');
  }

  return (
    <FormDialog title={t('Delete this run?')} verb={t('Delete')} width={480} dangerous submit={remove}>
      <p className="flex-row delete-target">
        <RunChoice run={run} />
      </p>
      <p>
        {t(
          'Its record of {count, plural, one {# turn} other {# turns}} goes for good, with its requests, file history and bookmarks. This cannot be undone.',
          { count: run.turns },
        )}
      </p>
      <div className="muted wrap delete-run">
        {t('What stays:')}
        <ul>
          {run.imported ? (
            <li>{t('The file that it was imported from.')}</li>
          ) : (
            <li>
              {t('All that it wrote on disk, and its memory folder:')} <code>{run.memoryDir}</code>
            </li>
          )}
          {forks > 0 && (
            <li>{t('{forks, plural, one {Its fork} other {Its # forks}}, with every inherited turn.', { forks })}</li>
          )}
          {recordings > 0 && <li>{t('What the proxy recorded of it, which then counts those calls.')}</li>}
        </ul>
      </div>
    </FormDialog>
  );
}

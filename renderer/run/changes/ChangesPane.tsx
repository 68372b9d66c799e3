import { FileDiff } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import type { ChangedFile } from '../../../shared/analysis/changes/types.ts';
import { totalsOf } from '../../../shared/analysis/changes/wording.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { isActive } from '../../state/runs.ts';
import { useSelection } from '../../state/selection.ts';
import { Await } from '../../ui/Await.tsx';
import { Split } from '../../ui/Split.tsx';
import { EmptyState } from '../../ui/States.tsx';
import { FileList } from './FileList.tsx';
import { FileView, FOLLOWING } from './FileView.tsx';
import { LineCount } from './LineCount.tsx';
import './changes.css';

export function ChangesPane({ run, switcher }: { run: RunDigest; switcher: ReactNode }): JSX.Element {
  const changes = useApi('GET /api/runs/:id/changes', { id: run.id }, FOLLOWING);
  const files = changes.loading ? [] : (changes.data?.files ?? []);
  return (
    <section className="fill-column grow changes" aria-label={t('Changes')}>
      <div className="pane-bar">
        {switcher}
        {files.length > 0 && <Totals files={files} />}
      </div>
      <div className="changes-body">
        <Await fetched={changes}>{(data) => <Files run={run} files={data.files} />}</Await>
      </div>
    </section>
  );
}

function Totals({ files }: { files: ChangedFile[] }): JSX.Element {
  const { edits, uncertain, ...lines } = totalsOf(files);
  return (
    <p className="flex-row muted changes-totals">
      <span>
        {t('{edits, plural, one {# edit} other {# edits}} in {files, plural, one {# file} other {# files}}', {
          edits,
          files: files.length,
        })}
      </span>
      <LineCount {...lines} certain={uncertain === 0} />
      {uncertain > 0 && <span className="faint">{t('{count, number} not certain', { count: uncertain })}</span>}
    </p>
  );
}

function Files({ run, files }: { run: RunDigest; files: ChangedFile[] }): JSX.Element {
  const chosen = useSelection((state) => state.at);
  const open =
    files.find(({ path }) => path === chosen) ?? files.find(({ added, removed }) => added || removed) ?? files[0];
  if (!open) {
    return (
      <EmptyState icon={FileDiff} title={isActive(run) ? t('No file has changed so far') : t('No file was changed')}>
        {t('Each file that the log shows being written, edited or deleted is listed here, with its diff.')}
      </EmptyState>
    );
  }
  return (
    <Split
      name="changes"
      label={t('Resize the list of files')}
      sizes={[{ defaultSize: '32%', minSize: 220 }, { minSize: 320 }]}
    >
      <FileList files={files} open={open.path} />
      <FileView key={open.path} run={run} path={open.path} />
    </Split>
  );
}

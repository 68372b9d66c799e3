import { GitMerge } from 'lucide-react';
import type { JSX } from 'react';
import type { RunEvent } from '../../../shared/events/events.ts';
import { MEMORY_FILE_NAMES } from '../../../shared/memory/memory-files.ts';
import type { TraceRow } from '../../../shared/run/views.ts';
import { api } from '../../lib/api/client.ts';
import { t } from '../../lib/i18n/t.ts';
import { findRun } from '../../state/runs.ts';
import { toast, toastError } from '../../state/toast.ts';
import { RowLine } from './RowLine.tsx';

interface OlderCopyRowProps {
  runId: string;
  row: Extract<TraceRow, { kind: 'older_copy' }>;
}

export function OlderCopyRow({ runId, row }: OlderCopyRowProps): JSX.Element {
  return (
    <RowLine
      icon={GitMerge}
      tone="person"
      title={t('Merged an older copy of {file}', { file: MEMORY_FILE_NAMES[row.file] })}
      text={t('from turn {turn}', { turn: row.baseTurn })}
      below={
        !findRun(runId)?.imported && (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/noStaticElementInteractions: a row holds no controls; the inspector has the button.
          <span className="link" onClick={() => restoreSavedText(runId, row.seq).catch(toastError)}>
            {t('Use my text exactly')}
          </span>
        )
      }
    />
  );
}

/** Takes back the merge of an older copy, as an edit of the person's own. What changed after the merge stays. */
export async function restoreSavedText(id: string, seq: number): Promise<void> {
  const { event } = await api('GET /api/runs/:id/events/:seq', { id, seq });
  const { file, saved, merged } = event as RunEvent<'older_copy_merged'>;
  await api('PUT /api/runs/:id/memory/:file', { id, file, base: merged, text: saved });
  toast(t('Your text replaced the merged one.'), 'success', t('The merged text is in the file’s history.'));
}

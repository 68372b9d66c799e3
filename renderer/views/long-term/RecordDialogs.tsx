import { type JSX, useState } from 'react';
import { preview } from '../../../shared/base/format.ts';
import type { MemoryRecord } from '../../../shared/memory/long-term.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { api } from '../../lib/api/client.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { rich, t } from '../../lib/i18n/t.ts';
import { writeDraft } from '../../state/drafts.ts';
import { changeView, GLOBAL, scopeOf, showMemory } from '../../state/long-term-view.ts';
import { toast } from '../../state/toast.ts';
import { useDraft } from '../../state/useDraft.ts';
import { TextAreaField, TextField } from '../../ui/Field.tsx';
import { Callout } from '../../ui/States.tsx';
import { TextBlock } from '../../ui/TextBlock.tsx';
import { ScopeField } from './AddDialog.tsx';
import { MemoryForm } from './MemoryForm.tsx';
import { SLOWLY } from './refreshing.ts';

export function EditDialog({ record }: { record: MemoryRecord }): JSX.Element {
  const { id, file } = record;
  const latest = useApi('GET /api/memory/records/:id', { id }, SLOWLY);
  const now = latest.data?.text ?? record.text;
  // `base` is the text that the typing began from, which a draft may have outlived.
  const form = useDraft({ name: `record ${id}` }, { text: now, base: now });
  const { text, base } = form.fields;
  const showChange = (error: unknown): never => {
    latest.reload();
    throw error;
  };
  return (
    <MemoryForm
      title={t('Edit {id}', { id })}
      verb={base === now ? t('Save') : t('Replace it')}
      ready={text.trim() !== '' && text !== now}
      draft={form}
      submit={() => api('PATCH /api/memory/records/:id', { id, text, base: now }).catch(showChange)}
    >
      {base !== now && (
        <Callout tone="warning" title={t('The record has changed since you began. It now reads:')}>
          <TextBlock text={now} className="lt-text" />
        </Callout>
      )}
      <TextAreaField
        label={t('Text')}
        rows={7}
        value={text}
        hint={file ? t('This also changes {file}.', { file }) : undefined}
        onChange={(typed) => form.change({ text: typed, base })}
      />
    </MemoryForm>
  );
}

export function LinkDialog({ id }: { id: string }): JSX.Element {
  const form = useDraft({ name: `link ${id}` }, { to: '', relation: '' });
  const { to, relation } = form.fields;
  return (
    <MemoryForm
      title={t('Link {id}', { id })}
      verb={t('Link')}
      ready={to.trim() !== ''}
      draft={form}
      submit={() => api('POST /api/memory/records/:id/links', { id, to, relation: relation.trim() || undefined })}
    >
      <TextField
        label={t('To')}
        hint={t('Another record’s id, or the name of a person, project or thing.')}
        {...form.bind('to')}
      />
      <TextField label={t('Relation')} placeholder={t('related to')} {...form.bind('relation')} />
    </MemoryForm>
  );
}

export function ShareDialog({ record: { id, text, source } }: { record: MemoryRecord }): JSX.Element {
  async function share(): Promise<void> {
    const shared = await api('POST /api/memory/records/:id/share', { id });
    changeView({ record: shared.id });
  }
  return (
    <MemoryForm title={t('Share {id} with all workspaces?', { id })} verb={t('Share')} submit={share}>
      <TextBlock text={source ? `${text}\n${source}` : text} className="lt-text" />
      <p className="wrap">{t('The model of any run, in any workspace, can then be sent this text.')}</p>
    </MemoryForm>
  );
}

export function EraseDialog({ record: { id, text, file } }: { record: MemoryRecord }): JSX.Element {
  async function erase(): Promise<void> {
    await api('DELETE /api/memory/records/:id', { id });
    writeDraft({ name: `record ${id}` }, null);
    changeView({ record: undefined });
    toast(t('Erased {id}.', { id }), 'success');
  }
  return (
    <MemoryForm title={t('Erase {id} for good?', { id })} verb={t('Erase')} dangerous submit={erase}>
      <p className="wrap">
        <strong>{preview(text, 200)}</strong>
      </p>
      <p className="wrap">
        {file
          ? rich(
              'It goes with its history, links and copies, and is taken out of {file} and each run’s progress.md. This cannot be undone.',
              { file: <code>{file}</code> },
            )
          : t(
              'It goes with its history, links and copies, and is taken out of each run’s progress.md. This cannot be undone.',
            )}
      </p>
      <p className="muted">
        {t('A run that wrote or recalled it keeps the text in its trace, until you delete that run.')}
      </p>
    </MemoryForm>
  );
}

export function IngestDialog({ run }: { run: RunDigest }): JSX.Element {
  const [scope, setScope] = useState(run.workspace || GLOBAL);

  async function ingest(): Promise<void> {
    // The run's own workspace need not exist on this machine, so it is not named.
    const chosen = scope === run.workspace ? {} : scopeOf({ scope });
    const { added, known } = await api('POST /api/runs/:id/ingest', { id: run.id, ...chosen });
    if (added + known === 0) return toast(t('This run holds nothing to remember.'));
    toast(
      t('Added {count, plural, one {# record} other {# records}}.', { count: added }),
      'success',
      known > 0 ? t('{count, plural, one {# record} other {# records}} known already.', { count: known }) : undefined,
    );
    showMemory({ from: run.id });
  }

  return (
    <MemoryForm title={t('Add this run to memory')} verb={t('Add')} submit={ingest}>
      <p>{t('Its findings and errors become records, with the files that it changed and the sources that it read.')}</p>
      <ScopeField value={scope} hint={t('Agents that work there can recall them.')} onChange={setScope} />
    </MemoryForm>
  );
}

import { type JSX, useState } from 'react';
import { WRITTEN_KINDS, type WrittenKind } from '../../../shared/memory/long-term.ts';
import { api } from '../../lib/api/client.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { KIND_LABELS, scopeLabel } from '../../run/recall/labels.tsx';
import { GLOBAL, showMemory } from '../../state/long-term-view.ts';
import { toast } from '../../state/toast.ts';
import { useDraft } from '../../state/useDraft.ts';
import { SelectField, TextAreaField, TextField } from '../../ui/Field.tsx';
import { MemoryForm } from './MemoryForm.tsx';

const KINDS = WRITTEN_KINDS.map((value) => ({ value, label: KIND_LABELS[value] }));

export function AddDialog({ scope: shown }: { scope?: string }): JSX.Element {
  const form = useDraft(
    { name: 'new record' },
    { text: '', source: '', kind: 'note' as WrittenKind, scope: shown ?? GLOBAL },
  );
  const { text, source, kind, scope } = form.fields;

  async function add(): Promise<void> {
    const workspace = scope === GLOBAL ? undefined : scope;
    const input = { text, kind, workspace, source: source.trim() || undefined };
    const { id, duplicate, similar } = await api('POST /api/memory/records', input);
    const [like] = similar;
    if (duplicate) toast(t('That is remembered already, as {id}.', { id }));
    else if (like) toast(t('Added {id}. It is much like {other}.', { id, other: like.id }), 'neutral', like.preview);
    showMemory({ record: id, scope: shown === scope ? scope : undefined });
  }

  return (
    <MemoryForm title={t('Add a record')} verb={t('Add')} ready={text.trim() !== ''} draft={form} submit={add}>
      <TextAreaField
        label={t('Text')}
        rows={7}
        value={text}
        hint={t('One fact, in the words that an agent would search for.')}
        onChange={(typed) => form.change({ text: typed, scope })}
      />
      <div className="field-row">
        <SelectField label={t('Kind')} options={KINDS} {...form.bind('kind')} />
        <ScopeField {...form.bind('scope')} />
      </div>
      <TextField label={t('Source')} placeholder={t('Optional')} {...form.bind('source')} />
    </MemoryForm>
  );
}

interface ScopeFieldProps {
  value: string;
  hint?: string;
  onChange(scope: string): void;
}

export function ScopeField(field: ScopeFieldProps): JSX.Element {
  const [first] = useState(field.value);
  const workspaces = useApi('GET /api/memory/workspaces', {}).data ?? [];
  const known = new Set([GLOBAL, first, ...workspaces]);
  const options = [...known].map((value) => ({
    value,
    label: value === GLOBAL ? t('Global: every workspace') : `${scopeLabel(value)} · ${value}`,
  }));
  return <SelectField label={t('Scope')} options={options} {...field} />;
}

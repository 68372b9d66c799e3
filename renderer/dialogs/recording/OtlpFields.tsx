import type { JSX } from 'react';
import { t } from '../../lib/i18n/t.ts';
import type { FormDraft } from '../../state/useDraft.ts';
import { SelectField, TextAreaField, TextField } from '../../ui/Field.tsx';
import './recording.css';

export interface OtlpTarget {
  endpoint: string;
  headers: string;
  encoding: 'protobuf' | 'json';
}

export const NO_TARGET: OtlpTarget = { endpoint: '', headers: '', encoding: 'protobuf' };

const ENCODINGS = [
  { value: 'protobuf', label: t('Protobuf') },
  { value: 'json', label: 'JSON' },
] as const;

/** Where the Export dialog posts a trace. */
export function OtlpFields({ form: { fields, bind } }: { form: FormDraft<OtlpTarget> }): JSX.Element {
  const posts = fields.endpoint.trim() !== '';
  return (
    <>
      <div className="recording-fields">
        <TextField
          label={t('Send to')}
          hint={t('Leave it empty to save a file.')}
          placeholder="http://127.0.0.1:6006/v1/traces"
          {...bind('endpoint')}
        />
        {posts && <SelectField label={t('Encoding')} options={ENCODINGS} {...bind('encoding')} />}
      </div>
      {posts && (
        <TextAreaField
          label={t('Headers')}
          hint={t('One a line. They are sent, and not kept.')}
          rows={2}
          spellCheck={false}
          placeholder={t('Authorization: Basic …')}
          {...bind('headers')}
        />
      )}
    </>
  );
}

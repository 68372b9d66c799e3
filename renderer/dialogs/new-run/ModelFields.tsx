import type { JSX } from 'react';
import type { AppInfo } from '../../../shared/api/routes.ts';
import type { ProviderChoice } from '../../../shared/events/models.ts';
import { type KeyAddress, saveKey } from '../../lib/api/keys.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { toast, toastError } from '../../state/toast.ts';
import { binder } from '../../state/useDraft.ts';
import { Button } from '../../ui/Button.tsx';
import { SelectField, TextField } from '../../ui/Field.tsx';
import { type DraftErrors, hasServer, INHERIT, modelOf, type NewRunForm, withModel } from './draft.ts';
import { HeaderFields } from './HeaderFields.tsx';
import { OFFLINE_NOTE } from './offline-note.ts';

interface ModelFieldsProps {
  app: AppInfo;
  draft: NewRunForm;
  errors: DraftErrors;
  change(part: Partial<NewRunForm>): void;
  /** The choice that leaves the model as it is; null where one must be named. */
  inherit: { label: string; hint?: string } | null;
}

export const KEY_STORAGE: Record<AppInfo['keyStorage'], string> = {
  encrypted: t('A key entered here is encrypted by the system’s keychain, and sent only to this address.'),
  session: t('A key entered here lasts for this session only: it is forgotten when Throughline closes.'),
};

export function ModelFields({ app, draft, errors, change, inherit }: ModelFieldsProps): JSX.Element {
  const provider = hasServer(draft) ? app.providers.find(({ id }) => id === draft.provider) : undefined;
  const bind = binder(modelOf(draft), (part) => change(withModel(draft, part)), errors);
  return (
    <>
      <div className="field-row">
        <SelectField
          label={t('Provider')}
          value={draft.provider}
          options={[
            ...app.providers.map(({ id, label }) => ({ value: id, label: fromEngine(label) })),
            ...(inherit ? [{ value: INHERIT, label: inherit.label } as const] : []),
          ]}
          hint={draft.provider === 'offline' ? OFFLINE_NOTE : draft.provider === INHERIT && inherit?.hint}
          onChange={(chosen) => change({ provider: chosen })}
        />
        {provider && (
          <TextField
            label={t('Model')}
            suggestions={provider.models}
            placeholder={t('The server’s id for it')}
            {...bind('modelId')}
          />
        )}
      </div>
      {provider && (
        <>
          <div className="field-row">
            <TextField
              label={t('Base URL')}
              placeholder={provider.baseUrl ?? t('Such as http://127.0.0.1:8080/v1')}
              {...bind('baseUrl')}
            />
            <TextField
              label={t('Key variable')}
              placeholder={provider.keyEnv ?? t('Optional: a variable’s name')}
              {...bind('apiKeyEnv')}
            />
          </div>
          <KeyField app={app} draft={draft} provider={provider} change={change} />
          <HeaderFields
            address={addressOf(draft, provider)}
            takesWorkspace={provider.id === 'anthropic'}
            typed={modelOf(draft)}
            change={(part) => change(withModel(draft, part))}
          />
        </>
      )}
    </>
  );
}

/** Null until the address is whole. */
function addressOf(draft: NewRunForm, provider: ProviderChoice): KeyAddress | null {
  const baseUrl = modelOf(draft).baseUrl.trim() || undefined;
  const isWhole = baseUrl ? /^https?:\/\//.test(baseUrl) && URL.canParse(baseUrl) : provider.baseUrl !== null;
  return isWhole ? { model: `${provider.id}:any`, baseUrl } : null;
}

function KeyField({
  app,
  draft,
  provider,
  change,
}: Omit<ModelFieldsProps, 'errors' | 'inherit'> & { provider: ProviderChoice }): JSX.Element {
  const model = modelOf(draft);
  const named = model.apiKeyEnv.trim();
  const address = addressOf(draft, provider);
  // A bearer token is meant for the usual address. At another, a key entered here comes first.
  const yields = !named && address?.baseUrl && provider.keyEnv?.endsWith('_TOKEN');
  const fromVariable = named && named !== provider.keyEnv ? true : provider.keySource === 'environment' && !yields;
  const stored = useApi('GET /api/keys', address);
  const saved = !stored.loading && stored.data?.saved === true;

  async function forget(): Promise<void> {
    if (address) await saveKey({ ...address, key: null });
    change(withModel(draft, { key: '' }));
    toast(t('No key is kept for this address now.'), 'success');
  }

  return (
    <TextField
      label={t('API key')}
      type="password"
      placeholder={
        fromVariable ? t('Not needed') : saved ? t('A key is saved') : provider.needsKey ? t('Required') : t('Optional')
      }
      hint={
        fromVariable
          ? named
            ? t('The key comes from the key variable, which outranks one entered here.')
            : t('The key comes from {variable}, which outranks one entered here.', { variable: provider.keyEnv ?? '' })
          : KEY_STORAGE[app.keyStorage]
      }
      value={model.key}
      onChange={(key) => change(withModel(draft, { key }))}
    >
      {saved && <Button onClick={() => forget().catch(toastError)}>{t('Forget key')}</Button>}
    </TextField>
  );
}

import { type JSX, useState } from 'react';
import type { RouteInput } from '../../../shared/api/routes.ts';
import type { RunSetup } from '../../../shared/events/events.ts';
import { KeptSecrets } from '../../dialogs/branching/KeptSecrets.tsx';
import { useSearchKey } from '../../dialogs/branching/useSearchKey.tsx';
import { type Secrets, saveSecrets } from '../../dialogs/new-run/secrets.ts';
import { t } from '../../lib/i18n/t.ts';
import { binder } from '../../state/useDraft.ts';
import { TextField } from '../../ui/Field.tsx';

type Endpoint = Pick<RouteInput<'POST /api/runs/:id/resume'>, 'baseUrl' | 'apiKeyEnv' | 'headersEnv'>;

interface Typed {
  baseUrl: string;
  apiKeyEnv: string;
  headersEnv: string;
}

interface Connection {
  fields: JSX.Element | null;
  /** Saves the keys that were typed, and returns what to ask Resume for. */
  save(): Promise<Endpoint>;
}

/** The fields that mend how a run reaches its model and its search service. None is kept as a draft. */
export function useConnectionFields(setup: RunSetup | undefined): Connection {
  const [changes, setChanges] = useState<Partial<Typed>>({});
  const [secrets, setSecrets] = useState<Secrets>({});
  const searchKey = useSearchKey(setup);
  if (!setup) return { fields: null, save: async () => ({}) };
  const { model } = setup;
  const typed = {
    baseUrl: model.baseUrl ?? '',
    apiKeyEnv: model.apiKeyEnv ?? '',
    headersEnv: model.headersEnv ?? '',
    ...changes,
  };
  const endpoint = {
    baseUrl: typed.baseUrl.trim() || (model.baseUrl ?? ''),
    apiKeyEnv: typed.apiKeyEnv.trim() || null,
    headersEnv: typed.headersEnv.trim() || null,
  };
  const bind = binder(typed, (part) => setChanges({ ...changes, ...part }));

  async function save(): Promise<Endpoint> {
    await searchKey.save();
    if (model.baseUrl === null) return {};
    await saveSecrets({ model: model.name, baseUrl: endpoint.baseUrl }, secrets);
    return Object.keys(changes).length > 0 ? endpoint : {};
  }

  const fields = (
    <>
      {model.baseUrl !== null && (
        <>
          <div className="field-row">
            <TextField label={t('Base URL')} placeholder={model.baseUrl} {...bind('baseUrl')} />
            <TextField
              label={t('Key variable')}
              placeholder={t('Optional: a variable’s name')}
              {...bind('apiKeyEnv')}
            />
          </div>
          {(model.headersEnv ?? model.otherEnvs) && (
            <TextField
              label={t('Headers variable')}
              hint={t('Optional. Its headers go to the base URL above.')}
              {...bind('headersEnv')}
            />
          )}
          <KeptSecrets
            model={{ ...model, baseUrl: endpoint.baseUrl, apiKeyEnv: endpoint.apiKeyEnv }}
            typed={secrets}
            mayFocus={Object.keys(changes).length === 0}
            onChange={setSecrets}
          />
        </>
      )}
      {searchKey.field}
    </>
  );
  return { fields, save };
}

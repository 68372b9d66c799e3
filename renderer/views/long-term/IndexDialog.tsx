import { type JSX, useState } from 'react';
import { formatUsd } from '../../../shared/base/format.ts';
import type { IndexEstimate, IndexState } from '../../../shared/memory/long-term.ts';
import { HeaderFields } from '../../dialogs/new-run/HeaderFields.tsx';
import { type Secrets, saveSecrets } from '../../dialogs/new-run/secrets.ts';
import { api } from '../../lib/api/client.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { storableAddress, useDraft, withoutStrayKeys } from '../../state/useDraft.ts';
import { Await } from '../../ui/Await.tsx';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { TextField } from '../../ui/Field.tsx';
import { Form } from '../../ui/Form.tsx';
import { Callout, InlineProblem } from '../../ui/States.tsx';
import { QUICKLY, refreshMemory } from './refreshing.ts';

const EXAMPLE_MODEL = 'nomic-embed-text';

export function IndexDialog(): JSX.Element {
  const fetched = useApi('GET /api/memory/index', {}, QUICKLY);
  return (
    <Dialog title={t('Embeddings')} width={560}>
      <Await fetched={fetched}>{(index) => <IndexForm index={index} />}</Await>
    </Dialog>
  );
}

function IndexForm({ index }: { index: IndexState }): JSX.Element {
  const { baseUrl = '', model = '', apiKeyEnv, headersEnv } = index.endpoint ?? {};
  const blank = { baseUrl, model, apiKeyEnv: apiKeyEnv ?? '' };
  const form = useDraft<typeof blank>({ name: 'index', storable: withoutStrayKeys }, blank);
  const typed = form.fields;
  const [estimated, setEstimated] = useState<{ of: string; estimate: IndexEstimate } | null>(null);
  const [secrets, setSecrets] = useState<Secrets>({});
  const [removing, setRemoving] = useState(false);
  const action = useAction();
  // An estimate holds only for what was typed when it was asked for.
  const estimate = estimated?.of === JSON.stringify(typed) ? estimated.estimate : null;
  const endpoint = {
    ...typed,
    apiKeyEnv: typed.apiKeyEnv.trim() || null,
    // The command can name this variable, and it is meant for the present address alone.
    headersEnv: typed.baseUrl.trim() === baseUrl ? headersEnv : undefined,
  };
  const address = URL.canParse(storableAddress(typed.baseUrl)) ? { model: 'chat:any', baseUrl: typed.baseUrl } : null;
  const embedded = t('{done, number} of {count, plural, one {# record} other {# records}} embedded', {
    done: index.embedded,
    count: index.records,
  });
  const field = (name: keyof typeof typed) => ({ ...form.bind(name), disabled: index.building });
  const change = (work: () => Promise<unknown>): Promise<void> =>
    action.run(async () => {
      setEstimated(null);
      setRemoving(false);
      await work();
      refreshMemory();
    });

  function askEstimate(): void {
    void action.run(async () =>
      setEstimated({ of: JSON.stringify(typed), estimate: await api('POST /api/memory/index/estimate', endpoint) }),
    );
  }

  async function build({ tokens }: IndexEstimate): Promise<void> {
    if (address) await saveSecrets(address, { ...secrets, ...(endpoint.apiKeyEnv && { key: '' }) });
    await api('POST /api/memory/index', { ...endpoint, tokens });
  }

  return (
    <Form onSubmit={askEstimate}>
      <div className="dialog-body">
        <p className="muted">
          {t(
            'Embeddings let a search find a record by its meaning. Building the index sends the text of every record to this OpenAI-compatible endpoint, and each semantic or hybrid search then sends its query.',
          )}
        </p>
        <TextField label={t('Base URL')} placeholder="http://localhost:11434/v1" {...field('baseUrl')} />
        <TextField label={t('Model')} placeholder={EXAMPLE_MODEL} {...field('model')} />
        <div className="field-row">
          <TextField
            label={t('Key variable')}
            placeholder={t('Optional')}
            hint={t('The MCP server can use only this.')}
            {...field('apiKeyEnv')}
          />
          <TextField
            label={t('API key')}
            type="password"
            placeholder={endpoint.apiKeyEnv ? t('Not needed') : t('Optional')}
            hint={t('Kept for this address, as a model’s key is.')}
            disabled={index.building || endpoint.apiKeyEnv !== null}
            value={secrets.key ?? ''}
            onChange={(key) => setSecrets({ ...secrets, key })}
          />
        </div>
        <HeaderFields
          address={address}
          takesWorkspace={false}
          typed={secrets}
          change={(part) => setSecrets({ ...secrets, ...part })}
        />
        {(index.endpoint || index.building) && (
          <label className="lt-progress muted">
            <span role="status">{index.building ? t('Building: {embedded}', { embedded }) : embedded}</span>
            <progress max={Math.max(index.records, 1)} value={index.embedded} />
          </label>
        )}
        {estimate && <Estimate estimate={estimate} />}
        {removing && (
          <Callout tone="warning" title={t('Remove the index?')}>
            {t('Search goes back to lexical, and a new index is paid for again. The records stay.')}
          </Callout>
        )}
        {action.problem ? (
          <InlineProblem problem={action.problem} />
        ) : (
          index.problem && !estimate && <InlineProblem problem={index.problem} />
        )}
      </div>
      <div className="dialog-footer">
        {index.endpoint && !index.building && (
          <Button
            variant={removing ? 'danger' : 'ghost'}
            onClick={() => (removing ? change(() => api('DELETE /api/memory/index', {})) : setRemoving(true))}
          >
            {removing ? t('Remove') : t('Remove the index…')}
          </Button>
        )}
        <span className="grow" />
        {index.building ? (
          <Button onClick={() => change(() => api('POST /api/memory/index/stop', {}))}>{t('Stop')}</Button>
        ) : (
          <>
            <Button
              type="submit"
              variant={estimate ? 'default' : 'primary'}
              busy={action.busy}
              disabled={!typed.baseUrl.trim() || !typed.model.trim()}
            >
              {t('Estimate')}
            </Button>
            <Button
              variant={estimate ? 'primary' : 'default'}
              disabled={!estimate}
              onClick={() => estimate && change(() => build(estimate))}
            >
              {t('Build the index')}
            </Button>
          </>
        )}
      </div>
    </Form>
  );
}

function Estimate({ estimate: { records, tokens, usd, replaces } }: { estimate: IndexEstimate }): JSX.Element {
  const price = usd === null ? t('at a price that is not known') : t('for about {cost}', { cost: formatUsd(usd) });
  return (
    <Callout
      alert
      tone={replaces ? 'warning' : 'neutral'}
      title={
        records === 0
          ? t('There is nothing new to embed.')
          : t(
              '{count, plural, one {# record} other {# records}}, about {tokens, plural, one {# token} other {# tokens}}, {price}.',
              { count: records, tokens, price },
            )
      }
    >
      {replaces && `${t('The present index is of another model, and will be replaced.')} `}
      {t('This estimate sent nothing.')}
    </Callout>
  );
}

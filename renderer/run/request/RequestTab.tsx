import { type JSX, useMemo } from 'react';
import { curlCommand, type KnownServer, withKnownVariables } from '../../../shared/cost/request/curl.ts';
import { partsOf } from '../../../shared/cost/request/outline.ts';
import { PART_NAMES } from '../../../shared/cost/request/parts.ts';
import type { ModelSpec } from '../../../shared/events/models.ts';
import { bodyOf, type Origin } from '../../../shared/events/request.ts';
import type { ForeignOrigin } from '../../../shared/events/sources.ts';
import { promptTokens } from '../../../shared/events/usage.ts';
import type { RecordedRequest, RunDigest } from '../../../shared/run/views.ts';
import { isStandalone } from '../../lib/api/standalone.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { allOf, sentences } from '../../lib/i18n/join.ts';
import { t } from '../../lib/i18n/t.ts';
import { runCommand } from '../../state/commands.ts';
import { usePreference } from '../../state/preferences.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Segmented } from '../../ui/Tabs.tsx';
import { Changes } from './Changes.tsx';
import { NoRequest } from './NoRequest.tsx';
import { NotRecorded } from './NotRecorded.tsx';
import { Parts } from './Parts.tsx';
import { RawBody } from './RawBody.tsx';
import { type TurnProps, usageOf, useRecordedRequest } from './useRecordedRequest.ts';
import './RequestTab.css';

const VIEWS = [
  { value: 'parts', label: t('Parts') },
  { value: 'changes', label: t('Changes') },
  { value: 'raw', label: t('Raw') },
] as const;

export const REQUEST_VIEW = 'request-view';
export type RequestView = (typeof VIEWS)[number]['value'];

/** What the model saw. */
export function RequestTab(props: TurnProps): JSX.Element {
  const { run } = props;
  const recorded = useRecordedRequest(props);
  const setup = useApi('GET /api/runs/:id/setup', { id: run.id });
  const providers = useApi('GET /api/app', isStandalone ? null : {}).data?.providers ?? [];
  if (!recorded.data || !setup.data || setup.loading) return <NoRequest fetches={[recorded, setup]} />;
  const { url, called } = recorded.data.request;
  const known: KnownServer[] = [
    ...(run.imported ? [] : [setup.data.model]),
    ...providers.map(({ baseUrl, keyEnv }) => ({ baseUrl, apiKeyEnv: keyEnv })),
  ];
  const model = withKnownVariables(url, (called ?? setup.data).model, known);
  const { foreign } = setup.data;
  return (
    <Request key={run.id} run={run} recorded={recorded.data} model={model} foreign={foreign} busy={recorded.loading} />
  );
}

interface RequestProps {
  run: RunDigest;
  recorded: RecordedRequest;
  model: ModelSpec;
  foreign: ForeignOrigin | undefined;
  busy: boolean;
}

function Request({ run, recorded, model, foreign, busy }: RequestProps): JSX.Element {
  const [preferred, setView] = usePreference<RequestView>(REQUEST_VIEW, 'parts');
  const { request, segments, previous, outcome } = recorded;
  const isExact = segments.length > 0;
  const view = isExact ? preferred : 'parts';
  const usage = usageOf(recorded);
  const parts = useMemo(() => partsOf(segments, promptTokens(usage)), [segments, usage]);
  const context = useApi(
    'GET /api/runs/:id/turns/:turn/context',
    view !== 'raw' && (isExact || outcome) ? { id: run.id, turn: request.turn, seq: request.seq } : null,
    { follows: 'events', until: ({ call }) => !call.estimated || call.usd !== null },
  );
  const kind =
    request.purpose === 'compaction'
      ? t('Compaction')
      : request.attempt > 1 && t('Attempt {attempt}', { attempt: request.attempt });

  if (!isExact && foreign && (!outcome || context.error?.code === 'not_found')) {
    return (
      <div className="sections">
        <NotRecorded origin={foreign}>{t('It was not answered, so no count tells what it held.')}</NotRecorded>
      </div>
    );
  }
  return (
    <div className="fill-column request" aria-busy={busy || context.loading}>
      {isExact ? (
        <div className="flex-row request-tools">
          <Segmented label={t('View of the request')} options={VIEWS} value={view} onChange={setView} />
          <span className="grow truncate faint">{kind}</span>
          <CopyButton text={() => bodyOf(segments)}>{t('Copy as JSON')}</CopyButton>
          {model.baseUrl && !request.rebuilt && (
            <CopyButton text={() => curlCommand(request, bodyOf(segments), model)}>{t('Copy as curl')}</CopyButton>
          )}
        </div>
      ) : (
        <div className="flex-row request-tools">
          <span className="grow truncate muted">
            {kind && `${kind} · `}
            {t('Worked out from the log')}
          </span>
          {!isStandalone && (
            <Button
              size="small"
              title={t('To see every byte, run the agent through the recording proxy.')}
              onClick={() => runCommand('recording')}
            >
              {t('Set up recording…')}
            </Button>
          )}
        </div>
      )}
      {request.rebuilt && <RebuiltNote kinds={request.rebuilt} />}
      {view === 'parts' &&
        (context.data ? (
          // While the next context loads, the last one stays, and these are not its parts.
          <Parts run={run} context={context.data} {...(context.data.call.seq === request.seq && { parts, usage })} />
        ) : (
          <NoRequest fetches={[context]} />
        ))}
      {view === 'changes' &&
        (context.data?.call.seq === request.seq ? (
          <Changes key={request.seq} runId={run.id} items={context.data.items} {...{ previous, parts, usage }} />
        ) : (
          <NoRequest fetches={[context]} />
        ))}
      {view === 'raw' && <RawBody recorded={recorded} />}
    </div>
  );
}

/** Says that a request was not seen on the wire, and which kinds of part came from other records. */
function RebuiltNote({ kinds }: { kinds: readonly Origin[] }): JSX.Element {
  const parts = allOf(kinds.map((kind) => fromEngine(PART_NAMES[kind])));
  return (
    <p className="request-rebuilt muted">
      <strong>{t('Rebuilt from the log.')}</strong>
      {sentences(
        kinds.length > 0
          ? t('Its {parts} parts come from the transcript; the rest is as the client logged it.', { parts })
          : t('Every part is as the client logged it.'),
        t('The billing line and metadata are not logged.'),
      )}
    </p>
  );
}

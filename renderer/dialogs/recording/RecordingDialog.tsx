import { type JSX, useState } from 'react';
import type { RecordingStatus } from '../../../shared/api/recording.ts';
import { DEFAULT_PORTS, type RecorderKind } from '../../../shared/recording/recorders.ts';
import { api } from '../../lib/api/client.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { usePreference } from '../../state/preferences.ts';
import { storableAddress, useDraft } from '../../state/useDraft.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { TextField } from '../../ui/Field.tsx';
import { Form } from '../../ui/Form.tsx';
import { InlineProblem } from '../../ui/States.tsx';
import { StatusDot } from '../../ui/Status.tsx';
import { Segmented } from '../../ui/Tabs.tsx';
import { Arrivals } from './Arrivals.tsx';
import { Connect } from './Connect.tsx';
import { showStatus, useRecording } from './status.ts';
import './recording.css';

const WORDING: Record<RecorderKind, { name: string; about: string }> = {
  proxy: {
    name: t('Proxy'),
    about: t(
      'Point an SDK’s base URL here. Each call goes on to the upstream unchanged, and becomes a turn with its exact request and cost. Keys pass through and are never stored.',
    ),
  },
  receiver: {
    name: t('OpenTelemetry receiver'),
    about: t(
      'Point an OTLP/HTTP exporter here. Spans in the GenAI, OpenInference or Vercel AI SDK vocabulary become runs. Nothing is sent on.',
    ),
  },
};

const UPSTREAMS = [
  'https://api.openai.com/v1',
  'https://api.anthropic.com',
  'https://generativelanguage.googleapis.com',
  'https://openrouter.ai/api/v1',
  'http://127.0.0.1:11434/v1',
];

export function RecordingDialog(): JSX.Element {
  const status = useRecording();
  const [kind, setKind] = useState<RecorderKind>(
    status.receiver?.listening && !status.proxy?.listening ? 'receiver' : 'proxy',
  );
  const options = (['proxy', 'receiver'] as const).map((value) => ({
    value,
    label: (
      <span className="recording-choice">
        {status[value]?.listening && <StatusDot status="running" />}
        {WORDING[value].name}
      </span>
    ),
  }));
  return (
    <Dialog title={t('Record another agent')} width={720}>
      <div className="recording-kinds">
        <Segmented<RecorderKind> label={t('Recorder')} options={options} value={kind} onChange={setKind} />
      </div>
      <RecorderForm key={kind} kind={kind} />
    </Dialog>
  );
}

function RecorderForm({ kind }: { kind: RecorderKind }): JSX.Element {
  const status = useRecording()[kind];
  const [last, saveLast] = usePreference(`recording-${kind}`, { upstream: '', port: String(DEFAULT_PORTS[kind]) });
  const form = useDraft<typeof last>(
    {
      name: `recording ${kind}`,
      storable: (typed) => ({ ...typed, upstream: storableAddress(typed.upstream ?? last.upstream) }),
    },
    last,
  );
  const { upstream, port } = form.fields;
  const action = useAction();

  async function start(): Promise<RecordingStatus> {
    const where = { port: Number(port) };
    const started = await (kind === 'proxy'
      ? api('POST /api/recording/proxy', { upstream, ...where })
      : api('POST /api/recording/receiver', where));
    // Only an address that was accepted is kept, since a refused one may hold a key.
    saveLast({ upstream: started[kind]?.upstream ?? '', port });
    form.discard();
    return started;
  }

  function submit(): void {
    if (!action.busy && !status?.listening) void action.run(async () => showStatus(await start()));
  }
  const stop = (): Promise<void> =>
    action.run(async () => showStatus(await api('DELETE /api/recording/:kind', { kind })));

  return (
    <Form onSubmit={submit} onChange={action.clear}>
      <div className="dialog-body">
        {status?.listening ? (
          <Connect kind={kind} status={status} />
        ) : (
          <>
            <p className="muted">{WORDING[kind].about}</p>
            <div className="recording-fields">
              {kind === 'proxy' && (
                <TextField
                  label={t('Upstream')}
                  hint={t('The base URL that the agent uses now.')}
                  placeholder={UPSTREAMS[0]}
                  suggestions={UPSTREAMS}
                  required
                  {...form.bind('upstream')}
                />
              )}
              <TextField
                label={t('Port')}
                hint={t('0 for a free one.')}
                type="number"
                min={0}
                max={65_535}
                required
                {...form.bind('port')}
              />
            </div>
          </>
        )}
        {action.problem && <InlineProblem problem={action.problem} />}
        {status && <Arrivals kind={kind} status={status} />}
      </div>
      <div className="dialog-footer">
        <span className="recording-reach faint">
          {status?.listening ? t('On until you stop it or quit.') : t('Only programs on this machine can reach it.')}
        </span>
        <Button onClick={closeDialog}>{t('Close')}</Button>
        {status?.listening ? (
          <Button busy={action.busy} onClick={stop}>
            {t('Stop')}
          </Button>
        ) : (
          <Button type="submit" variant="primary" busy={action.busy}>
            {t('Start')}
          </Button>
        )}
      </div>
    </Form>
  );
}

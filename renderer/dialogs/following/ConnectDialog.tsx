import { CircleCheck, CircleX } from 'lucide-react';
import { type JSX, useState } from 'react';
import type { ConnectionPlan, HookCheck } from '../../../shared/api/attach.ts';
import type { SessionSource } from '../../../shared/api/following.ts';
import { SOURCE_NAMES } from '../../../shared/events/sources.ts';
import { api } from '../../lib/api/client.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { DiffView } from '../../ui/DiffView.tsx';
import { InlineProblem, LoadingState } from '../../ui/States.tsx';
import { Segmented } from '../../ui/Tabs.tsx';
import './connect.css';

const CHOICES = (['claude-code', 'codex'] as const).map((value) => ({ value, label: SOURCE_NAMES[value] }));

export function ConnectDialog(): JSX.Element {
  const [client, setClient] = useState<SessionSource>('claude-code');
  const own = useApi('GET /api/command', {}).data?.line ?? 'throughline';
  const command = `${own} watch -- ${client === 'codex' ? 'codex' : 'claude'}`;
  return (
    <Dialog title={t('Connect an agent')} width={720}>
      <div className="dialog-body connect-choice">
        <Segmented<SessionSource> label={t('Agent')} options={CHOICES} value={client} onChange={setClient} />
        <h3>{t('For one session')}</h3>
        <p className="muted">{t('Run this in your project. It changes none of your files.')}</p>
        <div className="flex-row connect-command">
          <code>{command}</code>
          <CopyButton text={command} label={t('Copy command')} />
        </div>
      </div>
      <Connection key={client} client={client} />
    </Dialog>
  );
}

function Connection({ client }: { client: SessionSource }): JSX.Element {
  const connecting = useApi('GET /api/clients/:client/connection', { client });
  const undoing = useApi('GET /api/clients/:client/disconnection', { client });
  const [undo, setUndo] = useState(false);
  const [next, setNext] = useState<string[]>([]);
  const [check, setCheck] = useState<HookCheck>();
  const [change, test] = [useAction(), useAction()];
  const { data: plan, error } = undo ? undoing : connecting;
  const problem = change.problem ?? test.problem ?? error;
  const name = SOURCE_NAMES[client];
  const isConnected = !undo && plan?.changes.length === 0;

  async function apply({ digest }: ConnectionPlan): Promise<void> {
    setCheck(undefined);
    try {
      const route = undo ? 'PUT /api/clients/:client/disconnection' : 'PUT /api/clients/:client/connection';
      setNext(translated(await api(route, { client, digest })).next);
    } finally {
      connecting.reload();
      undoing.reload();
    }
    setUndo(false);
  }

  return (
    <>
      <div className="dialog-body connect-body">
        <h3>{t('For every session')}</h3>
        {!plan && !error && <LoadingState />}
        {plan && !isConnected && <Changes plan={plan} undo={undo} />}
        {isConnected && (!check || check.status === 'ok') && (
          <Verdict ok text={t('{name} is connected. Its new sessions appear in the list of runs.', { name })} />
        )}
        {check && !undo && <CheckVerdict check={check} />}
        {!check && !undo && next.map((step) => <p key={step}>{step}</p>)}
        {problem && <InlineProblem problem={problem} />}
      </div>
      <div className="dialog-footer">
        {!undo && undoing.data?.hasEntries && (
          <Button className="dialog-discard" onClick={() => setUndo(true)}>
            {t('Disconnect…')}
          </Button>
        )}
        <Button onClick={undo ? () => setUndo(false) : closeDialog}>{isConnected ? t('Done') : t('Cancel')}</Button>
        {isConnected ? (
          <Button
            variant="primary"
            busy={test.busy}
            onClick={() => test.run(async () => setCheck(await api('POST /api/clients/:client/check', { client })))}
          >
            {t('Test the hook')}
          </Button>
        ) : (
          <Button
            variant="primary"
            disabled={!plan}
            busy={change.busy}
            onClick={() => plan && change.run(() => apply(plan))}
          >
            {undo ? t('Disconnect {name}', { name }) : t('Connect {name}', { name })}
          </Button>
        )}
      </div>
    </>
  );
}

function Changes({ plan, undo }: { plan: ConnectionPlan; undo: boolean }): JSX.Element {
  return (
    <>
      <p className="muted">
        {undo
          ? t('These entries are removed. All else in the files stays as it is, and so do your runs.')
          : t(
              'With these entries, each new session gets the hook and the memory tools, and is copied into Throughline. All else in the files stays as it is.',
            )}
      </p>
      {plan.changes.map(({ path, before, after }) => (
        <section key={path} className="connect-file" aria-label={path}>
          <h4 className="mono">{path}</h4>
          <DiffView before={before} after={after} numbered={false} />
        </section>
      ))}
    </>
  );
}

function CheckVerdict({ check }: { check: HookCheck }): JSX.Element {
  const { status, message, fix } = translated(check);
  return <Verdict ok={status === 'ok'} text={[message, fix].join(' ')} />;
}

function Verdict({ ok, text }: { ok: boolean; text: string }): JSX.Element {
  return (
    <p className="connect-verdict" data-ok={ok} role="status">
      {ok ? <CircleCheck /> : <CircleX />}
      {text}
    </p>
  );
}

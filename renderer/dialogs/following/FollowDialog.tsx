import { type JSX, useState } from 'react';
import type { FollowingStatus } from '../../../shared/api/following.ts';
import { SOURCE_NAMES } from '../../../shared/events/sources.ts';
import { api } from '../../lib/api/client.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Facts } from '../../ui/Section.tsx';
import { InlineProblem, LoadingState } from '../../ui/States.tsx';
import { Warnings } from '../import/Warnings.tsx';
import { REFRESH_MS, SessionList } from './SessionList.tsx';
import './following.css';

export function FollowDialog(): JSX.Element {
  const { data: status, error, reload } = useApi('GET /api/following', {}, { refreshMs: REFRESH_MS });
  const action = useAction();
  const [isOffered, setOffered] = useState(false);
  const asks = status && (!status.allowed || (isOffered && status.unread.length > 0));
  const problem = action.problem ?? error;
  const allow = (allowed: boolean): Promise<void> =>
    action.run(() => api('PUT /api/following', { allowed }).then(reload));

  return (
    <Dialog title={t('Follow live')} width={asks === false ? 760 : 560}>
      <div className="dialog-body">
        {status ? asks ? <Consent {...status} /> : <SessionList /> : !error && <LoadingState />}
        {status && !asks && status.unread.length > 0 && (
          <p className="muted">
            {t('Not read yet: {names}.', { names: status.unread.map((source) => SOURCE_NAMES[source]).join(', ') })}{' '}
            <LinkButton onClick={() => setOffered(true)}>{t('See their folders…')}</LinkButton>
          </p>
        )}
        {status && <Warnings of={status} />}
        {problem && <InlineProblem problem={problem} />}
      </div>
      {asks === false && (
        <div className="dialog-footer">
          <p className="follow-remark muted">{t('Active sessions join the list of runs by themselves.')}</p>
          <Button busy={action.busy} onClick={() => allow(false)}>
            {t('Stop reading sessions')}
          </Button>
        </div>
      )}
      {asks && (
        <div className="dialog-footer">
          <Button onClick={status.allowed ? () => setOffered(false) : closeDialog}>{t('Not now')}</Button>
          <Button variant="primary" busy={action.busy} onClick={() => allow(true)}>
            {t('Allow reading')}
          </Button>
        </div>
      )}
    </Dialog>
  );
}

function Consent({ roots, unread }: FollowingStatus): JSX.Element {
  return (
    <>
      <p>{t('To list your agents’ sessions, and show the active ones as they work, Throughline needs to read:')}</p>
      <Facts facts={unread.map((source) => [SOURCE_NAMES[source], <code key="path">{roots[source]}</code>])} />
      <p className="muted">
        {t(
          'They hold your prompts, code and tool results. Active sessions, and those that you choose, are copied into Throughline’s data folder. Nothing in them is changed, and nothing leaves this machine. Your answer is remembered, and you can take it back here.',
        )}
      </p>
    </>
  );
}

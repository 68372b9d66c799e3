import { Check, Copy } from 'lucide-react';
import { type JSX, useState } from 'react';
import type { ReadyFork } from '../../../shared/api/branching.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { api } from '../../lib/api/client.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { useDraft } from '../../state/useDraft.ts';
import { Button } from '../../ui/Button.tsx';
import { copyText } from '../../ui/CopyButton.tsx';
import { TextField } from '../../ui/Field.tsx';
import { Form } from '../../ui/Form.tsx';
import { FormFooter } from '../../ui/FormDialog.tsx';
import { InlineProblem } from '../../ui/States.tsx';
import { FolderField } from '../new-run/FolderField.tsx';
import { Caveats } from './Caveats.tsx';
import { TurnAndPlan, type TurnDraft, turnIn } from './fork-fields.tsx';

interface SessionDraft extends Pick<TurnDraft, 'plans'> {
  message: string;
  workspace: string;
}

/** Another agent runs in a terminal, so this makes the fork and gives the command that starts it. */
export function SessionForkForm({ run, turn: opened }: { run: RunDigest; turn: number }): JSX.Element {
  const form = useDraft<SessionDraft>({ run: run.id, name: 'session fork' }, { plans: {}, message: '', workspace: '' });
  const { plans, message, workspace } = form.fields;
  const [turnText, setTurnText] = useState(String(opened));
  const [ready, setReady] = useState<ReadyFork | null>(null);
  const action = useAction();
  const turn = turnIn(run, turnText);
  const place = { id: run.id, ...(workspace.trim() && { workspace: workspace.trim() }) };
  const point = useApi('GET /api/runs/:id/fork', turn === null || ready ? null : { ...place, turn });
  const problem = point.error ?? action.problem;
  // The field stays while its text is being changed, and the answer is still to come.
  const [hasMoved, setHasMoved] = useState(workspace !== '');
  if (problem?.code === 'moved' && !hasMoved) setHasMoved(true);

  function change(part: Partial<TurnDraft>): void {
    if (part.turnText !== undefined) setTurnText(part.turnText);
    if (part.plans) form.change({ plans: part.plans });
  }

  function make(): void {
    if (turn === null || action.busy) return;
    void action.run(async () => {
      const changes = { plan: plans[turn], message: message.trim() || undefined };
      setReady(await api('POST /api/runs/:id/session-fork', { ...place, turn, ...changes }));
      form.discard();
    });
  }

  if (ready) return <Ready {...ready} />;
  return (
    <Form onSubmit={make}>
      <div className="dialog-body">
        <TurnAndPlan {...{ run, point, change }} draft={{ turnText, plans }} />
        <TextField
          label={t('Message')}
          placeholder={t('Optional: said to the model first')}
          {...form.bind('message')}
        />
        {hasMoved && <FolderField label={t('Where the project is now')} {...form.bind('workspace')} />}
        {point.data && <Caveats point={point.data} />}
      </div>
      <div className="stack new-run-answer">{problem && <InlineProblem problem={problem} />}</div>
      <FormFooter verb={t('Fork and Get Command')} draft={form} busy={action.busy} />
    </Form>
  );
}

function Ready({ workspace, command }: ReadyFork): JSX.Element {
  const [isCopied, setCopied] = useState(false);
  return (
    <>
      <div className="dialog-body">
        <p role="status">
          {t('The fork is ready. Run this in a terminal, and the new session appears under this one.')}
        </p>
        <pre className="mono fork-command">{command}</pre>
        <p className="faint wrap">{t('Its files are in {workspace}.', { workspace })}</p>
      </div>
      <div className="dialog-footer">
        <Button onClick={closeDialog}>{t('Done')}</Button>
        <Button
          variant="primary"
          icon={isCopied ? Check : Copy}
          autoFocus
          onClick={async () => setCopied(await copyText(command))}
        >
          {t('Copy command')}
        </Button>
      </div>
    </>
  );
}

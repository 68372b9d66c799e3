import { PlugZap } from 'lucide-react';
import { type JSX, useEffect, useRef } from 'react';
import type { AppInfo } from '../../../shared/api/routes.ts';
import { preview } from '../../../shared/base/format.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { binder } from '../../state/useDraft.ts';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { TextAreaField } from '../../ui/Field.tsx';
import { Form } from '../../ui/Form.tsx';
import { FormFooter } from '../../ui/FormDialog.tsx';
import { Callout, ErrorState, LoadingState } from '../../ui/States.tsx';
import { AccessFields } from './AccessFields.tsx';
import { AdvancedFields } from './AdvancedFields.tsx';
import { BudgetFields } from './BudgetFields.tsx';
import { DoctorChecks } from './DoctorChecks.tsx';
import { changeDraft } from './draft.ts';
import { FolderField } from './FolderField.tsx';
import { ModelFields } from './ModelFields.tsx';
import { StartProblem } from './Refusal.tsx';
import { useNewRun } from './useNewRun.ts';
import './NewRun.css';

export function NewRunDialog(): JSX.Element {
  const app = useApi('GET /api/app', {});
  return (
    <Dialog title={t('New Run')} width={620}>
      {app.data ? (
        <NewRunForm app={app.data} />
      ) : (
        <div className="new-run-waiting">
          {app.error ? <ErrorState problem={app.error} onRetry={app.reload} /> : <LoadingState />}
        </div>
      )}
    </Dialog>
  );
}

function NewRunForm({ app }: { app: AppInfo }): JSX.Element {
  const { form, errors, busy, attempts, problem, report, start, test, retry } = useNewRun(app);
  const draft = form.fields;
  const bind = binder(draft, changeDraft, errors);
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    body.current?.querySelector<HTMLElement>(attempts ? '[aria-invalid]' : 'textarea')?.focus();
  }, [attempts]);

  return (
    <Form onSubmit={() => start()}>
      <div ref={body} className="dialog-body">
        {draft.planFrom && <TemplateNote name={draft.planFrom.name} />}
        <TextAreaField
          label={t('Goal')}
          rows={3}
          placeholder={t('What should the agent find out or do?')}
          {...bind('goal')}
        />
        <FolderField
          label={t('Folder')}
          hint={t('The agent reads and writes files in this folder.')}
          {...bind('workspace')}
        />
        <ModelFields
          app={app}
          draft={draft}
          errors={errors}
          change={changeDraft}
          inherit={{
            label: t('As in the settings file'),
            hint: t('Where the file names no model, the run uses {defaultModel}.', { defaultModel: app.defaultModel }),
          }}
        />
        <BudgetFields draft={draft} errors={errors} />
        <AccessFields access={draft.access} errors={errors} />
        <AdvancedFields draft={draft} />
      </div>
      {/* Outside the scrolling body, so that an answer is always in view. */}
      <div className="stack new-run-answer" aria-live="polite">
        {problem && <StartProblem problem={problem} workspace={draft.workspace} onTrusted={retry} onAnswer={start} />}
        {report && <DoctorChecks report={report} />}
      </div>
      <FormFooter verb={t('Start Run')} draft={form} busy={busy === 'start'} disabled={busy === 'test'}>
        <Button
          icon={PlugZap}
          className="dialog-discard"
          busy={busy === 'test'}
          disabled={busy === 'start'}
          onClick={test}
        >
          {t('Test Connection')}
        </Button>
      </FormFooter>
    </Form>
  );
}

function TemplateNote({ name }: { name: string }): JSX.Element {
  return (
    <Callout title={t('Starts from the plan of “{name}”', { name: preview(name, 120) })}>
      <p>
        {t('Its phases and items are copied under the new goal, with boxes and statuses cleared.')}{' '}
        <LinkButton onClick={() => changeDraft({ planFrom: undefined })}>{t('Use a blank plan')}</LinkButton>
      </p>
    </Callout>
  );
}

import { ChevronRight } from 'lucide-react';
import { type JSX, useEffect, useRef, useState } from 'react';
import type { AppInfo } from '../../../shared/api/routes.ts';
import { sessionClientOf } from '../../../shared/run/session-client.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { api } from '../../lib/api/client.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { showRun } from '../../state/run-actions.ts';
import { binder, useDraft } from '../../state/useDraft.ts';
import { Await } from '../../ui/Await.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { TextField } from '../../ui/Field.tsx';
import { Form } from '../../ui/Form.tsx';
import { FormFooter } from '../../ui/FormDialog.tsx';
import { Callout, InlineProblem } from '../../ui/States.tsx';
import { PolicyFields } from '../new-run/AdvancedFields.tsx';
import { budgetErrors, budgetOf } from '../new-run/budget.ts';
import {
  blankDraft,
  INHERIT,
  modelOf,
  type NewRunForm,
  targetErrors,
  targetOf,
  withoutKeys,
} from '../new-run/draft.ts';
import { FolderField } from '../new-run/FolderField.tsx';
import { ModelFields } from '../new-run/ModelFields.tsx';
import { type Secrets, saveSecrets } from '../new-run/secrets.ts';
import { UnpricedQuestion } from '../new-run/UnpricedQuestion.tsx';
import { Caveats } from './Caveats.tsx';
import { type Correction, CorrectionFields } from './CorrectionFields.tsx';
import { TurnAndPlan, type TurnDraft, turnIn } from './fork-fields.tsx';
import { addressOf, KeptSecrets } from './KeptSecrets.tsx';
import { SessionForkForm } from './SessionForkForm.tsx';
import { useSearchKey } from './useSearchKey.tsx';
import './branching.css';

interface ForkProps {
  run: RunDigest;
  turn: number;
  /** The `seq` of a tool result to open for correction. */
  correcting?: number | undefined;
  /** Starts from what a rollback made after `turn` left. */
  withRollback?: boolean;
}

interface ForkDraft extends NewRunForm, TurnDraft {
  message: string;
  correction: Correction | null;
}

export function ForkDialog(props: ForkProps): JSX.Element {
  const app = useApi('GET /api/app', {});
  return (
    <Dialog title={t('Fork this run')} width={680}>
      {sessionClientOf(props.run) ? (
        <SessionForkForm {...props} />
      ) : (
        <Await fetched={app}>{(info) => <ForkForm {...props} app={info} />}</Await>
      )}
    </Dialog>
  );
}

function ForkForm(props: ForkProps & { app: AppInfo }): JSX.Element {
  const { run, app, correcting } = props;
  const form = useDraft<ForkDraft>(
    { run: run.id, name: draftName(props), storable: withoutKeys },
    {
      ...blankDraft(app, null),
      ...(!run.imported && { provider: INHERIT }),
      turnText: String(props.turn),
      plans: {},
      message: '',
      correction: correcting ? { result: correcting, text: null } : null,
    },
  );
  const draft = form.fields;
  const { turnText, plans, message, correction } = draft;
  const [firstTurnText] = useState(turnText);
  const [submitted, setSubmitted] = useState(false);
  const action = useAction();
  // The turn is kept with any change, so that the draft opens at the turn that it was written for.
  const change = (part: Partial<ForkDraft>): void => form.change({ turnText, ...part });

  const turn = turnIn(run, turnText);
  const place = { id: run.id, ...(props.withRollback && turn === props.turn && { withRollback: true }) };
  const point = useApi('GET /api/runs/:id/fork', turn === null ? null : { ...place, turn });
  const faults = {
    ...targetErrors(run.imported ? draft : { ...draft, workspace: run.workspace }),
    ...budgetErrors(draft),
  };
  const errors = submitted ? faults : {};
  const bind = binder(draft, change, errors);
  const problem = action.problem ?? point.error;
  const [ownSecrets, setOwnSecrets] = useState<Secrets>({});
  const setup = useApi('GET /api/runs/:id/setup', run.imported ? null : { id: run.id }).data;
  const ownModel = draft.provider === INHERIT ? setup?.model : undefined;
  const searchKey = useSearchKey(setup);

  // The fix of a failure, or of a missing key, is in the folded section.
  const settings = useRef<HTMLDetailsElement>(null);
  const needsSettings = run.status === 'failed' || problem?.code === 'missing_key';
  useEffect(() => {
    if (!needsSettings || !settings.current) return;
    settings.current.open = true;
    settings.current.scrollIntoView({ block: 'nearest' });
  }, [needsSettings]);

  function fork(allowUnpriced?: boolean): void {
    setSubmitted(true);
    if (turn === null || action.busy || Object.keys(faults).length > 0) return;
    void action.run(async () => {
      const { memory, ...target } = targetOf(draft);
      await saveSecrets(target, modelOf(draft));
      if (ownModel) await saveSecrets(addressOf(ownModel), ownSecrets);
      await searchKey.save();
      const corrections = correction?.text == null ? [] : [{ result: correction.result, text: correction.text }];
      const changes = { plan: plans[turn], message: message.trim() || undefined, corrections, allowUnpriced };
      showRun(await api('POST /api/runs/:id/fork', { ...place, turn, ...target, ...budgetOf(draft), ...changes }));
      closeDialog();
      form.discard();
    });
  }

  const model = (
    <ModelFields
      {...{ app, draft, errors, change }}
      inherit={run.imported ? null : { label: t('As in this run: {model}', { model: run.model }) }}
    />
  );
  return (
    <Form onSubmit={() => fork()}>
      <div className="dialog-body">
        {turnText === firstTurnText && turnText !== String(props.turn) && (
          <Callout title={t('This is your draft of a fork after turn {turn}.', { turn: turnText })}>
            {t('Discard it to start from turn {turn}.', { turn: props.turn })}
          </Callout>
        )}
        <TurnAndPlan {...{ run, draft, point, change }} isAside={correcting !== undefined} />
        <CorrectionFields runId={run.id} results={point.data?.results ?? []} {...bind('correction')} />
        {run.imported && (
          <>
            <FolderField
              label={t('Folder')}
              hint={t('An imported run’s own folder and model are never used.')}
              {...bind('workspace')}
            />
            {model}
          </>
        )}
        <details className="new-run-advanced" ref={settings}>
          <summary>
            <ChevronRight />
            {t('Model, settings and message')}
          </summary>
          <div>
            {!run.imported && model}
            {ownModel?.baseUrl && <KeptSecrets model={ownModel} typed={ownSecrets} onChange={setOwnSecrets} />}
            {searchKey.field}
            <PolicyFields draft={draft} change={change} inherited={t('As in this run')} />
            <div className="field-row">
              <TextField
                label={t('Turns after the fork')}
                inputMode="numeric"
                placeholder={t('As in this run')}
                {...bind('maxTurns')}
              />
              <TextField
                label={t('Cost budget in dollars')}
                inputMode="decimal"
                placeholder={t('As in this run')}
                {...bind('maxCostUsd')}
              />
            </div>
            <TextField
              label={t('Settings file')}
              placeholder={t('Optional: laid over this run’s settings')}
              {...bind('config')}
            />
            <TextField label={t('Message')} placeholder={t('Optional: said to the model first')} {...bind('message')} />
          </div>
        </details>
        {point.data && <Caveats point={point.data} />}
      </div>
      <div className="stack new-run-answer">
        {problem?.code === 'unpriced_budget' ? (
          <UnpricedQuestion problem={problem} onGoOn={() => fork(true)} />
        ) : (
          problem && <InlineProblem problem={problem} />
        )}
      </div>
      <FormFooter verb={t('Fork and Run')} draft={form} busy={action.busy} />
    </Form>
  );
}

/** One for a run, whose latest turn moves on. A fork that is opened for a purpose has its own. */
function draftName({ correcting, withRollback, turn }: ForkProps): string {
  if (correcting) return `fork correcting ${correcting}`;
  return withRollback ? `fork with the rollback after ${turn}` : 'fork';
}

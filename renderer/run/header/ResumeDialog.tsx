import { type JSX, useState } from 'react';
import { formatCount, formatUsd } from '../../../shared/base/format.ts';
import { hasKnownCost } from '../../../shared/run/budget.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { budgetErrors, budgetOf } from '../../dialogs/new-run/budget.ts';
import { api } from '../../lib/api/client.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { rememberRun } from '../../state/runs.ts';
import { followLive } from '../../state/selection.ts';
import { useDraft } from '../../state/useDraft.ts';
import { useSteering } from '../../state/useSteering.ts';
import { TextAreaField, TextField } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { RaisedBudget } from '../../ui/RaisedBudget.tsx';
import { formatCost } from '../../ui/run-wording.ts';
import { Callout } from '../../ui/States.tsx';
import { useConnectionFields } from './useConnectionFields.tsx';

export function ResumeDialog({ run }: { run: RunDigest }): JSX.Element {
  const form = useDraft({ run: run.id, name: 'resume' }, { maxTurns: '', maxCostUsd: '', message: '' });
  const { message, ...budget } = form.fields;
  const [submitted, setSubmitted] = useState(false);
  const setup = useApi('GET /api/runs/:id/setup', { id: run.id }).data;
  const connection = useConnectionFields(setup);
  const queued = useSteering(run).pending.length;
  const failure = run.status === 'failed' && run.ending && translated(run.ending);
  // A failure or a restart is the likely reason to need them.
  const connectionLeads = run.status === 'failed' || run.status === 'interrupted';
  const unpriced = setup !== undefined && !hasKnownCost(setup);
  const isValid = Object.keys(budgetErrors(budget)).length === 0;
  const errors = submitted ? budgetErrors(budget) : {};

  async function resume(): Promise<boolean> {
    setSubmitted(true);
    if (!isValid) return false;
    const endpoint = await connection.save();
    const resumption = { id: run.id, ...budgetOf(budget), ...endpoint, message: message.trim() || undefined };
    rememberRun(await api('POST /api/runs/:id/resume', resumption));
    followLive();
    return true;
  }

  return (
    <FormDialog title={t('Resume this run')} verb={t('Resume')} draft={form} submit={resume}>
      {failure && (
        <Callout tone="danger" title={failure.message}>
          {failure.fix}
        </Callout>
      )}
      <p className="muted">
        {t(
          'The agent goes on after {count, plural, one {# turn} other {# turns}}, with its files as they are now. If you give no amount, a budget that is spent is granted once more.',
          { count: run.turns },
        )}
      </p>
      {connectionLeads && connection.fields}
      <div className="field-row">
        <TextField
          label={t('More turns')}
          inputMode="numeric"
          hint={t('Used {used} of {limit}.', {
            used: formatCount(run.turns),
            limit: formatCount(run.budget.maxTurns),
          })}
          error={errors.maxTurns}
          {...form.bind('maxTurns')}
        />
        <TextField
          label={t('More dollars')}
          inputMode="decimal"
          disabled={unpriced}
          hint={unpriced ? t('The model has no price, so only turns limit this run.') : describeSpending(run)}
          error={errors.maxCostUsd}
          {...form.bind('maxCostUsd')}
        />
      </div>
      {isValid && <RaisedBudget run={run} extra={budgetOf(budget)} />}
      <TextAreaField
        label={t('Message (optional)')}
        hint={
          queued > 0 &&
          t('It follows {count, plural, one {the message that is} other {the # messages that are}} queued.', {
            count: queued,
          })
        }
        rows={3}
        {...form.bind('message')}
      />
      {!connectionLeads && connection.fields}
    </FormDialog>
  );
}

function describeSpending(run: RunDigest): string {
  const { cost } = run;
  const { maxCostUsd } = run.budget;
  const used = formatCost(run);
  if (maxCostUsd === null) {
    return cost.usd === null ? t('Cost unknown, with no limit.') : t('Used {used}, with no limit.', { used });
  }
  const limit = formatUsd(maxCostUsd);
  return cost.usd === null
    ? t('Cost unknown, with a limit of {limit}.', { limit })
    : t('Used {used} of {limit}.', { used, limit });
}

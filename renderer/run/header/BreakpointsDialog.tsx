import { type JSX, type ReactNode, useState } from 'react';
import type { BreakpointStatus } from '../../../shared/api/steering.ts';
import { formatUsd } from '../../../shared/base/format.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { api } from '../../lib/api/client.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { TextField } from '../../ui/Field.tsx';
import { DialogForm } from '../../ui/FormDialog.tsx';
import { InlineProblem } from '../../ui/States.tsx';

export function BreakpointsDialog({ run: { id } }: { run: RunDigest }): JSX.Element {
  const { data, error } = useApi('GET /api/runs/:id/breakpoints', { id });
  return (
    <Dialog title={t('Breakpoints')} width={480}>
      {data && <Fields key={JSON.stringify(data.set)} id={id} status={data} />}
      {error && <InlineProblem problem={error} />}
    </Dialog>
  );
}

function Fields({ id, status: { set, usd, context } }: { id: string; status: BreakpointStatus }): JSX.Element {
  const [typed, setTyped] = useState({ cost: String(set.cost ?? ''), context: String(set.context ?? '') });
  const [loop, setLoop] = useState(set.loop);
  const [plan, setPlan] = useState(set.plan);
  const [submitted, setSubmitted] = useState(false);
  const [cost, share] = [amountIn(typed.cost), amountIn(typed.context)];
  const badCost = cost !== undefined && !(cost > 0 && Number.isFinite(cost));
  const badShare = share !== undefined && !(share >= 1 && share <= 100);

  async function save(): Promise<boolean> {
    setSubmitted(true);
    if (badCost || badShare) return false;
    await api('PUT /api/runs/:id/breakpoints', { id, set: { cost, context: share, loop, plan } });
    return true;
  }

  return (
    <DialogForm verb={t('Save')} submit={save}>
      <p className="muted">{t('The run pauses before its next model call. An empty field is off.')}</p>
      <div className="field-row">
        <TextField
          label={t('At a cost, in dollars')}
          inputMode="decimal"
          hint={usd === null ? t('No cost is known yet.') : t('{usd} so far.', { usd: formatUsd(usd) })}
          error={submitted && badCost ? t('Give an amount above zero, such as 0.50.') : undefined}
          value={typed.cost}
          onChange={(text) => setTyped({ ...typed, cost: text })}
        />
        <TextField
          label={t('At a % of the context window')}
          inputMode="decimal"
          hint={
            context === null ? t('Its share is not known yet.') : t('{percent}% now.', { percent: Math.floor(context) })
          }
          error={submitted && badShare ? t('Give a number from 1 to 100.') : undefined}
          value={typed.context}
          onChange={(text) => setTyped({ ...typed, context: text })}
        />
      </div>
      <Switch on={loop} onChange={setLoop}>
        {t('At a loop or a streak of failures')}
      </Switch>
      <Switch on={plan} onChange={setPlan}>
        {t('When the plan changes, unless you changed it here')}
      </Switch>
    </DialogForm>
  );
}

function Switch(props: { on?: true; onChange(on: true | undefined): void; children: ReactNode }): JSX.Element {
  return (
    <label className="flex-row breakpoint-switch">
      <input
        type="checkbox"
        checked={props.on ?? false}
        onChange={({ target }) => props.onChange(target.checked || undefined)}
      />
      {props.children}
    </label>
  );
}

function amountIn(typed: string): number | undefined {
  return typed.trim() ? Number(typed.trim().replace(/^\$|%$/g, '')) : undefined;
}

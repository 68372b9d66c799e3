import { type JSX, useState } from 'react';
import type { PolicyEstimate, ReplayDifference, ReplayReport, WhatIfReport } from '../../../shared/api/branching.ts';
import { formatCount } from '../../../shared/base/format.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { api } from '../../lib/api/client.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { selectEvent } from '../../state/selection.ts';
import { useDraft } from '../../state/useDraft.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { ColumnHeads } from '../../ui/ColumnHeads.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { DiffView } from '../../ui/DiffView.tsx';
import { SelectField, TextField } from '../../ui/Field.tsx';
import { Form } from '../../ui/Form.tsx';
import { formatPrice } from '../../ui/run-wording.ts';
import { Section } from '../../ui/Section.tsx';
import { Callout, InlineProblem, LoadingState } from '../../ui/States.tsx';
import './branching.css';

const RECITATIONS = {
  same: { label: t('As in this run'), hook: {} },
  full: { label: t('In full, at the end'), hook: { enabled: true, inject_position: 'end', unchanged_plan: 'full' } },
  short: {
    label: t('Short while unchanged'),
    hook: { enabled: true, inject_position: 'end', unchanged_plan: 'short' },
  },
  system: { label: t('In the system prompt'), hook: { enabled: true, inject_position: 'system' } },
  off: { label: t('Off'), hook: { enabled: false } },
};
const CLEARINGS = { same: t('As in this run'), break_even: t('Break-even'), threshold: t('Threshold'), off: t('Off') };

const FIGURES: [label: string, valueOf: (estimate: PolicyEstimate) => number | null, format: typeof formatPrice][] = [
  [t('Cost'), ({ usd }) => usd, formatPrice],
  [t('Prompt tokens'), ({ promptTokens }) => promptTokens, formatCount],
  [t('Read from the cache'), ({ cacheReadTokens }) => cacheReadTokens, formatCount],
  [t('Spent on recitation'), ({ recitationTokens }) => recitationTokens, formatCount],
  [t('Largest prompt'), ({ largestPrompt }) => largestPrompt, formatCount],
  [t('Clearings'), ({ clearings }) => clearings, formatCount],
];

export function ReplayDialog({ run }: { run: RunDigest }): JSX.Element {
  const replay = useApi('POST /api/runs/:id/replay', { id: run.id });
  const [recitation, setRecitation] = useState<keyof typeof RECITATIONS>('same');
  const [mode, setMode] = useState('same');
  const form = useDraft({ run: run.id, name: 'replay' }, { config: '' });
  const { config } = form.fields;
  const [outcome, setOutcome] = useState<WhatIfReport | null>(null);
  const action = useAction();

  function estimate(): void {
    setOutcome(null);
    const policies = { recitation_hook: RECITATIONS[recitation].hook, clearing: mode === 'same' ? {} : { mode } };
    const change = { config: config.trim() || undefined, settings: { context_engineering: policies } };
    void action.run(async () => setOutcome(await api('POST /api/runs/:id/what-if', { id: run.id, ...change })));
  }

  return (
    <Dialog title={t('Replay')} width={640}>
      <Form onSubmit={estimate}>
        <div className="dialog-body">
          <p className="muted">
            {t(
              'The real loop runs again on the recorded replies, results and edits. Nothing is sent, written or billed.',
            )}
          </p>
          {replay.error && <InlineProblem problem={replay.error} />}
          {replay.data ? <Verdict report={replay.data} /> : !replay.error && <LoadingState label={t('Replaying…')} />}
          <Section title={t('Try another policy')}>
            <div className="field-row">
              <SelectField<typeof recitation>
                label={t('Recitation')}
                options={Object.entries(RECITATIONS).map(([value, { label }]) => ({
                  value: value as typeof recitation,
                  label,
                }))}
                value={recitation}
                onChange={setRecitation}
              />
              <SelectField
                label={t('Clearing')}
                options={Object.entries(CLEARINGS).map(([value, label]) => ({ value, label }))}
                value={mode}
                onChange={setMode}
              />
              <TextField label={t('Settings file')} placeholder={t('Optional')} {...form.bind('config')} />
            </div>
          </Section>
          {action.problem && <InlineProblem problem={action.problem} />}
          {outcome && <Estimate report={outcome} simulated={run.simulated} />}
        </div>
        <div className="dialog-footer">
          <Button onClick={closeDialog}>{t('Done')}</Button>
          <Button type="submit" variant="primary" busy={action.busy}>
            {t('Estimate')}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

function Verdict({ report }: { report: ReplayReport }): JSX.Element {
  const { firstDifference, requests, notes } = translated(report);
  if (!firstDifference) {
    return (
      <Callout
        tone="success"
        title={t('Identical: {count, plural, one {# request} other {# requests}}, byte for byte', { count: requests })}
      >
        {notes.join(' ')}
      </Callout>
    );
  }
  return (
    <Callout tone="warning" title={t('The replay departs from the recording')}>
      <Difference difference={firstDifference} />
      {notes.join(' ')}
    </Callout>
  );
}

function Difference({ difference }: { difference: ReplayDifference }): JSX.Element {
  const { message, turn, recorded, replayed } = translated(difference);
  function show(): void {
    selectEvent(difference, 'request');
    closeDialog();
  }
  return (
    <>
      <p>
        {message} <LinkButton onClick={show}>{t('Go to turn {turn}', { turn })}</LinkButton>
      </p>
      {recorded !== null && <DiffView before={`…${recorded}…\n`} after={`…${replayed}…\n`} />}
    </>
  );
}

function Estimate({ report, simulated }: { report: WhatIfReport; simulated: boolean }): JSX.Element {
  const { baseline, alternative, recordedUsd } = report.estimate;
  const badge = <Badge>{simulated ? t('Estimate, simulated') : t('Estimate')}</Badge>;
  return (
    <>
      <table className="figure-table num">
        <ColumnHeads names={[badge, t('As run'), t('Other policy'), t('Change')]} />
        <tbody>
          {FIGURES.map(([label, figure, format]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td>{format(figure(baseline))}</td>
              <td>{format(figure(alternative))}</td>
              <td className="muted">{changeOf(figure(baseline), figure(alternative))}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {report.firstDifference ? (
        <Difference difference={report.firstDifference} />
      ) : (
        <p>{t('It would have sent the same bytes.')}</p>
      )}
      <p className="faint">
        {translated(report).notes.join(' ')} {t('The recorded cost is {cost}.', { cost: formatPrice(recordedUsd) })}
      </p>
    </>
  );
}

function changeOf(before: number | null, after: number | null): string {
  if (!before || after === null || after === before) return '';
  return `${after > before ? '+' : '−'}${Math.abs((after / before - 1) * 100).toFixed(1)}%`;
}

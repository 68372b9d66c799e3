import type { JSX } from 'react';
import { preview } from '../../../shared/base/format.ts';
import { type ImportResult, totalsOf } from '../../../shared/run/import-result.ts';
import { t } from '../../lib/i18n/t.ts';
import { selectRun } from '../../state/selection.ts';
import { Button } from '../../ui/Button.tsx';
import { formatCost } from '../../ui/run-wording.ts';
import { Callout } from '../../ui/States.tsx';
import { StatusDot } from '../../ui/Status.tsx';
import { bringBack, dismissImport, useImport } from './importing.tsx';
import { Warnings } from './Warnings.tsx';

const LISTED_RUNS = 200;

export function ImportOutcome({
  result: { runs, added, deleted, cancelled, ...notices },
}: {
  result: ImportResult;
}): JSX.Element {
  const isAdded = new Set(added);
  const totals = totalsOf(runs.filter(({ id }) => isAdded.has(id)));
  const known = runs.length - added.length;
  const counts = { count: added.length, turns: totals.turns, calls: totals.toolCalls };
  function open(id: string): void {
    selectRun(id);
    dismissImport();
  }
  return (
    <>
      <div className="dialog-body">
        {cancelled && (
          <Callout title={t('Cancelled.')}>
            {t('What was read is kept. Import the same files again for the rest.')}
          </Callout>
        )}
        <p role="status">
          {added.length > 0
            ? t(
                'Imported {count, plural, one {# run} other {# runs}}, with {turns, plural, one {# turn} other {# turns}} and {calls, plural, one {# tool call} other {# tool calls}}.',
                counts,
              )
            : known === 0 && t('No runs were imported.')}{' '}
          {known > 0 && t('{count, plural, one {# run was} other {# runs were}} already here.', { count: known })}
        </p>
        {deleted.length > 0 && (
          <p className="flex-row import-deleted">
            <span className="muted">
              {t('Left out {count, plural, one {# run} other {# runs}} that you deleted.', { count: deleted.length })}
            </span>
            <Button onClick={() => void bringBack()}>{t('Bring back')}</Button>
          </p>
        )}
        {runs.length > 0 && (
          <ul className="plain-list import-runs" aria-label={t('Imported runs')}>
            {runs.slice(0, LISTED_RUNS).map((run) => (
              <li key={run.id}>
                <button type="button" className="choice flex-row" onClick={() => open(run.id)}>
                  <StatusDot status={run.status} />
                  <span className="truncate">{preview(run.title ?? run.goal, 200)}</span>
                  <span className="num faint">
                    {t('{count, plural, one {# turn} other {# turns}}', { count: run.turns })} · {formatCost(run)}
                    {run.simulated && ` ${t('simulated')}`}
                  </span>
                </button>
              </li>
            ))}
            {runs.length > LISTED_RUNS && <li className="faint">{t('The rest are in the list of runs.')}</li>}
          </ul>
        )}
        <Warnings of={notices} />
      </div>
      <div className="dialog-footer">
        <Button onClick={() => useImport.setState({ result: null })}>{t('Import more…')}</Button>
        <Button variant="primary" autoFocus onClick={dismissImport}>
          {t('Done')}
        </Button>
      </div>
    </>
  );
}

import type { JSX } from 'react';
import type { ExperimentReport } from '../../../shared/experiments/types.ts';
import { armIndex, armLabel, formatValue } from '../../../shared/experiments/wording.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { rich, t } from '../../lib/i18n/t.ts';
import { selectRun } from '../../state/selection.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { ColumnHeads } from '../../ui/ColumnHeads.tsx';
import { formatPrice } from '../../ui/run-wording.ts';
import { Section } from '../../ui/Section.tsx';
import { STATUS_LABELS } from '../../ui/Status.tsx';
import { ArmKey } from './ArmKey.tsx';

export function Trials({ report: { trials, arms, folder, spent } }: { report: ExperimentReport }): JSX.Element {
  return (
    <Section title={t('Runs')}>
      <table className="experiment-table experiment-trials" aria-label={t('Runs of the experiment')}>
        <ColumnHeads names={[t('Run'), t('Status'), t('Right'), t('Turns'), t('Cost')]} />
        <tbody>
          {trials.map((trial) => {
            const { run, status, message, turns, usd, values, memoryDir, repeat } = translated(trial);
            const name = `${armLabel(trial, arms)} · ${repeat}`;
            return (
              <tr key={memoryDir}>
                <th scope="row">
                  <ArmKey arm={armIndex(trial, arms)} />{' '}
                  {run ? <LinkButton onClick={() => selectRun(run)}>{name}</LinkButton> : name}
                </th>
                <td data-status={status}>
                  {status === 'waiting' ? t('Waiting') : STATUS_LABELS[status]}
                  {message && <small>{message}</small>}
                </td>
                <td className="num">
                  {typeof values?.answers === 'number' ? formatValue(values.answers, 'share') : '–'}
                </td>
                <td className="num">{run ? turns : '–'}</td>
                <td className="num">{run && turns > 0 ? formatPrice(usd) : '–'}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {spent.probesUsd !== null && (
        <p className="faint-note experiment-note">{t('These costs include the probes, which Results leaves out.')}</p>
      )}
      <p className="faint-note experiment-note">
        {rich('Memory files are archived by model in {folder}', { folder: <code>{folder}</code> })}
      </p>
    </Section>
  );
}

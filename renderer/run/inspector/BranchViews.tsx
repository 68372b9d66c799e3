import type { JSX } from 'react';
import { preview } from '../../../shared/base/format.ts';
import type { CheckpointReason, RunEvent } from '../../../shared/events/events.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { RollbackAction } from '../../dialogs/branching/BranchActions.tsx';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { useRun } from '../../state/runs.ts';
import { selectRun } from '../../state/selection.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { Facts } from '../../ui/Section.tsx';
import { Sheet, TextSection, TurnLink } from '../../ui/Sheet.tsx';
import { Setup } from './Setup.tsx';

const REASONS: Record<CheckpointReason, string> = {
  start: t('The run began'),
  phase: t('A phase was completed'),
  output: t('Enough output tokens had been written since the last one'),
  request: t('It was asked for'),
  rollback: t('A rollback followed, and this undoes it'),
};

export function ForkView({ event }: { event: RunEvent<'run_forked'> }): JSX.Element {
  const parent = useRun(event.from);
  const from = parent && (
    <LinkButton onClick={() => selectRun(parent.id)}>{parent.title ?? preview(parent.goal, 60)}</LinkButton>
  );
  return (
    <Sheet title={t('Forked')} note={t('after turn {turn}', { turn: event.turn })} time={event.time}>
      <Facts facts={[[t('From'), from ?? t('{id}, which is not in this data folder', { id: event.from })]]} />
      {event.corrections.map(({ result, text }) => (
        <TextSection key={result} title={t('Corrected result')} text={text} />
      ))}
      <Setup setup={event.setup} budget={event.budget} />
    </Sheet>
  );
}

export function CheckpointView({ run, event }: { run: RunDigest; event: RunEvent<'checkpoint'> }): JSX.Element {
  return (
    <Sheet title={t('Checkpoint')} note={translated(event).label} time={event.time}>
      <Facts facts={[[t('Why'), REASONS[event.reason]]]} />
      <RollbackAction run={run} to={event.seq} turn={event.turn} />
    </Sheet>
  );
}

export function RollbackView({ event }: { event: RunEvent<'rollback'> }): JSX.Element {
  const target = <TurnLink turn={event.toTurn} seq={event.to} />;
  return (
    <Sheet title={t('Rolled back')} note={event.label} time={event.time}>
      <Facts
        facts={[
          [t('Back to'), target],
          [t('Files restored'), event.restored.join(', ') || t('None')],
          [t('Files left as they were'), event.kept.join(', ') || null],
        ]}
      />
    </Sheet>
  );
}

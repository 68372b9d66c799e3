import type { JSX } from 'react';
import { t } from '../../lib/i18n/t.ts';
import { runCommand } from '../../state/commands.ts';
import { StatusDot } from '../../ui/Status.tsx';
import { useRecording } from './status.ts';
import './recording.css';

/** Under the list of runs while a recorder is on, so that neither it nor a fault goes unnoticed. */
export function RecordingNote(): JSX.Element | null {
  const { proxy, receiver } = useRecording();
  const listening = [proxy, receiver].flatMap((status) => (status?.listening ? [status] : []));
  if (listening.length === 0) return null;
  const faults = listening.flatMap((status) => status.faults).reduce((sum, { count }) => sum + count, 0);
  return (
    <button type="button" className="choice flex-row recording-note" onClick={() => runCommand('recording')}>
      <StatusDot status="running" />
      {t('Recording')}
      {faults > 0 && (
        <span className="recording-note-faults">
          {t('{count, plural, one {# fault} other {# faults}}', { count: faults })}
        </span>
      )}
    </button>
  );
}

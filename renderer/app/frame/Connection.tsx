import { KeyRound, LoaderCircle, Unplug } from 'lucide-react';
import type { JSX } from 'react';
import { translated } from '../../lib/i18n/from-engine.ts';
import { sentences } from '../../lib/i18n/join.ts';
import { t } from '../../lib/i18n/t.ts';
import { useRuns } from '../../state/runs.ts';
import { EmptyState, LoadingState } from '../../ui/States.tsx';

const OPEN_THE_ADDRESS = t(
  'Open the address that “throughline serve” printed, in any tab of this browser. This page then carries on.',
);

/** The whole window, until the server first answers. */
export function NotConnected(): JSX.Element {
  const connection = useRuns((state) => state.connection);
  const problem = useRuns((state) => state.problem);
  return (
    <main className="fill-column">
      <h1 className="visually-hidden">Throughline</h1>
      {connection === 'unauthorized' ? (
        <EmptyState icon={KeyRound} title={t('This address lacks a valid access token')}>
          {OPEN_THE_ADDRESS}
        </EmptyState>
      ) : problem ? (
        <EmptyState icon={Unplug} title={translated(problem).message}>
          {sentences(translated(problem).fix, t('This page keeps trying.'))}
        </EmptyState>
      ) : (
        <LoadingState label={t('Connecting…')} />
      )}
    </main>
  );
}

/** A lost connection leaves the window as it is, so that unsaved typing stays in reach. */
export function ConnectionBar(): JSX.Element | null {
  const connection = useRuns((state) => state.connection);
  if (connection === 'live') return null;
  const refused = connection === 'unauthorized';
  return (
    <div className="flex-row connection-bar" role="alert">
      {refused ? <KeyRound /> : <LoaderCircle className="spin" />}
      <strong>{refused ? t('Throughline has restarted.') : t('Throughline is not answering.')}</strong>
      {refused ? OPEN_THE_ADDRESS : t('What you see may be out of date. Reconnecting…')}
    </div>
  );
}

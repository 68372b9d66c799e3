import { Tooltip } from 'radix-ui';
import type { JSX } from 'react';
import type { RunDigest } from '../../../shared/run/views.ts';
import { t } from '../../lib/i18n/t.ts';
import { useOpenDialog } from '../../state/dialogs.ts';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { Toaster } from '../../ui/Toaster.tsx';
import { useCommandKeys } from '../commands/useCommandKeys.ts';
import { RunView } from '../frame/RunView.tsx';
import '../frame/frame.css';

/** The window without its list of runs. */
export function StandaloneApp({ run }: { run: RunDigest }): JSX.Element {
  const dialog = useOpenDialog((state) => state.dialog);
  useCommandKeys();
  return (
    <Tooltip.Provider delayDuration={400}>
      <ErrorBoundary name={t('The page')}>
        <main className="fill-column">
          <RunView run={run} />
          {dialog}
        </main>
      </ErrorBoundary>
      <Toaster />
    </Tooltip.Provider>
  );
}

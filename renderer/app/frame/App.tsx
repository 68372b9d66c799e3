import { Tooltip } from 'radix-ui';
import type { JSX } from 'react';
import { DropTarget } from '../../dialogs/import/DropTarget.tsx';
import { t } from '../../lib/i18n/t.ts';
import { useOpenDialog } from '../../state/dialogs.ts';
import { useRuns } from '../../state/runs.ts';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { Split } from '../../ui/Split.tsx';
import { Toaster } from '../../ui/Toaster.tsx';
import { useCommandKeys } from '../commands/useCommandKeys.ts';
import { RunList } from '../run-list/RunList.tsx';
import { ConnectionBar, NotConnected } from './Connection.tsx';
import { MainView } from './MainView.tsx';
import './frame.css';

const LIST_WIDTH = Math.min(Math.max(236, Math.round(innerWidth / 8)), 440);

export function App(): JSX.Element {
  const loaded = useRuns((state) => state.loaded);
  return (
    <Tooltip.Provider delayDuration={400}>
      <ErrorBoundary name={t('The window')}>{loaded ? <Frame /> : <NotConnected />}</ErrorBoundary>
      <Toaster />
    </Tooltip.Provider>
  );
}

function Frame(): JSX.Element {
  const dialog = useOpenDialog((state) => state.dialog);
  useCommandKeys();
  return (
    <main className="fill-column">
      <ConnectionBar />
      <Split
        name="frame"
        label={t('Resize the list of runs')}
        sizes={[
          { defaultSize: LIST_WIDTH, minSize: 180, maxSize: 480, groupResizeBehavior: 'preserve-pixel-size' },
          { minSize: 480 },
        ]}
      >
        <ErrorBoundary name={t('The list of runs')}>
          <RunList />
        </ErrorBoundary>
        <div className="fill-column">
          <MainView />
        </div>
      </Split>
      {dialog}
      <DropTarget />
    </main>
  );
}

import { Tooltip } from 'radix-ui';
import { type JSX, useEffect } from 'react';
import { DropTarget } from '../../dialogs/import/DropTarget.tsx';
import { useOnChange } from '../../lib/api/useOnChange.ts';
import { t } from '../../lib/i18n/t.ts';
import { useOpenDialog } from '../../state/dialogs.ts';
import { useRunOrNull, useRuns } from '../../state/runs.ts';
import { useSelection } from '../../state/selection.ts';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { recoverFocus } from '../../ui/focus.ts';
import { Split } from '../../ui/Split.tsx';
import { Toaster } from '../../ui/Toaster.tsx';
import { useCommandKeys } from '../commands/useCommandKeys.ts';
import { useAttention } from '../run-list/attention.ts';
import { RunList } from '../run-list/RunList.tsx';
import { ConnectionBar, NotConnected } from './Connection.tsx';
import { screenOf } from './views.tsx';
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

/** What stands beside the list of runs. */
function MainView(): JSX.Element {
  const view = useSelection((state) => state.view);
  const id = useSelection((state) => state.run);
  const { title, name, subject, content } = screenOf(view, { id, run: useRunOrNull(id) });
  const key = `${view.kind} ${subject}`;
  const waiting = useAttention((state) => state.waiting);
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) ${title}` : title;
  }, [title, waiting]);
  // The control that led to another view has usually gone with the old one.
  useOnChange(key, recoverFocus);
  return (
    <ErrorBoundary key={key} name={name}>
      {content}
    </ErrorBoundary>
  );
}

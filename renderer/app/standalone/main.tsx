import { language } from '../../lib/i18n/catalog.ts';
import { t } from '../../lib/i18n/t.ts';
import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import '../../lib/theme/theme.css';
import '../../lib/theme/base.css';
import { createRoot } from 'react-dom/client';
import { readingHandlers } from '../../../shared/api/reading-handlers.ts';
import type { Handlers } from '../../../shared/api/routes.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { preview } from '../../../shared/base/format.ts';
import { answerLocally } from '../../lib/api/client.ts';
import { installCommands } from '../../state/commands.ts';
import { useRuns } from '../../state/runs.ts';
import { selectRun, useSelection } from '../../state/selection.ts';
import { ErrorState, LoadingState } from '../../ui/States.tsx';
import { COMMAND_GROUPS } from '../commands/registry.ts';
import { type EmbeddedRun, readEmbeddedRun } from './embedded-run.ts';
import { StandaloneApp } from './StandaloneApp.tsx';

document.documentElement.lang = language;
installCommands(COMMAND_GROUPS);
const root = createRoot(document.getElementById('root') as HTMLElement);

function show(embedded: EmbeddedRun): void {
  const run = embedded.run.digest();
  answerLocally(localHandlers(embedded));
  useRuns.setState({ connection: 'live', loaded: true, runs: new Map([[run.id, run]]) });
  if (useSelection.getState().run !== run.id) selectRun(run.id);
  document.title = `${preview(run.title ?? run.goal, 60)} · Throughline`;
  root.render(<StandaloneApp run={run} />);
}

function showDamage(): void {
  const message = t('The run in this file is damaged or cut short.');
  root.render(<ErrorState problem={{ code: 'bad_input', message, fix: t('Copy or export the file again.') }} />);
}

root.render(<LoadingState label={t('Opening the run…')} />);
readEmbeddedRun().then(show, showDamage);

/** The routes that an exported page answers by itself. */
function localHandlers({ header, run }: EmbeddedRun): Partial<Handlers> {
  return {
    ...readingHandlers((id) => {
      if (id === run.id || id === '') return run;
      throw new UserError(t('Run {id} is not in this page.', { id }), t('Open it in Throughline.'), 'not_found');
    }),
    // The page holds its own run from the start, and has no other.
    'POST /api/run-updates': () => [],
    'GET /api/runs/:id/bookmarks': () => header.bookmarks,
    // The layout lasts until the page is closed.
    'PUT /api/preferences/:name': () => null,
  };
}

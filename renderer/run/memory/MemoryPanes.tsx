import { History } from 'lucide-react';
import { Fragment, type JSX, memo, useEffect, useMemo } from 'react';
import { Group, type Layout, Panel, Separator } from 'react-resizable-panels';
import { useStore } from 'zustand';
import { MEMORY_FILE_NAMES, MEMORY_FILES, type MemoryFile } from '../../../shared/memory/memory-files.ts';
import { planningSource } from '../../../shared/memory/sources.ts';
import { hasOwnFiles } from '../../../shared/run/own-files.ts';
import type { PaneView, RunDigest } from '../../../shared/run/views.ts';
import { useReconnections } from '../../lib/api/reconnections.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { problemText } from '../../lib/i18n/from-engine.ts';
import { allOf, sentences } from '../../lib/i18n/join.ts';
import { t } from '../../lib/i18n/t.ts';
import { useEditableFiles } from '../../state/editable-files.ts';
import { usePreference } from '../../state/preferences.ts';
import { useMemorySeq, useRuns } from '../../state/runs.ts';
import { followLive, useSelection } from '../../state/selection.ts';
import { useLaggingTurn } from '../../state/useLaggingTurn.ts';
import { Button } from '../../ui/Button.tsx';
import { ErrorState, LoadingState } from '../../ui/States.tsx';
import { liveMemoryOf } from './drafts/live-memory.ts';
import { FilePane } from './FilePane.tsx';
import { NotePane } from './NotePane.tsx';
import { nameOfSource, usePaneViews } from './sources/sources.ts';
import './MemoryPanes.css';

const DEFAULT_LAYOUT: Layout = { plan: 36, findings: 33, progress: 31 };

export function MemoryPanes({ run }: { run: RunDigest }): JSX.Element {
  const turn = useSelection((state) => state.turn);
  const isRow = useSelection((state) => state.seq !== null);
  const fetched = useLaggingTurn(turn);
  // Until the trace has made a jump between turns, nothing here is drawn again.
  return <RunMemory key={run.id} run={run} turn={isRow ? turn : (fetched ?? turn)} fetched={fetched} />;
}

interface RunMemoryProps {
  run: RunDigest;
  turn: number | null;
  /** The turn whose files are asked for, which follows `turn`. */
  fetched: number | null;
}

const RunMemory = memo(function RunMemory({ run, turn, fetched }: RunMemoryProps): JSX.Element {
  const memory = useMemo(() => liveMemoryOf(run.id), [run.id]);
  const { files, problem, ends } = useStore(memory.store);
  const memorySeq = useMemorySeq(run.id);
  const reconnections = useReconnections();
  const connected = useRuns((state) => state.connection === 'live');
  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these is a reason to fetch again.
  useEffect(memory.refresh, [memory, memorySeq, reconnections]);

  const stillChanging = fetched !== null && fetched >= run.turns;
  const past = useApi(
    'GET /api/runs/:id/memory',
    fetched === null || (run.withoutMemory && !hasOwnFiles(run))
      ? null
      : { id: run.id, turn: fetched, ends: ends.join() },
    {
      follows: stillChanging && 'memory',
    },
  );
  const loading = past.loading || fetched !== turn;
  const paths = useApi('GET /api/runs/:id/setup', { id: run.id }).data?.memoryPaths;
  const views = usePaneViews(run, fetched);
  const reach = useEditableFiles(run);
  const editable = reach.data ?? null;
  const panes = views.data ?? (hasOwnFiles(run) ? planningPanes(paths) : undefined);
  const open = panes?.map(({ pane }) => pane) ?? MEMORY_FILES;
  const isWhole = open.length === MEMORY_FILES.length;
  const [layout, saveLayout] = usePreference<Layout | null>(
    isWhole ? 'memory-layout' : `memory-${open.join('-')}-layout`,
    isWhole ? DEFAULT_LAYOUT : null,
  );
  const failed = past.error ? past : views;

  if (!files || reach.loading || (!panes && !views.error)) {
    return (
      <div className="fill-column">
        {problem ? (
          <ErrorState problem={problem} onRetry={memory.refresh} />
        ) : (
          <LoadingState label={t('Reading the files…')} />
        )}
      </div>
    );
  }
  const unsaved = MEMORY_FILES.filter((file) => files[file].unsaved);
  return (
    <div className="fill-column">
      {turn !== null && <PastBar turn={turn} unsaved={unsaved} />}
      {turn === null && problem && connected && (
        <div className="memory-bar memory-bar-danger" role="alert">
          <span className="grow">{sentences(t('These files may be out of date.'), problemText(problem))}</span>
          <Button size="small" onClick={memory.refresh}>
            {t('Try again')}
          </Button>
        </div>
      )}
      {turn === null && editable?.problem && (
        <div className="memory-bar memory-bar-warning" role="status">
          <span className="grow">{problemText(editable.problem)}</span>
        </div>
      )}
      {failed.error ? (
        <div className="memory-panes">
          <ErrorState problem={failed.error} onRetry={failed.reload} />
        </div>
      ) : (
        <Group
          key={open.join()}
          className="memory-panes"
          defaultLayout={layout ?? undefined}
          onLayoutChanged={(next, { isUserInteraction }) => isUserInteraction && saveLayout(next)}
        >
          {panes?.map(({ pane: file, shown, sources, snapshot }, index) => (
            <Fragment key={file}>
              {index > 0 && <Separator aria-label={t('Resize {file}', { file: nameOfSource(shown) })} />}
              <Panel id={file} minSize={120}>
                {snapshot ? (
                  <NotePane
                    key={shown.id}
                    run={run}
                    shown={shown}
                    sources={sources}
                    snapshot={snapshot}
                    loading={views.loading || fetched !== turn}
                    memory={memory}
                    editable={editable}
                    isPast={turn !== null}
                  />
                ) : (
                  <FilePane
                    run={run}
                    shown={shown}
                    sources={sources}
                    memory={memory}
                    live={files[file]}
                    editable={editable}
                    past={turn === null ? null : { snapshot: past.data?.[file], loading }}
                  />
                )}
              </Panel>
            </Fragment>
          ))}
        </Group>
      )}
    </div>
  );
});

function planningPanes(paths: Record<MemoryFile, string> | undefined): PaneView[] {
  return MEMORY_FILES.map((pane) => {
    const shown = planningSource(pane, paths?.[pane]);
    return { pane, shown, sources: [shown], snapshot: null };
  });
}

function PastBar({ turn, unsaved }: { turn: number; unsaved: MemoryFile[] }): JSX.Element {
  const names = allOf(unsaved.map((file) => MEMORY_FILE_NAMES[file]));
  return (
    <div className="memory-bar memory-bar-past">
      <History />
      <span className="grow truncate">
        <strong>{t('Files as at turn {turn}', { turn })}</strong> · {t('read-only')}
        {names && ` · ${t('your unsaved changes to {files} are kept', { files: names })}`}
      </span>
      <Button size="small" onClick={followLive}>
        {t('Back to now')}
      </Button>
    </div>
  );
}

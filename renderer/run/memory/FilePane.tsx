import { type JSX, useEffect, useState } from 'react';
import type { EditableFiles } from '../../../shared/api/following.ts';
import type { MemorySnapshot, PaneView, RunDigest } from '../../../shared/run/views.ts';
import { t } from '../../lib/i18n/t.ts';
import { pathToEdit } from '../../state/editable-files.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { LoadingState } from '../../ui/States.tsx';
import { useBlame } from './blame/useBlame.tsx';
import type { LiveFile, LiveMemory } from './drafts/live-memory.ts';
import { useFirstPlan, useFocusOnAsking } from './editor/edit-plan.ts';
import { useRevealedLine } from './editor/reveal.ts';
import type { TextView } from './editor/text-view.ts';
import { useEditors } from './editor/useEditors.ts';
import { FileHeader } from './FileHeader.tsx';
import { SaveBar } from './SaveBar.tsx';
import { whyLocked } from './sources/sources.ts';
import { useSaving } from './useSaving.ts';

const IMPORTED = t('This run was read from a file, and cannot be changed.');
const ONLY_THE_END = t('This is only the end of the file. Choose Show all to edit it.');

interface FilePaneProps extends Pick<PaneView, 'shown' | 'sources'> {
  run: RunDigest;
  memory: LiveMemory;
  live: LiveFile;
  editable: EditableFiles | null;
  /** While `loading`, the snapshot is that of the turn looked at before. */
  past: { snapshot: MemorySnapshot | undefined; loading: boolean } | null;
}

/** A pane that shows its planning file. */
export function FilePane({ run, shown, sources, memory, live, editable, past }: FilePaneProps): JSX.Element {
  const file = shown.pane;
  const editors = useEditors();
  const [liveView, setLiveView] = useState<TextView | null>(null);
  const [pastView, setPastView] = useState<TextView | null>(null);
  const snapshot = past ? past.snapshot : live.snapshot;
  const skipped = snapshot?.skipped;
  const view = skipped ? null : past ? pastView : liveView;
  const blame = useBlame(run, shown, view, snapshot?.seq);
  const needsWhole = useRevealedLine(file, past?.loading ? null : view) || blame.shown;
  useEffect(() => {
    if (needsWhole) memory.showWhole(file);
  }, [needsWhole, memory, file]);

  const path = pathToEdit(editable, file);
  // Typing is never hidden, and a save then says what is in its way.
  const isLocked = Boolean(run.imported) && !path && !(editable && live.unsaved);
  const locked = isLocked ? (whyLocked(editable, file) ?? IMPORTED) : undefined;
  const place = run.imported ? { source: file, path: path ?? shown.path ?? shown.name } : undefined;
  const edited = past || isLocked ? null : { file, draft: live.draft, place };
  const { exit, onKeyDown, ...buttons } = useSaving(memory, edited, liveView);
  useFirstPlan(run, file === 'plan' && editable?.lacksPlan ? live.draft : null);
  useFocusOnAsking(file, past ? null : liveView);

  return (
    <section className="fill-column memory-pane" aria-label={shown.name} onKeyDown={onKeyDown}>
      <FileHeader
        run={run}
        shown={shown}
        sources={sources}
        snapshot={snapshot}
        unsaved={edited !== null && live.unsaved}
      />
      {skipped && (
        <div className="muted-note memory-skipped num">
          <span className="truncate">{t('{count, plural, other {# earlier lines}}', { count: skipped })}</span>
          <LinkButton onClick={() => memory.showWhole(file)}>{t('Show all')}</LinkButton>
        </div>
      )}
      <div className="memory-body" aria-busy={past?.loading} data-blame={blame.shown || undefined}>
        {blame.gutter}
        {editors ? (
          <>
            {/* It stays mounted under a past turn, so that its cursor and scroll position are there to come back to. */}
            <div hidden={past !== null} className="memory-live">
              {locked || live.snapshot.skipped ? (
                <editors.PastEditor
                  file={file}
                  snapshot={live.snapshot}
                  reason={locked ?? ONLY_THE_END}
                  onView={setLiveView}
                />
              ) : (
                <editors.LiveEditor
                  file={file}
                  draft={live.draft}
                  snapshot={live.snapshot}
                  memory={memory}
                  onView={setLiveView}
                />
              )}
            </div>
            {past &&
              (past.snapshot ? (
                <editors.PastEditor file={file} snapshot={past.snapshot} reason={locked} onView={setPastView} />
              ) : (
                <LoadingState />
              ))}
          </>
        ) : (
          <LoadingState label={t('Opening the editor…')} />
        )}
      </div>
      <div ref={exit} tabIndex={-1} className="memory-exit" />
      {blame.note}
      {edited && <SaveBar run={run} file={file} live={live} hook={editable?.hook} {...buttons} />}
    </section>
  );
}

import { type JSX, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import type { EditableFiles } from '../../../shared/api/following.ts';
import type { MemorySnapshot, PaneView, RunDigest } from '../../../shared/run/views.ts';
import { t } from '../../lib/i18n/t.ts';
import { pathToEdit } from '../../state/editable-files.ts';
import { LoadingState } from '../../ui/States.tsx';
import { useBlame } from './blame/useBlame.tsx';
import type { LiveMemory } from './drafts/live-memory.ts';
import { useRevealedLine } from './editor/reveal.ts';
import type { TextView } from './editor/text-view.ts';
import { useEditors } from './editor/useEditors.ts';
import { FileHeader } from './FileHeader.tsx';
import { SaveBar } from './SaveBar.tsx';
import { originOf } from './sources/SourceMenu.tsx';
import { nameOfSource, whyLocked } from './sources/sources.ts';
import { useSaving } from './useSaving.ts';

const ONLY_A_COPY = t('This is the file as the log shows it. To change it, open the file itself.');

interface NotePaneProps extends Pick<PaneView, 'shown' | 'sources'> {
  run: RunDigest;
  snapshot: MemorySnapshot;
  /** Set while the snapshot is that of the turn looked at before. */
  loading: boolean;
  memory: LiveMemory;
  editable: EditableFiles | null;
  isPast: boolean;
}

/** A pane that shows anything but its planning file. Only a real file can be edited. */
export function NotePane({
  run,
  shown,
  sources,
  snapshot,
  loading,
  memory,
  editable,
  isPast,
}: NotePaneProps): JSX.Element {
  const editors = useEditors();
  const [view, setView] = useState<TextView | null>(null);
  const blame = useBlame(run, shown, view, snapshot.seq);
  useRevealedLine(shown.id, loading ? null : view);

  const source = shown.id;
  const reachable = pathToEdit(editable, source);
  const path = reachable ?? shown.path ?? '';
  const opened = useStore(memory.store, ({ notes }) => notes[path]);
  const live = !isPast && (reachable || opened?.unsaved) ? opened : undefined;
  const edited = live ? { file: path, draft: live.draft, place: { source, path } } : null;
  const { exit, onKeyDown, ...buttons } = useSaving(memory, edited, view);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new version in the log is a reason to read it again.
  useEffect(() => {
    if (!reachable || isPast) return;
    const read = (): void => void memory.readNote({ source, path: reachable });
    read();
    // The person comes back from another editor.
    addEventListener('focus', read);
    return () => removeEventListener('focus', read);
  }, [memory, source, reachable, isPast, snapshot.seq]);

  const name = nameOfSource(shown);
  const asLogged = whyLocked(editable, source) ?? (shown.path ? ONLY_A_COPY : originOf(shown));
  const text = { file: shown.pane, note: name, snapshot, onView: setView };
  return (
    <section className="fill-column memory-pane" aria-label={name} onKeyDown={onKeyDown}>
      <FileHeader run={run} shown={shown} sources={sources} snapshot={snapshot} unsaved={live?.unsaved ?? false} />
      <div className="memory-body" aria-busy={loading} data-blame={blame.shown || undefined}>
        {blame.gutter}
        {!editors ? (
          <LoadingState label={t('Opening the editor…')} />
        ) : live ? (
          <editors.LiveEditor {...text} draft={live.draft} memory={memory} />
        ) : (
          <editors.PastEditor {...text} reason={reachable && isPast ? undefined : asLogged} />
        )}
      </div>
      <div ref={exit} tabIndex={-1} className="memory-exit" />
      {blame.note}
      {live && <SaveBar run={run} file={path} live={live} {...buttons} />}
    </section>
  );
}

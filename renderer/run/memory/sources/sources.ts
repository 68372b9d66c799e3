import { create } from 'zustand';
import type { EditableFiles, WhyReadOnly } from '../../../../shared/api/following.ts';
import { MEMORY_FILES, type MemoryFile } from '../../../../shared/memory/memory-files.ts';
import type { MemorySource, SourceId } from '../../../../shared/memory/sources.ts';
import { hasOwnFiles } from '../../../../shared/run/own-files.ts';
import type { PaneView, RunDigest } from '../../../../shared/run/views.ts';
import { type Fetched, useApi } from '../../../lib/api/useApi.ts';
import { t } from '../../../lib/i18n/t.ts';
import { useDraftFields } from '../../../state/drafts.ts';
import { useSelection } from '../../../state/selection.ts';
import { fileDraftKey } from '../drafts/stored-drafts.ts';

const NOTE_NAMES = { list: t('To-do list'), proposal: t('Proposed plan'), summary: t('Compaction summary') };

const LOCKS: Record<WhyReadOnly, string> = {
  outside: t('This is not an ordinary file in the session’s project. To change it, open the file itself.'),
  outdated: t('The file has changed since this session. To change it, open the file itself.'),
};

/** By run. A pane without a pick shows the likeliest source at each turn. */
const usePicks = create<Record<string, Partial<Record<MemoryFile, SourceId>>>>(() => ({}));

export function pickSource(pane: MemoryFile, source: SourceId): void {
  const { run: runId } = useSelection.getState();
  if (runId) usePicks.setState((picks) => ({ [runId]: { ...picks[runId], [pane]: source } }));
}

export function nameOfSource({ kind, name }: MemorySource): string {
  return kind === 'planning' || kind === 'file' ? name : NOTE_NAMES[kind];
}

/** What each pane shows at the end of a turn, or now. Where the digest alone tells, nothing is fetched. */
export function usePaneViews(run: RunDigest, turn: number | null): Fetched<PaneView[]> {
  const picks = usePicks((all) => all[run.id]);
  // A plan that was begun and not saved has no version to give it a pane.
  const isBegun = useDraftFields(fileDraftKey(run.id, 'plan')) !== null && !hasOwnFiles(run);
  const picked = { ...(isBegun && { plan: 'plan' as const }), ...picks };
  const isPlain = !run.notes && (hasOwnFiles(run) || (run.withoutMemory && !picked.plan));
  const input = isPlain ? null : { id: run.id, ...(turn !== null && { turn }), ...picked };
  return useApi('GET /api/runs/:id/panes', input, { follows: 'memory' });
}

/** How many panes have something to show. The others fold away. */
export function usePaneCount(run: RunDigest): number {
  const { data, error } = usePaneViews(run, null);
  // The panes are also where a failure is shown.
  return hasOwnFiles(run) || error ? MEMORY_FILES.length : (data?.length ?? 0);
}

export function whyLocked(editable: EditableFiles | null, source: SourceId): string | null {
  if (editable?.problem) return t('The session’s project cannot be reached.');
  const file = editable?.files[source];
  return file && 'lock' in file ? LOCKS[file.lock] : null;
}

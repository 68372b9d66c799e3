import { useVirtualizer, type VirtualItem } from '@tanstack/react-virtual';
import { BellRing, ChevronDown, ChevronRight } from 'lucide-react';
import { type JSX, type KeyboardEvent, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import type { ListPage, ListRow, ProjectRow } from '../../../shared/api/run-list.ts';
import { formatCount } from '../../../shared/base/format.ts';
import { t } from '../../lib/i18n/t.ts';
import { selectRun, useSelection } from '../../state/selection.ts';
import { projectName } from '../../ui/run-wording.ts';
import { RunItem } from './RunItem.tsx';
import type { RunListState } from './useRunList.ts';

const HEIGHTS = { run: 62, project: 28 };
const DAY_REFRESH_MS = 60_000;
const ARROWS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

type Drawn = VirtualItem & { row: ListRow };

export function RunRows({ list, page }: { list: RunListState; page: ListPage }): JSX.Element {
  const {
    filter,
    order,
    page: { loading },
  } = list;
  const selectedId = useSelection((state) => state.run);
  const now = useNow();
  const scroller = useRef<HTMLDivElement>(null);
  const projectRows = useMemo(() => new Set(page.projectRows), [page.projectRows]);
  const virtualizer = useVirtualizer({
    count: page.total,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (projectRows.has(index) ? HEIGHTS.project : HEIGHTS.run),
    // The library works the heights out again when this function changes.
    getItemKey: useCallback((index: number) => (projectRows.has(index) ? `project ${index}` : index), [projectRows]),
    overscan: 6,
  });
  const items = virtualizer.getVirtualItems();
  const [first, last] = [items[0]?.index, items.at(-1)?.index];
  // biome-ignore lint/correctness/useExhaustiveDependencies: `list` is new at every render.
  useEffect(() => {
    if (first !== undefined && last !== undefined) list.show(first, last);
  }, [first, last]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: another filter or order is read from its top.
  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [filter, order]);

  // Once for each selection, so that runs which arrive do not pull the list from under a person who is scrolling it.
  const revealed = useRef<string | null>(null);
  useEffect(() => {
    if (loading || revealed.current === selectedId || (selectedId !== null && page.selectedAt === null)) return;
    revealed.current = selectedId;
    if (page.selectedAt !== null) virtualizer.scrollToIndex(page.selectedAt);
  }, [loading, selectedId, page.selectedAt, virtualizer]);

  function moveByArrow(event: KeyboardEvent, from: number): void {
    const step = ARROWS[event.key];
    const row = step && page.rows[from + step - page.from];
    if (!row || row.kind === 'waiting') return;
    event.preventDefault();
    if (row.kind === 'run') selectRun(row.run.id);
    scroller.current?.querySelector<HTMLElement>(`[data-row="${from + step}"] > button`)?.focus();
  }

  const drawn = items.flatMap((item): Drawn[] => {
    const row = page.rows[item.index - page.from];
    return row ? [{ ...item, row }] : [];
  });
  const runs = drawn.filter(({ row }) => row.kind === 'run');
  const tabStop = runs.find(({ row }) => row.kind === 'run' && row.run.id === selectedId) ?? runs[0] ?? drawn[0];
  const place = ({ index, start, size }: Drawn) => ({
    className: 'runs-row',
    style: { top: start, height: size },
    'data-row': index,
    onKeyDown: (event: KeyboardEvent) => moveByArrow(event, index),
  });
  const projectRow = (item: Drawn | undefined, kind: 'heading' | 'more', act: (project: string) => void) =>
    item?.row.kind === kind && (
      <div {...place(item)}>
        <ProjectItem row={item.row} tabStop={item === tabStop} onClick={() => act(item.row.project)} />
      </div>
    );

  const groups = new Map<string, Drawn[]>();
  for (const item of drawn) {
    const waits = item.row.kind === 'waiting' || (item.row.kind === 'run' && item.row.waits);
    const project = waits ? 'waiting' : order === 'project' ? `in ${item.row.project}` : '';
    if (!groups.get(project)?.push(item)) groups.set(project, [item]);
  }
  return (
    <div ref={scroller} className="runs-scroller" aria-busy={loading}>
      <div className="runs-rows" style={{ height: virtualizer.getTotalSize() }}>
        {[...groups].map(([project, group]) => (
          <div key={project} {...(project === 'waiting' && { role: 'group', 'aria-label': t('Needs you') })}>
            {group[0]?.row.kind === 'waiting' && (
              <div {...place(group[0])}>
                <div className="flex-row project-item runs-waiting">
                  <BellRing />
                  <span className="project-name">{t('Needs you')}</span>
                  <span className="num">{group[0].row.runs}</span>
                </div>
              </div>
            )}
            {projectRow(group[0], 'heading', list.toggleFolded)}
            <ul className="plain-list">
              {group.map(
                (item) =>
                  item.row.kind === 'run' && (
                    <li key={item.row.run.id} {...place(item)}>
                      <RunItem
                        row={item.row}
                        order={order}
                        selected={item.row.run.id === selectedId}
                        tabStop={item === tabStop}
                        now={now}
                      />
                    </li>
                  ),
              )}
            </ul>
            {projectRow(group.at(-1), 'more', list.toggleWhole)}
          </div>
        ))}
      </div>
    </div>
  );
}

function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), DAY_REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return now;
}

interface ProjectItemProps {
  row: ProjectRow;
  tabStop: boolean;
  onClick(): void;
}

/** A project's heading, which folds it, or its last row, which lists all of its runs. */
function ProjectItem({ row: { kind, project, runs, shown }, tabStop, onClick }: ProjectItemProps): JSX.Element {
  const button = { type: 'button', tabIndex: tabStop ? 0 : -1, onClick } as const;
  if (kind === 'more') {
    return (
      <button {...button} className="choice flex-row project-item project-more num">
        {shown < runs ? t('{count, number} older', { count: runs - shown }) : t('Only the newest')}
      </button>
    );
  }
  return (
    <button {...button} className="choice flex-row project-item" title={project} aria-expanded={shown > 0}>
      {shown > 0 ? <ChevronDown /> : <ChevronRight />}
      <span className="project-name truncate">{projectName(project)}</span>
      <span className="project-place truncate">{project.split(/[/\\]/).filter(Boolean).at(-2)}</span>
      <span className="num">{formatCount(runs)}</span>
    </button>
  );
}

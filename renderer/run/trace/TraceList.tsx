import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronRight } from 'lucide-react';
import { type JSX, type KeyboardEvent, memo, useEffect, useId, useRef, useSyncExternalStore } from 'react';
import { isClosed, type TraceShape } from '../../../shared/analysis/playback/filter.ts';
import type { Fold, ShownRow } from '../../../shared/run/outline-views.ts';
import type { RunDigest, TraceRow } from '../../../shared/run/views.ts';
import { t } from '../../lib/i18n/t.ts';
import { isActive } from '../../state/runs.ts';
import { followLive, selectEvent, useSelection } from '../../state/selection.ts';
import { Button } from '../../ui/Button.tsx';
import { InlineProblem } from '../../ui/States.tsx';
import { BookmarkNote } from '../playback/BookmarkNote.tsx';
import { useBookmarks } from '../playback/bookmarks.ts';
import { setClosed } from '../playback/folding.ts';
import type { PagedRows } from './paged-rows.ts';
import { RowBody } from './RowBody.tsx';
import { useSelectedPosition } from './useSelectedPosition.ts';
import { useTraceScroll } from './useTraceScroll.ts';

const LINE_PX = 24;
const PAGE_STEP = 10;
const estimateSize = (): number => LINE_PX;
const Body = memo(RowBody);

interface TraceListProps {
  run: RunDigest;
  source: PagedRows;
  shape: TraceShape;
}

/** The rows of a source, of which only those in view exist. */
export function TraceList({ run, source, shape }: TraceListProps): JSX.Element {
  const rows = useSyncExternalStore(source.subscribe, source.snapshot);
  const turn = useSelection((state) => state.turn);
  const seq = useSelection((state) => state.seq);
  const located = useSelectedPosition(source);
  const bookmarks = useBookmarks(run.id);
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.count,
    getScrollElement: () => box.current,
    estimateSize,
    overscan: 4,
    initialOffset: () => (useSelection.getState().following ? rows.count * LINE_PX : 0),
    paddingEnd: 6,
    useFlushSync: false,
  });
  const onScroll = useTraceScroll(list, rows, located);

  const items = list.getVirtualItems();
  const first = items[0]?.index;
  const last = items.at(-1)?.index;
  useEffect(() => {
    // The row before the first tells whether that one begins a turn.
    if (first !== undefined && last !== undefined) source.watch(Math.max(0, first - 1), last);
  }, [source, first, last]);

  const closed = (row?: ShownRow): boolean => Boolean(row?.fold && isClosed(shape, row.fold));

  async function onKeyDown(event: KeyboardEvent): Promise<void> {
    if (event.key === 'Escape') return followLive();
    const fold = located && rows.at(located.position)?.fold;
    if (fold && (event.key === 'ArrowLeft' || event.key === 'ArrowRight') && !event.altKey && !event.metaKey) {
      event.preventDefault();
      return setClosed(fold, event.key === 'ArrowLeft');
    }
    // A selected turn stands just above its first row, and no selection just below the last row in view.
    const from = located?.position ?? (list.range?.endIndex ?? 0) + 1;
    const targets: Record<string, number> = {
      ArrowUp: from - 1,
      ArrowDown: located?.wholeTurn && !closed(rows.at(from)) ? from : from + 1,
      PageUp: from - PAGE_STEP,
      PageDown: from + PAGE_STEP,
      Home: 0,
      End: rows.count - 1,
    };
    const target = targets[event.key];
    if (target === undefined || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    const row = await source.row(Math.min(Math.max(target, 0), rows.count - 1));
    if (row) selectEvent(row);
  }

  const isSelected = (row?: TraceRow): boolean => seq !== null && (row?.seq === seq || row?.endSeq === seq);
  const active = items.find(({ index }) => isSelected(rows.at(index)));
  return (
    <>
      {rows.problem && (
        <div className="trace-problem">
          <InlineProblem problem={rows.problem} />
          <Button size="small" onClick={source.retry}>
            {t('Try again')}
          </Button>
        </div>
      )}
      <div
        ref={box}
        className="trace-list"
        role="listbox"
        tabIndex={0}
        aria-label={t('Trace')}
        aria-activedescendant={active && `${id}-${active.index}`}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: list.getTotalSize(), paddingTop: items[0]?.start }}>
          {items.map(({ index }) => {
            const row = rows.at(index);
            const fold = row?.fold;
            const beginsTurn =
              row && row.turn > 0 && !closed(row) && (index === 0 || row.turn > (rows.at(index - 1) ?? row).turn);
            const bookmark = beginsTurn && bookmarks.find((each) => each.turn === row.turn);
            return (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys.
              <div
                key={index}
                ref={list.measureElement}
                id={`${id}-${index}`}
                className="trace-row"
                role="option"
                aria-selected={isSelected(row)}
                aria-posinset={index + 1}
                aria-setsize={rows.count}
                aria-label={row ? undefined : t('Loading')}
                data-index={index}
                data-kind={row?.kind}
                data-depth={row?.depth}
                data-begins-turn={beginsTurn || undefined}
                data-fold={fold?.kind}
                data-in-turn={(fold ? closed(row) && index === located?.position : row?.turn === turn) || undefined}
                onClick={() => row && selectEvent(row)}
                onDoubleClick={() => fold && setClosed(fold, !closed(row))}
              >
                {bookmark && <BookmarkNote note={bookmark.note} />}
                <span className="trace-gutter num">
                  {beginsTurn && row.turn}
                  {fold && fold.rows > 0 && <FoldToggle fold={fold} closed={closed(row)} />}
                </span>
                {row ? (
                  <Body runId={run.id} row={row} live={isActive(run) && row.turn >= run.turns} closed={closed(row)} />
                ) : (
                  <span className="trace-placeholder" />
                )}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}

/** For the pointer. An option may hold no control, so the keyboard has the left and right arrows. */
function FoldToggle({ fold, closed }: { fold: Fold; closed: boolean }): JSX.Element {
  return (
    <span
      className="fold-toggle"
      data-closed={closed}
      title={closed ? t('Unfold') : t('Fold')}
      aria-hidden
      onDoubleClick={(event) => event.stopPropagation()}
      onClick={(event) => {
        event.stopPropagation();
        setClosed(fold, !closed);
      }}
    >
      <ChevronRight />
    </span>
  );
}

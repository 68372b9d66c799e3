import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronUp, UnfoldVertical } from 'lucide-react';
import { type JSX, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { foldRows, type ListEntry } from '../../../shared/analysis/compare/fold.ts';
import type { ComparedRow, Comparison } from '../../../shared/analysis/compare/types.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { isActive } from '../../state/runs.ts';
import { IconButton } from '../../ui/Button.tsx';
import { ActionRow } from './ActionRow.tsx';

const ROW_HEIGHT = 26;

/** `children` head the two columns. */
export function ActionList({ comparison, children }: { comparison: Comparison; children: ReactNode }): JSX.Element {
  const { rows, firstDivergence } = comparison;
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  const entries = useMemo(() => foldRows(rows, opened), [rows, opened]);
  const stretches = useMemo(() => differingStretches(rows), [rows]);
  const [current, setCurrent] = useState(0);
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });

  const [jumps, setJumps] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a jump scrolls; a live run's new rows must not.
  useEffect(() => {
    const position = entries.findIndex(({ index }) => index === stretches[current]);
    if (jumps > 0 && position >= 0) virtualizer.scrollToIndex(position, { align: 'center' });
  }, [jumps]);

  function jump(to: number): void {
    setCurrent((to + stretches.length) % stretches.length);
    setJumps(jumps + 1);
  }

  return (
    <div className="fill-column">
      <div className="pane-bar compare-verdict">
        <Verdict comparison={comparison} onShow={() => jump(0)} />
        {stretches.length > 1 && (
          <>
            <span className="faint num">
              {t('Difference {number} of {total}', { number: current + 1, total: stretches.length })}
            </span>
            <IconButton icon={ChevronUp} label={t('Previous difference')} onClick={() => jump(current - 1)} />
            <IconButton icon={ChevronDown} label={t('Next difference')} onClick={() => jump(current + 1)} />
          </>
        )}
      </div>
      {!comparison.bestAlignment && (
        <p className="compare-remark">{t('The runs differ so much that some matching actions may not be paired.')}</p>
      )}
      <div className="compare-columns compare-names">{children}</div>
      <section ref={scroller} className="compare-rows" aria-label={t('Actions')}>
        <ol className="plain-list" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index: position, start }) => {
            const { index, count } = entries[position] as ListEntry;
            const first = index === firstDivergence?.row;
            return (
              <li
                key={`${index}:${count}`}
                style={{ top: start, height: ROW_HEIGHT }}
                aria-posinset={position + 1}
                aria-setsize={entries.length}
                aria-current={index === stretches[current] || undefined}
                data-first={first || undefined}
              >
                {count ? (
                  <button
                    type="button"
                    className="plain-button flex-row compare-fold"
                    onClick={() => setOpened(new Set(opened).add(index))}
                  >
                    <UnfoldVertical />
                    {t('{count, plural, one {# identical action} other {# identical actions}}', { count })}
                  </button>
                ) : (
                  <ActionRow runs={comparison} row={rows[index] as ComparedRow} first={first} />
                )}
              </li>
            );
          })}
        </ol>
      </section>
    </div>
  );
}

function Verdict({ comparison, onShow }: { comparison: Comparison; onShow(): void }): JSX.Element {
  const { firstDivergence: first, rows } = comparison;
  if (!first) {
    return (
      <p className="truncate">
        <strong>{t('No divergence.')}</strong>{' '}
        <span className="muted">
          {t('{count, plural, one {# action} other {# actions}}, with the same results.', { count: rows.length })}
        </span>
      </p>
    );
  }
  const behind = liveSideBehind(comparison, first.row);
  if (behind) {
    return (
      <p className="truncate">
        <strong>{t('No divergence so far.')}</strong>{' '}
        <span className="muted">{t('{side} has not ended, and has yet to get as far.', { side: behind })}</span>
      </p>
    );
  }
  const { a, b } = first;
  const where =
    a && b && a.turn !== b.turn
      ? t('First divergence at turn {a} of A, {b} of B.', { a: a.turn, b: b.turn })
      : t('First divergence at turn {turn}.', { turn: (a ?? b)?.turn ?? 0 });
  return (
    <p className="truncate">
      <button type="button" className="plain-button compare-first" onClick={onShow}>
        {where}
      </button>{' '}
      <span className="muted">{translated(first).message}</span>
    </p>
  );
}

/** The side that lacks every row from `from` on, and may still add them. */
function liveSideBehind({ a, b, rows }: Comparison, from: number): 'A' | 'B' | null {
  const rest = rows.slice(from);
  if (isActive(a) && rest.every((row) => !row.a)) return 'A';
  return isActive(b) && rest.every((row) => !row.b) ? 'B' : null;
}

/** The first row of each unbroken run of differences. */
function differingStretches(rows: readonly ComparedRow[]): number[] {
  return rows.flatMap(({ relation }, index) =>
    relation !== 'same' && (rows[index - 1]?.relation ?? 'same') === 'same' ? [index] : [],
  );
}

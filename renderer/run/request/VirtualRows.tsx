import { useVirtualizer } from '@tanstack/react-virtual';
import { type JSX, type ReactNode, useCallback, useRef } from 'react';

interface VirtualRowsProps<T> {
  label: string;
  rows: readonly T[];
  /** Keep it the same function between renders. */
  keyOf(row: T): string | number;
  /** A guess; rows are measured once they are drawn. */
  rowHeight: number;
  children(row: T): ReactNode;
}

export function VirtualRows<T>({ label, rows, keyOf, rowHeight, children }: VirtualRowsProps<T>): JSX.Element {
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: useCallback((index: number) => keyOf(rows[index] as T), [rows, keyOf]),
    overscan: 4,
  });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section ref={scroller} className="request-rows" aria-label={label} tabIndex={0}>
      <ul className="plain-list" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => (
          <li
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={rows.length}
            style={{ top: start }}
          >
            {children(rows[index] as T)}
          </li>
        ))}
      </ul>
    </section>
  );
}

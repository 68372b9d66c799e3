import { useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { useSelection } from '../../state/selection.ts';
import type { PagedRows } from './paged-rows.ts';

export interface Located {
  position: number;
  /** True where a turn is selected rather than a row, and `position` is its first. */
  wholeTurn: boolean;
  /** Changes with the selection and with the row that stands for it, but not when a fold above moves that row. */
  key: string;
}

/** Where the selection is in a source. */
export function useSelectedPosition(source: PagedRows): Located | null {
  const turn = useSelection((state) => state.turn);
  const seq = useSelection((state) => state.seq);
  const [found, setFound] = useState<{ source: PagedRows; located: Located } | null>(null);

  useEffect(() => {
    let current = true;
    const settle = (position: number | null): void => {
      if (!current) return;
      const key = [turn, seq, source.snapshot().at(position ?? 0)?.seq].join();
      setFound(position === null ? null : { source, located: { position, wholeTurn: seq === null, key } });
    };
    // The inspector asks for the same thing, and shows why it cannot be had.
    if (turn === null) settle(null);
    else {
      // Drawn at once, or the panes that wait for the trace would get in ahead of it.
      const located = source.locate(turn, seq).catch(() => null);
      void located.then((position) => flushSync(() => settle(position)));
    }
    return () => {
      current = false;
    };
  }, [source, turn, seq]);
  return turn !== null && found?.source === source ? found.located : null;
}

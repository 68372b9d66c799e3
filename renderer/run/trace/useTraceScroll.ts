import type { Virtualizer } from '@tanstack/react-virtual';
import { type UIEvent, useLayoutEffect, useRef } from 'react';
import { followLive, stopFollowing, useSelection } from '../../state/selection.ts';
import type { RowWindow } from './paged-rows.ts';
import type { Located } from './useSelectedPosition.ts';

const END_SLACK_PX = 4;
/** A selected turn is brought into view with this many of its rows, where it has them. */
const TURN_ROWS_SHOWN = 6;

/** Holds the list at its end while following, and brings each new selection into view. Returns the scroll handler. */
export function useTraceScroll(
  list: Virtualizer<HTMLDivElement, Element>,
  rows: RowWindow,
  located: Located | null,
): (event: UIEvent<HTMLElement>) => void {
  const following = useSelection((state) => state.following);
  const lastTop = useRef(0);
  const revealed = useRef<string | null>(null);

  /** Only a person moves the list up and away from its end. */
  const movedUp = (box: HTMLElement): boolean => box.scrollTop < lastTop.current - 1 && !atEnd(box);

  const wasFollowing = useRef(false);
  useLayoutEffect(() => {
    const box = list.scrollElement;
    // A render can come between a scroll and its event, and must not undo that scroll.
    if (box && following && !(wasFollowing.current && movedUp(box))) {
      box.scrollTop = box.scrollHeight;
      lastTop.current = box.scrollTop;
    }
    wasFollowing.current = following;
  });

  useLayoutEffect(() => {
    const box = list.scrollElement;
    if (following) revealed.current = null;
    if (!box || !located || revealed.current === located.key) return;
    const { position, wholeTurn } = located;
    const row = rows.at(position);
    let last = position;
    while (wholeTurn && row && last - position < TURN_ROWS_SHOWN && rows.at(last + 1)?.turn === row.turn) last++;

    const elements = [last, position].map((index) => box.querySelector(`[data-index="${index}"]`));
    if (elements.includes(null)) {
      box.scrollTop = (list.measurementsCache[position]?.start ?? 0) - box.clientHeight / 3;
      // The browser's own event comes a frame later, and that frame would be blank.
      box.dispatchEvent(new Event('scroll'));
      return;
    }
    for (const element of elements) element?.scrollIntoView({ block: 'nearest' });
    // Until the row has arrived, its height and its neighbours' are guesses.
    if (row || rows.problem) revealed.current = located.key;
  });

  return ({ currentTarget: box }) => {
    const { turn, following } = useSelection.getState();
    if (movedUp(box)) stopFollowing();
    else if (!following && turn === null && box.scrollTop > lastTop.current && atEnd(box)) followLive();
    lastTop.current = box.scrollTop;
  };
}

function atEnd(box: HTMLElement): boolean {
  return box.scrollHeight - box.scrollTop - box.clientHeight <= END_SLACK_PX;
}

import { scaleTime } from 'd3-scale';
import { dayOf, startOfDay } from '../../../shared/analysis/overview/days.ts';

const TICKS = 6;

export interface TimeAxis {
  /** Where a day lies, in percent of the width. */
  place(day: string): { left: number; width: number };
  /** The days to name, oldest first. */
  ticks: string[];
}

/** From the start of one day to the end of another, so that a day without calls takes as much room as any other. */
export function timeAxis(first: string, last: string): TimeAxis {
  const scale = scaleTime([startOfDay(first), startOfDay(last, 1)], [0, 100]);
  const days = [...new Set(scale.ticks(TICKS).map((tick) => dayOf(tick.getTime())))].filter((day) => day <= last);
  // The scale may give twice as many as it was asked for, and their names would overlap.
  const step = Math.ceil(days.length / TICKS);
  return {
    place(day) {
      const left = scale(startOfDay(day));
      return { left, width: scale(startOfDay(day, 1)) - left };
    },
    ticks: days.filter((_, at) => at % step === 0),
  };
}

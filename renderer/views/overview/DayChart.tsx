import type { JSX } from 'react';
import { dayOf, startOfDay } from '../../../shared/analysis/overview/days.ts';
import type { OverviewGroup } from '../../../shared/analysis/overview/report.ts';
import { formatUsd } from '../../../shared/base/format.ts';
import { t } from '../../lib/i18n/t.ts';
import { scaleTo } from '../../ui/chart/scales.ts';
import { timeAxis } from './time-axis.ts';
import { changeView, MEASURES, nameOf, type OverviewAddress } from './view.ts';

/** A pointer's way to the figures that the table by day gives to the keyboard and to screen readers. */
export function DayChart({
  days,
  view,
  timeZone,
}: {
  days: OverviewGroup[];
  view: OverviewAddress;
  timeZone: string;
}): JSX.Element {
  const { name, size, describe } = MEASURES[view.measure];
  const axis = timeAxis(...spanOf(days, view));
  const top = view.measure === 'cache' ? 1 : Math.max(...days.map((group) => size(group) ?? 0));
  const heightOf = scaleTo(top);
  return (
    <section aria-label={t('{name} by day', { name })}>
      <div className="overview-caption">
        <h2>{t('{name} by day', { name })}</h2>
        <span className="faint">{timeZone}</span>
      </div>
      <div className="overview-bars" aria-hidden>
        <span className="overview-top num faint">{view.measure === 'cache' ? '100%' : top > 0 && formatUsd(top)}</span>
        {days.toReversed().map((group) => {
          const { key } = group;
          const { left, width } = axis.place(key);
          return (
            <button
              key={key}
              type="button"
              className="choice"
              tabIndex={-1}
              style={{ left: `${left + width / 2}%`, width: `${width}%` }}
              title={`${nameOf('day', key)}: ${describe(group)}`}
              data-selected={(view.focus?.by === 'day' && view.focus.key === key) || undefined}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => changeView({ focus: { by: 'day', key } })}
            >
              <span
                data-unknown={size(group) === null || undefined}
                style={{ height: `${heightOf(size(group) ?? 0)}%` }}
              />
            </button>
          );
        })}
      </div>
      <p className="overview-days faint num" aria-hidden>
        {axis.ticks.map((day) => {
          const { left, width } = axis.place(day);
          const at = left + width / 2;
          return (
            <span key={day} style={{ left: `${at}%` }} data-edge={at < 6 ? 'start' : at > 94 ? 'end' : undefined}>
              <time>{nameOf('day', day)}</time>
            </span>
          );
        })}
      </p>
    </section>
  );
}

/** The first and last day of the period. `days` come newest first. */
function spanOf(days: OverviewGroup[], { period }: OverviewAddress): [string, string] {
  const today = dayOf(Date.now());
  const newest = days[0]?.key ?? today;
  if (period === 'all') return [days.at(-1)?.key ?? today, newest];
  // Another machine's clock may be ahead.
  return [dayOf(startOfDay(today, 1 - Number(period))), dayOf(Math.max(startOfDay(newest), Date.now()))];
}

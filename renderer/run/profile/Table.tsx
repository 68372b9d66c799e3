import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight } from 'lucide-react';
import { type JSX, type ReactNode, useState } from 'react';
import { formatShare } from '../../../shared/analysis/profile/amounts.ts';
import type { Direction, Page } from '../../../shared/analysis/profile/pages.ts';
import { PAGE_ROWS } from '../../../shared/analysis/profile/types.ts';
import { t } from '../../lib/i18n/t.ts';
import { Swatch } from '../../ui/Badge.tsx';
import { IconButton } from '../../ui/Button.tsx';
import { splitPath } from './wording.ts';
import './Table.css';

export interface Column<Row, Order> {
  heading: string;
  hint?: string;
  /** In pixels. The first column takes what is left. */
  width?: number;
  order?: Order;
  /** Left out where the table is narrow. */
  optional?: boolean;
  cell(row: Row): ReactNode;
}

export interface Browsing<Order> {
  from: number;
  count: number;
  order?: Order;
  direction?: Direction;
}

interface TableProps<Row, Order> {
  label: string;
  /** The first holds the name, which is the row's button. */
  columns: Column<Row, Order>[];
  page: Page<Row>;
  browsing?: [Browsing<Order>, (next: Browsing<Order>) => void];
  /** The order that the rows have until one is chosen. */
  usualOrder?: Order;
  isChosen?(row: Row): boolean;
  onChoose(row: Row): void;
}

/** Outlives the tables, so that Back from the trace returns to the same page in the same order. */
const lastBrowsed = new Map<string, { subject: string; browsing: Browsing<string> }>();

/** The page and the order of a table. It starts afresh when its `subject` changes. */
export function useBrowsing<Order extends string>(
  table: string,
  subject: string,
): [Browsing<Order>, (next: Browsing<Order>) => void] {
  const [last, setLast] = useState(lastBrowsed.get(table));
  function browse(browsing: Browsing<Order>): void {
    lastBrowsed.set(table, { subject, browsing });
    setLast({ subject, browsing });
  }
  return [last?.subject === subject ? (last.browsing as Browsing<Order>) : { from: 0, count: PAGE_ROWS }, browse];
}

/** One page of a long list, which the server sorts. */
export function Table<Row, Order extends string>(props: TableProps<Row, Order>): JSX.Element {
  const { label, columns, page, usualOrder, isChosen, onChoose } = props;
  const [browsing = { from: 0, count: page.total }, browse] = props.browsing ?? [];
  const { from, count, order = usualOrder, direction = 'descending' } = browsing;
  const [name, ...figures] = columns;

  function sortBy(next: Order): void {
    const isAscending = next === order ? direction === 'descending' : next === 'label' || next === 'turn';
    browse?.({ from: 0, count, order: next, direction: isAscending ? 'ascending' : 'descending' });
  }

  return (
    <div className="profile-table">
      <div key={from} className="profile-rows">
        <table aria-label={label}>
          <thead>
            <tr>
              {columns.map(({ heading, hint, width, optional, order: own }) => (
                <th
                  key={heading}
                  scope="col"
                  title={hint}
                  style={{ width }}
                  data-optional={optional}
                  aria-sort={own && own === order ? direction : undefined}
                >
                  {own ? (
                    <button type="button" className="plain-button" onClick={() => sortBy(own)}>
                      {own === order && (direction === 'ascending' ? <ArrowUp /> : <ArrowDown />)}
                      {heading}
                    </button>
                  ) : (
                    heading
                  )}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {page.rows.map((row, at) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a row is its rank.
              <tr key={at} data-chosen={isChosen?.(row) || undefined} onClick={() => onChoose(row)}>
                <th scope="row">
                  <button type="button" className="plain-button flex-row" aria-pressed={isChosen?.(row)}>
                    {name?.cell(row)}
                  </button>
                </th>
                {figures.map(({ heading, optional, cell }) => (
                  <td key={heading} className="num" data-optional={optional}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {browse && page.total > count && (
        <div className="flex-row profile-pager">
          <span className="faint num">
            {t('{first, number}–{last, number} of {total, number}', {
              first: from + 1,
              last: Math.min(from + count, page.total),
              total: page.total,
            })}
          </span>
          <IconButton
            icon={ChevronLeft}
            label={t('Previous page')}
            disabled={from === 0}
            onClick={() => browse({ ...browsing, from: from - count })}
          />
          <IconButton
            icon={ChevronRight}
            label={t('Next page')}
            disabled={from + count >= page.total}
            onClick={() => browse({ ...browsing, from: from + count })}
          />
        </div>
      )}
    </div>
  );
}

export function Name({ text, color }: { text: string; color?: string }): JSX.Element {
  const { tool, start, end } = splitPath(text);
  return (
    <>
      {color && <Swatch color={color} />}
      <span className="profile-name" title={text}>
        <span className="truncate">{tool + start}</span>
        {end && <span className="truncate">{end}</span>}
      </span>
    </>
  );
}

/** A figure over a bar as long as its share of the run. */
export function WithShare({ share, children }: { share: number; children: ReactNode }): JSX.Element {
  return (
    <span className="profile-share" style={{ backgroundSize: `${Math.max(0, share) * 100}% 100%` }}>
      {children} <span className="faint">{formatShare(share)}</span>
    </span>
  );
}

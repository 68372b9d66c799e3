import { type Problem, toProblem } from '../../../shared/base/errors.ts';
import type { ShownRow } from '../../../shared/run/outline-views.ts';

export const PAGE_ROWS = 100;
export const MOST_PAGES = 20;
const NEARBY_ROWS = 15;

/** What a source holds at one moment. A new object stands for every change. */
export interface RowWindow {
  count: number;
  problem: Problem | null;
  /** Undefined until it has been fetched. */
  at(position: number): ShownRow | undefined;
}

interface RowFetcher {
  rows(from: number, count: number): Promise<ShownRow[]>;
  locate: PagedRows['locate'];
}

interface Page {
  rows: ShownRow[];
  /** A stale page is still shown while its successor is fetched, so that nothing flickers. */
  stale: boolean;
  fetching: Promise<void> | null;
}

/** Trace rows by position from 0, in a bounded cache of pages. Only the pages in view are fetched again after a change. */
export class PagedRows {
  /** Least recently used first. */
  private readonly pages = new Map<number, Page>();
  private readonly listeners = new Set<() => void>();
  private watched: number[] = [];
  private window: RowWindow;
  /** The rows that there are, which the window may not count yet. */
  private total: number;

  constructor(
    private readonly fetcher: RowFetcher,
    count: number,
  ) {
    this.total = count;
    this.window = {
      count,
      problem: null,
      at: (position) => this.pages.get(pageOf(position))?.rows[position % PAGE_ROWS],
    };
  }

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  snapshot = (): RowWindow => this.window;

  /** Keeps these positions, inclusive, fetched and fresh. */
  watch(first: number, last: number): void {
    this.watched = Array.from({ length: pageOf(last) - pageOf(first) + 1 }, (_, step) => pageOf(first) + step);
    this.refresh();
  }

  /** Fetches the row if need be. */
  async row(position: number): Promise<ShownRow | undefined> {
    if (position < 0 || position >= this.total) return undefined;
    if (!this.window.at(position)) await this.load(pageOf(position));
    return this.window.at(position);
  }

  /** The position of an event's row, or else of the turn's first row. */
  async locate(turn: number, seq: number | null): Promise<number | null> {
    for (const [number, { rows }] of seq === null ? [] : this.pages) {
      const offset = rows.findIndex((row) => row.seq === seq || row.endSeq === seq);
      if (offset >= 0) return number * PAGE_ROWS + offset;
    }
    const position = await this.fetcher.locate(turn, seq);
    // With its rows at hand, the list is drawn there once, and not first with placeholders.
    if (position !== null)
      await Promise.all([position - NEARBY_ROWS, position + NEARBY_ROWS].map((near) => this.row(near)));
    return position;
  }

  retry = (): void => {
    this.publish({ problem: null });
    this.refresh();
  };

  /** Fetches the pages that another list has in view, so that this one can take its place without placeholders. */
  async takeOverFrom(other: PagedRows): Promise<void> {
    const last = pageOf(Math.max(0, this.total - 1));
    const pages = new Set(other.watched.map((number) => Math.min(number, last)));
    await Promise.all([...pages].map((number) => this.load(number)));
  }

  /**
   * Says how long the list is now, and from which position its rows are new or changed. `unseen` says that the run
   * changed even if no row of this list did, as it does within a closed fold.
   */
  changed(count: number, from: number, unseen = false): void {
    const first = Math.min(from, this.total);
    if (first >= count && !unseen) return;
    this.total = Math.max(count, this.total);
    for (const [number, page] of this.pages) {
      // A fold's figures change with rows that are far below it.
      page.stale ||= (first < count && number >= pageOf(first)) || page.rows.some(({ fold }) => fold?.growing);
    }
    // Where the end is in view, the list grows only as rows arrive, so that it never scrolls to placeholders.
    if (!this.watched.includes(pageOf(this.window.count - 1))) this.publish({ count: this.total });
    this.refresh();
  }

  private refresh(): void {
    const unshown = this.total > this.window.count ? [Math.max(0, this.total - NEARBY_ROWS), this.total - 1] : [];
    for (const number of [...this.watched, ...unshown.map(pageOf)]) void this.load(number);
  }

  private load(number: number): Promise<void> | null {
    const page = this.pages.get(number) ?? { rows: [], stale: true, fetching: null };
    this.pages.delete(number);
    this.pages.set(number, page);
    for (const old of this.pages.keys()) {
      if (this.pages.size > MOST_PAGES && !this.watched.includes(old)) this.pages.delete(old);
    }
    if (page.stale) page.fetching ??= this.fetch(number, page);
    return page.fetching;
  }

  private async fetch(number: number, page: Page): Promise<void> {
    let problem: Problem | null = null;
    // Cleared first, so that a change which arrives during the fetch is not lost.
    page.stale = false;
    try {
      page.rows = await this.fetcher.rows(number * PAGE_ROWS, PAGE_ROWS);
    } catch (error) {
      page.stale = true;
      problem = toProblem(error);
    }
    page.fetching = null;
    const arrived = page.rows.length > 0 ? Math.min(this.total, number * PAGE_ROWS + page.rows.length) : 0;
    this.publish({ problem, count: Math.max(this.window.count, problem ? this.total : arrived) });
    if (!problem && page.stale) this.refresh();
  }

  private publish(change: Partial<RowWindow>): void {
    this.window = { ...this.window, ...change };
    for (const listener of this.listeners) listener();
  }
}

function pageOf(position: number): number {
  return Math.floor(position / PAGE_ROWS);
}

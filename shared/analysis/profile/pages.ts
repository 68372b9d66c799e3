import { groupBy } from '../../base/collections.ts';
import { largestFirst, sizeOf, totalOf } from './amounts.ts';
import { type FilledGroup, type Share, summed, withoutShares } from './groups.ts';
import type { Profile } from './profile.ts';
import type { Amounts, Group, Grouping, ProfileItem, ProfileSummary, Waste, WasteKind } from './types.ts';
import { wasteTotals } from './waste.ts';

/** Anything smaller than this share of the chart would be a few pixels wide. */
const LEAST_DRAWN = 0.003;

export const ITEM_ORDERS = ['label', 'turn', 'tokens', 'turnsCarried', 'carried', 'usd'] as const;
export const GROUP_ORDERS = ['label', 'turn', 'items', 'carried', 'usd'] as const;
export type ItemOrder = (typeof ITEM_ORDERS)[number];
export type GroupOrder = (typeof GROUP_ORDERS)[number];

export type Direction = 'ascending' | 'descending';

export interface Page<T> {
  total: number;
  rows: T[];
}

interface Paging {
  from: number;
  count: number;
}

interface Sorting<Order> extends Paging {
  /** Without it, the largest come first. */
  order?: Order;
  direction?: Direction;
}

/** Without `key`, the whole run. */
interface Scope {
  by: Grouping;
  key?: string;
}

/** A box of the icicle. Its children, if it has any, add up to it. */
export interface Box extends Amounts, Pick<Group, 'key' | 'label' | 'origin' | 'place' | 'items'> {
  /** The grouping that `key` belongs to; or one item; or all that is too small for a box of its own. */
  level: Grouping | 'item' | 'rest';
  item?: ProfileItem;
  children: Box[];
}

export function profileSummary(profile: Profile): ProfileSummary {
  const { total, measure, ledger, waste, timing, turnsRead } = profile;
  return {
    ...total,
    measure,
    itemCount: ledger.items.length,
    estimated: ledger.calls.some(({ estimated }) => estimated),
    origins: profile.groups('origin').map(withoutShares),
    waste: wasteTotals(waste, measure),
    time: timing.time,
    ...(turnsRead !== undefined && { turnsRead, isBehind: true }),
  };
}

export function groupPage(profile: Profile, query: Pick<Scope, 'by'> & Sorting<GroupOrder>): Page<Group> {
  const { by, order, direction } = query;
  const groups = profile.groups(by);
  const sorted = order
    ? sortedBy(groups, (each) => (order === 'turn' ? each.place.turn : each[order]), direction)
    : groups;
  return pageOf(sorted, query, withoutShares);
}

export function itemPage(profile: Profile, query: Scope & Sorting<ItemOrder>): Page<ProfileItem> {
  const { order, direction } = query;
  const shares = sharesIn(profile, query);
  const sorted =
    order &&
    sortedBy(shares, (share) => (order === 'usd' || order === 'carried' ? share[order] : share.item[order]), direction);
  return pageOf(sorted ?? shares, query, shownItem);
}

export function wastePage({ waste }: Profile, query: Paging & { kind?: WasteKind }): Page<Waste> {
  return pageOf(query.kind ? waste.filter(({ kind }) => kind === query.kind) : waste, query, (each) => each);
}

/** Three levels: the groups, what each is made of, and its items. */
export function icicleOf(profile: Profile, { by, key }: Scope): Box[] {
  const { measure } = profile;
  const all = profile.groups(by);
  // What the grouping does not apply to would squeeze out what it does.
  const groups = all.filter((group) => (key === undefined ? group.key !== '' || all.length === 1 : group.key === key));
  const least = sizeOf(totalOf(groups), measure) * LEAST_DRAWN;
  const isDrawn = (part: Amounts): boolean => sizeOf(part, measure) > least;
  const restOf = (shares: Share[]): Box[] => (shares.length > 0 ? [boxOf(summed('', shares, measure), 'rest')] : []);

  /** `loose` are items that stand beside the parts. All that is too small to draw shares the last box. */
  function boxesOf(parts: FilledGroup[], loose: Share[], drawPart: (part: FilledGroup) => Box): Box[] {
    const small = parts.filter((part) => !isDrawn(part)).flatMap(({ shares }) => shares);
    const drawn = [...parts.filter(isDrawn).map(drawPart), ...loose.filter(isDrawn).map(itemBox)];
    return [...drawn.sort(largestFirst(measure)), ...restOf(small.concat(loose.filter((share) => !isDrawn(share))))];
  }

  const level = by === 'origin' ? 'tool' : 'origin';
  const drawPart = (part: FilledGroup): Box => boxOf(part, level, boxesOf([], part.shares, drawPart));
  return boxesOf(groups, [], (group) => {
    const byPart = groupBy(group.shares, ({ item }) => item[level] ?? '');
    const parts = [...byPart].flatMap(([part, shares]) => (part ? summed(part, shares, measure) : []));
    return boxOf(group, by, boxesOf(parts, byPart.get('') ?? [], drawPart));
  });
}

function boxOf({ shares: _, tokens: __, ...group }: FilledGroup, level: Box['level'], children: Box[] = []): Box {
  return { ...group, level, children };
}

function shownItem({ item, usd, carried }: Share): ProfileItem {
  const { origin, label, turn, row, agent, model, tool, file, tokens, estimated, turnsCarried } = item;
  return { origin, label, turn, row, agent, model, tool, file, tokens, estimated, turnsCarried, carried, usd };
}

function itemBox(share: Share): Box {
  const item = shownItem(share);
  const { label, origin, usd, carried, turn, row } = item;
  return {
    level: 'item',
    key: '',
    label,
    origin,
    usd,
    carried,
    items: 1,
    place: { turn, seq: row },
    item,
    children: [],
  };
}

function sharesIn(profile: Profile, { by, key }: Scope): Share[] {
  if (key === undefined) return profile.shares;
  return profile.groups(by).find((group) => group.key === key)?.shares ?? [];
}

/** What is unknown comes last either way. */
function sortedBy<T>(list: readonly T[], valueIn: (each: T) => string | number | null, direction?: Direction): T[] {
  const sign = direction === 'ascending' ? 1 : -1;
  const keyed = list.map((each) => {
    const value = valueIn(each);
    return { each, value: typeof value === 'string' ? value.toLowerCase() : (value ?? sign * Infinity) };
  });
  return keyed.sort((a, b) => (a.value < b.value ? -sign : a.value > b.value ? sign : 0)).map(({ each }) => each);
}

function pageOf<T, Row>(list: readonly T[], { from, count }: Paging, shown: (each: T) => Row): Page<Row> {
  return { total: list.length, rows: list.slice(from, from + count).map(shown) };
}

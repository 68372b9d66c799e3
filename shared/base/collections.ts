/** Stands in for `Map.groupBy`, which Node 20 lacks. Groups come in the order of their first items. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) addToGroup(groups, keyOf(item), item);
  return groups;
}

export function addToGroup<T, Key>(groups: Map<Key, T[]>, key: Key, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number | null): number {
  return items.reduce((total, item) => total + (amountOf(item) ?? 0), 0);
}

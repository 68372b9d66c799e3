/** A version of a text: all of it, or what changed since the version before. */
export type TextChange = { whole: string } | Splice;
export type Splice = { at: number; remove: number; insert: string };

export function applyChange(text: string, change: TextChange): string {
  if ('whole' in change) return change.whole;
  if (change.at === text.length) return text + change.insert;
  return text.slice(0, change.at) + change.insert + text.slice(change.at + change.remove);
}

/** The smallest run of whole lines whose replacement turns `before` into `after`. */
export function spliceBetween(before: string, after: string): Splice {
  const shorter = Math.min(before.length, after.length);
  let at = 0;
  while (at < shorter && before[at] === after[at]) at++;
  at = at === 0 ? 0 : before.lastIndexOf('\n', at - 1) + 1;

  let kept = 0;
  while (kept < shorter - at && before[before.length - 1 - kept] === after[after.length - 1 - kept]) kept++;
  const lineEnd = before.indexOf('\n', before.length - kept);
  kept = lineEnd === -1 ? 0 : before.length - lineEnd;

  return { at, remove: before.length - kept - at, insert: after.slice(at, after.length - kept) };
}

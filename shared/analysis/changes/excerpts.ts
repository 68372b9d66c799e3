import { parsePatch } from 'diff';
import { spliceBetween } from '../../base/text/change.ts';
import { hunksBetween } from '../../base/text/hunks.ts';
import { withPlainLineEnds } from '../../base/text/line-ends.ts';
import type { Replacement } from '../../run/tool-calls/files.ts';

const CONTEXT_LINES = 2;
/** An edit is looked for only in so many earlier ones, which bounds the work for a file edited thousands of times. */
const MOST_COMPARED = 200;

/** The stretches in which two whole texts differ, each with the lines around it. */
export function excerptsBetween(wholeBefore: string, wholeAfter: string): Replacement[] {
  const { before, after } = narrowed(wholeBefore, wholeAfter);
  const old = linesOf(before);
  const excerpts: Replacement[] = [];
  let lastEnd = 0;
  const hunks = hunksBetween(old, linesOf(after));
  for (const [index, { start, end, lines }] of hunks.entries()) {
    const joinsLast = index > 0 && start - lastEnd <= 2 * CONTEXT_LINES;
    const joinsNext = (hunks[index + 1]?.start ?? Number.POSITIVE_INFINITY) - end <= 2 * CONTEXT_LINES;
    const above = old.slice(joinsLast ? lastEnd : Math.max(0, start - CONTEXT_LINES), start).join('');
    const below = joinsNext ? '' : old.slice(end, end + CONTEXT_LINES).join('');
    const open = (joinsLast && excerpts.pop()) || { before: '', after: '' };
    excerpts.push({
      before: open.before + above + old.slice(start, end).join('') + below,
      after: open.after + above + lines.join('') + below,
    });
    lastEnd = end;
  }
  return excerpts;
}

/** Without the distant lines that both share, which spares splitting a long file for each small edit. */
function narrowed(before: string, after: string): Replacement {
  const splice = spliceBetween(before, after);
  let [from, to] = [splice.at, splice.at + splice.remove];
  for (let line = 0; line <= CONTEXT_LINES; line++) {
    from = from < 2 ? 0 : before.lastIndexOf('\n', from - 2) + 1;
    to = before.indexOf('\n', to) + 1 || before.length;
  }
  return { before: before.slice(from, to), after: after.slice(from, after.length - (before.length - to)) };
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/);
}

/** Joins each edit to an earlier one that it reworks, so that a line written and then replaced counts once. */
export function netOf(replacements: readonly Replacement[]): Replacement[] {
  const net: Replacement[] = [];
  for (const { before, after } of replacements) {
    const recent = before === '' ? [] : net.slice(-MOST_COMPARED);
    const around = recent.findLast((earlier) => earlier.after.includes(before));
    const within = recent.findLast((earlier) => earlier.after.includes('\n') && before.includes(earlier.after));
    if (around) around.after = around.after.replace(before, () => after);
    else if (within) Object.assign(within, { before: before.replace(within.after, () => within.before), after });
    else net.push({ before, after });
  }
  return net;
}

/** The text that the edits turned into `text`; null unless each of them can be taken back in only one way. */
export function undo(text: string, replacements: readonly Replacement[]): string | null {
  let earlier = text;
  for (const { before, after } of replacements.toReversed()) {
    const at = earlier.indexOf(after);
    if (after === '' || at === -1 || earlier.includes(after, at + 1)) return null;
    earlier = earlier.slice(0, at) + before + earlier.slice(at + after.length);
  }
  return earlier;
}

export interface GitDiff {
  /** From the top of the repository. */
  path: string;
  hunks: Replacement[];
  isNew: boolean;
}

/** The files of a `git diff` in a command's output. One whose hunks were cut short is left out. */
export function gitDiffsIn(output: string): GitDiff[] {
  const sections = withPlainLineEnds(output).split(/^(?=diff --git )/m);
  return sections.flatMap((section) => {
    const path = /^diff --git .* b\/(.+)/.exec(section)?.[1];
    if (!path) return [];
    try {
      const hunks = (parsePatch(section)[0]?.hunks ?? []).map(({ lines }) => {
        const side = (signs: string): string =>
          lines.flatMap((line) => (signs.includes(line.charAt(0)) ? `${line.slice(1)}\n` : [])).join('');
        return { before: side(' -'), after: side(' +') };
      });
      return hunks.length === 0 ? [] : [{ path, hunks, isNew: /^new file mode/m.test(section) }];
    } catch {
      return [];
    }
  });
}

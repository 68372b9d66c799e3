import { withPlainLineEnds } from '../../../shared/base/text/line-ends.ts';
import { OPENER, type Split, splitAnchor } from './anchor.ts';
import { closes, fenceLines, openFence } from './fences.ts';
import { overlapInRows, startInsideRow } from './rows.ts';

const SHORTEST_CUE = 30;
const LONGEST_CUE = 200;
/** A shorter match may be chance. After an anchor nothing is meant to be repeated, so it takes more. */
const SURE_AFTER_CUT = 16;
const SURE_AFTER_ANCHOR = 60;
const PREAMBLE = /^[^\n]{0,60}\b(?:continu|resum|pick(?:ing)? up)[^\n]{0,100}\n+/i;
const OPENING_FENCE = /^\s*(?:`{3,}|~{3,})[^`\n]*\n/;

/** Where a deliverable stands, as far as the next reply is concerned. */
export interface Seam {
  text: string;
  held: string;
  cutOff: boolean;
  /** From the run's set-up. */
  keepsRows: boolean;
}

export interface Joined extends Split {
  repeated: number;
}

/**
 * The last words before a cut, which the model is asked to start with. Newer models refuse prefill, and a reply's
 * leading space cannot be trusted; a known overlap settles both.
 */
export function cueOf({ text, held, keepsRows }: Seam): string {
  const end = (text + held).slice(-LONGEST_CUE);
  const latest = end.trimEnd().length - SHORTEST_CUE;
  const line = latest > 0 ? end.lastIndexOf('\n', latest) : -1;
  const word = text.length + held.length > LONGEST_CUE ? end.slice(0, Math.max(0, latest)).indexOf(' ') : -1;
  const written = text + held;
  const from = written.length - end.length + (line === -1 ? word : line) + 1;
  return written
    .slice(keepsRows && held === '' ? startInsideRow(written, from) : from)
    .replace(/^[\udc00-\udfff]/, '')
    .trim();
}

/** What a reply adds to the deliverable: no repeat, no reopened code block and no anchor. */
export function join(seam: Seam, reply: string, cutOff: boolean): Joined {
  const whole = withPlainLineEnds(reply);
  const restarts = seam.held !== '' && whole.trimStart().startsWith(OPENER);
  const fresh = restarts ? whole.trimStart() : whole.slice(repeatedIn(seam, whole));
  const { text, anchor, held } = splitAnchor(seam.text, restarts ? fresh : seam.held + fresh, cutOff);
  const endsLine = cutOff || /(?:^|\n)$/.test(seam.text.slice(-1) + text.slice(-1));
  return { text: endsLine ? text : `${text}\n`, held, anchor, repeated: whole.length - fresh.length };
}

/** How many characters at the start of a reply are not new. */
function repeatedIn(seam: Seam, reply: string): number {
  const preamble = seam.cutOff ? (PREAMBLE.exec(reply)?.[0].length ?? 0) : 0;
  const fenceAt = (start: number): number => start + (OPENING_FENCE.exec(reply.slice(start))?.[0].length ?? 0);
  const open = seam.held.startsWith(OPENER) ? null : openFence(seam.text);
  for (const start of new Set(open ? [0, fenceAt(0), preamble, fenceAt(preamble)] : [0, preamble])) {
    const overlap = overlapOf(seam, reply.slice(start), start === 0 || start === fenceAt(0));
    if (overlap > 0) return start + overlap;
  }

  const opening = open && OPENING_FENCE.exec(reply)?.[0];
  if (!open || !opening) return 0;
  const [first, ...later] = fenceLines(reply);
  if (!first?.mark.startsWith(open.mark)) return 0;
  if (!closes(first, open)) return opening.length;
  // A bare fence may close the block or reopen it. If it reopens it, the bare ones after it come to an odd number.
  const labelled = later.findIndex(({ info }) => info !== '');
  return (labelled === -1 ? later.length : labelled) % 2 === 1 ? opening.length : 0;
}

function overlapOf(seam: Seam, reply: string, mayBeShort: boolean): number {
  const written = seam.text + seam.held;
  const words = reply.trimStart();
  const indent = reply.length - words.length;
  const cue = seam.cutOff ? cueOf(seam) : '';
  const ending = written.trimEnd();
  const startsWithCue = cue !== '' && words.startsWith(cue);
  const inRows = seam.keepsRows && !startsWithCue ? overlapInRows(written, reply, overlapsOf(written, reply)) : null;
  if (inRows !== null) return inRows;
  const length = startsWithCue ? cue.length : (overlapsOf(ending, words)[0] ?? 0);
  const repeat = words.slice(0, length);

  const hasCue = cue !== '' && (seam.keepsRows ? repeat.endsWith(cue) : repeat === cue);
  const isSure = length >= (seam.cutOff ? SURE_AFTER_CUT : SURE_AFTER_ANCHOR) || hasCue;
  const before = ending.slice(0, ending.length - length).slice(-LONGEST_CUE);
  const restartsLine = /(?:^|\n)[ \t]*$/.test(before);
  const restartsWord = indent === 0 && /\s$/.test(before);
  const isCutShort = seam.cutOff && mayBeShort && ending === written && length >= 3 && /\p{L}/u.test(repeat);
  if (!isSure && !(isCutShort && (restartsLine || restartsWord))) return 0;

  // The space that the file ends with is repeated too, or part of it is.
  const space = written.slice(ending.length);
  let same = 0;
  while (same < space.length && words[length + same] === space[same]) same++;
  return indent + length + same;
}

/** The lengths of the ends of `written` that `reply` starts with, longest first and down to 0, by Knuth, Morris and Pratt. */
function overlapsOf(written: string, reply: string): number[] {
  const most = Math.min(written.length, reply.length);
  const both = `${reply.slice(0, most)}\0${written.slice(written.length - most)}`;
  const borders = new Uint32Array(both.length);
  for (let at = 1, border = 0; at < both.length; at++) {
    while (border > 0 && both[at] !== both[border]) border = borders[border - 1] ?? 0;
    if (both[at] === both[border]) border++;
    borders[at] = border;
  }
  const lengths = [Math.min(most, borders[both.length - 1] ?? 0)];
  for (let length = lengths[0] ?? 0; length > 0; lengths.push(length)) length = borders[length - 1] ?? 0;
  return lengths;
}

import type { MeasuredSegment, Origin } from '../../shared/events/request.ts';
import type { Blobs, BlobUse } from './blobs.ts';

/*
 * A request is a tree of blobs whose leaves list its segments. Successive requests differ near their ends, so each
 * adds a leaf or two and the path above them, and any one is rebuilt without reading another.
 */
const FAN_OUT = 16;

type Entry = [origin: Origin, seq: number | null, turn: number | null, tokens: number, packedText: string];
type TreeNode = { segments: Entry[] } | { children: string[] };

/** The request before, so that what is unchanged need not be hashed again. */
export interface StoredTree {
  root: string;
  segments: readonly MeasuredSegment[];
  /** Each segment's text as it is stored. */
  packed: string[];
  /** The hashes of its nodes, from the leaves up. */
  levels: string[][];
}

export function writeTree(
  blobs: Blobs,
  use: BlobUse,
  segments: readonly MeasuredSegment[],
  previous: StoredTree | null,
): StoredTree {
  const put = (node: TreeNode): string => blobs.put(use, JSON.stringify(node));
  const packed = segments.map(
    ({ text }, at) => (text === previous?.segments[at]?.text && previous.packed[at]) || blobs.pack(use, text),
  );
  const entry = ({ origin, source, tokens }: MeasuredSegment, text = ''): Entry => [
    origin,
    source?.seq ?? null,
    source?.turn ?? null,
    tokens,
    text,
  ];

  let level = nodesOf(segments, previous?.segments, previous?.levels[0], same, (from, to) =>
    put({
      segments: segments.slice(from, to).map((segment, at) => entry(segment, packed[from + at])),
    }),
  );
  const levels = [level];
  while (level.length > FAN_OUT) {
    const [below, [before, known]] = [level, previous?.levels.slice(levels.length - 1) ?? []];
    level = nodesOf(below, before, known, Object.is, (from, to) => put({ children: below.slice(from, to) }));
    levels.push(level);
  }
  return { root: put({ children: level }), segments, packed, levels };
}

/** Keeps what it last read, so that reading a run's requests in order fetches each node and each text once. */
export class TreeReader {
  private lastNodes = new Map<string, MeasuredSegment[]>();
  /** Those of the leaves that were new, which are the ones that change next. */
  private lastTexts = new Map<string, string>();

  constructor(private readonly blobs: Blobs) {}

  read(root: string): MeasuredSegment[] {
    const [nodes, texts] = [new Map<string, MeasuredSegment[]>(), new Map<string, string>()];
    const toSegment = ([origin, seq, turn, tokens, packed]: Entry): MeasuredSegment => {
      const text = this.lastTexts.get(packed) ?? this.blobs.unpack(packed);
      texts.set(packed, text);
      return { origin, source: seq === null || turn === null ? null : { seq, turn }, text, tokens };
    };
    const segmentsOf = (node: TreeNode): MeasuredSegment[] =>
      'children' in node ? ([] as MeasuredSegment[]).concat(...node.children.map(visit)) : node.segments.map(toSegment);
    const visit = (hash: string): MeasuredSegment[] => {
      const segments = this.lastNodes.get(hash) ?? segmentsOf(JSON.parse(this.blobs.get(hash)));
      nodes.set(hash, segments);
      return segments;
    };
    const segments = segmentsOf(JSON.parse(this.blobs.get(root)));
    [this.lastNodes, this.lastTexts] = [nodes, texts];
    return segments;
  }
}

/** The hash of each group of items. One that is as it was `before` keeps the hash that is `known`. */
function nodesOf<T>(
  items: readonly T[],
  before: readonly T[] | undefined,
  known: readonly string[] | undefined,
  isSame: (item: T, other: T | undefined) => boolean,
  put: (from: number, to: number) => string,
): string[] {
  const hashes: string[] = [];
  for (let from = 0; from < items.length; from += FAN_OUT) {
    const to = Math.min(from + FAN_OUT, items.length);
    let unchanged = to === Math.min(from + FAN_OUT, before?.length ?? 0);
    for (let at = from; unchanged && at < to; at++) unchanged = isSame(items[at] as T, before?.[at]);
    hashes.push((unchanged && known?.[hashes.length]) || put(from, to));
  }
  return hashes;
}

function same(a: MeasuredSegment, b: MeasuredSegment | undefined): boolean {
  if (a === b) return true;
  return a.text === b?.text && a.origin === b.origin && a.tokens === b.tokens && a.source?.seq === b.source?.seq;
}

import { scaleLinear } from 'd3-scale';
import { groupBy } from '../../base/collections.ts';
import { MAIN_AGENT } from '../../events/sources.ts';
import type { Profile } from './profile.ts';
import { lengthOf, type TimeRange, union } from './time.ts';
import type { Span, TracePlace } from './types.ts';

/** Bars narrower than one part in this many are joined. */
const RESOLUTION = 600;
const MOST_LANES = 100;
const MOST_TRACKS = 4;
const MOST_CUTS = 20;
const SHORTEST_CUT_MS = 60_000;
/** The width of a cut, against all the time in which something worked. */
const CUT_SHARE = 0.025;
const TICKS = 6;

/** From 0 at the left edge to 1 at the right. */
export interface Extent {
  from: number;
  to: number;
}

export interface Bar extends Extent, TracePlace, Pick<Span, 'kind' | 'name' | 'estimated'> {
  /** Calls of one agent that overlap are on different tracks of its lane. */
  track: number;
  /** Where it stands for several calls, its other fields are those of the longest. */
  count: number;
  ms: number;
}

export interface Lane {
  agent: string;
  /** Null for the main agent. */
  label: string | null;
  tracks: number;
  bars: Bar[];
}

export interface Timeline {
  lanes: Lane[];
  /** Agents at work in this window that have no lane. */
  moreLanes: number;
  /** Long stretches in which nothing worked, drawn narrow. */
  cuts: (Extent & { ms: number })[];
  /** The time since the start at evenly spaced points, the two edges included. */
  ticks: number[];
}

/** A window on the run's time, given as shares of the whole axis. Its size does not grow with the run. */
export function timelineOf({ timing: { spans, whole }, facts }: Profile, window: Extent): Timeline {
  if (!whole) return { lanes: [], moreLanes: 0, cuts: [], ticks: [] };
  const axis = axisOf(spans, whole);
  const width = window.to - window.from || 1;
  const extentOf = ({ start, end }: TimeRange): Extent => ({
    from: Math.max(0, (axis.at(start) - window.from) / width),
    to: Math.min(1, (axis.at(end) - window.from) / width),
  });
  const [first, last] = [axis.timeAt(window.from), axis.timeAt(window.to)];
  const isSeen = ({ start, end }: TimeRange): boolean => end > first && start < last;

  const byAgent = new Map<string, Span[]>([[MAIN_AGENT, []], ...groupBy(spans.filter(isSeen), ({ agent }) => agent)]);
  const subagents = new Map(facts.subagents);
  const lanes = [...byAgent].slice(0, MOST_LANES).map(([agent, own]) => {
    const label = agent === MAIN_AGENT ? null : (subagents.get(agent)?.label ?? agent);
    return { agent, label, ...barsOf(own, extentOf) };
  });
  return {
    lanes,
    moreLanes: byAgent.size - lanes.length,
    cuts: axis.cuts.filter(isSeen).map((cut) => ({ ...extentOf(cut), ms: cut.end - cut.start })),
    ticks: Array.from({ length: TICKS + 1 }, (_, at) => axis.timeAt(window.from + (width * at) / TICKS) - whole.start),
  };
}

/** A session may stand open for a night, beside which its work would be too thin to see. */
function axisOf(spans: readonly Span[], whole: TimeRange) {
  const busy = union(spans.filter(({ kind }) => kind !== 'waiting'));
  const cutMs = lengthOf(busy) * CUT_SHARE;
  const cuts = [...busy, { start: whole.end, end: whole.end }]
    .map(({ start }, at) => ({ start: busy[at - 1]?.end ?? whole.start, end: start }))
    .filter(({ start, end }) => cutMs > 0 && end - start > Math.max(SHORTEST_CUT_MS, cutMs * 4))
    .sort((a, b) => b.end - b.start - (a.end - a.start))
    .slice(0, MOST_CUTS)
    .sort((a, b) => a.start - b.start);

  const times = [whole.start, ...cuts.flatMap(({ start, end }) => [start, end]), whole.end];
  const length = whole.end - whole.start - lengthOf(cuts) + cuts.length * cutMs;
  let drawn = 0;
  const shares = times.map((time, at) => {
    if (at > 0) drawn += at % 2 === 0 ? cutMs : time - (times[at - 1] ?? time);
    return drawn / length;
  });
  return { cuts, at: scaleLinear(times, shares), timeAt: scaleLinear(shares, times) };
}

function barsOf(spans: readonly Span[], extentOf: (span: Span) => Extent): Pick<Lane, 'tracks' | 'bars'> {
  const bars: Bar[] = [];
  const tracks: { bar: Bar; longest: number }[] = [];
  for (const span of spans) {
    const { kind, name, seq, turn, estimated, start, end } = span;
    const { from, to } = extentOf(span);
    // An overlap too small to see is not worth a track.
    const free = tracks.findIndex(({ bar }) => bar.to - from < 1 / RESOLUTION);
    const track = Math.min(free === -1 ? tracks.length : free, MOST_TRACKS - 1);
    const before = tracks[track];
    const ms = end - start;
    if (before && to - before.bar.from < 1 / RESOLUTION) {
      const { bar } = before;
      if (ms > before.longest) Object.assign(bar, { kind, name, seq, turn, estimated });
      Object.assign(bar, { to: Math.max(bar.to, to), count: bar.count + 1, ms: bar.ms + ms });
      before.longest = Math.max(before.longest, ms);
    } else {
      const bar = { kind, name, seq, turn, estimated, from, to, track, count: 1, ms };
      bars.push(bar);
      tracks[track] = { bar, longest: ms };
    }
  }
  return { tracks: Math.max(1, tracks.length), bars };
}

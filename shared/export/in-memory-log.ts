import { addToGroup } from '../base/collections.ts';
import { countUpTo } from '../base/sorted.ts';
import type { EventType, RunEvent } from '../events/events.ts';
import type { MeasuredSegment } from '../events/request.ts';
import { forEachMemoryFile, type MemoryFile } from '../memory/memory-files.ts';
import { segmentsOf } from '../run/file/body-pieces.ts';
import type { BodyPiece, RunEntry } from '../run/file/run-file.ts';
import type { VersionIndex } from '../run/reader/memory-history.ts';
import type { LogReader, SeqRange } from '../run/reader/reader.ts';

/** Every so many requests one is kept whole once rebuilt, so that stepping back does not start from the first. */
const KEEP_EVERY = 32;

interface Body {
  pieces: BodyPiece[];
  previous: Body | undefined;
  depth: number;
  whole?: MeasuredSegment[];
}

/** A run's events in an array. Requests stay as a run file holds them, and are rebuilt when asked for. */
export class InMemoryLog implements LogReader, VersionIndex {
  private readonly events: RunEvent[] = [];
  private readonly byType = new Map<EventType, RunEvent[]>();
  private readonly versions = forEachMemoryFile((): RunEvent<'memory_version'>[] => []);
  private readonly notedEvents: RunEvent[] = [];
  private readonly bodies = new Map<number, Body>();
  private readonly lastBodies = new Map<string, Body>();

  add({ event, body }: RunEntry): void {
    this.events.push(event);
    addToGroup(this.byType, event.type, event);
    if (event.type === 'memory_version') this.versions[event.file].push(event);
    if (!body) return;
    const previous = this.lastBodies.get(event.agent);
    const added = { pieces: body, previous, depth: (previous?.depth ?? 0) + 1 };
    this.bodies.set(event.seq, added);
    this.lastBodies.set(event.agent, added);
  }

  get(seq: number): RunEvent | null {
    return this.events[seq - 1] ?? null;
  }

  getAll(seqs: readonly number[]): RunEvent[] {
    return seqs.flatMap((seq) => this.get(seq) ?? []);
  }

  read({ from = 1, to }: SeqRange = {}): RunEvent[] {
    return this.events.slice(Math.max(from - 1, 0), to === undefined ? undefined : Math.max(to, 0));
  }

  ofType<T extends EventType>(type: T, turn?: number): RunEvent<T>[] {
    return (this.byType.get(type) ?? []).filter((event) => turn === undefined || event.turn === turn) as RunEvent<T>[];
  }

  lastBefore<T extends EventType>(type: T, seq: number): RunEvent<T> | null {
    const events = this.byType.get(type) ?? [];
    return (events[countUpTo(events, seq - 1) - 1] as RunEvent<T> | undefined) ?? null;
  }

  segments(requestSeq: number): MeasuredSegment[] {
    const pending: Body[] = [];
    let body = this.bodies.get(requestSeq);
    for (; body && !body.whole; body = body.previous) pending.push(body);
    let segments = body?.whole ?? [];
    for (const next of pending.reverse()) {
      segments = segmentsOf(next.pieces, segments);
      if (next.depth % KEEP_EVERY === 0) next.whole = segments;
    }
    return segments;
  }

  addNoted(event: RunEvent): void {
    this.notedEvents.push(event);
  }

  noted(from: number): number[] {
    return this.notedEvents.slice(countUpTo(this.notedEvents, from - 1)).map(({ seq }) => seq);
  }

  latest(file: MemoryFile, turn: number): number {
    return this.versions[file].findLast((version) => version.turn <= turn)?.seq ?? 0;
  }

  latestWhole(file: MemoryFile, from: number, to: number): number {
    return this.within(file, from, to).findLast(({ change }) => 'whole' in change)?.seq ?? 0;
  }

  between(file: MemoryFile, from: number, to: number): number[] {
    return this.within(file, from, to).map(({ seq }) => seq);
  }

  private within(file: MemoryFile, from: number, to: number): RunEvent<'memory_version'>[] {
    const versions = this.versions[file];
    return versions.slice(countUpTo(versions, from - 1), countUpTo(versions, to));
  }
}

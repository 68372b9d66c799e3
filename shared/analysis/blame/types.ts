import type { RunEvent } from '../../events/events.ts';
import type { Origin, Provenance } from '../../events/request.ts';
import type { SourceId } from '../../memory/sources.ts';

/** One version of a memory file, without its text. */
export interface FileVersion
  extends Pick<RunEvent<'memory_version'>, 'seq' | 'turn' | 'time' | 'author' | 'added' | 'removed'> {
  /** The file as it was found or created. */
  initial: boolean;
  /** Rebuilt from another agent's tool calls, which do not settle its text. */
  uncertain: boolean;
  /** The tool call that wrote it, where the agent did. */
  call: { seq: number; name: string } | null;
}

export interface FileBlame {
  file: SourceId;
  /** The version shown; 0 where the file has none. */
  seq: number;
  lines: string[];
  /** For each line, an index into `versions`. */
  writtenIn: number[];
  versions: FileVersion[];
}

/**
 * How a part of a request holds a line: as a line of its own; whole, after a label such as `added: `; as the text
 * of the call that recorded it as a finding; or only `inside` a longer line, which does not count.
 */
export type LineMatch = 'line' | 'quoted' | 'finding' | 'inside';

export interface LineSighting {
  origin: Origin;
  source: Provenance | null;
  match: LineMatch;
}

export interface Removal extends Provenance {
  kind: 'rollback' | 'compaction' | 'clearing' | 'run_forked' | 'recitation';
}

/** Whether a line was in the request of a turn. Sightings come newest first. */
export type LinePresence = {
  turn: number;
  /** Set where the request was not recorded, so that only the logged text of its items was searched. */
  fromLog?: true;
} & (
  | { verdict: 'yes'; sightings: LineSighting[] }
  | { verdict: 'no'; inside: LineSighting[]; lastTurn: number | null; removedBy: Removal | null }
  | { verdict: 'not_recorded' }
);

import { join } from 'node:path';
import { undo } from '../../../../shared/analysis/changes/excerpts.ts';
import type { FileHistory } from '../../../../shared/analysis/changes/file-history.ts';
import { ChangeTracker } from '../../../../shared/analysis/changes/tracker.ts';
import { projectOf } from '../../../../shared/analysis/overview/report.ts';
import {
  MEMORY_FILE_NAMES,
  MEMORY_FILES,
  type MemoryFile,
  memoryFileAt,
} from '../../../../shared/memory/memory-files.ts';
import type { RunReader } from '../../../../shared/run/reader/reader.ts';
import { isOutside, tidyPath } from '../../../../shared/run/tool-calls/paths.ts';
import { readCall } from '../../../../shared/run/tool-calls/read-call.ts';
import { readableAt } from '../../run/file-version.ts';
import type { LoggedFile } from '../workspace/plan.ts';

/** What a session's log says of its files at the end of a turn. Paths are from its workspace. */
export interface FilesAtTurn {
  logged: Map<string, LoggedFile>;
  /** Files outside the workspace that it changed later. */
  outside: string[];
  planPath: string;
}

interface Sighting {
  text: string | null | undefined;
  isSure: boolean;
  edits: number;
}

/** `folder` is where the workspace is today. */
export function sessionFiles(run: RunReader, lastSeq: number, folder: string): FilesAtTurn {
  const tracker = new ChangeTracker(run.log);
  for (const event of [...run.log.read({ to: lastSeq })]) tracker.see(event);
  const then = new Map(
    tracker
      .read()
      .values()
      .map((file) => [file.path, sightingOf(file)]),
  );
  for (const event of [...run.log.read({ from: lastSeq + 1 })]) tracker.see(event);

  const logged = new Map<string, LoggedFile>();
  const outside: string[] = [];
  for (const file of tracker.read().values()) {
    const seen = then.get(file.path);
    if (!isOutside(file.path)) logged.set(file.path, loggedFile(file, seen, folder));
    else if (file.edits.length > (seen?.edits ?? 0)) outside.push(file.path);
  }
  for (const file of MEMORY_FILES) {
    const path = memoryPath(run, file, lastSeq);
    const version = memoryVersion(run, file, lastSeq);
    if (version && path) logged.set(path, version);
  }
  return { logged, outside, planPath: memoryPath(run, 'plan', lastSeq) ?? MEMORY_FILE_NAMES.plan };
}

function sightingOf(file: FileHistory): Sighting {
  const isSure = file.summary().doubts.every((doubt) => doubt === 'no_original');
  return { text: file.text, isSure, edits: file.edits.length };
}

/** The log's own text is best. Next comes today's file, with the later edits taken back. */
function loggedFile(file: FileHistory, seen: Sighting | undefined, folder: string): LoggedFile {
  const later = file.edits.slice(seen?.edits ?? 0);
  const isChangedLater = later.length > 0;
  // A file that was first changed after the turn has no sighting.
  const { text, isSure } = seen ?? { text: file.original, isSure: true };
  const now = isChangedLater ? readableAt(join(folder, file.path)).text : null;
  const canUndo = now !== null && later.every(({ how, replacements }) => how === 'edit' && replacements);
  const undone = canUndo
    ? undo(
        now,
        later.flatMap(({ replacements }) => replacements ?? []),
      )
    : null;
  // A tool may not show a file's last line end.
  const prefersUndone = undone !== null && (!isSure || text === undefined || undone.trimEnd() === text?.trimEnd());
  if (prefersUndone) return { version: { text: undone }, isChangedLater };
  return { version: text === undefined ? undefined : { text }, isChangedLater, isDoubtful: !isSure };
}

/** A planning file's history also has what a person changed in it. */
function memoryVersion({ memory }: RunReader, file: MemoryFile, lastSeq: number): LoggedFile | null {
  const all = memory.versions(file);
  // The versions that a result reveals are logged just after it.
  const isEarlier = ({ seq, call }: (typeof all)[number]): boolean => (call ?? seq) <= lastSeq;
  const version = all.findLast(isEarlier) ?? (all[0]?.initial ? all[0] : undefined);
  if (!version || version.uncertain || (version.author === 'agent' && version.call)) return null;
  return { version: { text: memory.textAt(file, version.seq) }, isChangedLater: version !== all.at(-1) };
}

/** Where the call nearest before the turn found it; null where that is outside the workspace. */
function memoryPath(run: RunReader, file: MemoryFile, lastSeq: number): string | null {
  const calls = run.memory.versions(file).flatMap(({ call }) => call ?? []);
  const call = run.log.get(calls.findLast((seq) => seq <= lastSeq) ?? calls[0] ?? 0);
  const { reads = [], writes = [] } = call?.type === 'tool_call' ? readCall(call) : {};
  const named = [...writes, ...reads].find(({ path }) => memoryFileAt(path) === file)?.path;
  // A fork's history names the file in its parent's workspace.
  const path = tidyPath(projectOf(named ?? MEMORY_FILE_NAMES[file]), projectOf(run.digest().workspace));
  return isOutside(path) ? null : path;
}

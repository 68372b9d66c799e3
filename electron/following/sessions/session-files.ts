import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { EditableFiles, SessionFileEdit, WhyReadOnly } from '../../../shared/api/following.ts';
import { messageOf, toProblem, UserError } from '../../../shared/base/errors.ts';
import { TooLarge } from '../../../shared/base/limits.ts';
import { msg } from '../../../shared/base/messages.ts';
import { encodeText } from '../../../shared/base/text/encoding.ts';
import { mergeText } from '../../../shared/base/text/merge.ts';
import { isWatchedFolder } from '../../../shared/events/sources.ts';
import { MEMORY_FILE_NAMES, MEMORY_FILES, memoryFileAt, memoryFileLimit } from '../../../shared/memory/memory-files.ts';
import { isPlanningFile, type MemorySource, planningSource, type SourceId } from '../../../shared/memory/sources.ts';
import { isSameAsGiven } from '../../../shared/run/notes/instructions.ts';
import { sourcesOf } from '../../../shared/run/projection/panes.ts';
import { isLive } from '../../../shared/run/reader/live.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { type Host, keyMask } from '../../host/host.ts';
import { markAsEditOfCurrent } from '../../memory/files/edit-mark.ts';
import { absolutePath } from '../../platform/data-folder.ts';
import { MISSING, readText, type StagedWrite, stageWrite, stampOf } from '../../platform/disk.ts';
import { isInside, realLocation } from '../../platform/paths.ts';
import { hookStateOf } from '../../platform/steering-folder.ts';
import { planningFolderRuns } from '../../store/preferences.ts';
import { filesOfRun } from '../../store/sessions/source-files.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { guardAttestation } from '../folders/attestation.ts';
import { isLocalPath, locatePlans, requireSafeFile } from '../folders/find-plans.ts';
import { foldersOf } from './consent.ts';
import { recordFromDisk } from './session-plans.ts';

/** Without the hook, nothing says whether a quiet client still waits at its prompt. */
const MAY_BE_OPEN_MS = 3_600_000;

/** The real files behind the panes of another agent's session, for the person to edit. */
export class SessionFiles {
  private readonly host: Host;
  private readonly run: StoredRun;
  private readonly digest: RunDigest;
  private readonly mask: (text: string) => string;

  constructor(host: Host, id: string) {
    this.host = host;
    this.run = host.store.run(id);
    this.digest = this.run.digest();
    this.mask = keyMask(host);
  }

  /** Null for a session of another machine. */
  list(): EditableFiles | null {
    if (!this.clientFolder()) return null;
    const hook = hookStateOf(this.host.home, this.run.id);
    const listed: EditableFiles = { hook, problem: null, lacksPlan: false, files: {} };
    try {
      this.project();
      listed.lacksPlan = this.isOpen() && !existsSync(this.placeOf(this.source('plan')) ?? '');
    } catch (error) {
      return { ...listed, problem: toProblem(error) };
    }
    for (const source of this.sources()) listed.files[source.id] = this.stateOf(source);
    return listed;
  }

  read(id: SourceId): { path: string; text: string } {
    const source = this.source(id);
    const path = this.requirePlace(source);
    return { path, text: this.mask(readText(path, memoryFileLimit(source.pane)).text) };
  }

  /** Merges the person's change into the file as it is now, starting over if another program saves meanwhile. */
  save(id: SourceId, edit: SessionFileEdit): { text: string; conflicts: number } {
    const source = this.source(id);
    const path = this.requirePlace(source);
    if (path !== edit.path) {
      throw new UserError(msg`The session’s ${source.name} is now ${path}.`, msg`Look at it, then save again.`);
    }
    if (id === 'plan' && !edit.breakAttestation)
      guardAttestation({ workspace: this.project(), memoryPaths: { plan: path } });
    const limit = memoryFileLimit(source.pane);
    // With a NUL in it, the file would be refused as binary when it is next read.
    const person = edit.text.replaceAll('\0', '\ufffd');
    for (;;) {
      const disk = readText(path, limit);
      const other = disk.stamp === MISSING ? edit.base : disk.text;
      const { text, conflicts } = mergeText({ base: edit.base, person, other });
      if (encodeText(text, disk.format).length > limit) throw new TooLarge(msg`${path} would be`, limit);
      const [before, after] = [this.mask(disk.text), this.mask(text)];
      if (text === disk.text) return { text: after, conflicts };
      const staged = writing(path, () => stageWrite(path, text, disk.format));
      try {
        if (this.isWatched(path)) markAsEditOfCurrent(path, text);
        if (this.commit(path, disk.stamp, staged, { before, after })) return { text: after, conflicts };
      } finally {
        staged.discard();
      }
    }
  }

  /** False where the file has changed since `stamp`. */
  private commit(path: string, stamp: string, staged: StagedWrite, texts: { before: string; after: string }): boolean {
    const { store } = this.host;
    return store.db.write(() => {
      // Getting the database may have taken a while.
      if (stampOf(path) !== stamp) return false;
      writing(path, () => staged.commit());
      // The follower will date this same text by the file, and must not find it there before the edit.
      const time = Math.max(Math.round(statSync(path).mtimeMs), this.digest.startedAt);
      // Keys order the saves that a coarse file clock gives one time.
      const key = `${Date.now()} ${randomUUID()}`;
      recordFromDisk(store, this.digest, [{ type: 'file_edit', key, time, path, ...texts }]);
      return true;
    });
  }

  /** The folder's own run might take an edit that undoes a tick for a save of an older copy, and merge it away. */
  private isWatched(path: string): boolean {
    const { store } = this.host;
    const run = memoryFileAt(path) && store.find(planningFolderRuns.get(store, realLocation(dirname(path))) ?? '');
    return Boolean(run && isWatchedFolder(run.digest()));
  }

  private sources(): MemorySource[] {
    return MEMORY_FILES.flatMap((pane) => {
      const real = sourcesOf(this.run, pane).filter(({ id, path }) => path !== null || id === pane);
      return real.some(({ id }) => id === pane) ? real : [planningSource(pane), ...real];
    });
  }

  private source(id: SourceId): MemorySource {
    const source = this.sources().find((each) => each.id === id);
    if (source) return source;
    throw new UserError(msg`That is not a file whose place is known.`, msg`Pick another source for the pane.`);
  }

  private stateOf(source: MemorySource): { path: string } | { lock: WhyReadOnly } {
    try {
      const path = this.placeOf(source);
      if (!path) return { lock: 'outside' };
      if (this.isOpen() && this.run.memory.latestSeq(source.id) > 0) return { path };
      // An old session's pane shows the file as it was then, which may have nothing in common with today's.
      const logged = this.run.memory.textAt(source.id, this.digest.lastSeq);
      const disk = this.mask(readText(path, memoryFileLimit(source.pane)).text);
      return isSameAsGiven(disk, logged) ? { path } : { lock: 'outdated' };
    } catch {
      return { lock: 'outside' };
    }
  }

  private requirePlace(source: MemorySource): string {
    const path = this.placeOf(source);
    if (path) return path;
    throw new UserError(
      msg`${source.path ?? source.name} is not a file in the session’s project.`,
      msg`Open it in your own editor.`,
    );
  }

  /** A log may name any path, so only the project's files pass, and the client's own Markdown files. */
  private placeOf({ id, path: logged }: MemorySource): string | null {
    const project = this.project();
    if (logged !== null && !logged.startsWith('~/') && !isLocalPath(logged)) return null;
    const named = logged && absolutePath(logged);
    if (!isPlanningFile(id)) {
      const real = named && existsSync(named) ? realLocation(named) : '';
      const bounds = [project, this.clientFolder()].find((folder) => real && folder && isInside(folder, real));
      if (!named || !bounds || !/\.md$/i.test(real)) return null;
      requireSafeFile(bounds, named);
      return named;
    }
    if (named && !isInside(project, realLocation(dirname(named)))) return null;
    const folder = named && existsSync(dirname(named)) ? dirname(named) : locatePlans(project).plans[0]?.dir;
    const path = join(folder ?? project, MEMORY_FILE_NAMES[id]);
    requireSafeFile(project, path);
    return path;
  }

  private project(): string {
    const { workspace } = this.digest;
    if (!this.clientFolder()) {
      throw new UserError(
        msg`This run was read from a file, so its project is not written to.`,
        msg`Open the project’s planning files to edit them.`,
      );
    }
    if (statSync(workspace, { throwIfNoEntry: false })?.isDirectory()) return realLocation(workspace);
    throw new UserError(
      msg`The project ${workspace} has moved or is gone, so its files cannot be edited here.`,
      msg`Move it back, or open its planning files at their new place.`,
      'not_found',
    );
  }

  /** Null unless the client ran on this machine: it ran the hook, or keeps the log in its own folder. */
  private clientFolder(): string | null {
    const { id, source, workspace } = this.digest;
    const folders = foldersOf(source, this.host.env);
    if (!folders || !isLocalPath(workspace)) return null;
    const isHere =
      hookStateOf(this.host.home, id) !== 'none' ||
      filesOfRun(this.host.store.db, id).some((file) => isInside(realLocation(folders.logs), file));
    return isHere ? realLocation(folders.own) : null;
  }

  private isOpen(): boolean {
    const { id, updatedAt } = this.digest;
    return (
      isLive(this.digest) || hookStateOf(this.host.home, id) === 'attached' || Date.now() - updatedAt < MAY_BE_OPEN_MS
    );
  }
}

function writing<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new UserError(
      msg`Cannot write ${path}: ${messageOf(error)}.`,
      msg`Check that its folder is writable and that the disk has space.`,
      'storage',
    );
  }
}

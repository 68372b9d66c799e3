import { randomUUID } from 'node:crypto';
import { createWriteStream, realpathSync } from 'node:fs';
import { mkdir, readdir, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf, UserError } from '../../../shared/base/errors.ts';
import { mapText, msg } from '../../../shared/base/messages.ts';
import type { Host } from '../../host/host.ts';
import { isPassedOver } from '../../importers/files/passed-over.ts';
import { isInside } from '../../platform/paths.ts';
import { forgetFilesUnder } from '../../store/sessions/source-files.ts';
import type { Staging } from './jobs.ts';

/** Older than this, an upload was left by a closed tab or a crash. */
const ABANDONED_MS = 24 * 60 * 60 * 1000;

/** `name` is its path within an upload. */
export function isUnwanted(name: string): boolean {
  return isPassedOver(`/${name}`);
}

/** A browser cannot give a file's path, so its files are streamed into the data folder for the length of an import. */
export class Uploads {
  private readonly open = new Map<string, string>();

  constructor(private readonly host: Host) {}

  async begin(): Promise<string> {
    const root = join(realpathSync(this.host.home), 'uploads');
    await mkdir(root, { recursive: true });
    for (const name of await readdir(root)) {
      const changed = (await stat(join(root, name)).catch(() => null))?.mtimeMs ?? Date.now();
      if (Date.now() - changed > ABANDONED_MS) await this.remove(join(root, name));
    }
    const id = randomUUID();
    // OpenCode keeps credentials in the database that holds its sessions.
    await mkdir(join(root, id), { mode: 0o700 });
    this.open.set(id, join(root, id));
    return id;
  }

  /** `modified` is kept, because the newest files are read first. */
  async receive(
    id: string,
    name: string,
    bytes: AsyncIterable<Uint8Array> | Uint8Array[],
    modified: number,
  ): Promise<void> {
    const folder = this.folderOf(id);
    const path = resolve(folder, name);
    if (path === folder || !isInside(folder, path)) {
      throw new UserError(msg`"${name}" is not a path within the upload.`, msg`Give a relative path, without "..".`);
    }
    if (isUnwanted(name)) return;
    try {
      await mkdir(dirname(path), { recursive: true });
      await pipeline(bytes, createWriteStream(path, { flags: 'wx' }));
      if (modified > 0) await utimes(path, new Date(modified), new Date(modified));
    } catch (error) {
      await this.discard(id);
      const cause = mapText(messageOf(error), (text) => text.replaceAll(folder + sep, ''));
      throw new UserError(msg`${name} could not be uploaded: ${cause}.`, msg`Try again, or import it by its path.`);
    }
  }

  /** Hands the upload over to an import, which discards it when it is over. */
  async take(id: string): Promise<Staging & { paths: string[] }> {
    const folder = this.folderOf(id);
    this.open.delete(id);
    const paths = (await readdir(folder)).map((name) => join(folder, name));
    if (paths.length === 0) {
      await this.remove(folder);
      throw new UserError(
        msg`There are no files in what you chose.`,
        msg`Choose a trace, or a folder that holds some.`,
      );
    }
    return { paths, rename: (text) => text.replaceAll(folder + sep, ''), discard: () => this.remove(folder) };
  }

  async discard(id: string): Promise<void> {
    const folder = this.open.get(id);
    this.open.delete(id);
    if (folder) await this.remove(folder);
  }

  async close(): Promise<void> {
    await Promise.all([...this.open.keys()].map((id) => this.discard(id)));
  }

  private async remove(folder: string): Promise<void> {
    // The files go first, since they may be what has filled the store's disk.
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    forgetFilesUnder(this.host.store.db, folder + sep);
  }

  private folderOf(id: string): string {
    const folder = this.open.get(id);
    if (folder) return folder;
    throw new UserError(msg`That upload is over.`, msg`Choose the files again.`, 'not_found');
  }
}

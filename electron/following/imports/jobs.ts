import { randomUUID } from 'node:crypto';
import type { ImportJob } from '../../../shared/api/following.ts';
import { toProblem, UserError } from '../../../shared/base/errors.ts';
import { mapText, messagesOf, msg, worded } from '../../../shared/base/messages.ts';
import type { Host } from '../../host/host.ts';
import { importPaths } from '../../importers/import-paths.ts';
import { configuredKeys } from '../../providers/catalog.ts';

const REMEMBERED_JOBS = 10;

/** Files that were copied here only to be imported. */
export interface Staging {
  /** Takes the folder of the copies out of a text, so that it names files as the person does. */
  rename(text: string): string;
  discard(): Promise<void>;
}

interface Entry {
  job: ImportJob;
  stop: AbortController;
  over: Promise<void>;
}

/** Imports that the window started, and asks after until they are over. */
export class ImportJobs {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly host: Host) {}

  /** With `restore`, the runs that the person deleted are made again. */
  start(paths: readonly string[], staging?: Staging, restore?: boolean): ImportJob {
    const ended = [...this.entries.values()].filter(({ job }) => job.result || job.problem);
    for (const { job } of ended.slice(0, -REMEMBERED_JOBS)) this.entries.delete(job.id);
    const job: ImportJob = { id: randomUUID(), progress: null, result: null, problem: null };
    const stop = new AbortController();
    this.entries.set(job.id, { job, stop, over: this.carryOut(job, paths, stop.signal, staging, restore) });
    return job;
  }

  get(id: string): ImportJob {
    return this.entry(id).job;
  }

  cancel(id: string): void {
    this.entry(id).stop.abort();
  }

  async close(): Promise<void> {
    const entries = [...this.entries.values()];
    for (const { stop } of entries) stop.abort();
    await Promise.all(entries.map(({ over }) => over));
  }

  private async carryOut(
    job: ImportJob,
    paths: readonly string[],
    signal: AbortSignal,
    staging?: Staging,
    restore?: boolean,
  ): Promise<void> {
    const rename = (text: string): string => staging?.rename(text) ?? text;
    try {
      const result = await importPaths(this.host.home, paths, {
        keys: configuredKeys(this.host.env, this.host.keys),
        signal,
        restore,
        onProgress: (progress) => {
          job.progress = { ...progress, path: rename(progress.path) };
        },
      }).finally(() => staging?.discard());
      const warnings = messagesOf(result).warnings.map((warning) => mapText(warning, rename));
      job.result = worded({ ...result, warnings, refused: result.refused.map(rename) });
    } catch (error) {
      const problem = messagesOf(toProblem(error));
      job.problem = worded({ ...problem, message: mapText(problem.message, rename) });
    }
  }

  private entry(id: string): Entry {
    const entry = this.entries.get(id);
    if (entry) return entry;
    throw new UserError(
      msg`That import is no longer known.`,
      msg`Import the same files again for the rest.`,
      'not_found',
    );
  }
}

import { UserError } from '../../shared/base/errors.ts';
import { joinWords, msg, worded } from '../../shared/base/messages.ts';
import { type ImportResult, totalsOf } from '../../shared/run/import-result.ts';
import type { RunDigest, RunSummary } from '../../shared/run/views.ts';
import { staysDeleted } from '../store/sessions/deleted-sessions.ts';
import type { Store } from '../store/store.ts';
import { formatsRead, type RefusedFile } from './files/discover.ts';
import { ImportHalted, type ImportParts, ImportPass, type ReadOptions } from './import-pass.ts';

/** Reads what is new in some files and folders. The result covers all that they hold, new or not. */
export async function runImport(
  parts: ImportParts,
  paths: readonly string[],
  options: ReadOptions,
): Promise<ImportResult> {
  const { store, sink } = parts;
  const summaries = options.summaries ? new Summaries(store) : null;
  const pass = new ImportPass(parts, paths, options, (changed) => summaries?.prepare(changed));
  let cancelled = false;
  try {
    await pass.run();
  } catch (error) {
    await pass.drain().catch(() => {});
    await sink.abandon();
    if (!(error instanceof ImportHalted)) throw error;
    if (error.cause) throw error.cause;
    cancelled = true;
  }
  const { refused, changed } = pass;
  const ids = [...pass.runs];
  await sink.finish(options.follow || cancelled ? [] : ids.filter((id) => !changed.has(id)));
  if (!pass.hasRead && !cancelled) throw nothingRead(paths, refused);

  const runs = ids
    .flatMap((id): RunDigest | [] => (summaries ? summaries.of(id) : store.find(id)?.digest()) ?? [])
    .sort((a, b) => a.startedAt - b.startedAt || (a.parent?.turn ?? -1) - (b.parent?.turn ?? -1));
  const notes = worded({
    warnings: [...refused.map(({ message, fix }) => joinWords([message, fix ?? formatsRead()])), ...pass.warnings],
  });
  return {
    runs,
    totals: totalsOf(runs),
    added: runs.flatMap(({ id }) => (changed.has(id) ? [id] : [])),
    deleted: runs.length === ids.length ? [] : ids.filter((id) => staysDeleted(store.db, id)),
    ...notes,
    refused: refused.filter(({ named }) => named).map(({ path }) => path),
    cancelled,
  };
}

/** Runs the detectors on what has been written, while the writer goes on. Nothing is saved, which would hold it up. */
class Summaries {
  private readonly found = new Map<string, { state: string; diagnostics: RunSummary['diagnostics'] }>();

  constructor(private readonly store: Store) {}

  prepare(ids: readonly string[]): void {
    for (const id of ids) this.of(id);
  }

  of(id: string): RunSummary | undefined {
    return this.store.read(() => {
      const run = this.store.find(id);
      if (!run) return undefined;
      const digest = run.digest();
      const state = `${run.edition} ${digest.lastSeq}`;
      const known = this.found.get(id);
      const { diagnostics } = known?.state === state ? known : run.summary({ keep: false });
      this.found.set(id, { state, diagnostics });
      return { ...digest, diagnostics };
    });
  }
}

function nothingRead(paths: readonly string[], refusals: RefusedFile[]): UserError {
  const [first] = refusals;
  if (!first) return new UserError(msg`There are no traces in ${paths.join(', ')}.`, formatsRead());
  const others = refusals.length > 1 && msg`No other file could be read either (${refusals.length - 1} more).`;
  return new UserError(joinWords([first.message, others]), first.fix ?? formatsRead());
}

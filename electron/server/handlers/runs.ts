import type { Handlers } from '../../../shared/api/routes.ts';
import { isWatchedFolder } from '../../../shared/events/sources.ts';
import { memoryAt } from '../../../shared/run/projection/queries.ts';
import type { RunSummary } from '../../../shared/run/views.ts';
import type { Services } from '../../app/services.ts';
import { setBreakpoints, steerRun } from '../../app/steering.ts';
import { keepWritesForForks } from '../../engine/branching/later-writes.ts';
import type { Driver } from '../../engine/driver.ts';
import { copySample, describeSample } from '../../engine/sample.ts';
import { guardAttestation } from '../../following/folders/attestation.ts';
import { breakpointsOf } from '../../host/breakpoints.ts';
import { alreadyJson } from './json-text.ts';

const WATCHED = { paced: true };

export function runHandlers({ host, engine }: Services) {
  const { store, home } = host;
  const summaryOf = (driver: Driver): RunSummary => store.run(driver.id).summary();

  return {
    'GET /api/runs': () => store.digests(),
    'POST /api/runs': async (request) => summaryOf(await engine.start(request, WATCHED)),
    // Always offline, so that one click can never spend money.
    'POST /api/sample-run': async () =>
      summaryOf(
        await engine.start({ goal: describeSample().goal, workspace: copySample(home), model: 'offline' }, WATCHED),
      ),
    'GET /api/runs/:id/fault': ({ id }) => engine.faultOf(id),
    'PATCH /api/runs/:id': ({ id, title }) => {
      const run = store.run(id);
      run.rename(title);
      return run.summary();
    },
    'DELETE /api/runs/:id': async ({ id }) => {
      const { deleteRun } = await import('../../importers/writer/step-writer.ts');
      keepWritesForForks(store, store.run(id));
      deleteRun(store, id);
      return null;
    },
    'GET /api/runs/:id/turns': ({ id, from, count }) =>
      alreadyJson(store.run(id).views.turnsJson(from, count === undefined ? undefined : from + count - 1)),
    'GET /api/runs/:id/memory': ({ id, turn, ends }) => {
      const run = store.run(id);
      if (turn === undefined) engine.idleFiles.watch(run.id);
      return memoryAt(run, turn, ends);
    },
    'PUT /api/runs/:id/memory/:file': ({ id, breakAttestation, ...edit }) => {
      const run = store.run(id);
      if (edit.file === 'plan' && !breakAttestation && isWatchedFolder(run.digest())) guardAttestation(run.setup());
      return engine.editMemory(id, edit);
    },
    'POST /api/runs/:id/commands': async ({ id, command }) => {
      await steerRun(engine, id, command);
      return null;
    },
    'POST /api/runs/:id/resume': async ({ id, ...resumption }) =>
      summaryOf(await engine.resume(id, resumption, WATCHED)),
    'GET /api/runs/:id/breakpoints': ({ id }) => breakpointsOf(host, store.run(id)).status(),
    'PUT /api/runs/:id/breakpoints': ({ id, set }) => setBreakpoints(host, id, set),
  } satisfies Partial<Handlers>;
}

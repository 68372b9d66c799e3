import { setTimeout as sleep } from 'node:timers/promises';
import { mergeRoutes } from '../../../shared/api/merge.ts';
import { profileHandlers } from '../../../shared/api/profile-handlers.ts';
import { commonHandlers } from '../../../shared/api/reading-handlers.ts';
import type { Handlers, Route } from '../../../shared/api/routes.ts';
import { isLive } from '../../../shared/run/reader/live.ts';
import type { Host } from '../../host/host.ts';
import { WORKER_LIMITS } from '../../importers/import-paths.ts';
import { WorkerCalls } from '../../platform/worker-calls.ts';
import { keptAnswer } from '../../store/kept-answers.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { alreadyJson } from '../handlers/json-text.ts';
import { AnswerKeeper } from './keeper.ts';
import { PartialProfiles } from './partial-profiles.ts';
import type { RunFolds } from './run-folds.ts';
import { isOfProfile, nameOf, type RouteQuery, SUMMARY } from './stages.ts';

/** A shorter run is folded in a moment. */
const LONG_RUN_EVENTS = 10_000;
const LOOK_MS = 250;
/** The worker holds whole ledgers, so it ends once it has nothing to do. */
const IDLE_MS = 5 * 60_000;
/** Besides the profile's, the routes that need a pass over the log. */
const FOLDED: Route[] = [
  'GET /api/runs/:id/turns/:turn/context',
  'GET /api/runs/:id/sizes',
  'GET /api/runs/:id/compactions/:seq',
  'GET /api/runs/:id/changes',
  'GET /api/runs/:id/changes/file',
  'GET /api/runs/:id/memory/:file/presence',
];

type Reading = ReturnType<typeof commonHandlers> & ReturnType<typeof profileHandlers>;

/** The routes that read a run. For a long one, those that fold its log give a kept answer, or else ask a worker. */
export function foldingHandlers(
  { store, home }: Pick<Host, 'store' | 'home'>,
  closing: AbortSignal,
  leastEvents = LONG_RUN_EVENTS,
): Reading & Pick<Handlers, 'GET /api/runs/:id'> {
  const thread = new WorkerCalls<RunFolds>('folds.worker', import.meta.url, { home, leastEvents }, WORKER_LIMITS);
  const idle = setTimeout(() => void thread.close(), IDLE_MS).unref();
  const call: typeof thread.call = (method, ...values) => {
    closing.throwIfAborted();
    idle.refresh();
    return thread.call(method, ...values);
  };
  const keeper = new AnswerKeeper(
    store,
    { proceed: (id, stage) => call('proceed', id, stage), keep: (id, stage) => call('keep', id, stage) },
    closing,
    leastEvents,
  );
  const partial = new PartialProfiles({
    renewSoFar: (id) => call('renewSoFar', id),
    answerSoFar: (question, id) => call('answerSoFar', question, id),
  });
  // Any request reports a store that cannot be read.
  const looking = setInterval(() => keeper.look().catch(() => {}), LOOK_MS).unref();
  closing.addEventListener('abort', () => {
    clearInterval(looking);
    void thread.close();
  });

  async function answer(question: RouteQuery, id: string): Promise<unknown> {
    const [run, name, isSummary] = [store.run(id), nameOf(question), question[0] === SUMMARY];
    const kept = keptAnswer(store, run, name);
    const known = kept === null ? keeper.earlier(run, name) : { text: kept, isBehind: false };
    if (isSummary && known) partial.drop(run.id);
    const early = known || !isOfProfile(question[0]) ? null : partial.answer(run, question);
    if (isSummary) keeper.want(run.id);
    const text = known?.text ?? (await early) ?? (await workOut(question, run.id));
    return isSummary && known?.isBehind ? { ...JSON.parse(text), isBehind: true } : alreadyJson(text);
  }

  async function workOut(question: RouteQuery, id: string): Promise<string> {
    // Opening a run asks for the sizes, and the profile then needs no pass of its own.
    const needsLedger = question[0].startsWith(SUMMARY) || question[0] === 'GET /api/runs/:id/sizes';
    // In steps, since the worker takes one call at a time.
    while (needsLedger && !(await call('proceed', id, 0)));
    return call('answer', question, id);
  }

  const open = (id: string): StoredRun => store.run(id);
  const here = mergeRoutes(commonHandlers(open), profileHandlers(open));
  const routes = (Object.keys(here) as Route[]).filter((route) => route.startsWith(SUMMARY) || FOLDED.includes(route));
  const folded = routes.map((route) => [
    route,
    (input: { id: string }) =>
      store.run(input.id).digest().lastSeq < leastEvents
        ? Reflect.get(here, route)(input)
        : answer([route, input], input.id),
  ]);
  const { 'GET /api/runs/:id/panes': panes, 'GET /api/runs/:id/rows': rows } = here;
  return {
    ...here,
    ...Object.fromEntries(folded),
    // The first look at a long run's problems must not hold up the requests that open it, or move about it.
    'GET /api/runs/:id': async ({ id }: { id: string }) => {
      const needsPass = (run: StoredRun, digest = run.digest()): boolean =>
        !isLive(digest) && run.detections.unseen(digest.lastSeq) >= leastEvents;
      // A live run's detectors stay on this thread, where they then have only its new events to read.
      while (needsPass(store.run(id))) {
        // The person waits for the profile, and both passes side by side take twice as long.
        if (keeper.isWanted(store.run(id).id)) await sleep(LOOK_MS);
        else if (await call('detect', id)) break;
      }
      const run = store.run(id);
      await run.detections.prepare(run.digest().lastSeq);
      return run.summary();
    },
    // Opening, jumping and scrolling all ask for rows. So does a live run, with nobody at the window.
    'GET /api/runs/:id/rows': (input: Parameters<typeof rows>[0]) => {
      if (!isLive(store.run(input.id).digest())) keeper.giveWay();
      return rows(input);
    },
    // Notes read few of the events, and the panes should not wait behind a ledger.
    'GET /api/runs/:id/panes': async (input: Parameters<typeof panes>[0]) => {
      await store.run(input.id).memory.prepare();
      return panes(input);
    },
  };
}

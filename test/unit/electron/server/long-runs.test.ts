import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { jsonOf } from '../../../../electron/server/handlers/json-text.ts';
import { foldingHandlers } from '../../../../electron/server/long-runs/handlers.ts';
import { AnswerKeeper } from '../../../../electron/server/long-runs/keeper.ts';
import { PartialProfiles } from '../../../../electron/server/long-runs/partial-profiles.ts';
import { RunFolds } from '../../../../electron/server/long-runs/run-folds.ts';
import { KEPT_NAMES, nameOf, type RouteQuery, STAGES, SUMMARY } from '../../../../electron/server/long-runs/stages.ts';
import { keptAnswer } from '../../../../electron/store/kept-answers.ts';
import { newEdition } from '../../../../electron/store/sessions/rewind.ts';
import { Store } from '../../../../electron/store/store.ts';
import { readingHandlers } from '../../../../shared/api/reading-handlers.ts';
import { longRun } from '../../../bench/window/long-run.ts';

const LONG = 600;
const CHANGES: RouteQuery = ['GET /api/runs/:id/changes', {}];
const home = mkdtempSync(join(tmpdir(), 'throughline-'));
const [store, workers] = [new Store(home), new Store(home)];
const closing = new AbortController();
afterAll(() => {
  closing.abort();
  store.close();
  workers.close();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

test('a long run is folded as it grows, and its answers are kept when it comes to rest', async () => {
  const folds = new RunFolds(workers, LONG);
  const proceed = vi.spyOn(folds, 'proceed');
  const keeper = new AnswerKeeper(store, folds, closing.signal, LONG);
  const summary = nameOf([SUMMARY, {}]);
  const growing = longRun(store, 'survey', home);
  const run = () => store.run('survey');

  growing.growTo(100);
  await keeper.look();
  expect(proceed).not.toHaveBeenCalled();

  growing.growTo(LONG);
  await keeper.look();
  const first = keptAnswer(store, run(), summary);
  expect(JSON.parse(first!).usd).toBe(run().digest().cost.usd);

  // The earlier profile stands in, and says so, until somebody wants the latest.
  growing.growTo(LONG + 12);
  expect(keptAnswer(store, run(), summary)).toBeNull();
  expect(keeper.earlier(run(), summary)).toEqual({ text: first, isBehind: true });
  keeper.want('survey');
  await keeper.look();
  expect(keeper.earlier(run(), summary)?.isBehind).toBe(false);
  growing.growTo(LONG + 80);
  expect(keeper.earlier(run(), summary)).toBeNull();

  growing.end();
  await keeper.look();
  const fresh: any = readingHandlers((id) => store.run(id));
  for (const [route, input] of STAGES.flatMap(({ questions }) => questions)) {
    const answer = JSON.stringify(await fresh[route]({ ...input, id: 'survey' }));
    expect(keptAnswer(store, run(), nameOf([route, input])), route).toBe(answer);
  }

  // A restart has nothing to work out.
  proceed.mockClear();
  await new AnswerKeeper(store, folds, closing.signal, LONG).look();
  expect(proceed).not.toHaveBeenCalled();

  const serving = new AbortController();
  const served = foldingHandlers({ store, home }, serving.signal, LONG);
  const page = { count: 100, id: 'survey', from: 0, by: 'origin' } as const;
  const items = 'GET /api/runs/:id/profile/items';
  expect(keptAnswer(store, run(), nameOf([items, page]))).toBe(jsonOf(await served[items](page)));
  const sorted = { ...page, order: 'turn' } as const;
  expect(jsonOf(await served[items](sorted))).toBe(JSON.stringify(await fresh[items](sorted)));
  serving.abort();

  newEdition(store.db, run().lineage.run);
  expect(keptAnswer(store, run(), summary)).toBeNull();
  expect(keeper.earlier(run(), summary)?.isBehind).toBe(true);
  // So it does after a restart, though the run was amended meanwhile.
  const restarted = new AnswerKeeper(store, folds, closing.signal, LONG);
  expect(restarted.earlier(run(), summary)).toEqual(keeper.earlier(run(), summary));
  expect(restarted.earlier(run(), nameOf(CHANGES))).toBeNull();
  await restarted.look();
  expect(keptAnswer(store, run(), summary)).toBe(JSON.stringify(await fresh[SUMMARY]({ id: 'survey' })));
}, 60_000);

test('work that nobody waits for gives way to the person, and no answer is worked out twice', async () => {
  const folds = new RunFolds(workers, LONG);
  const keep = vi.spyOn(folds, 'keep');
  const keeper = new AnswerKeeper(store, folds, closing.signal, LONG);
  const ended = longRun(store, 'ended', home);
  ended.growTo(LONG);
  ended.end();
  const kept = () => KEPT_NAMES.map((names) => names.every((name) => keptAnswer(store, store.run('ended'), name)));
  const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now());

  keeper.giveWay();
  await keeper.look();
  expect(kept()).not.toContain(true);
  keeper.want('ended');
  await keeper.look();
  await folds.answer(CHANGES, 'ended');
  expect(kept()).toEqual(STAGES.map((_, stage) => stage === 0 || stage === STAGES.length - 1));

  now.mockRestore();
  keep.mockClear();
  await new AnswerKeeper(store, folds, closing.signal, LONG).look();
  expect(kept()).not.toContain(false);
  expect(keep.mock.calls.map(([, stage]) => stage)).toEqual([...STAGES.keys()].slice(1, -1));
}, 60_000);

test('the worker finds the problems of a long run at rest, in parts', async () => {
  const ended = longRun(store, 'troubled', home);
  ended.growTo(1200);
  ended.end();
  const run = store.run('troubled');
  const [found, { lastSeq }] = [run.summary(), run.digest()];
  newEdition(store.db, run.lineage.run);
  const folds = new RunFolds(workers, LONG);
  expect(await folds.detect('troubled')).toBe(false);
  expect(store.run('troubled').detections.unseen(lastSeq)).toBe(lastSeq);
  while (!(await folds.detect('troubled')));
  expect(store.run('troubled').detections.unseen(lastSeq)).toBe(0);
  expect(store.run('troubled').summary()).toEqual(found);
});

test('until the first pass is done, the profile is of the turns that it has read, and says so', async () => {
  const ended = longRun(store, 'unread', home);
  ended.growTo(1400);
  ended.end();
  const run = store.run('unread');
  const folds = new RunFolds(workers, LONG);
  const partial = new PartialProfiles(folds);
  const summary: RouteQuery = [SUMMARY, {}];
  const groups: RouteQuery = ['GET /api/runs/:id/profile/groups', { by: 'tool', order: 'label', from: 0, count: 100 }];
  const ask = async (question) => JSON.parse((await partial.answer(run, question)) ?? 'null');
  const usdOf = (parts) => parts.reduce((sum, { usd }) => sum + usd, 0);
  const now = vi.spyOn(Date, 'now').mockReturnValue(0);

  // The tables never come before their summary.
  expect(await ask(groups)).toBeNull();
  const first = await ask(summary);
  expect(first.isBehind).toBe(true);
  expect(first.turnsRead).toBeLessThan(run.digest().turns / 2);
  expect(first.usd).toBeCloseTo(usdOf(run.views.turns(1, first.turnsRead)), 9);
  expect(await ask(summary)).toEqual(first);

  now.mockReturnValue(1000);
  expect(usdOf((await ask(groups)).rows)).toBeCloseTo(first.usd, 9);
  const second = await ask(summary);
  expect(second.turnsRead).toBeGreaterThan(first.turnsRead);
  expect(usdOf((await ask(groups)).rows)).toBeCloseTo(second.usd, 9);

  // The rest takes only a moment, and a look at a part has left no trace in the whole.
  now.mockReturnValue(2000);
  expect([await ask(summary), await ask(groups)]).toEqual([null, null]);
  now.mockRestore();
  expect(keptAnswer(store, run, nameOf(summary))).toBeNull();
  const whole = await readingHandlers(() => run)[SUMMARY]({ id: 'unread' });
  expect(await folds.answer([SUMMARY, {}], 'unread')).toBe(JSON.stringify(whole));
  expect(whole.turnsRead).toBeUndefined();
}, 60_000);

import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { forkPoint, previewAt } from '../../../../../electron/engine/branching/fork-point.ts';
import { replayRun } from '../../../../../electron/engine/replay/replay.ts';
import { bodyOf } from '../../../../../shared/events/request.ts';
import { memoryAt } from '../../../../../shared/run/projection/queries.ts';
import {
  call,
  calling,
  documents,
  finding,
  type Harness,
  harness,
  KEY,
  lastText,
  PROTOCOLS,
  read,
} from '../../../../support/harness.ts';
import { startProviderServer } from '../../../../support/servers/index.ts';

const write = (path: string, content: string) => call('write_file', { path, content });
const ORIGINAL = [
  calling(read('prices.md'), write('draft.md', 'Draft one\n')),
  calling(finding('prices.md', 'Fares are 4 euros')),
  calling(write('draft.md', 'Draft two\n'), write('out/report.md', 'Report\n'), write('prices.md', 'Spoilt\n')),
  calling(finding('draft.md', 'A later fact')),
  { text: 'Done.' },
];

async function original(...then: any[]) {
  const h = await harness({ files: { 'prices.md': 'Fares are 4 euros.\n' }, script: [...ORIGINAL, ...then] });
  await h.finish();
  return h;
}

async function fork(h: Harness, request: any, id = h.id) {
  const driver = await h.engine.fork(id, request);
  await driver.finished;
  return h.engine.host.store.run(driver.id);
}

function filesIn(folder: string) {
  const paths = (readdirSync(folder, { recursive: true }) as string[]).filter(
    (path) => !path.startsWith('agent_memory'),
  );
  return paths.map((path) => [path, statSync(join(folder, path)).isFile() && readFileSync(join(folder, path), 'utf8')]);
}

const resultsOf = (run: any, turn: number) => run.log.ofType('tool_result', turn).map(({ text }: any) => text);
const countOf = (h: Harness, sql: string) => h.engine.host.store.db.get<{ n: number }>(`SELECT ${sql}`)!.n;

test('conversation, memory and written files go back together, and the original never changes', async () => {
  const look = calling(
    call('list_files'),
    read('draft.md'),
    read('prices.md'),
    read('out/report.md'),
    call('search_files', { query: 'Draft' }),
  );
  const h = await original(
    look,
    calling(write('draft.md', 'Fork draft\n'), write('out/report.md', 'Fork report\n'), call('list_files')),
  );
  const before = [h.run().summary(), [...h.run().log.read()], filesIn(h.workspace), filesIn(h.memory)];
  const plan = `${h.text('plan')}- [x] Check the fares\n`;
  const forked = await fork(h, { turn: 2, plan });

  const [listing, draft, prices, report, search] = resultsOf(forked, 3);
  expect(listing).not.toContain('report.md');
  expect([draft, prices, report, search]).toEqual(
    ['Draft one', 'Fares are 4', 'does not exist', 'Draft one'].map((text) => expect.stringContaining(text)),
  );
  expect(resultsOf(forked, 4).at(-1)).toContain('out/report.md');
  expect(readFileSync(join(forked.setup().overlay!.dir, 'out/report.md'), 'utf8')).toBe('Fork report\n');

  const first = h.seen[ORIGINAL.length]!;
  expect(first.messages.slice(0, -1)).toEqual(h.seen[2]!.messages.slice(0, -1));
  expect(lastText(first)).toMatch(/person just edited[\s\S]*Check the fares/);
  expect(readFileSync(forked.setup().memoryPaths.findings, 'utf8')).toMatch(/4 euros(?![\s\S]*later fact)/);
  expect(forked.summary()).toMatchObject({
    status: 'finished',
    turns: 5,
    parent: { id: h.id, turn: 2 },
    diagnostics: [],
  });
  expect([h.run().summary(), [...h.run().log.read()], filesIn(h.workspace), filesIn(h.memory)]).toEqual(before);
  expect(await replayRun(forked)).toMatchObject({ identical: true, requests: 5 });
});

test('inherited turns show in every view, and are neither stored nor billed twice', async () => {
  const h = await original();
  const events = countOf(h, 'count(*) AS n FROM events');
  const forked = await fork(h, { turn: 4 });
  const { seq } = forked.log.ofType('run_forked')[0]!;
  const { lastSeq, usage, cost, parent, rowCount } = forked.digest();

  expect(countOf(h, 'count(*) AS n FROM events') - events).toBe(lastSeq - seq + 1);
  const { billed } = h.server.requests.at(-1)!;
  expect(usage).toEqual(billed);
  const turns = forked.views.turns(0);
  expect(turns.slice(0, 4)).toEqual(h.run().views.turns(0).slice(0, 4));
  expect([parent!.usd, cost.usd]).toEqual([turns.slice(0, 4).reduce((sum, { usd }) => sum + usd!, 0), turns[4]!.usd]);
  expect(forked.views.rows(0, 1000).map(({ index }) => index)).toEqual([...Array(rowCount).keys()]);
  expect(memoryAt(forked, 2)).toEqual(memoryAt(h.run(), 2));

  const views = () => {
    const run = h.engine.host.store.run(forked.id);
    return [run.summary(), run.views.rows(0, 1000), run.views.turns(0)];
  };
  const live = views();
  h.engine.host.store.rebuildViews();
  expect(views()).toEqual(live);
});

test('the results to correct are told apart by what each call was about', async () => {
  const h = await original();
  expect(previewAt(h.run(), forkPoint(h.run(), 3), 3).results.map(({ name, subject }) => `${name} ${subject}`)).toEqual(
    [
      'write_file prices.md',
      'write_file out/report.md',
      'write_file draft.md',
      'record_finding Fares are 4 euros',
      'write_file draft.md',
      'read_file prices.md',
    ],
  );
});

test('a corrected result takes the place of the recorded one, in the fork alone', async () => {
  const h = await original();
  const { seq } = previewAt(h.run(), forkPoint(h.run(), 2), 2).results.find(({ source }) => source === 'prices.md')!;
  const forked = await fork(h, { turn: 2, corrections: [{ result: seq, text: 'Fares are 9 euros.' }] });
  expect(h.refusals()).toEqual([]);
  expect(h.seen.at(-1)!.messages.find(({ role }) => role === 'tool')!.text).toBe('Fares are 9 euros.');
  expect(resultsOf(h.run(), 1)[0]).toContain('4 euros');
  expect((await replayRun(forked)).identical).toBe(true);
});

test.each(PROTOCOLS)('a fork goes on with another model over %s, and other settings', async (protocol) => {
  const h = await original();
  const other = await startProviderServer(protocol, {
    key: KEY,
    ...(protocol === 'anthropic' && { models: ['claude-haiku-4-5'] }),
    script: ({ index }) => (index === 0 ? calling(read('draft.md')) : { text: 'Done.' }),
  });
  onTestFinished(() => other.close());
  const settings = { context_engineering: { recitation_hook: { enabled: false } } };
  const forked = await fork(h, {
    turn: 2,
    model: other.model,
    baseUrl: other.baseUrl,
    apiKeyEnv: 'TEST_KEY',
    settings,
  });
  expect(other.requests.map(({ refusal }) => refusal)).toEqual([null, null]);
  expect(forked.summary()).toMatchObject({ status: 'finished', model: other.model, recitations: 2 });
  expect((await replayRun(forked)).identical).toBe(true);
});

test('a fork of a fork sees the files of its own turn, before or after the first branch', async () => {
  const look = calling(read('draft.md'), read('out/report.md'));
  const done = { text: 'Done.' };
  const h = await original(calling(write('draft.md', 'Fork draft\n')), done, look, done, look, done);
  const first = await fork(h, { turn: 2 });
  const later = await fork(h, { turn: 3 }, first.id);
  const earlier = await fork(h, { turn: 0 }, first.id);
  expect(resultsOf(later, 4)).toEqual([
    expect.stringContaining('Fork draft'),
    expect.stringContaining('does not exist'),
  ]);
  expect(resultsOf(earlier, 1)).toEqual([
    expect.stringContaining('does not exist'),
    expect.stringContaining('does not exist'),
  ]);
});

test.each(['memory', '.'])('a fork cannot see what the original later wrote to memory kept in "%s"', async (folder) => {
  const look = calling(call('search_files', { query: 'later' }), read(`${folder}/findings.md`), call('list_files'));
  const h = await harness({
    files: { 'prices.md': 'Fares are 4 euros.\n' },
    script: [...ORIGINAL, look, { text: 'Done.' }, look],
    policies: { completion_check: { enabled: false } },
  });
  await h.finish({ memory: join(h.workspace, folder) });
  const first = await fork(h, { turn: 2 });
  for (const run of [first, await fork(h, { turn: 2 }, first.id)]) {
    expect(resultsOf(run, 3)).toHaveLength(3);
    expect(resultsOf(run, 3).join('\n')).not.toMatch(/A later fact|meta\.json|progress\.md/);
  }
});

test('a key variable does not follow a fork to another server', async () => {
  const h = await harness({ protocol: 'chat' });
  await h.finish();
  const other = await startProviderServer('chat', { key: null, script: () => ({ text: 'Done.' }) });
  onTestFinished(() => other.close());
  await fork(h, { turn: 0, baseUrl: other.baseUrl });
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  expect((await fork(h, { turn: 0, baseUrl: h.server.baseUrl })).summary().status).toBe('finished');
});

test('a fork after the last turn goes on, with a message', async () => {
  const h = await original();
  const forked = await fork(h, { turn: 5, message: 'Now in French.' });
  expect(forked.digest()).toMatchObject({ status: 'finished', turns: 6 });
  expect(JSON.stringify(h.seen.at(-1)!.messages.slice(-2))).toContain('Now in French.');
});

test('what cannot be wound back is said beforehand', async () => {
  const h = await harness({
    files: documents(2, 50),
    script: [calling(read('doc-1.md'), read('doc-2.md')), calling(write('a.md', 'A'))],
  });
  await h.finish();
  writeFileSync(join(h.workspace, 'doc-2.md'), 'Rewritten');
  utimesSync(join(h.workspace, 'doc-2.md'), new Date(), new Date(Date.now() + 1000));
  const { caveats, files } = previewAt(h.run(), forkPoint(h.run(), 1), 1);
  expect(caveats).toContain('Changed or gone since the agent read them: doc-2.md.');
  expect(files).toEqual([{ path: 'a.md', existed: false }]);
});

test('a bad request is refused, and leaves no run and no folder', async () => {
  const h = await original();
  const refusals = [
    [{ turn: 6 }, 'has no turn 6'],
    [{ turn: 1, corrections: [{ result: 2, text: 'x' }] }, 'not a tool result'],
    [{ turn: 1, model: 'openai:gpt-5' }, 'No OpenAI API key'],
    [{ turn: 1, settings: { max_turn: 1 } }, 'no setting "max_turn"'],
  ] as const;
  for (const [request, message] of refusals) await expect(fork(h, request)).rejects.toThrow(message);
  expect(h.engine.host.store.digests()).toHaveLength(1);
  expect(readdirSync(h.workspace)).not.toContain('agent_memory');
});

describe('deleting', () => {
  test('frees what no fork needs, harms no fork, and frees the rest with the last one', async () => {
    const reads = Array.from({ length: 12 }, (_, n) => calling(read(`doc-${n + 1}.md`), finding(`doc-${n + 1}.md`)));
    const h = await harness({ files: documents(12, 3000), script: reads, policies: { clearing: { mode: 'off' } } });
    await h.finish();
    const { store } = h.engine.host;
    const child = await fork(h, { turn: 3 });
    const grandchild = await fork(h, { turn: 4 }, child.id);
    const whole = (id: string) => {
      const run = store.run(id);
      const bodies = run.log.ofType('model_request').map(({ seq }) => bodyOf(run.log.segments(seq)));
      return [
        run.summary(),
        [...run.log.read()],
        run.views.rows(0, 1000),
        run.views.turns(0),
        memoryAt(run, 2),
        bodies,
      ];
    };
    const before = whole(grandchild.id);
    const size = () => statSync(join(h.home, 'throughline.db')).size;
    store.db.script('PRAGMA wal_checkpoint(TRUNCATE)');
    const full = size();

    store.delete(h.id);
    store.delete(child.id);
    expect(size()).toBeLessThan(full - 80_000);
    expect(() => store.run(h.id)).toThrow('There is no run');
    expect(whole(grandchild.id)).toEqual(before);
    store.rebuildViews();
    expect(whole(grandchild.id)).toEqual(before);
    expect(store.digests().map(({ id }) => id)).toEqual([grandchild.id]);
    expect((await replayRun(store.run(grandchild.id))).identical).toBe(true);

    store.delete(grandchild.id);
    for (const table of ['events', 'blobs', 'blob_uses', 'trace_rows'])
      expect(countOf(h, `count(*) AS n FROM ${table}`)).toBe(0);
  });

  test('a run that is being driven is refused', async () => {
    const h = await harness({ script: [{ text: 'Wait', fault: 'stall' }] });
    await h.start();
    expect(() => h.engine.host.store.delete(h.id)).toThrow('is being driven');
    await expect.poll(() => h.seen).toHaveLength(1);
    await expect(fork(h, { turn: 1 })).rejects.toThrow('still under way');
  });
});

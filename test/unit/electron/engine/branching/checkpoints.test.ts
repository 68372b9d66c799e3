import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listCheckpoints } from '../../../../../electron/engine/branching/checkpoints.ts';
import { forkPoint, previewAt } from '../../../../../electron/engine/branching/fork-point.ts';
import { replayRun } from '../../../../../electron/engine/replay/replay.ts';
import { eventDetail, memoryAt } from '../../../../../shared/run/projection/queries.ts';
import { call, calling, finding, type Harness, harness, KEY, read } from '../../../../support/harness.ts';

const PLAN = '# Plan\n\n## Phase 1: Read\n- [ ] Read it\n\n## Phase 2: Write\n- [ ] Write it\n';
const tick = (item: string) =>
  call('edit_file', { path: 'task_plan.md', old_text: `[ ] ${item}`, new_text: `[x] ${item}` });
const write = (path: string, content: string) => call('write_file', { path, content });
const SCRIPT = [
  calling(read('notes.txt'), finding('notes.txt', 'An early fact'), tick('Read it')),
  calling(write('notes.txt', 'Spoilt\n'), write('report.md', 'Report\n'), finding('notes.txt', 'A wrong fact')),
  calling(tick('Write it')),
  { text: 'Done.' },
];
const options = { plan: PLAN, files: { 'notes.txt': 'One\r\nTwo\r\n' } };
const onDisk = (h: Harness, path: string) => readFileSync(join(h.workspace, path), 'utf8');
const checkpoints = (h: Harness) => listCheckpoints(h.run().log).filter(({ reason }) => reason !== 'start');

async function finished(...then: any[]) {
  const h = await harness({ ...options, script: [...SCRIPT, ...then] });
  await h.finish();
  return { h, to: checkpoints(h)[0]!.seq };
}

test('one is taken at the end of each phase', async () => {
  const { h } = await finished();
  expect(checkpoints(h)).toMatchObject([
    { turn: 1, reason: 'phase', label: 'End of Phase 1: Read' },
    { turn: 3, reason: 'phase', label: 'End of Phase 2: Write' },
  ]);
});

test('one is taken every 60,000 output tokens', async () => {
  const long = { ...calling(call('list_files')), text: 'word '.repeat(25_000) };
  const settings = { model_options: { max_output_tokens: 32_000 } };
  const h = await harness({ script: Array(7).fill(long), settings, policies: { loop_guard: { enabled: false } } });
  await h.finish();
  expect(checkpoints(h).map(({ turn, reason }) => [turn, reason])).toEqual([
    [3, 'output'],
    [6, 'output'],
  ]);
});

test('one asked for in mid-turn waits for the turn’s results; a rollback then is refused', async () => {
  let answers: unknown[] = [];
  const ask = async () => {
    answers = [await h.engine.checkpoint(h.id, 'Mine'), await h.engine.rollBack(h.id, { to: 1 }).catch(String)];
    return calling(call('list_files'));
  };
  const h = await harness({ script: [ask] });
  await h.finish();
  expect(answers).toEqual([null, expect.stringContaining('in the middle of a turn')]);
  expect(checkpoints(h)).toMatchObject([{ turn: 1, reason: 'request', label: 'Mine' }]);
  expect(checkpoints(h)[0]!.seq).toBeGreaterThan(h.events('tool_result')[0]!.seq);
});

test('a rollback takes back the conversation and the files, and the run goes on from there', async () => {
  const { h, to } = await finished(calling(tick('Write it')));
  const { restored } = await h.engine.rollBack(h.id, { to });
  expect(restored).toEqual(['task_plan.md', 'findings.md', 'notes.txt', 'report.md']);
  expect(onDisk(h, 'notes.txt')).toBe('One\r\nTwo\r\n');
  expect(existsSync(join(h.workspace, 'report.md'))).toBe(false);
  expect(h.text('findings')).toMatch(/early fact(?![\s\S]*wrong fact)/);
  expect(h.text('progress')).toMatch(/report\.md → ok[\s\S]*rolled back to turn 1/);

  expect(await h.resume()).toMatchObject({ status: 'finished', turns: 6, diagnostics: [] });
  expect(h.seen[SCRIPT.length]!.messages).toEqual(h.seen[1]!.messages);
  expect(h.refusals()).toEqual([]);
  expect((await replayRun(h.run())).identical).toBe(true);
});

test('a rollback is undone by another, which also brings back what the person let it overwrite', async () => {
  const { h, to } = await finished();
  writeFileSync(join(h.workspace, 'report.md'), 'My own report\n');
  const before = [h.text('plan'), h.text('findings'), onDisk(h, 'notes.txt'), onDisk(h, 'report.md')];
  const { undo } = await h.engine.rollBack(h.id, { to, overwrite: ['report.md'] });
  await h.engine.rollBack(h.id, { to: undo });
  expect([h.text('plan'), h.text('findings'), onDisk(h, 'notes.txt'), onDisk(h, 'report.md')]).toEqual(before);
  await h.resume({ message: 'Anything else?' });
  expect(JSON.stringify(h.seen.at(-1))).toContain('Replaced notes.txt');
});

test('a file that the person changed since is not touched until they say', async () => {
  const { h, to } = await finished();
  writeFileSync(join(h.workspace, 'report.md'), 'My own report\n');
  writeFileSync(h.path('plan'), `${h.text('plan')}- [x] My line\n`);
  const mine = h.engine.previewRollback(h.id, to).filter((file) => file.changedByPerson);
  expect(mine.map(({ path }) => path)).toEqual(['task_plan.md', 'report.md']);

  await expect(h.engine.rollBack(h.id, { to, keep: ['report.md'] })).rejects.toThrow('You changed task_plan.md since');
  expect([onDisk(h, 'notes.txt'), checkpoints(h).length]).toEqual(['Spoilt\r\n', 2]);

  await h.engine.rollBack(h.id, { to, keep: ['report.md', 'task_plan.md'] });
  expect([onDisk(h, 'report.md'), onDisk(h, 'notes.txt')]).toEqual(['My own report\n', 'One\r\nTwo\r\n']);
  expect(h.text('plan')).toContain('My line');
});

test('a change by the person counts even where the agent edited the file afterwards', async () => {
  const edit = () => {
    writeFileSync(join(h.workspace, 'report.md'), 'Report\nMy line\n');
    return calling(call('edit_file', { path: 'report.md', old_text: 'Report', new_text: 'Final' }), tick('Write it'));
  };
  const h = await harness({ ...options, script: [SCRIPT[0]!, SCRIPT[1]!, edit] });
  await h.finish();
  await expect(h.engine.rollBack(h.id, { to: checkpoints(h)[0]!.seq })).rejects.toThrow('You changed report.md');
});

test('a file that held a key gets it back, though the log has only its mask, but never a later key', async () => {
  const original = `key: **${KEY}**\r\nnot one: [redacted]****\n`;
  const h = await harness({ ...options, files: { 'notes.txt': original }, script: SCRIPT });
  await h.finish();
  const to = checkpoints(h)[0]!.seq;
  h.env.TEST_KEY = KEY.replace('0', '1');
  expect((await h.engine.rollBack(h.id, { to })).kept).toEqual(['notes.txt']);
  expect(onDisk(h, 'notes.txt')).toBe('Spoilt\r\n');

  h.env.TEST_KEY = KEY;
  await h.engine.rollBack(h.id, { to });
  expect(onDisk(h, 'notes.txt')).toBe(original);
  expect(JSON.stringify([...h.run().log.read()])).not.toContain(KEY);
});

test('a key in UTF-16 without a mark is not logged in order to overwrite its file', async () => {
  const { h, to } = await finished();
  writeFileSync(join(h.workspace, 'report.md'), Buffer.from(KEY, 'utf16le'));
  expect((await h.engine.rollBack(h.id, { to, overwrite: ['report.md'] })).kept).toEqual(['report.md']);
});

test('a run and a fork each start with one, so that the first write can be taken back', async () => {
  const first = calling(call('edit_file', { path: 'notes.txt', old_text: 'One', new_text: 'Spoilt' }));
  const h = await harness({ files: options.files, script: [first] });
  await h.finish();
  expect(onDisk(h, 'notes.txt')).toBe('Spoilt\r\nTwo\r\n');
  const [start] = listCheckpoints(h.run().log);
  expect(start).toMatchObject({ turn: 0, reason: 'start', label: 'Start of the run' });
  await h.engine.rollBack(h.id, { to: start!.seq });
  expect(onDisk(h, 'notes.txt')).toBe('One\r\nTwo\r\n');
  await h.resume();
  expect(h.seen[2]!.messages).toEqual(h.seen[0]!.messages);
  expect(h.events('checkpoint').map(({ reason }) => reason)).toEqual(['start', 'rollback']);
  expect((await replayRun(h.run())).identical).toBe(true);

  const fork = await h.engine.fork(h.id, { turn: 1 });
  await fork.finished;
  h.id = fork.id;
  expect(listCheckpoints(h.run().log)).toMatchObject([{ turn: 1, label: 'Start of the fork' }]);
});

test('the turn after which a rollback was made keeps its own files, in the panes and in a fork', async () => {
  const { h, to } = await finished();
  const texts = (turn?: number) => Object.values(memoryAt(h.run(), turn, 'progress')).map(({ text }) => text);
  const before = texts(4);
  await h.engine.rollBack(h.id, { to });
  expect(texts(4)).toEqual(before);
  expect(texts()[0]).toContain('[ ] Write it');
  expect(previewAt(h.run(), forkPoint(h.run(), 4), 4).plan).toBe(before[0]);
  expect(previewAt(h.run(), forkPoint(h.run(), 4, true), 4).plan).toBe(texts()[0]);
  await h.resume({ maxTurns: 1 });
  expect(texts(4)).toEqual(before);
  expect(texts(5)[0]).toContain('[ ] Write it');
});

test('a rollback takes back the ending and the final answer, and an undo brings them back', async () => {
  const { h, to } = await finished();
  const ending = h.run().digest().ending;
  const answered = () => eventDetail(h.run(), h.events('run_ended').at(-1)!.seq).related.map(({ turn }) => turn);
  const { undo } = await h.engine.rollBack(h.id, { to });
  expect([h.run().digest().status, answered()]).toEqual(['stopped', [1]]);

  await h.engine.rollBack(h.id, { to: undo });
  expect([h.run().digest().ending, answered()]).toEqual([ending, [4]]);
  expect(h.text('progress').match(/is undone|undid a rollback/g)).toEqual(['is undone', 'undid a rollback']);
  expect((await replayRun(h.run())).identical).toBe(true);
});

test('with the memory folder deleted, a rollback blames nobody and restores it, a fork’s copies included', async () => {
  const { h, to } = await finished(calling(write('report.md', 'The fork’s\n')));
  const fork = await h.engine.fork(h.id, { turn: 3 });
  await fork.finished;
  const forkStart = listCheckpoints(h.engine.host.store.run(fork.id).log)[0]!.seq;
  for (const [id, seq] of [
    [h.id, to],
    [fork.id, forkStart],
  ] as const) {
    h.id = id;
    rmSync(h.run().setup().memoryDir, { recursive: true });
    expect(h.engine.previewRollback(id, seq).filter((file) => file.changedByPerson)).toEqual([]);
    await h.engine.rollBack(id, { to: seq });
    expect(h.text('plan')).toBe(h.run().memory.textAt('plan', seq));
    expect(h.text('progress')).toContain('report.md → ok');
  }
  const copy = (path: string) => readFileSync(join(h.run().setup().overlay!.dir, path), 'utf8');
  expect([copy('notes.txt'), copy('report.md')]).toEqual(['Spoilt\r\n', 'Report\n']);
});

test('a paused run is rolled back from another process, and a fork within its own overlay', async () => {
  const pause = async () => {
    await h.engine.steer(h.id, { kind: 'pause' });
    return SCRIPT[1]!;
  };
  const h = await harness({ ...options, script: [SCRIPT[0]!, pause, SCRIPT[2]!, SCRIPT[3]!, ...SCRIPT] });
  const driver = await h.start();
  await h.untilStatus('paused');
  await (await h.newEngine()).rollBack(h.id, { to: checkpoints(h)[0]!.seq });
  await h.engine.steer(h.id, { kind: 'continue' });
  await driver.finished;
  expect(h.seen[2]!.messages).toEqual(h.seen[1]!.messages);
  expect((await replayRun(h.run())).identical).toBe(true);

  const forked = await h.engine.fork(h.id, { turn: 0 });
  await forked.finished;
  writeFileSync(join(h.workspace, 'report.md'), 'Not the fork’s');
  h.id = forked.id;
  await h.engine.rollBack(h.id, { to: checkpoints(h)[0]!.seq });
  expect(existsSync(join(h.run().setup().overlay!.dir, 'report.md'))).toBe(false);
  expect(onDisk(h, 'report.md')).toBe('Not the fork’s');
});

test('an unknown checkpoint is refused', async () => {
  const { h } = await finished();
  await expect(h.engine.rollBack(h.id, { to: 2 })).rejects.toThrow('has no checkpoint 2');
});

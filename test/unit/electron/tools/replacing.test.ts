import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listCheckpoints } from '../../../../electron/engine/branching/checkpoints.ts';
import { replayRun } from '../../../../electron/engine/replay/replay.ts';
import { call, calling, type Harness, harness, KEY, read } from '../../../support/harness.ts';

const files = { 'thesis.md': 'Four years of work\n', 'empty.md': '' };
const policies = { long_output: { enabled: true } };
const write = (path: string) => call('write_file', { path, content: 'New\n' });
const onDisk = (h: Harness, path: string) => readFileSync(join(h.workspace, path), 'utf8');
const DONE = { text: 'Done.' };

test('a file that the run has not read is not replaced, even after an edit; its own and empty ones are', async () => {
  const h = await harness({
    ...{ files, policies },
    script: [
      calling(write('thesis.md'), call('write_long', { path: 'thesis.md', outline: 'One' })),
      calling(call('edit_file', { path: 'thesis.md', old_text: 'Four', new_text: 'Five' }), write('./thesis.md')),
      calling(write('empty.md'), write('own.md'), call('write_file', { path: 'own.md', content: 'Newer\n' })),
    ],
  });
  await h.finish();
  expect(h.outcomes()).toEqual(['error', 'error', 'ok', 'error', 'ok', 'ok', 'ok']);
  expect(h.events('tool_result')[0]!.text).toContain('thesis.md exists, and this run has not read it');
  expect(onDisk(h, 'thesis.md')).toBe('Five years of work\n');
  expect((await replayRun(h.run())).identical).toBe(true);
});

test('a read counts after a resume, and in a fork or after a rollback only if it came before', async () => {
  const batch = call('batch', { calls: [{ tool: 'read_file', args: { path: 'thesis.md' } }] });
  const replacing = [calling(write('thesis.md')), DONE];
  const h = await harness({ files, policies, script: [calling(batch), DONE, ...Array(5).fill(replacing).flat()] });
  await h.finish();
  const afterRead = await h.engine.checkpoint(h.id);
  const lastOutcome = (id = h.id) => h.engine.host.store.run(id).log.ofType('tool_result').at(-1)!.outcome;
  await h.resume({ message: 'Replace it.' });
  expect(lastOutcome()).toBe('ok');

  for (const [turn, to, outcome] of [
    [1, afterRead!.seq, 'ok'],
    [0, listCheckpoints(h.run().log)[0]!.seq, 'error'],
  ] as const) {
    const fork = await h.engine.fork(h.id, { turn });
    await fork.finished;
    await h.engine.rollBack(h.id, { to });
    await h.resume({ message: 'Replace it.' });
    expect([lastOutcome(fork.id), lastOutcome()]).toEqual([outcome, outcome]);
  }
});

test('a file that the person has changed since must be read again', async () => {
  const edit = () => {
    for (const path of ['thesis.md', 'own.md']) writeFileSync(join(h.workspace, path), 'Mine\n');
    return calling(write('thesis.md'), write('own.md'));
  };
  const script = [
    ...[calling(read('thesis.md'), write('own.md')), edit],
    calling(read('own.md'), write('own.md')),
    calling(write('own.md'), call('edit_file', { path: 'thesis.md', old_text: 'e', new_text: 'e!' })),
    calling(write('thesis.md')),
  ];
  const h = await harness({ files, script });
  await h.finish();
  expect(h.outcomes()).toEqual(['ok', 'ok', 'error', 'error', 'ok', 'error', 'ok', 'ok', 'error']);
  expect(onDisk(h, 'thesis.md')).toBe('Mine!\n');
});

test('a long file is replaced only once every page of it has been read, in any order', async () => {
  const long = { 'long.md': 'A line\r\n'.repeat(450), 'wide.md': 'word '.repeat(3000) };
  const h = await harness({
    ...{ files: long, policies: { ...policies, two_action_rule: { enabled: false }, loop_guard: { enabled: false } } },
    script: [
      calling(read('long.md'), read('long.md', { offset: 401 }), read('wide.md')),
      calling(write('long.md'), call('write_long', { path: 'long.md', outline: 'One' }), write('wide.md')),
      calling(read('long.md', { offset: 201 }), read('wide.md', { column: 12_001 }), write('long.md')),
      calling(write('long.md'), write('wide.md'), read('long.md', { limit: 1 })),
      calling(write('long.md')),
    ],
  });
  await h.finish();
  const refusals = h.events('tool_result').filter(({ outcome }) => outcome === 'error');
  expect(refusals.map(({ text }) => /only part of (\S+),.*offset (.*)\./s.exec(text)?.slice(1).join(' '))).toEqual([
    ...['long.md 201', 'long.md 201', 'wide.md 1 and column 12001', 'long.md 201'],
  ]);
  expect([onDisk(h, 'long.md'), onDisk(h, 'wide.md')]).toEqual(['New\r\n', 'New\n']);
});

test('a read that a batch had no room to show counts only once it is restored', async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j'];
  const batch = call('batch', { calls: names.map((path) => ({ tool: 'read_file', args: { path } })) });
  const h = await harness({
    ...{ files: Object.fromEntries(names.map((name) => [name, 'word '.repeat(2300)])), policies },
    script: [calling(batch), calling(write('j'), call('restore_result', { call_id: 'R10' })), calling(write('j'))],
  });
  await h.finish();
  expect(h.outcomes()).toEqual(['ok', 'error', 'ok', 'ok']);
});

test('a key in a file is not overwritten by the mask that the model saw', async () => {
  const copyBack = ({ messages }: any) => {
    const shown = /key = .*/.exec(messages.find(({ role }: any) => role === 'tool').text)![0];
    return calling(call('write_file', { path: 'app.py', content: `${shown}\nport = 2\n` }));
  };
  const text = `key = "${KEY}"\nport = 1\n`;
  const h = await harness({ files: { 'app.py': text }, script: [calling(read('app.py')), copyBack] });
  await h.finish();
  expect([h.outcomes(), onDisk(h, 'app.py')]).toEqual([['ok', 'error'], text]);
});

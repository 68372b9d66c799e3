import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listCheckpoints } from '../../../../../electron/engine/branching/checkpoints.ts';
import { replayRun } from '../../../../../electron/engine/replay/replay.ts';
import { eventfulRun } from '../../../../support/eventful-run.ts';
import { tempFolder } from '../../../../support/folders.ts';
import { call, calling, documents, harness, read } from '../../../../support/harness.ts';
import { importRunFile } from '../../../../support/run-files.ts';
import { exported, fileOf, importedAfresh } from '../../export/runs.ts';

test('edits, retries, clearing, compaction and a rollback replay identically after export and import', async () => {
  const h = await eventfulRun('anthropic');
  const { seq } = (await h.engine.checkpoint(h.id))!;
  await h.resume({ message: 'One more thing.' });
  await h.engine.rollBack(h.id, { to: seq });
  await h.resume({ message: 'Another instead.' });
  const run = await importedAfresh(await exported(h));
  expect(listCheckpoints(run.log)).toHaveLength(3);
  expect(await replayRun(run)).toMatchObject({ identical: true, requests: h.server.requests.length });
});

test('an imported run cannot be driven, and its fork uses only the folder and model that the person names', async () => {
  const author = await harness({ script: [calling(call('write_file', { path: 'a.md', content: 'A' }))] });
  await author.finish();
  const h = await harness({ script: [calling(read('a.md'))] });
  const { id } = (await importRunFile(h.engine.host.store, fileOf(await exported(author)))).run;
  await expect(h.engine.resume(id)).rejects.toThrow('imported copy');
  await expect(h.engine.editMemory(id, { file: 'plan', base: '', text: 'x' })).rejects.toThrow('imported copy');
  await expect(h.engine.fork(id, { turn: 1 })).rejects.toThrow('neither the folder nor the model');

  const workspace = tempFolder();
  const { model, baseUrl, apiKeyEnv } = h.request;
  const fork = await h.engine.fork(id, { turn: 1, workspace, model, baseUrl, apiKeyEnv });
  await fork.finished;
  h.id = fork.id;
  expect(h.run().digest()).toMatchObject({ status: 'finished', imported: null });
  expect(h.outcomes()).toEqual(['ok', 'ok']);
  expect([author.server.requests.length, readdirSync(workspace)]).toEqual([2, ['agent_memory']]);
});

test('on a full disk a run stops with the cause, a fork leaves nothing behind, and both work once there is room', async () => {
  const limit = (pages?: number) => {
    const { db } = h.engine.host.store;
    db.script(`PRAGMA max_page_count = ${pages ?? db.get<any>('PRAGMA page_count').page_count}`);
  };
  const fill = () => {
    limit();
    return calling(read('doc-2.md'));
  };
  const h = await harness({ files: documents(2, 3000), script: [calling(read('doc-1.md')), fill] });
  const outcome = await h.finish().then(({ ending }) => ending?.message, String);
  expect(outcome).toContain('is full');

  const { seq } = h.events('tool_result')[0]!;
  const corrections = [{ result: seq, text: 'a long correction '.repeat(5000) }];
  await expect(h.engine.fork(h.id, { turn: 1, corrections })).rejects.toThrow('is full');
  expect([h.engine.host.store.digests().length, readdirSync(`${h.workspace}/agent_memory`)]).toEqual([1, []]);

  limit(1_000_000);
  expect(await h.resume()).toMatchObject({ status: 'finished' });
  expect(h.refusals()).toEqual([]);
  expect((await replayRun(h.run())).identical).toBe(true);
});

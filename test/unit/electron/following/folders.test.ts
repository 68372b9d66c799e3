import { hash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportRun } from '../../../../electron/export/writers.ts';
import { findPlans } from '../../../../electron/following/folders/find-plans.ts';
import { stampOf } from '../../../../electron/platform/disk.ts';
import { tempFolder, writeFiles } from '../../../support/folders.ts';
import { importRunFile } from '../../../support/run-files.ts';
import { served } from './served.ts';

const PLAN = '# Plan\n\n## Goal\nCount the stock.\n\n- [ ] Jars\n- [ ] Tins\n- [ ] Sacks\n';
const TICKED = PLAN.replace('[ ] Jars', '[x] Jars');

async function opened(files: Record<string, string | Uint8Array>, env = {}) {
  const project = tempFolder(files);
  const app = await served(undefined, env);
  const { id } = await app.api('POST', '/api/plans', { project });
  return {
    ...{ ...app, project, id, plan: join(project, 'task_plan.md') },
    polls(count = 2) {
      for (let poll = 0; poll < count; poll++) app.following.folders.poll();
    },
    versions: (store = app.store) =>
      store
        .run(id)
        .log.ofType('memory_version')
        .map(({ file, author, turn }) => `${turn} ${file} ${author}`),
    save: (text: string, more = {}, api = app.api) =>
      api('PUT', `/api/runs/${id}/memory/plan`, { base: PLAN, text, ...more }),
  };
}

test('plans are found in every layout, the pointer’s first, whatever its encoding', () => {
  const project = tempFolder({
    'task_plan.md': PLAN,
    'agent_memory/findings.md': 'A fact',
    'agent_memory/2026-01-01-a/task_plan.md': PLAN,
    'agent_memory/empty/notes.md': '',
    '.planning/old/task_plan.md': PLAN,
    '.planning/new/task_plan.md': PLAN,
  });
  for (const path of ['.planning/old/task_plan.md', 'agent_memory/findings.md']) utimesSync(join(project, path), 1, 1);
  const names = () => findPlans(project).plans.map(({ name }) => name);
  expect(names()).toEqual(['.planning/new', '.planning/old', '.', 'agent_memory/2026-01-01-a', 'agent_memory']);
  for (const pointer of ['\ufeffold\r\n', Buffer.from('\ufeffold\r\n', 'utf16le')]) {
    writeFiles(project, { '.planning/.active_plan': pointer });
    expect(findPlans(project).plans[0]).toMatchObject({
      name: '.planning/old',
      active: true,
      goal: 'Count the stock.',
    });
  }
  writeFiles(project, { '.planning/.active_plan': '../..' });
  expect(names()[0]).toBe('.planning/new');
  expect(findPlans(project).warnings).toEqual([expect.stringContaining('holds no plan')]);
});

test('a folder without plans, or whose plan is a link to elsewhere, is refused with the reason', async () => {
  const { api } = await served();
  const project = tempFolder();
  await expect(api('POST', '/api/plans', { project })).rejects.toThrow('There are no planning files');
  symlinkSync(join(tempFolder({ 'other.md': 'Private' }), 'other.md'), join(project, 'task_plan.md'));
  await expect(api('POST', '/api/plans', { project })).rejects.toThrow('leads out of the project');
});

test('outside changes are kept as nobody’s, across a restart, and no file is written', async () => {
  const f = await opened({ 'task_plan.md': PLAN });
  writeFileSync(f.plan, '');
  f.polls(3);
  writeFileSync(f.plan, TICKED);
  f.polls();
  utimesSync(f.plan, new Date(), new Date());
  f.polls();
  await f.close();

  writeFiles(f.project, { 'findings.md': 'Twelve jars.\n' });
  const stamp = stampOf(f.plan);
  const { api, store } = await served(f.home);
  expect(f.versions(store)).toEqual(['0 plan outside', '1 plan outside', '2 findings outside']);
  expect(await api('POST', '/api/plans', { project: f.project })).toMatchObject({
    id: f.id,
    status: 'running',
    turns: 2,
  });
  expect((await api('GET', `/api/runs/${f.id}/memory?turn=0`)).plan.text).toBe(PLAN);
  expect(await api('GET', `/api/runs/${f.id}/memory?turn=1`)).toMatchObject({
    plan: { text: TICKED },
    findings: { text: '' },
  });
  expect([readdirSync(f.project), stampOf(f.plan)]).toEqual([['findings.md', 'task_plan.md'], stamp]);
});

test('a save from another process merges with an unseen change, and keeps the encoding', async () => {
  const encode = (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  const f = await opened({ 'task_plan.md': encode(PLAN) });
  const other = await served(f.home);
  writeFileSync(f.plan, encode(TICKED));
  expect(await f.save(`${PLAN}- [ ] 箱\n`, {}, other.api)).toEqual({ text: `${TICKED}- [ ] 箱\n`, conflicts: 0 });
  f.polls();
  expect(readFileSync(f.plan)).toEqual(encode(`${TICKED}- [ ] 箱\n`));
  expect(f.versions()).toEqual(['0 plan outside', '1 plan outside', '2 plan person']);
  expect(readdirSync(f.project)).toEqual(['task_plan.md']);
});

test('a save of an older copy does not drop the item from the window', async () => {
  const f = await opened({ 'task_plan.md': PLAN });
  await f.save(`${PLAN}- [ ] From the window\n`);
  writeFileSync(f.plan, TICKED);
  f.polls();
  expect(readFileSync(f.plan, 'utf8')).toBe(`${TICKED}- [ ] From the window\n`);
  expect(f.versions()).toEqual(['0 plan outside', '1 plan person', '2 plan outside']);
});

test('an agent’s second thoughts, and a checkout of an old text, are never written over', async () => {
  const f = await opened({ 'task_plan.md': PLAN });
  for (const text of [`${PLAN}- [ ] Look into it\n`, `${PLAN}- [x] A typo caused that\n`, `${TICKED}More\n`, PLAN]) {
    writeFileSync(f.plan, text);
    const stamp = stampOf(f.plan);
    f.polls();
    expect(stampOf(f.plan)).toBe(stamp);
  }
});

test.each([
  ['', '.plan-attestation'],
  ['.planning/a/', '.attestation'],
])('a save that would break the attestation in "%s" needs to be confirmed', async (dir, name) => {
  const attestation = `${hash('sha256', PLAN)}\n`;
  const f = await opened({ [`${dir}task_plan.md`]: PLAN, [dir + name]: attestation });
  const onDisk = (file: string) => readFileSync(join(f.project, dir, file), 'utf8');
  await expect(f.save(TICKED)).rejects.toMatchObject({ code: 'attested' });
  expect(onDisk('task_plan.md')).toBe(PLAN);
  await f.save(TICKED, { breakAttestation: true });
  await f.save(`${TICKED}More\n`, { base: TICKED });
  expect([onDisk('task_plan.md'), onDisk(name)]).toEqual([`${TICKED}More\n`, attestation]);
});

test('a stopped folder stays stopped, cannot be resumed as an agent, and can be watched again', async () => {
  const f = await opened({ 'task_plan.md': PLAN });
  await f.api('POST', `/api/runs/${f.id}/commands`, { command: { kind: 'stop' } });
  await f.close();
  writeFileSync(f.plan, TICKED);
  const { api } = await served(f.home);
  expect(await api('GET', `/api/runs/${f.id}`)).toMatchObject({ status: 'stopped', turns: 0 });
  await expect(f.save('New', {}, api)).rejects.toThrow('folder of planning files');
  await expect(api('POST', `/api/runs/${f.id}/resume`, {})).rejects.toThrow('folder of planning files');
  expect(await api('POST', '/api/plans', { project: f.project })).toMatchObject({ status: 'running', turns: 1 });
});

test('a deleted file is a version, a folder that is moved away is only a warning, and keys stay out', async () => {
  const key = 'sk-test-0123456789abcdefghij';
  const f = await opened(
    { 'agent_memory/task_plan.md': PLAN, 'agent_memory/progress.md': `${key}\n` },
    { OPENAI_API_KEY: key },
  );
  const dir = join(f.project, 'agent_memory');
  rmSync(join(dir, 'progress.md'));
  f.polls(12);
  renameSync(dir, `${dir}-moved`);
  f.polls(12);
  expect(f.versions()).toEqual(['0 plan outside', '0 progress outside', '1 progress outside']);
  expect(f.store.run(f.id).summary().diagnostics).toMatchObject([{ message: expect.stringContaining('is gone') }]);
  await expect(f.save(TICKED)).rejects.toThrow('is gone');
  expect(JSON.stringify([...f.store.run(f.id).log.read()])).not.toContain(key);
});

test('an exported folder keeps its history elsewhere, where it is neither watched nor edited', async () => {
  const f = await opened({ 'task_plan.md': PLAN });
  writeFileSync(f.plan, TICKED);
  f.polls();
  let file = '';
  for await (const text of (await exportRun(f.engine.host, { id: f.id, format: 'run', mask: true })).text) file += text;
  const { api, store, following } = await served();
  await importRunFile(store, join(tempFolder({ 'run.jsonl': file }), 'run.jsonl'));
  following.watch();
  expect(f.versions(store)).toEqual(['0 plan outside', '1 plan outside']);
  await expect(f.save('New', {}, api)).rejects.toThrow('imported copy');
});

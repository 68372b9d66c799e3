import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, statSync, truncateSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { readPlanFile } from '../../electron/cli/input/text-file.ts';
import { loadCases } from '../../electron/evals/cases/load.ts';
import { TrackedFile } from '../../electron/memory/files/tracked-file.ts';
import { startServer } from '../../electron/server/server.ts';
import { readSettingsFile } from '../../electron/settings/settings-file.ts';
import { McpConnection } from '../../electron/tools/mcp/connection.ts';
import { LIMITS, MEGABYTE } from '../../shared/base/limits.ts';
import { readPlan } from '../../shared/plan/read.ts';
import { recitePlan } from '../../shared/plan/recite.ts';
import { entryPoint, keylessEnvironment } from '../support/command.ts';
import { tempFolder } from '../support/folders.ts';
import { calling, DONE_PLAN, finding, harness } from '../support/harness.ts';
import { importRunFile } from '../support/run-files.ts';
import { website } from '../support/website.ts';
import { Chat, failureOf, modelFor } from '../unit/electron/providers/helpers.ts';
import { openStore } from '../unit/electron/store/events.ts';

/** The rest is a hole, which takes no room on the disk. */
function fileOfSize(bytes: number, start = 'Text') {
  const path = join(tempFolder({ file: start }), 'file');
  truncateSync(path, bytes);
  return path;
}

function* repeated(chunk: string, times = Number.POSITIVE_INFINITY) {
  const bytes = Buffer.from(chunk);
  for (let count = 0; count < times; count++) yield bytes;
}

const SPACES = ' '.repeat(MEGABYTE);
const DEEP = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;

test('docs/limits.md gives every figure', () => {
  const page = readFileSync(join(import.meta.dirname, '../../docs/limits.md'), 'utf8');
  for (const [name, limit] of Object.entries(LIMITS)) {
    expect(page).toContain(
      name.endsWith('Bytes') ? ` ${limit / MEGABYTE} MB` : ` ${limit.toLocaleString('en')} levels`,
    );
  }
});

test.each([
  ['plan', readPlanFile, 1],
  ['settings file', readSettingsFile, 1],
  ['file of test cases', loadCases, 16],
])('a 3 GB %s is refused by name, with the limit', (_, read, megabytes) => {
  const path = fileOfSize(3000 * MEGABYTE);
  expect(() => read(path)).toThrow(`${path} is over the limit of ${megabytes} MB.`);
});

test('settings that are nested too deeply are refused with their line', () => {
  const path = join(tempFolder({ file: `{\n"model": ${DEEP}}` }), 'file');
  expect(() => readSettingsFile(path)).toThrow('line 2: it is nested more than 1000 levels deep.');
});

test('a plan that grows past the limit in a run keeps its last text, with a warning', async () => {
  const grow = () => {
    appendFileSync(h.path('plan'), SPACES);
    return calling(finding('a.md'));
  };
  const h = await harness({ script: [grow] });
  const { status, diagnostics } = await h.finish();
  expect(status).toBe('finished');
  expect(diagnostics.map(({ message }) => message)).toContain(`${h.path('plan')} is over the limit of 1 MB.`);
  expect(h.text('plan') === DONE_PLAN + SPACES).toBe(true);
  await expect(h.start()).rejects.toThrow('is over the limit of 1 MB');
});

test('a write that would take a memory file past the limit changes nothing', () => {
  const path = join(tempFolder({ file: DONE_PLAN }), 'file');
  const versions: unknown[] = [];
  const plan = new TrackedFile('plan', path, (draft) => versions.push(draft));
  plan.begin('');
  expect(() => plan.append('agent', SPACES)).toThrow('would be over the limit of 1 MB');
  expect(() => plan.update('agent', (before) => before + SPACES)).toThrow('would be over the limit of 1 MB');
  expect([statSync(path).size, versions.length]).toEqual([DONE_PLAN.length, 1]);
});

test('a plan in a log that is past the limit gives no counts, and is recited by its first lines', () => {
  const plan = '- [ ] one\n'.repeat(MEGABYTE / 8);
  expect(readPlan(plan)).toMatchObject({ goal: null, phases: [], total: 0 });
  expect(recitePlan(plan, { readLines: 2, longPlan: 'structure' }).text).toBe('- [ ] one\n- [ ] one');
});

test('a run file with an endless line is refused', async () => {
  const path = fileOfSize(3000 * MEGABYTE, `{"format":"${' '.repeat(10_000)}`);
  await expect(importRunFile(openStore().store, path)).rejects.toThrow(/^Line 1 of .* over the limit of 256 MB/);
});

test('the API refuses a request that is too large or too deep, and goes on serving', async () => {
  const server = await startServer({ services: (await harness()).services });
  onTestFinished(() => server.close());
  const headers = { authorization: `Bearer ${new URL(server.url).searchParams.get('token')}` };
  const put = async (body: any) => {
    const response = await fetch(`${server.origin}/api/preferences/a`, {
      method: 'PUT',
      headers,
      body,
      duplex: 'half',
    });
    return [response.status, ((await response.json()) as any)?.error.message];
  };
  for (const body of [SPACES.repeat(65), ReadableStream.from(repeated(SPACES, 65))]) {
    expect(await put(body)).toEqual([413, 'The request is over the limit of 64 MB.']);
  }
  expect(await put(`{"value":${DEEP}}`)).toEqual([400, 'The request is nested more than 1000 levels deep.']);
  expect(await put('{"value":1}')).toEqual([200, undefined]);
});

test('a model’s endless line is broken off, and not tried again', async () => {
  const endless: RequestListener = (_, response) => {
    response.write('data: ');
    Readable.from(repeated(SPACES)).pipe(response);
  };
  const { url } = await website({ '/chat/completions': endless });
  expect(await failureOf(new Chat(modelFor('chat:any', url)).turn())).toMatchObject({
    kind: 'bad_response',
    retryable: false,
    message: expect.stringContaining('a line over the limit of 16 MB'),
  });
});

test('an MCP server’s oversized message fails the call, with the limit', async () => {
  const args = ['-e', `process.stdout.write(' '.repeat(${11 * MEGABYTE})); process.stdin.resume()`];
  const connection = new McpConnection(
    { command: process.execPath, args, timeout_seconds: 50 } as any,
    tempFolder(),
    '1',
  );
  onTestFinished(() => connection.close());
  await expect(connection.tools(new AbortController().signal)).rejects.toThrow('over the limit of 10 MB');
});

test.each([
  ['mcp', 2, 'A message from the client is over the limit of 10 MB.'],
  ['hook', 0, 'The hook event is over the limit of 64 MB.'],
])('throughline %s ends on endless input, with status %i', async (command, status, message) => {
  const env = { ...keylessEnvironment(), THROUGHLINE_HOME: tempFolder(), CLAUDE_PROJECT_DIR: '' };
  const child = spawn(process.execPath, [...entryPoint(env), command], { cwd: tempFolder(), env });
  onTestFinished(() => void child.kill());
  Readable.from(repeated(SPACES)).pipe(child.stdin.on('error', () => {}));
  const [said, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect([code, said]).toEqual([status, expect.stringContaining(message)]);
});

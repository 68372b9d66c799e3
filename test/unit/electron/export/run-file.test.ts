import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { replayRun } from '../../../../electron/engine/replay/replay.ts';
import { listBookmarks, putBookmark } from '../../../../electron/store/bookmarks.ts';
import { unfinishedImports } from '../../../../electron/store/preferences.ts';
import { StoredRun } from '../../../../electron/store/stored-run.ts';
import { encodeText } from '../../../../shared/base/text/encoding.ts';
import { bodyOf, type MeasuredSegment } from '../../../../shared/events/request.ts';
import { InMemoryRun } from '../../../../shared/export/in-memory-run.ts';
import { piecesOf, segmentsOf } from '../../../../shared/run/file/body-pieces.ts';
import { calling, documents, harness, PROTOCOLS, read } from '../../../support/harness.ts';
import { importRunFile } from '../../../support/run-files.ts';
import { openStore } from '../store/events.ts';
import { everythingOf, exported, FIXTURE, fileOf, importedAfresh, NO_RULE, rewritten, runToExport } from './runs.ts';

const fixture = () => readFileSync(FIXTURE, 'utf8');

function inMemory(file: string) {
  const [header, ...entries] = file
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const run = new InMemoryRun(header);
  for (const entry of entries.slice(0, -1)) run.add(entry);
  return run;
}

test.each(PROTOCOLS)('a run over %s comes back whole, in the store and in memory, and replays', async (protocol) => {
  const h = await runToExport(protocol);
  expect([h.events('model_error').length, h.events('clearing').length]).not.toContain(0);
  h.run().rename('Six logs');
  putBookmark(h.engine.host.store, h.id, { turn: 2, note: 'The edit' });
  const file = await exported(h);
  expect(JSON.parse(file.split('\n')[0]!)).not.toHaveProperty('warning');

  const { store } = openStore();
  const { run, added } = await importRunFile(store, fileOf(file));
  expect([added, run.digest().imported]).toEqual([true, { masked: 0 }]);
  expect(everythingOf(run)).toEqual(everythingOf(h.run()));
  expect(everythingOf(inMemory(file))).toEqual(everythingOf(h.run()));
  expect(listBookmarks(store, run.id)).toEqual([{ turn: 2, note: 'The edit' }]);
  const bodies = run.log.ofType('model_request').map(({ seq }) => bodyOf(run.log.segments(seq)));
  expect(bodies).toEqual(h.server.requests.map(({ body }) => body));
  expect(await replayRun(run)).toMatchObject({ identical: true, requests: bodies.length });
});

test('a fork takes its inherited events along, and is billed as before', async () => {
  const h = await runToExport();
  const fork = await h.engine.fork(h.id, { turn: 3, plan: '# Plan\n\n## Goal\nStop here.\n\n- [x] Stop\n' });
  await fork.finished;
  const run = await importedAfresh(await exported(h, 'run', true, fork.id));
  expect(run.digest().parent).toMatchObject({ id: h.id, turn: 3 });
  expect(everythingOf(run)).toEqual(everythingOf(h.engine.host.store.run(fork.id)));
  expect(await replayRun(run)).toMatchObject({ identical: true });
});

test('the file grows in line with the run, though its requests grow with the square', async () => {
  const sizes = [];
  for (const turns of [10, 40, 70]) {
    const script = Array.from({ length: turns }, (_, n) => calling(read(`doc-${n + 1}.md`)));
    const h = await harness({ files: documents(turns, 110), policies: NO_RULE, script });
    await h.finish();
    const file = await exported(h);
    sizes.push(file.length);
    const last = h.events('model_request').at(-1)!.seq;
    expect(inMemory(file).log.segments(last)).toEqual(h.run().log.segments(last));
  }
  expect((sizes[2]! - sizes[1]!) / (sizes[1]! - sizes[0]!)).toBeLessThan(1.1);
});

test('any request is rebuilt from any other, by stretches that ascend', () => {
  const segment = fc.record({
    origin: fc.constantFrom('syntax', 'message'),
    source: fc.option(fc.record({ seq: fc.nat(3), turn: fc.nat(1) })),
    text: fc.constantFrom(',', 'a', 'b'.repeat(70)),
    tokens: fc.nat(1),
  }) as fc.Arbitrary<MeasuredSegment>;
  const request = fc.array(segment, { maxLength: 60, size: 'max' });
  const property = fc.property(request, request, (segments, previous) => {
    const pieces = piecesOf(segments, previous);
    expect(segmentsOf(pieces, previous)).toEqual(segments);
    const bounds = pieces.filter(Array.isArray).flatMap(([from, count]) => [from, from + count]);
    expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
  });
  fc.assert(property, { seed: 5 });
});

test('a file of version 1 opens', async () => {
  const run = await importedAfresh(fixture());
  expect(run.summary()).toMatchObject({ title: 'Six logs', status: 'finished', turns: 9, toolCalls: 9 });
  expect(run.memory.textAt('plan', run.digest().lastSeq)).toContain('看第二份 😀');
  for (const { seq, bytes } of run.log.ofType('model_request')) {
    expect(Buffer.byteLength(bodyOf(run.log.segments(seq)))).toBe(bytes);
  }
});

describe('importing again', () => {
  test('adds nothing, to the store that it came from either', async () => {
    const h = await runToExport();
    const { store } = h.engine.host;
    const revision = store.revision();
    expect(await importRunFile(store, fileOf(await exported(h)))).toMatchObject({ added: false, run: { id: h.id } });
    expect(store.revision()).toBe(revision);
  });

  test('gives other content under the same id a new id, once', async () => {
    const { store } = openStore();
    const other = fileOf(rewritten(fixture(), (lines) => (lines.find(({ body }) => body).body[1].text += ' ')));
    const first = await importRunFile(store, FIXTURE);
    const second = await importRunFile(store, other);
    expect(second.added).toBe(true);
    expect(second.run.id).not.toBe(first.run.id);
    expect(await importRunFile(store, other)).toMatchObject({ added: false, run: { id: second.run.id } });
    expect(await importRunFile(store, FIXTURE)).toMatchObject({ added: false, run: { id: first.run.id } });
    expect(store.digests()).toHaveLength(2);
  });

  test.each([
    ['a byte-order mark and CRLF', { encoding: 'utf-8', bom: true, newline: '\r\n' }],
    ['UTF-16', { encoding: 'utf-16le', bom: true, newline: '\r\n' }],
    ['big-endian UTF-16', { encoding: 'utf-16be', bom: true, newline: '\n' }],
  ] as const)('adds nothing with %s and blank lines', async (_, format) => {
    const { store } = openStore();
    const bytes = encodeText(`\n${fixture().replaceAll('\n', '\n\n  \n')}`, format);
    await importRunFile(store, FIXTURE);
    expect((await importRunFile(store, fileOf(bytes))).added).toBe(false);
  });

  test('extends a run by its later export, and adds nothing by an earlier one', async () => {
    const { store } = openStore();
    const earlier = fileOf(rewritten(fixture(), (lines) => lines.splice(20)));
    const { run } = await importRunFile(store, earlier);
    run.rename('Mine');
    expect((await importRunFile(store, FIXTURE)).added).toBe(true);
    expect((await importRunFile(store, earlier)).added).toBe(false);
    expect(store.digests()).toMatchObject([{ id: run.id, title: 'Mine', status: 'finished' }]);
  });

  test('replaces what a killed import left', async () => {
    const { store } = openStore();
    const part = await importRunFile(store, fileOf(rewritten(fixture(), (lines) => lines.splice(20))));
    unfinishedImports.set(store, part.run.id, true);
    await importRunFile(store, FIXTURE);
    expect(store.digests()).toMatchObject([{ id: part.run.id, status: 'finished' }]);
  });
});

test('an id that is no safe name is replaced', async () => {
  const run = await importedAfresh(rewritten(fixture(), ([header]) => (header.id = '../elsewhere')));
  expect(run.id).toMatch(/^[0-9a-f]{12}$/);
});

describe('a bad file is refused by name and line, and changes nothing', () => {
  const lines = () => fixture().trim().split('\n');
  const changing = (type: string, change: (entry: any) => unknown) => () =>
    rewritten(fixture(), (all) => change(all.findLast(({ event }) => event?.type === type)));
  const deep = JSON.parse(`${'{"a":'.repeat(1500)}1${'}'.repeat(1500)}`);

  test.each<[string, () => string, RegExp]>([
    ['empty', () => '\n', /is empty/],
    ['cut between lines', () => lines().slice(0, 30).join('\n'), /cut short after line 30: it holds 29 of its/],
    ['cut in a line', () => lines().slice(0, 30).join('\n').slice(0, -9), /line 30: the line is cut short/],
    ['without its checksum', () => lines().slice(0, -1).join('\n'), /cut short after line \d+.*no checksum/],
    ['a line lost', () => lines().toSpliced(9, 1).join('\n'), /line 10: it holds event 10 where event 9 belongs/],
    ['a word changed', () => fixture().replace('Six logs', 'Ten logs'), /line \d+: the checksum/],
    ['two joined', () => fixture() + fixture(), /line \d+: there is more after the end/],
    ['newer', () => '{"format":"throughline-run","version":2}', /newer Throughline \(line 1 says version 2/],
    ['a line of null', () => lines().with(3, 'null').join('\n'), /line 4: the line is not valid/],
    ['an unknown event', changing('recitation', ({ event }) => (event.type = 'other')), /line \d+: event\.type/],
    ['a count as text', changing('model_reply', ({ event }) => (event.reply.usage.input = '5')), /usage\.input/],
    ['an impossible time', changing('tool_call', ({ event }) => (event.time = 9e15)), /event\.time/],
    ['a leap in turns', changing('run_ended', ({ event }) => (event.turn = 2e9)), /follows turn 9/],
    ['a reply to nothing', changing('model_reply', ({ event }) => (event.request = 1)), /no earlier model_request/],
    ['a wild splice', changing('memory_version', ({ event }) => (event.change.at = 1e6)), /beyond the end/],
    ['a body that doubles', changing('model_request', ({ body }) => body.push([0, 5])), /does not fit/],
    ['endless nesting', changing('run_started', ({ event }) => (event.setup.tools[0].parameters = deep)), /nested/],
  ])('%s', async (_, content, message) => {
    const { store } = openStore();
    const refusal = await importRunFile(store, fileOf(content()), 'ferry.jsonl').catch((error) => error);
    expect(refusal).toMatchObject({ name: 'UserError', message: expect.stringMatching(/^ferry\.jsonl /) });
    expect(refusal.message).toMatch(message);
    expect(store.revision()).toBe(0);
  });
});

test('a disk that fills during an import leaves no part of the run', async () => {
  const { store } = openStore();
  const { append } = StoredRun.prototype;
  const spy = vi.spyOn(StoredRun.prototype, 'append').mockImplementation(function (this: StoredRun, event, segments) {
    if (event.seq > 55) throw Object.assign(new Error('full'), { code: 'SQLITE_FULL' });
    append.call(this, event, segments);
  });
  await expect(importRunFile(store, FIXTURE)).rejects.toThrow(/is full/);
  spy.mockRestore();
  expect([store.digests(), store.db.all('SELECT 1 FROM events')]).toEqual([[], []]);
  expect((await importRunFile(store, FIXTURE)).added).toBe(true);
});

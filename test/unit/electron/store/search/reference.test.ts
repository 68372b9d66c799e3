import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spellingsOf } from '../../../../../electron/store/search/spellings.ts';
import type { Store } from '../../../../../electron/store/store.ts';
import { scanRun } from '../../../../../shared/analysis/search/hits.ts';
import { patternOf } from '../../../../../shared/analysis/search/match.ts';
import { passagesOf, readingsOf } from '../../../../../shared/analysis/search/passages.ts';
import { Transcript, text, toolUse } from '../../../../support/claude-code.ts';
import { importLog } from '../../../../support/importing.ts';
import { index } from '../../../../support/search-index.ts';
import { openStore } from '../events.ts';
import { forkOf, newRun, searcherOf } from './runs.ts';

const unit = fc.constantFrom(
  ...'abAB"*.:/\\ \n\t\0\u0001缓存éÉßẞσςΣİıks\u212aſ한\uf900\u8c48\u0301\u0323🙂ÿ',
  ...['\ud83d', 'tide', 'text', 'e\u0301', '한'.normalize('NFD'), '\\u7f13', '\\u0041', '\\n', ' '.repeat(20)],
);
const short = fc.string({ unit, maxLength: 12, size: 'max' });
/** Some are long enough to be stored apart from their events. */
const anyText = fc.tuple(short, fc.constantFrom(0, 0, 200, 1600), short).map(([a, n, b]) => a + '-'.repeat(n) + b);
const texts = (seed: number, numRuns: number) => fc.sample(anyText, { seed, numRuns });

/** Queries cut from what the runs hold, in another case or not, against reading every event of each run. */
function expectReferenceHits(store: Store, ids: string[], seed: number) {
  const held = ids
    .map((id) => store.run(id))
    .flatMap((run) => [...run.log.read()].flatMap((event) => passagesOf(run, event).flatMap(readingsOf)))
    .map((one) => one.replace(/-{9,}/g, '--'));
  const queries = fc
    .tuple(fc.constantFrom(...held), fc.nat(), fc.integer({ min: 1, max: 12 }), fc.boolean())
    .map(([whole, at, length, upper]) => (upper ? whole.toUpperCase() : whole).substr(at % whole.length, length))
    .filter((query) => query.trim() !== '');
  const { find } = searcherOf(store);
  fc.assert(
    fc.property(queries, fc.constantFrom(...ids), (query, id) => {
      expect(find(query, id, 7)).toEqual(scanRun(store.run(id), { query, limit: Infinity }).hits);
    }),
    { seed, numRuns: 40 },
  );
}

test('our own runs give the hits of a plain search, whatever part is indexed, and after a deletion', () => {
  const { store } = openStore();
  const version = { type: 'memory_version', file: 'findings', author: 'harness', added: 1, removed: 1 };
  const write = ({ add, say }: ReturnType<typeof newRun>, seed: number) => {
    const all = texts(seed, 60);
    const next = () => all.pop()!;
    while (all.length > 0) {
      say(next());
      const call = add({ type: 'tool_call', callId: 'c', name: 'tide', arguments: JSON.stringify(next()) });
      add({ type: 'tool_result', call, name: 'tide', text: next(), outcome: 'ok', effect: {} });
      add({ ...version, change: { whole: `a${next()}\n${next()}` } });
      add({ ...version, change: { at: 0, remove: 1, insert: next() } });
    }
  };
  const parent = newRun(store, 'p');
  write(parent, 1);
  expectReferenceHits(store, ['p'], 1);
  index(store);
  write(parent, 2);
  write(forkOf(store, parent.run, 'f', 30), 3);
  expectReferenceHits(store, ['p', 'f'], 2);
  index(store);
  expectReferenceHits(store, ['p', 'f'], 3);
  store.delete('p');
  expectReferenceHits(store, ['f'], 4);
});

test('an imported run gives the hits of a plain search, before and after it is amended', async () => {
  const turns = (log: Transcript, name: string, seed: number) => {
    const all = texts(seed, 40);
    while (all.length > 0) {
      const id = `${name}${all.length}`;
      log.reply(id, text(all.pop()!)).reply(id, text(all.pop()!));
      log.reply(id, toolUse(`t${id}`, 'Bash', { command: all.pop() })).result(`t${id}`, all.pop()!);
    }
    return log;
  };
  const log = new Transcript().user('Count').reply('m', toolUse('task', 'Task', { prompt: 'Look' }));
  log.result('task', 'Found', { toolUseResult: { agentId: 'a' } });
  const { logs } = await importLog(turns(log, 'm', 5));
  const { store } = logs;
  const { id } = store.digests()[0]!;
  expectReferenceHits(store, [id], 5);
  index(store);
  expectReferenceHits(store, [id], 6);

  const child = turns(new Transcript().user('Look'), 's', 7).lines.map((line) =>
    JSON.stringify({ ...JSON.parse(line), isSidechain: true, agentId: 'a', uuid: `a${JSON.parse(line).uuid}` }),
  );
  logs.write('one/subagents/agent-a.jsonl', `${child.join('\n')}\n`);
  await logs.read();
  expect(store.run(id).edition).toBeGreaterThan(0);
  expectReferenceHits(store, [id], 8);
  index(store);
  expectReferenceHits(store, [id], 9);
});

test('the spellings of a letter hold each that the matcher takes as equal', () => {
  const characters = Array.from({ length: 0x1f000 }, (_, code) => String.fromCodePoint(code));
  const all = characters.filter((char) => char.toLowerCase() !== char.toUpperCase()).join('');
  const missed = [...all]
    .filter((char) => char === char.normalize())
    .filter((char) => all.match(patternOf(char))!.some((other) => !spellingsOf(char).cases.includes(other)));
  expect(missed).toEqual([]);
});

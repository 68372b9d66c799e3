import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunksOf } from '../../../../../electron/memory/long-term/embeddings/chunks.ts';
import { OWNER } from '../../../../../electron/memory/long-term.ts';
import { resolveModel } from '../../../../../electron/providers/catalog.ts';
import { embeddingPrice } from '../../../../../electron/providers/pricing/lookup.ts';
import { embeddingServer } from '../../../../support/servers/embeddings.ts';
import { desk, HERE, THERE } from './desk.ts';

async function indexed() {
  const [d, server] = [desk(), await embeddingServer()];
  const ids = { cat: d.add('A kitten sleeps here'), bill: d.add('The invoice is overdue') };
  const long = d.add(`${'Nothing of note happened on that day. '.repeat(200)}Then a storm came.`);
  d.add('Their feline', THERE);
  const build = async (endpoint = server.endpoint) =>
    d.memory.index.build(OWNER, await d.memory.index.estimate(endpoint));
  return { ...d, ...ids, long, server, build, search: (query: string) => d.memory.search(HERE, { query }) };
}

test('nothing is sent until a person builds the index, which then finds by meaning', async () => {
  const { memory, server, search, found, add, cat, bill, long } = await indexed();
  expect(await memory.search(HERE, { query: 'cat', mode: 'semantic' })).toMatchObject({ mode: 'lexical', hits: [] });
  const estimate = await memory.index.estimate(server.endpoint, 2);
  expect(estimate).toMatchObject({ records: 4, usd: (estimate.tokens * 2) / 1e6, replaces: false });
  await expect(memory.index.build(HERE, estimate)).rejects.toThrow('Only a person');
  expect(server.inputs).toEqual([]);

  const late = add('A late payment');
  await memory.index.build(OWNER, estimate);
  expect(server.inputs).toHaveLength(estimate.chunks + 1);
  expect(memory.index.state()).toMatchObject({ records: 5, embedded: 4, building: false, problem: null });
  expect((await found('cat'))[0]).toBe(cat);
  expect((await found('weather', HERE, { mode: 'semantic' }))[0]).toBe(long);
  const { mode, hits, notes } = await search('payment');
  expect([mode, notes]).toEqual(['hybrid', [expect.stringContaining('words only: 1 record')]]);
  expect(hits.slice(0, 2)).toMatchObject([
    { id: late, semantic: null },
    { id: bill, lexical: null },
  ]);
  expect(server.inputs).not.toContain('A late payment');

  memory.update(HERE, cat, 'A vessel docks here');
  expect(await memory.index.estimate(server.endpoint)).toMatchObject({ records: 2, usd: null });
});

test('a dead endpoint leaves the index as it was, and search says that it was lexical', async () => {
  const { memory, server, build, search, bill } = await indexed();
  await build();
  server.close();
  expect(await search('invoice')).toMatchObject({
    mode: 'lexical',
    hits: [{ id: bill }],
    notes: [expect.stringContaining('did not answer')],
  });
  await expect(build({ ...server.endpoint, model: 'other' })).rejects.toThrow('did not answer');
  expect(memory.index.state()).toMatchObject({ embedded: 4, endpoint: { model: 'topics' }, building: false });
});

test('a build that fails keeps what it did, and the next does the rest', async () => {
  const { memory, server, build, add } = await indexed();
  for (let n = 0; n < 40; n++) add(`Ship ${n}`);
  server.failAfter = 3;
  await expect(build()).rejects.toThrow('answered 503');
  expect(memory.index.state()).toMatchObject({ embedded: 32, problem: { fix: 'Try again later.' } });
  server.failAfter = 1;
  expect(await memory.index.estimate(server.endpoint)).toMatchObject({ records: 12 });
  server.failAfter = 2;
  await build();
  expect(memory.index.state()).toMatchObject({ embedded: 44, problem: null });
});

test('another model behind the same name is noticed, and a build then starts afresh', async () => {
  const { memory, server, build, search, cat } = await indexed();
  await build();
  server.otherModel = true;
  expect(await search('kitten')).toMatchObject({
    mode: 'lexical',
    notes: [expect.stringContaining('no longer the one')],
  });
  expect(await memory.index.estimate(server.endpoint)).toMatchObject({ records: 4, replaces: true });
  await build();
  expect((await search('cat')).hits[0]!.id).toBe(cat);
});

test('chunks are small, and lose no word', () => {
  const words = fc.array(fc.stringMatching(/^[a-z缓存]{1,15}$/), { minLength: 1, maxLength: 400, size: 'max' });
  fc.assert(
    fc.property(words, (list) => {
      const numbered = list.map((word, index) => word + index);
      const chunks = chunksOf(numbered.join(' '), (text) => text.length / 2);
      expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThanOrEqual(320);
      expect(chunks.flatMap((chunk) => chunk.split(' '))).toEqual(expect.arrayContaining(numbered));
    }),
    { seed: 8, numRuns: 30 },
  );
  expect(chunksOf('x'.repeat(2000), (text) => text.length / 4).join('').length).toBeGreaterThan(2000);
});

test('an embedding model is priced only at its seller’s address', () => {
  const priceAt = (baseUrl: string) => embeddingPrice(resolveModel('chat:text-embedding-3-small', { baseUrl }, {}));
  expect([priceAt('https://api.openai.com/v1'), priceAt('http://127.0.0.1:1/v1')]).toEqual([0.02, null]);
});

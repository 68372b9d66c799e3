import { createHash, generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { putBookmark } from '../../../../electron/store/bookmarks.ts';
import { applyChange, type TextChange } from '../../../../shared/base/text/change.ts';
import { bodyOf } from '../../../../shared/events/request.ts';
import { entryMask } from '../../../../shared/export/masking/entry-mask.ts';
import { Masker } from '../../../../shared/export/masking/masker.ts';
import { call, calling, finding, harness, PROTOCOLS, read } from '../../../support/harness.ts';
import { importRunFile } from '../../../support/run-files.ts';
import { everythingOf, exported, fileOf, importedAfresh, NO_RULE } from './runs.ts';

/** Made up here, so that no scanner takes this file for a leak. */
const noise = (seed: string, length: number, encoding: 'base64' | 'base64url' | 'hex' = 'base64url') =>
  createHash('shake256', { outputLength: length }).update(seed).digest(encoding).slice(0, length);
const PROVIDER_KEY = `sk-ant-api03-${noise('a', 80)}`;
const GITHUB = `ghp_${noise('b', 36, 'hex')}`;
const JWT = ['{"alg":"HS256"}', '{"sub":"1234"}', 'signed'].map((part) => btoa(part).replace(/=/g, '')).join('.');
const privateKey = () =>
  generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' }) as string;

function masked(...texts: string[]) {
  const masker = new Masker([], true);
  for (const text of texts) masker.learn(text);
  return { texts: texts.map((text) => masker.mask(text)), count: masker.count };
}

describe('the rules', () => {
  test.each([
    ['Use @ for it', PROVIDER_KEY],
    ['\n@', GITHUB],
    ['cookie: @;', JWT],
    ['?key=@&q=1', `AIza${noise('c', 35)}`],
    ['id @.', `AKIA${noise('d', 16, 'hex').toUpperCase()}`],
    ['aws_secret_access_key = @', noise('e', 40, 'base64')],
    ['postgres://app:@' + '%db.example/app', 's3cr:et!'],
    ['DB_PASSWORD=@\nPORT=1', 'swordfish'],
    ['?user=a&password=@&next=1', 'ab&c!d'],
    ['password: @\nuser: a', 'swordfish'],
    ['**Password:** @ for now', 'hunter2'],
    ['{"password": "@", "user": "a"}', 'two words, é'],
    ["const apiKey = '@';", noise('f', 24, 'hex')],
    ['password=@', 'back\\slash9'],
    ['-H "Authorization: Bearer @"', noise('g', 30)],
    ['machine ftp.example.com login ann password @\n', 'swordfish'],
    ['machine ftp.example.com password @ login ann', 'swordfish'],
    ['default login ann password "@"', 'two words'],
    ['machine example.com\n  login ann\n  password @\n', 'swordfish'],
    ['2\tlogin ann\r\n3\tpassword @\r\n', 'swordfish'],
    ['.netrc:3: password @', 'swordfish'],
    ['db.example.com:5432:ferry:ann:@\n', 'swordfish'],
    ['.pgpass:1: *:*:*:ann:@', 'sword\\:fish'],
    ['//registry.example.com/:_auth=@', noise('p', 24, 'base64')],
    ['{"auths": {"example.com": {"auth": "@"}}}', noise('q', 24, 'base64')],
    ['    client-key-data: @', noise('r', 120, 'base64')],
    ['<password>@</password>', 'swordfish'],
  ])('mask the secret in %j, however deep in JSON', (template, secret) => {
    const fill = (value: string) => template.replace('@', () => value).replace('%', '@');
    let text = fill(secret);
    for (let depth = 0; depth < 4; depth++, text = JSON.stringify({ text })) {
      const { texts, count } = masked(text);
      expect([texts[0]!.length, count]).toEqual([text.length, 1]);
      let inner = texts[0]!;
      for (let level = 0; level < depth; level++) inner = JSON.parse(inner).text;
      const [before, after] = fill('\0').split('\0') as [string, string];
      expect([inner.slice(0, before.length), inner.slice(inner.length - after.length)]).toEqual([before, after]);
      expect(inner.slice(before.length, inner.length - after.length)).toMatch(/^(\[masked\])?\**$/);
    }
  });

  test.each([
    'max_tokens: 4096, input_tokens=120000000, next_page_token=a1b2c3d4e5f6',
    'password: string; token = getToken(); secret = process.env.APP_SECRET',
    'password = input("Password?") or password == other',
    'PASSWORD=$DB_PASSWORD API_KEY=<your key> token=your_token_1234 password=********',
    'Reset your password: click the link. The secret: patience. Bearer bonds-and-coupons',
    'PWD=/srv/app https://example.com:8080/a@b git@example.com:a/b task-0123456789abcdefghijklm',
    'sk-learn-compatible-estimators-only and [redacted]******',
    `toolu_${noise('h', 24)} call_${noise('i', 24)} sha256:${noise('j', 64, 'hex')}`,
    `{"signature":"${noise('k', 300)}-sk-${noise('l', 300)}_AIza${noise('m', 300)}"}`,
    '-----BEGIN PRIVATE KEY----- starts such a file.',
    'The login and password are wrong. A machine and password manager. The default login and password differ',
    'hostname:port:database:username:password 2001:db8:1234:5678:ab:cd:ef:1 at 2026-01-02T10:20:30+01:00 a.ts:1200:7: x',
  ])('leave %j alone', (text) => {
    expect(masked(text, JSON.stringify(text))).toEqual({ texts: [text, JSON.stringify(text)], count: 0 });
  });

  test('find nothing in megabytes of signatures', () => {
    expect(masked(noise('n', 3_000_000), noise('o', 3_000_000, 'base64')).count).toBe(0);
  });

  test('mask each line of a private key, whether quoted, numbered or cut off', () => {
    const key = privateKey();
    const lines = key.trim().split('\n');
    const numbered = lines.map((line, at) => `${at + 1}\t${line}`).join('\n');
    for (const text of [key, JSON.stringify(key), numbered, key.replace(/^/gm, '> '), key.slice(0, 150)]) {
      const { texts, count } = masked(text);
      expect(count).toBe(1);
      for (const line of lines.slice(1, -1)) expect(texts[0]).not.toContain(line.slice(0, 10));
    }
    expect(JSON.parse(masked(JSON.stringify(key)).texts[0]!).split('\n')).toHaveLength(lines.length + 1);
  });

  test('follow a secret to where nothing marks it, and into the halves that a preview leaves', () => {
    const found = masked(`password=tr0ub4dor ${PROVIDER_KEY}`, 'I used tr0ub4dor.', `…${PROVIDER_KEY.slice(50)}`);
    expect(found.texts.slice(1)).toEqual(['I used [masked]*.', `…${'[masked]'.padEnd(43, '*')}`]);
    expect(masked(PROVIDER_KEY, `${PROVIDER_KEY.slice(0, 40)}…`).count).toBe(1);
    expect(masked('password=finished', 'finished').texts).toEqual(['password=[masked]', 'finished']);
  });
});

test('each version of a memory file is masked as its whole text would be, wherever a splice cuts', () => {
  const key = privateKey();
  const pieces = [
    '\n',
    'note ',
    'password=hunter2\n',
    'password=',
    'hunter2',
    GITHUB.slice(0, 20),
    GITHUB.slice(20),
    ...key.split(/(?<=\n)/),
  ];
  const splices = fc.array(fc.tuple(fc.option(fc.nat(), { freq: 2 }), fc.nat(9), fc.constantFrom(...pieces)), {
    maxLength: 25,
  });
  const property = fc.property(splices, (steps) => {
    const masker = new Masker([], true);
    for (const text of [key, GITHUB]) masker.learn(text);
    const mask = entryMask((text) => masker.mask(text));
    let [text, shown] = ['', ''];
    for (const [place, count, insert] of steps) {
      const at = place === null ? text.length : place % (text.length + 1);
      const change: TextChange = { at, remove: Math.min(count, text.length - at), insert };
      text = applyChange(text, change);
      const { event } = mask({ event: { type: 'memory_version', file: 'plan', change } as any }) as any;
      shown = applyChange(shown, event.change);
      expect(shown).toBe(masker.mask(text));
    }
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

describe('an export', () => {
  const key = privateKey();
  const secrets = [PROVIDER_KEY, GITHUB, 'tr0ub4dor', key.split('\n')[2]!];
  const leakyRun = async (protocol: (typeof PROTOCOLS)[number] = 'anthropic') => {
    const h = await harness({
      protocol,
      policies: NO_RULE,
      files: { 'notes.md': `Keys:\n${PROVIDER_KEY}\npassword="tr0ub4dor"\n${key}` },
      script: [
        calling(read('notes.md')),
        calling(finding('notes.md', `Log in with tr0ub4dor, or ${'with '.repeat(20)}${PROVIDER_KEY}`)),
        calling(call('write_file', { path: 'copy.txt', content: key })),
        { text: `The key is ${PROVIDER_KEY}.` },
      ],
    });
    await h.finish({ goal: `Check ${GITHUB}` });
    h.run().rename(`About ${GITHUB}`);
    putBookmark(h.engine.host.store, h.id, { turn: 1, note: 'Has tr0ub4dor' });
    return h;
  };

  test.each(PROTOCOLS)('over %s holds no part of a secret, says so, and still reads back', async (protocol) => {
    const h = await leakyRun(protocol);
    const file = await exported(h);
    expect(JSON.parse(file.split('\n')[0]!)).toMatchObject({
      masked: 4,
      warning: expect.stringMatching(/cannot replay exactly/),
    });
    const run = await importedAfresh(file);
    const all = [file, JSON.stringify(everythingOf(run)), await exported(h, 'markdown'), await exported(h, 'csv')];
    for (const secret of secrets) {
      for (const part of [secret.slice(0, 24), secret.slice(-16)]) expect(all.join()).not.toContain(part);
    }
    const again = await importRunFile(h.engine.host.store, fileOf(file));
    expect(JSON.parse((await exported(h, 'run', true, again.run.id)).split('\n')[0]!).masked).toBe(4);
    expect(run.digest()).toMatchObject({ imported: { masked: 4 }, cost: h.run().digest().cost });
    for (const { seq, bytes } of run.log.ofType('model_request')) {
      const body = bodyOf(run.log.segments(seq));
      expect([Buffer.byteLength(body), typeof JSON.parse(body)]).toEqual([bytes, 'object']);
    }
  });

  test('without masking keeps likely secrets, but not a key that was configured after the run', async () => {
    const h = await leakyRun();
    h.env.ANTHROPIC_API_KEY = PROVIDER_KEY;
    await h.engine.host.keys.set('https://models.example', GITHUB);
    for (const format of ['run', 'markdown', 'csv'] as const) {
      const text = await exported(h, format, false);
      expect(text).toContain('tr0ub4dor');
      for (const key of [PROVIDER_KEY, GITHUB]) expect(text).not.toContain(key.slice(4, 24));
    }
  });
});

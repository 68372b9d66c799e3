import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '../../shared/base/errors.ts';
import { logsToImport } from '../support/importing.ts';
import { importRunFile } from '../support/run-files.ts';
import { FIXTURE } from '../unit/electron/export/runs.ts';
import { CRASH, effort, PATIENCE } from './effort.ts';
import { damage, damaged, jsonOf, mutate, mutation } from './mutate.ts';
import { emptyStore, expectUsable } from './usable.ts';

const SOUND = readFileSync(FIXTURE);
const LINES = SOUND.toString().trim().split('\n').slice(0, -1);

/** Gives the events of a file that is taken, and null for one that is refused. */
function importer() {
  const { store, write, path } = logsToImport();
  return async (file: string | Buffer) => {
    emptyStore(store);
    write('run', file);
    const outcome = await importRunFile(store, path('run')).catch((error: unknown) => error as Error);
    if (outcome instanceof Error) {
      if (!(outcome instanceof UserError)) throw outcome;
      expect(outcome.message).not.toMatch(CRASH);
      expect(store.digests()).toEqual([]);
      return null;
    }
    await expectUsable(store, outcome.run.id);
    return [...outcome.run.log.read()];
  };
}

test('a run file with a spoiled field and a true checksum is refused whole, or is usable whole', PATIENCE, async () => {
  const read = importer();
  const outcomes = new Set<boolean>();
  const property = fc.asyncProperty(
    fc.noBias(fc.nat(LINES.length - 1)),
    mutation,
    fc.context(),
    async (at, change, context) => {
      const line = JSON.parse(LINES[at]!);
      const [holder, key] = mutate(line, change) ?? [];
      context.log(`${key} in ${jsonOf(holder).slice(0, 300)}`);
      const text = `${LINES.with(at, jsonOf(line)).join('\n')}\n`;
      const events = await read(`${text}{"sha256":"${createHash('sha256').update(text).digest('hex')}"}\n`);
      if (events) expect(events).toHaveLength(LINES.length - 1);
      outcomes.add(events === null);
    },
  );
  await fc.assert(property, effort(60));
  expect(outcomes.size).toBe(2);
});

test('a run file with damaged bytes is refused, unless the damage changes no event', PATIENCE, async () => {
  const read = importer();
  const sound = await read(SOUND);
  expect(sound).toHaveLength(LINES.length - 1);
  const property = fc.asyncProperty(damage, async (harm) => {
    expect((await read(damaged(SOUND, harm).bytes)) ?? sound).toEqual(sound);
  });
  await fc.assert(property, effort(40));
});

import { expect, test } from 'vitest';
import { runDoctor } from '../../../../electron/engine/doctor/doctor.ts';
import { whatIf } from '../../../../electron/engine/replay/what-if.ts';
import { calling, documents, harness, read } from '../../../support/harness.ts';

async function costsIn(region?: string) {
  const h = await harness({
    ...{ server: { region }, settings: { prices: {} }, files: documents(1, 3000) },
    script: [calling(read('doc-1.md'))],
  });
  const { cost } = await h.finish();
  const settings = { context_engineering: { recitation_hook: { enabled: false } } };
  const { baseline, alternative } = (await whatIf(h.run(), { settings })).estimate;
  const doctor = await runDoctor(h.engine.host, h.request);
  return [cost.usd, baseline.usd, alternative.usd, doctor.usd] as number[];
}

test('a region’s surcharge is in the run’s cost, in a what-if and in the doctor’s bill', async () => {
  const [usual, inRegion] = [await costsIn(), await costsIn('us')];
  // The doctor's prompts hold a random word.
  for (const [at, usd] of usual.entries()) expect(inRegion[at]! / usd).toBeCloseTo(1.1, 1);
});

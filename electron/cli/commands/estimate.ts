import { createReadStream } from 'node:fs';
import type { RunTarget } from '../../../shared/api/routes.ts';
import { messageOf, UserError } from '../../../shared/base/errors.ts';
import { table } from '../../../shared/base/format.ts';
import { LIMITS, TooLarge } from '../../../shared/base/limits.ts';
import { decodeText, looksBinary } from '../../../shared/base/text/encoding.ts';
import { readStep, readSteps } from '../../../shared/estimate/steps.ts';
import type { CallGroup, Estimate } from '../../../shared/estimate/types.ts';
import { basisOf, COLUMNS, headlineOf, obstaclesIn, rowOf } from '../../../shared/estimate/wording.ts';
import { type EstimateOptions, estimateSteps } from '../../engine/estimate.ts';
import { readStreamWithin } from '../../platform/read-within.ts';
import { resolveTarget } from '../../settings/target.ts';
import { withEngine } from '../open/with-engine.ts';
import { report } from '../terminal/output.ts';

interface Options extends EstimateOptions, RunTarget {
  step?: string[];
  json?: boolean;
}

export async function estimate(file: string | undefined, options: Options): Promise<void> {
  const listed = file === undefined ? [] : await stepsIn(file);
  const steps = [...listed, ...(options.step ?? []).map((step, index) => readStep(step, listed.length + index + 1))];
  if (steps.length === 0) {
    throw new UserError('There are no steps to estimate.', 'Name a CSV or JSON file, or give --step 200x2K+1K.');
  }
  await withEngine(async ({ host }) => {
    const { settings } = resolveTarget(host, options);
    report(options, estimateSteps(host, steps, settings, options), describe);
  });
}

async function stepsIn(file: string): Promise<CallGroup[]> {
  const [stream, name] = file === '-' ? [process.stdin, 'Standard input'] : [createReadStream(file), file];
  const bytes = await readStreamWithin(stream, name, LIMITS.textFileBytes).catch((error: unknown) => {
    if (error instanceof TooLarge) throw error;
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}.`, 'Check the path.');
  });
  if (looksBinary(bytes)) throw new UserError(`${file} is not a text file.`, 'Save the sheet as CSV.');
  return readSteps(decodeText(bytes, name).text);
}

function describe(result: Estimate): string {
  const approaches = table([['', ...COLUMNS], ...result.approaches.map(rowOf)]);
  return [headlineOf(result), approaches, obstaclesIn(result).join('\n'), table(basisOf(result))]
    .filter(Boolean)
    .join('\n\n');
}

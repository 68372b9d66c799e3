import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { EvalRequest } from '../../shared/api/evals.ts';
import { UserError } from '../../shared/base/errors.ts';
import { messagesOf, msg } from '../../shared/base/messages.ts';
import type { TraceFacts } from '../../shared/evals/assertions.ts';
import type { CaseFile } from '../../shared/evals/case-file.ts';
import { type EvalReport, isBad, judge, type SliceResult, sliceResult } from '../../shared/evals/report.ts';
import type { RunReader } from '../../shared/run/reader/reader.ts';
import { absolutePath } from '../platform/data-folder.ts';
import { readBaseline, writeBaseline } from './baseline.ts';
import { checkCase, factsOfCase } from './cases/check.ts';
import { factsOfRun } from './cases/facts.ts';
import type { LoadedCase } from './cases/load.ts';
import { type CaseEnvironment, placeOf, withEnvironment } from './harness/case-environment.ts';
import { SLICES } from './slices/index.ts';
import { runSlice } from './slices/slice.ts';

const YOUR_CASES = 'your cases';

/** With `run`, only users' cases are checked, against that run and with no baseline. */
export async function evaluate(request: EvalRequest, run?: RunReader): Promise<EvalReport> {
  const started = performance.now();
  const { settings, settingsFile, folder } = placeOf(request);
  const casesPath = request.cases ? absolutePath(request.cases) : folder;
  // The YAML reader takes a while to load, and many workspaces have no case.
  const cases = request.cases || existsSync(folder) ? (await import('./cases/load.ts')).loadCases(casesPath) : [];
  if (run && cases.length === 0) {
    throw new UserError(
      msg`There is no case in ${casesPath} to check the run against.`,
      msg`Save a turn as a test first.`,
    );
  }
  const own = cases.length > 0 ? cases.map(({ content }) => content.slice) : [YOUR_CASES];
  const names = chosen([...new Set([...(run ? [] : SLICES.keys()), ...own])], request.slices);

  const path = request.baseline ? absolutePath(request.baseline) : join(folder, 'baseline.json');
  let baseline = run ? null : readBaseline(path);
  if (request.baseline && !baseline && !request.saveBaseline) {
    throw new UserError(msg`The baseline ${path} does not exist.`, msg`Check the path, or add --save-baseline.`);
  }

  const results = await withEnvironment(settings, (environment) => score(names, cases, environment, run, request.turn));
  if (request.saveBaseline && !run) baseline = writeBaseline(path, results, request.slices && baseline?.slices);
  const slices = results.map((slice) => judge(slice, baseline?.slices.get(slice.name) ?? null));
  return {
    ok: !slices.some(isBad),
    passed: slices.reduce((sum, { passed }) => sum + passed, 0),
    total: slices.reduce((sum, { total }) => sum + total, 0),
    ...{ slices, settingsFile, casesPath },
    baseline: baseline && { path, savedAt: baseline.savedAt },
    run: run?.id ?? null,
    durationMs: Math.round(performance.now() - started),
  };
}

function chosen(names: string[], wanted: string[] | undefined): string[] {
  const unknown = wanted?.find((name) => !names.includes(name));
  if (unknown) throw new UserError(msg`There is no slice "${unknown}".`, msg`Name one of: ${names.join(', ')}.`);
  return wanted ? names.filter((name) => wanted.includes(name)) : names;
}

/** The turns that the case was saved from, so that its limits compare like with like. */
function spanOf({ turns }: CaseFile, run: RunReader, asked: number | undefined): [first: number, last: number] {
  if (asked !== undefined) return [0, asked];
  const last = Math.min(turns.at(-1)?.turn ?? Infinity, run.digest().turns);
  const first = turns[0]?.turn ?? 0;
  return [first > 1 && first <= last ? first : 0, last];
}

async function score(
  names: string[],
  cases: LoadedCase[],
  environment: CaseEnvironment,
  run: RunReader | undefined,
  turn: number | undefined,
): Promise<SliceResult[]> {
  const factsFor = async (content: CaseFile): Promise<TraceFacts | null> => {
    if (run) return factsOfRun(run, ...spanOf(content, run, turn));
    return content.turns.length > 0 ? factsOfCase(content, environment) : null;
  };
  const results: SliceResult[] = [];
  for (const name of names) {
    const slice = run ? undefined : SLICES.get(name);
    const builtIn = slice ? await runSlice(name, slice, environment) : sliceResult(name, []);
    const all = [...builtIn.cases];
    for (const each of cases.filter(({ content }) => content.slice === name)) {
      const facts = await factsFor(each.content);
      if (facts) all.push(...checkCase(each, facts));
    }
    const waiting = !slice && cases.length > 0 ? msg`Its cases carry no turns, so they need a run.` : null;
    results.push(sliceResult(name, all, waiting ?? messagesOf(builtIn).unscored ?? undefined));
  }
  return results;
}

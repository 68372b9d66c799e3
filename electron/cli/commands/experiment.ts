import type { ExperimentRequest } from '../../../shared/api/experiments.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { formatUsd, plural } from '../../../shared/base/format.ts';
import { describeSpending } from '../../../shared/experiments/wording.ts';
import type { Engine } from '../../engine/engine.ts';
import {
  allRecords,
  createExperiment,
  previewExperiment,
  runExperiment,
  stopExperiment,
} from '../../experiments/experiments.ts';
import { loadExperiment } from '../../experiments/load.ts';
import { readRecord, type Trial } from '../../experiments/record.ts';
import { reportOf, summaryOf } from '../../experiments/report.ts';
import { withEngine } from '../open/with-engine.ts';
import { describeEstimate, describeList, describeReport } from '../terminal/experiment-text.ts';
import { EXIT, note, report } from '../terminal/output.ts';
import { ask } from '../terminal/questions.ts';

const TURNS_BETWEEN_NOTES = 10;

interface ExperimentOptions extends Omit<ExperimentRequest, 'source' | 'models' | 'budgetUsd'> {
  model?: string[];
  budget?: number;
  estimate?: boolean;
  yes?: boolean;
  fresh?: boolean;
  show?: string;
  resume?: string;
  stop?: string;
  json?: boolean;
}

export function experiment(file: string | undefined, options: ExperimentOptions): Promise<void> {
  const { show, resume, stop, model, baseUrl, short, repeats } = options;
  if (file && (show || resume || stop)) {
    throw new UserError('A file cannot go with --show, --resume or --stop.', 'Give the file or the id, not both.');
  }
  if (!file && (model || baseUrl || short || repeats)) {
    throw new UserError('Those options are for a new experiment.', 'Give its file, or "recitation" for the ready one.');
  }
  return withEngine(async (engine) => {
    const { host } = engine;
    if (file) return begin(engine, file, options);
    if (resume) return drive(engine, resume, options);
    if (show) return report(options, reportOf(host, show), describeReport);
    if (!stop)
      return report(
        options,
        allRecords(host).map((record) => summaryOf(host, record)),
        describeList,
      );
    stopExperiment(host, stop);
    report(options, summaryOf(host, readRecord(host.home, stop)), () => 'It stops after the call under way.');
  });
}

async function begin(engine: Engine, source: string, options: ExperimentOptions): Promise<void> {
  const { host } = engine;
  const loaded = loadExperiment({ ...options, source, models: options.model, budgetUsd: options.budget }, host.env);
  const estimate = previewExperiment(host, loaded);
  if (options.estimate) return report(options, estimate, describeEstimate);

  note(`${describeEstimate(estimate)}\n`);
  const unfinished = options.fresh ? null : estimate.unfinished;
  if (unfinished) {
    const known = summaryOf(host, readRecord(host.home, unfinished));
    const progress = `${known.ended} of ${plural(known.planned, 'run')} ended, ${describeSpending(known)}`;
    note(`This experiment was begun as ${unfinished} (${progress}), and goes on from there. --fresh starts anew.`);
  }
  if (!options.yes && !(await agrees())) {
    process.exitCode = EXIT.failed;
    return report(options, estimate, () => 'Nothing was run.');
  }
  return drive(engine, unfinished ?? (await createExperiment(host, loaded)), { ...options, budget: loaded.budgetUsd });
}

async function agrees(): Promise<boolean> {
  if (!process.stdin.isTTY) {
    throw new UserError('Nothing was run, as there is no terminal to ask in.', 'Add --yes to accept the estimate.');
  }
  const answer = await ask(null, 'Start? [y]es or [n]o: ');
  return /^y(es)?$/i.test(answer.trim());
}

async function drive(engine: Engine, named: string, options: ExperimentOptions): Promise<void> {
  const { host } = engine;
  const { id, trials } = readRecord(host.home, named);
  const nameOf = ({ model, setting, repeat, folder }: Trial): string =>
    `[${trials.findIndex((trial) => trial.folder === folder) + 1}/${trials.length}] ${model}, ${setting}, repeat ${repeat}`;
  const leaving = new AbortController();
  const finished = runExperiment(engine, id, {
    budgetUsd: options.budget,
    signal: leaving.signal,
    onEvent: (trial, event) => {
      if (event.type !== 'model_reply') return;
      if (event.purpose === 'probe') note(`${nameOf(trial)}: probed after turn ${event.turn}`);
      else if (event.turn % TURNS_BETWEEN_NOTES === 1) note(`${nameOf(trial)}: turn ${event.turn}`);
    },
    onTrial: (trial) => {
      const { status, turns = 0 } = trial.result ?? {};
      note(`${nameOf(trial)}: ${status} after ${plural(turns, 'turn')}, ${formatUsd(trial.spent.usd)}`);
    },
  });
  note(`Experiment ${id}. Ctrl+C stops it; the window can watch it.`);

  let asked = false;
  const stop = (): void => {
    if (asked) leaving.abort();
    else {
      note('Stopping after the call under way. Ctrl+C again abandons that call.');
      stopExperiment(host, id);
    }
    asked = true;
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  await finished.finally(() => process.off('SIGINT', stop).off('SIGTERM', stop));

  const result = reportOf(host, id);
  report(options, result, describeReport);
  process.exitCode = result.status === 'finished' ? EXIT.done : EXIT.failed;
}

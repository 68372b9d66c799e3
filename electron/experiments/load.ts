import { hash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ExperimentRequest } from '../../shared/api/experiments.ts';
import { messageOf, UserError } from '../../shared/base/errors.ts';
import { TooLarge } from '../../shared/base/limits.ts';
import { joinWords, type Message, msg, type Words } from '../../shared/base/messages.ts';
import { settingsSchema } from '../../shared/events/settings.ts';
import { APP_ROOT } from '../platform/app-files.ts';
import { absolutePath, type Env } from '../platform/data-folder.ts';
import { isObject } from '../platform/json.ts';
import { resolveModel } from '../providers/catalog.ts';
import { overlay } from '../settings/settings-file.ts';
import { type Definition, type ExperimentFile, fileSchema, MOST_REPEATS, type ModelChoice } from './definition.ts';
import { type Fault, faultsOf, type Path, readTextFile, SourceFile } from './source-file.ts';

const READY = join(APP_ROOT, 'samples', 'experiments');
/** A budget can be kept only where the dearest possible reply is known. */
const DEFAULTS = { model_options: { max_output_tokens: 8000 } };
const SET_ELSEWHERE: Record<string, Message> = {
  model: msg`name models under "models"`,
  base_url: msg`give it with its model, under "models"`,
  api_key_env: msg`give it with its model, under "models"`,
  headers_env: msg`give it with its model, under "models"`,
};

export interface Loaded {
  definition: Definition;
  budgetUsd: number;
  workspace: string;
  /** Files that give the answers away, and so are left out of each run's workspace. */
  withheld: string[];
  fingerprint: string;
}

/** Reads and checks an experiment. Every fault is named with its file, line and field. */
export function loadExperiment(request: ExperimentRequest, env: Env): Loaded {
  const source = openSource(request.source);
  const check = new Checker(source, request.short ?? false);
  const file = check.parse();
  const models = chosenModels(request, file);
  if (models.length === 0) {
    throw new UserError(
      msg`${file.name} names no model.`,
      msg`Give one with --model P:ID, or list some under "models".`,
    );
  }
  if ((request.repeats ?? 0) > MOST_REPEATS) {
    throw new UserError(msg`${request.repeats} repeats are too many.`, msg`Give ${MOST_REPEATS} or fewer.`);
  }
  if (!request.models?.length) check.models(models, env);

  const { task, probes, judge } = file;
  const workspace = check.folder(['task', 'workspace'], task.workspace);
  const definition: Definition = {
    name: file.name,
    goal: task.goal,
    plan: task.plan === undefined ? null : check.text(['task', 'plan'], task.plan),
    answers: task.answers,
    models,
    settings: check.settings(file),
    repeats: request.repeats ?? file.repeats,
    expectedTurns: file.expected_turns ?? null,
    probeTurns: probes.turns,
    goalWords: probes.goal_words ?? task.goal,
    interruptAt: file.interrupt_at ?? null,
    rollbackAt: file.rollback_at ?? null,
    judge: judge ? check.judge(judge, models, env) : null,
  };
  check.refuseIfFaulty();
  const examples = judge?.examples.flatMap((example) => (example.file ? [check.locate(example.file)] : [])) ?? [];
  return {
    definition,
    budgetUsd: request.budgetUsd ?? file.budget_usd,
    workspace,
    withheld: [source.path, ...examples],
    fingerprint: hash('sha256', JSON.stringify([definition, workspace])),
  };
}

function openSource(name: string): SourceFile {
  const ready = readdirSync(READY);
  const path = ready.includes(name) ? join(READY, name, 'experiment.yaml') : absolutePath(name);
  let text: string;
  try {
    text = readTextFile(path);
  } catch (error) {
    if (error instanceof TooLarge) throw error;
    throw new UserError(
      existsSync(path) ? msg`Cannot read ${path}: ${messageOf(error)}.` : msg`There is no experiment file ${path}.`,
      msg`Give a YAML or JSON file, or the name of a ready experiment: ${ready.join(', ')}.`,
    );
  }
  return new SourceFile(path, text);
}

function chosenModels(
  { models = [], baseUrl, apiKeyEnv, headersEnv }: ExperimentRequest,
  file: ExperimentFile,
): ModelChoice[] {
  if (models.length === 0 && (baseUrl || apiKeyEnv || headersEnv)) {
    throw new UserError(
      msg`An address or a key variable was given, but no model.`,
      msg`Name the model too, with --model.`,
    );
  }
  const chosen = [...new Set(models)].map((model) => ({
    model,
    base_url: baseUrl,
    api_key_env: apiKeyEnv,
    headers_env: headersEnv,
  }));
  return chosen.length > 0 ? chosen : file.models;
}

/** Gathers the faults of a file, so that they are all told at once. */
class Checker {
  private readonly faults: Fault[] = [];

  constructor(
    private readonly source: SourceFile,
    private readonly short: boolean,
  ) {}

  parse(): ExperimentFile {
    const { short, ...whole } = this.source.values;
    if (this.short && !isObject(short)) {
      throw this.source.refusal([{ path: ['short'], text: msg`this experiment has no short form` }]);
    }
    const parsed = fileSchema.safeParse(this.short ? overlay(whole, short as typeof whole) : whole);
    if (parsed.success) return parsed.data;
    for (const { path, text } of faultsOf(parsed.error)) this.add(path, text);
    throw this.source.refusal(this.faults);
  }

  refuseIfFaulty(): void {
    if (this.faults.length > 0) throw this.source.refusal(this.faults);
  }

  locate(path: string): string {
    return absolutePath(path, dirname(this.source.path));
  }

  folder(at: Path, path: string): string {
    const folder = this.locate(path);
    if (!existsSync(folder) || !statSync(folder).isDirectory()) this.add(at, msg`there is no folder ${folder}`);
    return folder;
  }

  text(at: Path, path: string): string {
    try {
      return readTextFile(this.locate(path));
    } catch (error) {
      this.add(at, msg`cannot read it (${messageOf(error)})`);
      return '';
    }
  }

  models(models: readonly ModelChoice[], env: Env): void {
    for (const [index, choice] of models.entries()) {
      if (models.findIndex(({ model }) => model === choice.model) < index)
        this.add(['models', index], msg`listed twice`);
      this.model(['models', index], choice, env);
    }
  }

  settings({ base, settings }: ExperimentFile): Definition['settings'] {
    const written = [...this.source.keysOf(['settings']), ...Object.keys(settings)];
    const names = [...new Set(written)].filter((name) => Object.hasOwn(settings, name));
    if (names.length === 0) this.add(['settings'], msg`name at least one, or leave this out`);
    return names.map((name) => {
      const values = overlay(overlay(DEFAULTS, base), settings[name] ?? {});
      const parsed = settingsSchema.safeParse(values);
      const misplaced = Object.entries(SET_ELSEWHERE).flatMap(([key, text]) =>
        key in values ? [{ path: [key], text }] : [],
      );
      for (const { path, text } of [...misplaced, ...(parsed.success ? [] : faultsOf(parsed.error))]) {
        const inBase = !this.isWritten(['settings', name, ...path]) && this.isWritten(['base', ...path]);
        this.add(inBase ? ['base', ...path] : ['settings', name, ...path], text);
      }
      return { name, values };
    });
  }

  judge(judge: NonNullable<ExperimentFile['judge']>, models: readonly ModelChoice[], env: Env): Definition['judge'] {
    if (judge.model.model === 'offline') this.add(['judge', 'model'], msg`the offline model cannot grade`);
    this.model(['judge', 'model'], judge.model, env);
    const examples = judge.examples.map(({ model, pass, text, file = '' }, index) => {
      return { model, pass, text: text ?? this.text(['judge', 'examples', index, 'file'], file) };
    });
    for (const { model } of models) {
      const labels = new Set(examples.filter((example) => example.model === model).map(({ pass }) => pass));
      if (labels.size < 2) this.add(['judge', 'examples'], msg`${model} needs passing and failing examples of its own`);
    }
    return { ...judge, examples: examples.filter((example) => models.some(({ model }) => model === example.model)) };
  }

  private model(at: Path, { model, base_url, api_key_env, headers_env }: ModelChoice, env: Env): void {
    try {
      resolveModel(model, { baseUrl: base_url, apiKeyEnv: api_key_env, headersEnv: headers_env }, env);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.add(at, joinWords([error.words, error.advice]));
    }
  }

  private isWritten(path: Path): boolean {
    return this.source.has(path) || (this.short && this.source.has(['short', ...path]));
  }

  private add(path: Path, text: Words): void {
    this.faults.push({ path: this.short && this.source.has(['short', ...path]) ? ['short', ...path] : path, text });
  }
}

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../shared/base/errors.ts';
import { preview } from '../../shared/base/format.ts';
import { LIMITS } from '../../shared/base/limits.ts';
import { msg } from '../../shared/base/messages.ts';
import type { Policies } from '../../shared/events/settings.ts';
import type { MemoryFile } from '../../shared/memory/memory-files.ts';
import { ATTESTATIONS, attests } from '../following/folders/attestation.ts';
import { locatePlans, planPaths, requireSafeFile } from '../following/folders/find-plans.ts';
import { absolutePath, dataFolder, type Env } from '../platform/data-folder.ts';
import { readText, stampOf } from '../platform/disk.ts';
import { existingFolder } from '../platform/paths.ts';
import { remembered } from './remembered.ts';

type Paths = Record<MemoryFile, string>;

export interface PlanChoice {
  /** The folder of task_plan.md. */
  plan?: string;
  config?: string;
}

export interface ActivePlan {
  project: string;
  paths: Paths;
  text: string;
  /** Null where there is no settings file. */
  policies: Policies | null;
  warnings: string[];
}

/** The plan that another agent works to, or null where the project has none. */
export async function activePlan(folder: string, choice: PlanChoice, env: Env): Promise<ActivePlan | null> {
  const project = existingFolder(env.PWF_PLAN_ROOT || folder, msg`project folder`);
  const { policies, configured } = await settingsOf(dataFolder(env), project, choice.config);
  const chosen = choice.plan && existingFolder(absolutePath(choice.plan, project), msg`plan folder`);
  const named = chosen ? planPaths(chosen) : (namedById(project, env.PLAN_ID) ?? configured);
  const { paths, warnings } = named ? { paths: named, warnings: [] } : discovered(project);
  if (!paths || !existsSync(paths.plan)) return null;

  // A path that the person gave on the command line may lead anywhere; one that the project gives may not.
  const bounds = chosen || (choice.config && paths === configured ? dirname(paths.plan) : project);
  requireSafeFile(bounds, paths.plan);
  if (!/\.(md|markdown|txt)$/i.test(paths.plan)) {
    throw new UserError(`The plan ${paths.plan} is not a Markdown or text file.`, 'Correct plan_file in the settings.');
  }
  if (paths === configured && !choice.config) await requireNoCredentials(project, paths.plan);
  requireAttested(bounds, paths.plan);
  return { project, paths, text: readText(paths.plan, LIMITS.planBytes).text, policies, warnings };
}

async function settingsOf(
  home: string,
  project: string,
  config?: string,
): Promise<{ policies: Policies | null; configured?: Paths | undefined }> {
  const path = absolutePath(config ?? 'throughline.json', project);
  if (!config && !existsSync(path)) return { policies: null };
  const about = { subject: ['settings', path, project], inputs: [stampOf(path)] };
  return remembered(home, about, ({ checkSettings }) => checkSettings(path, project));
}

async function requireNoCredentials(project: string, plan: string): Promise<void> {
  const { Credentials } = await import('../tools/support/credentials.ts');
  if (!new Credentials(project).includes(plan)) return;
  throw new UserError(`The plan ${plan} is a credential file.`, 'Correct plan_file in the settings.');
}

function namedById(project: string, id: string | undefined): Paths | null {
  if (!id) return null;
  const paths = planPaths(join(project, '.planning', id));
  if (!/[/\\]|^\.\.?$/.test(id) && existsSync(paths.plan)) return paths;
  throw new UserError(
    `PLAN_ID names "${preview(id, 80)}", which is no plan under ${join(project, '.planning')}.`,
    'Correct PLAN_ID, or unset it.',
  );
}

function discovered(project: string): { paths?: Paths; warnings: string[] } {
  const { plans, warnings } = locatePlans(project);
  return { paths: plans.map(({ dir }) => planPaths(dir)).find(({ plan }) => existsSync(plan)), warnings };
}

function requireAttested(bounds: string, plan: string): void {
  for (const path of ATTESTATIONS.map((name) => join(dirname(plan), name)).filter(existsSync)) {
    requireSafeFile(bounds, path);
    if (attests(path, plan)) continue;
    throw new UserError(
      `${plan} has changed since it was attested.`,
      `Read it, then attest it again or delete ${path}.`,
    );
  }
}

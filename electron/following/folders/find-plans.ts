import { readdirSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { PlanFolder, ProjectPlans } from '../../../shared/api/following.ts';
import { codeOf, messageOf, UserError } from '../../../shared/base/errors.ts';
import { preview } from '../../../shared/base/format.ts';
import { LIMITS, TooLarge } from '../../../shared/base/limits.ts';
import { joinWords, messagesOf, msg, type Words, worded } from '../../../shared/base/messages.ts';
import { forEachMemoryFile, MEMORY_FILE_NAMES, type MemoryFile } from '../../../shared/memory/memory-files.ts';
import { planProgress } from '../../../shared/plan/progress.ts';
import { readText } from '../../platform/disk.ts';
import { existingFolder, isInside, realLocation } from '../../platform/paths.ts';

export function planPaths(dir: string): Record<MemoryFile, string> {
  return forEachMemoryFile((file) => join(dir, MEMORY_FILE_NAMES[file]));
}

/** A log may name any folder, and merely looking at a Windows network path would contact its host. */
export function isLocalPath(path: string): boolean {
  return /^(\/(?![/\\])|[a-z]:[/\\])/i.test(path);
}

/** A project may be a stranger's, so its links must not lead us to read or write elsewhere. A missing file passes. */
export function requireSafeFile(project: string, path: string): void {
  if (!isInside(project, realLocation(path))) {
    throw new UserError(msg`${path} is a link that leads out of the project.`, msg`Open the folder that it leads to.`);
  }
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new UserError(msg`${path} is not a file.`, msg`Make it an ordinary text file.`);
  const limit = basename(path) === MEMORY_FILE_NAMES.plan ? LIMITS.planBytes : LIMITS.textFileBytes;
  if (stats && stats.size > limit) throw new TooLarge(msg`${path} is`, limit);
}

type GoalOf = (project: string, plan: string) => string | null;

/** With each plan's goal, which takes reading it. */
export function findPlans(path: string): ProjectPlans {
  return locatePlans(path, (project, plan) => planProgress(readSafely(project, plan))?.goal ?? null);
}

/** In the order that planning-with-files takes: the pointer's plan, the newest under `.planning`, then the root's. */
export function locatePlans(path: string, goalOf?: GoalOf): ProjectPlans {
  const project = existingFolder(path, msg`project folder`);
  const warnings: Words[] = [];
  const trying = <T>(work: () => T[]): T[] => {
    try {
      return work();
    } catch (error) {
      if (!['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '')) warnings.push(messageOf(error));
      return [];
    }
  };
  const subfolders = (folder: string): string[] => trying(() => readdirSync(folder).map((name) => join(folder, name)));
  const newestFirst = (dirs: string[]): PlanFolder[] =>
    dirs.flatMap((dir) => trying(() => planIn(project, dir, goalOf))).sort((a, b) => b.changedAt - a.changedAt);

  const [planning, memory] = [join(project, '.planning'), join(project, 'agent_memory')];
  const named = newestFirst(subfolders(planning));
  const [pointer] = trying(() => [readSafely(project, join(planning, '.active_plan')).trim()]);
  const active = named.find(({ dir }) => pointer && dir === join(planning, pointer));
  if (pointer && !active)
    warnings.push(msg`.planning/.active_plan names "${preview(pointer, 80)}", which holds no plan.`);

  const plans = [
    ...(active ? [{ ...active, active: true }] : []),
    ...named.filter((plan) => plan !== active),
    ...newestFirst([project]),
    ...newestFirst([memory, ...subfolders(memory), join(project, '.kiro', 'plan')]),
  ];
  return worded({ project, plans, warnings });
}

export function noPlans(found: ProjectPlans): UserError {
  const { project, warnings } = messagesOf(found);
  return new UserError(
    joinWords([msg`There are no planning files in ${project}.`, ...warnings]),
    msg`Give a folder with task_plan.md, findings.md or progress.md in it, in agent_memory or under .planning.`,
    'not_found',
  );
}

function planIn(project: string, dir: string, goalOf?: GoalOf): PlanFolder[] {
  const paths = planPaths(dir);
  const times = Object.values(paths).flatMap((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? []);
  if (times.length === 0) return [];
  const goal = goalOf?.(project, paths.plan) ?? null;
  const name = relative(project, dir) || '.';
  return [{ dir, name, goal: goal && preview(goal, 400), changedAt: Math.max(...times), active: false }];
}

export function readSafely(project: string, path: string): string {
  requireSafeFile(project, path);
  return readText(path).text;
}

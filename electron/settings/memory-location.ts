import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, messageOf, UserError } from '../../shared/base/errors.ts';
import { preview } from '../../shared/base/format.ts';
import { LIMITS } from '../../shared/base/limits.ts';
import { msg } from '../../shared/base/messages.ts';
import type { RunSetup } from '../../shared/events/events.ts';
import type { Policies } from '../../shared/events/settings.ts';
import { forEachMemoryFile, MEMORY_FILE_NAMES } from '../../shared/memory/memory-files.ts';
import { readPlan } from '../../shared/plan/read.ts';
import { readMeta } from '../memory/files/meta.ts';
import { absolutePath } from '../platform/data-folder.ts';
import { readText } from '../platform/disk.ts';
import { isInside, realLocation } from '../platform/paths.ts';

export type MemoryLocation = Pick<RunSetup, 'memoryDir' | 'memoryPaths'>;

export function inFolder(folder: string): MemoryLocation {
  const memoryDir = realLocation(absolutePath(folder));
  return { memoryDir, memoryPaths: forEachMemoryFile((file) => join(memoryDir, MEMORY_FILE_NAMES[file])) };
}

/** Null where the settings name no file. One that they leave out sits beside the first that they name. */
export function fromSettings(policies: Policies, workspace: string): MemoryLocation | null {
  const locate = (path?: string): string | undefined => path && realLocation(absolutePath(path, workspace));
  const target = locate(policies.two_action_rule.target_file);
  const named = {
    plan: locate(policies.plan_file),
    findings: locate(policies.findings_file) ?? target,
    progress: locate(policies.progress_file),
  };
  if (target && target !== named.findings) {
    throw new UserError(
      msg`The settings "two_action_rule.target_file" and "findings_file" name different files.`,
      msg`Give both the same path, or leave one out.`,
    );
  }
  const first = named.plan ?? named.findings ?? named.progress;
  if (!first) return null;
  const memoryDir = dirname(first);
  const memoryPaths = forEachMemoryFile((file) => named[file] ?? join(memoryDir, MEMORY_FILE_NAMES[file]));
  if (new Set(Object.values(memoryPaths)).size < 3) {
    throw new UserError(msg`The settings give two memory files the same path.`, msg`Give each a file of its own.`);
  }
  return { memoryDir, memoryPaths };
}

/** Where new memory folders go. A link there could lead the run's files out of the workspace. */
export function defaultParent(workspace: string): string {
  const parent = realLocation(join(workspace, 'agent_memory'));
  if (isInside(workspace, parent)) return parent;
  throw new UserError(
    msg`${join(workspace, 'agent_memory')} is a link to a folder outside the workspace.`,
    msg`Remove the link, or name a memory folder yourself (--memory).`,
  );
}

/** Creates `<date>-<slug>` in `parent`, numbered where that is taken. */
export function newFolder(parent: string, goal: string, now: Date): MemoryLocation {
  const words = goal.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['run'];
  const slug = [...words.slice(0, 6).join('-')].slice(0, 40).join('').replace(/-$/, '');
  const date = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  for (let count = 1; ; count++) {
    const folder = join(parent, `${date}-${slug}${count > 1 ? `-${count}` : ''}`);
    if (createFolder(folder)) return inFolder(folder);
  }
}

/** False where it was there already. */
export function createFolder(folder: string): boolean {
  try {
    mkdirSync(dirname(folder), { recursive: true });
    mkdirSync(folder);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST' && existsSync(folder)) return false;
    throw new UserError(
      msg`Cannot create the memory folder ${folder}: ${messageOf(error)}.`,
      msg`Make its parent a writable folder, or name another memory folder (--memory).`,
    );
  }
}

export function goalOfPlan({ memoryPaths }: MemoryLocation): string | null {
  try {
    return readPlan(readText(memoryPaths.plan, LIMITS.planBytes).text).goal;
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(msg`Cannot read ${memoryPaths.plan}: ${messageOf(error)}.`, msg`Make it a readable text file.`);
  }
}

export function requireSameGoal(location: MemoryLocation, goal: string): void {
  const planned = goalOfPlan(location);
  const gist = (text: unknown): string =>
    String(text)
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, '');
  if (planned === null || [planned, readMeta(location.memoryDir)?.goal].map(gist).includes(gist(goal))) return;
  throw new UserError(
    msg`The settings point at ${location.memoryPaths.plan}, whose goal is “${preview(planned, 120)}”.`,
    msg`Carry on with those files (--existing-memory adopt), or start in a new folder (--existing-memory fresh).`,
    'other_goal',
  );
}

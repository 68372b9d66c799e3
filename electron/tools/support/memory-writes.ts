import { plural } from '../../../shared/base/format.ts';
import { changedLines } from '../../../shared/base/text/hunks.ts';
import type { Merge } from '../../../shared/base/text/merge.ts';
import type { ToolIntent } from '../../../shared/events/events.ts';
import { parseFindings } from '../../../shared/memory/findings.ts';
import { MEMORY_FILE_NAMES, type MemoryFile } from '../../../shared/memory/memory-files.ts';
import type { ToolContext, ToolOutput } from '../tool.ts';
import { PAGE_CHARACTERS } from './page.ts';
import { locate } from './paths.ts';

export function writeIntent({ path }: { path: string }, context: ToolContext): ToolIntent {
  const target = locate(path, context);
  const toFindings = target.kind === 'memory' && target.file === 'findings';
  return toFindings ? { writes: true, recordsFinding: true } : { writes: true };
}

export function describeMemoryWrite(file: MemoryFile, before: string, write: Merge, context: ToolContext): ToolOutput {
  const name = MEMORY_FILE_NAMES[file];
  const added = file === 'findings' ? parseFindings(changedLines(before, write.text).added.join('\n')).at(-1) : null;
  const effect = file === 'findings' ? { finding: { id: added?.id ?? null, source: added?.source ?? null } } : {};
  if (write.conflicts === 0) return { text: `Saved ${name}.`, next: 'carry on with the plan.', effect };

  const whole = write.text.length <= PAGE_CHARACTERS;
  const standing = whole ? `It now reads:\n${context.memory.read(file, { whole })}` : 'Read it to see how it stands.';
  return {
    text: `Saved ${name}, but the person had also changed ${plural(write.conflicts, 'line')}, and their text was kept. ${standing}`,
    next: "work from the person's version.",
    effect,
  };
}

/** progress.md is the harness's record, so the agent's text can only add lines that it lacks. */
export function addToProgress(text: string, context: ToolContext): ToolOutput {
  const known = new Set(context.memory.read('progress').split('\n'));
  const lines = text.split('\n').filter((line) => line.trim() !== '' && !known.has(line));
  if (lines.length > 0) context.memory.append('progress', `${lines.join('\n')}\n`);
  return {
    text: `Added ${plural(lines.length, 'line')} to the end of progress.md. The harness keeps that log, so nothing in it is replaced.`,
    next: 'carry on with the plan.',
  };
}

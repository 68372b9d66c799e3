import { z } from 'zod';
import { UserError } from '../../../shared/base/errors.ts';
import { plural } from '../../../shared/base/format.ts';
import { encodeText, PLAIN_FORMAT } from '../../../shared/base/text/encoding.ts';
import { withPlainLineEnds } from '../../../shared/base/text/line-ends.ts';
import { KEY_MASK } from '../../platform/key-mask.ts';
import { text } from '../support/arguments.ts';
import { addToProgress, describeMemoryWrite, writeIntent } from '../support/memory-writes.ts';
import { countLines } from '../support/page.ts';
import { assertWritable } from '../support/paths.ts';
import { reach } from '../support/reach.ts';
import { loadReplaced, saveFile } from '../support/save-file.ts';
import type { Tool } from '../tool.ts';

const parameters = z.object({ path: text, content: text });

export const writeFile: Tool<z.output<typeof parameters>> = {
  name: 'write_file',
  description: 'Create a file, or replace all of it.',
  parameters,
  intent: writeIntent,

  async run({ path, content }, context) {
    const target = await reach(path, context);
    const after = withPlainLineEnds(content);
    if (target.kind === 'memory') {
      if (target.file === 'progress') return addToProgress(after, context);
      const before = context.memory.read(target.file);
      return describeMemoryWrite(target.file, before, context.memory.write(target.file, after), context);
    }

    assertWritable(path, target, context);
    const old = await loadReplaced(target, context);
    if (old && after.includes(`${KEY_MASK}*`) && context.mask(old.text) !== old.text) {
      throw new UserError(
        `${target.shown} holds a key that you see only as ${KEY_MASK}, and that would take its place, so it was not replaced.`,
        'Change the other lines with edit_file.',
      );
    }
    const bytes = encodeText(after, old?.format ?? PLAIN_FORMAT);
    await saveFile(target, { before: old?.bytes ?? null, after: bytes }, context);
    return {
      text: `${old ? 'Replaced' : 'Created'} ${target.shown} (${plural(countLines(after), 'line')}).`,
      next: 'tick what this finishes in task_plan.md.',
    };
  },
};

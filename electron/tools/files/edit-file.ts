import { z } from 'zod';
import { UserError } from '../../../shared/base/errors.ts';
import { encodeText } from '../../../shared/base/text/encoding.ts';
import { withPlainLineEnds } from '../../../shared/base/text/line-ends.ts';
import { MEMORY_FILE_NAMES, type MemoryFile } from '../../../shared/memory/memory-files.ts';
import { text } from '../support/arguments.ts';
import { mismatchAdvice, onlyMatch } from '../support/match.ts';
import { addToProgress, describeMemoryWrite, writeIntent } from '../support/memory-writes.ts';
import { assertWritable } from '../support/paths.ts';
import { assertRegularFile, reach, statExisting } from '../support/reach.ts';
import { saveFile } from '../support/save-file.ts';
import { loadText, type TextFile } from '../support/text-file.ts';
import type { Tool, ToolContext, ToolOutput } from '../tool.ts';

const parameters = z.object({ path: text, old_text: text, new_text: text });

export const editFile: Tool<z.output<typeof parameters>> = {
  name: 'edit_file',
  description: 'Replace old_text, which must occur exactly once, with new_text.',
  parameters,
  intent: writeIntent,

  async run(args, context) {
    const target = await reach(args.path, context);
    const oldText = withPlainLineEnds(args.old_text);
    const newText = withPlainLineEnds(args.new_text);
    if (oldText === '') {
      throw new UserError('old_text is empty.', 'To add text, give a line as old_text, and repeat it in new_text.');
    }
    if (oldText === newText) throw new UserError('old_text and new_text are the same.', 'Put the change in new_text.');
    if (target.kind === 'memory') return editMemory(target.file, oldText, newText, context);

    assertWritable(args.path, target, context);
    assertRegularFile(await statExisting(target, context), target);
    const file = await loadText(target);
    const at = onlyMatch(file.text, oldText);
    if (at === null) throw mismatchAdvice(target.shown, file.text, oldText, newText);
    const head = file.text.slice(0, at);
    const bytes = spliceBytes(file, at, at + oldText.length, newText);
    await saveFile(target, { before: file.bytes, after: bytes }, context);
    return { text: `Edited ${target.shown} at line ${head.split('\n').length}.`, next: 'carry on with the plan.' };
  },
};

function editMemory(file: MemoryFile, oldText: string, newText: string, context: ToolContext): ToolOutput {
  if (file === 'progress') {
    if (newText.includes(oldText)) return addToProgress(newText.replace(oldText, ''), context);
    throw new UserError("progress.md is the harness's log, and can only be added to.", 'Add a note with write_file.');
  }
  const before = context.memory.read(file);
  const write = context.memory.edit(file, (content) => {
    const at = onlyMatch(content, oldText);
    return at === null ? null : content.slice(0, at) + newText + content.slice(at + oldText.length);
  });
  if (!write) throw mismatchAdvice(MEMORY_FILE_NAMES[file], before, oldText, newText);
  return describeMemoryWrite(file, before, write, context);
}

/** Leaves every byte outside the match alone, so that a file with mixed line ends keeps them. */
function spliceBytes(file: TextFile, start: number, end: number, insert: string): Uint8Array {
  const { format } = file;
  const raw = format.mixed ?? file.text.replaceAll('\n', format.newline);
  const rawIndex = (index: number): number => {
    let at = 0;
    for (let seen = 0; seen < index; seen++) at += raw.startsWith('\r\n', at) ? 2 : 1;
    return at;
  };
  const edited = raw.slice(0, rawIndex(start)) + insert.replaceAll('\n', format.newline) + raw.slice(rawIndex(end));
  return encodeText(edited, { encoding: format.encoding, bom: format.bom, newline: '\n' });
}

import { fieldsOf } from '../../base/json.ts';
import { withPlainLineEnds } from '../../base/text/line-ends.ts';
import { type Arguments, numberOf, textOf } from './arguments.ts';
import { appending, deletion, type FileRead, type FileWrite, replaceIn, unknownEdit, wholeWrite } from './files.ts';

/** Most tools that read stop at this many lines. */
const LINES_A_READ = 2000;

/** What a tool that takes a path does to that file. */
export function filesOfFileTool(name: string, args: Arguments): { reads?: FileRead[]; writes?: FileWrite[] } {
  if (Array.isArray(args.changes) && /patch/i.test(name)) return { writes: args.changes.flatMap(namedChange) };
  const { file_path, filePath, path: plain, absolute_path, notebook_path, target_file, filename } = args;
  const path = textOf(file_path, filePath, plain, absolute_path, notebook_path, target_file, filename);
  // A path within a named repository is on a server.
  if (!path || args.repo !== undefined) return {};
  const content = textOf(args.content, args.file_text, args.contents);
  if (content !== undefined) {
    if (/append/i.test(name) || args.append === true) return { writes: [appending(path, content)] };
    return { writes: [{ ...wholeWrite(path, content), ...(args.command === 'create' && { creates: true }) }] };
  }
  if (/read|view/i.test(name) || args.command === 'view') {
    const range = rangeOf(args);
    const wholeText = (result: string): string | null => {
      const output = withPlainLineEnds(result);
      return wholeFileIn(output, range !== null) ?? (range === null ? bareFileIn(name, args, output) : null);
    };
    return { reads: [{ path, range, wholeText }] };
  }
  if (/(delete|remove)_?file/i.test(name)) return { writes: [deletion(path)] };
  return /edit|replace|write|insert/i.test(name) ? { writes: [editOf(path, args)] } : {};
}

/** For a log that names the files of a patch, and leaves out its lines. */
function namedChange(change: unknown): FileWrite | [] {
  const { path, kind } = fieldsOf(change);
  if (typeof path !== 'string') return [];
  return kind === 'delete' ? deletion(path) : { ...unknownEdit(path), ...(kind === 'add' && { creates: true }) };
}

function editOf(path: string, args: Arguments): FileWrite {
  const [line, inserted] = [numberOf(args.insert_line), textOf(args.insert_text, args.new_str)];
  if (line !== undefined && inserted !== undefined) return insertion(path, line, inserted);
  const edits: { before: string; after: string; all: boolean }[] = [];
  for (const edit of Array.isArray(args.edits) ? args.edits.map(fieldsOf) : [args]) {
    const before = textOf(edit.old_string, edit.oldString, edit.old_text, edit.oldText, edit.old_str);
    const after = textOf(edit.new_string, edit.newString, edit.new_text, edit.newText, edit.new_str) ?? '';
    if (before === undefined) return unknownEdit(path);
    const all = [edit.replace_all, edit.replaceAll, edit.allow_multiple].includes(true);
    edits.push({ before, after, all: all || (numberOf(edit.expected_replacements) ?? 1) > 1 });
  }
  const apply = (original: string): string | null =>
    edits.reduce<string | null>(
      (text, { before, after, all }) => (text === null ? null : replaceIn(text, before, after, all)),
      original,
    );
  const replacements = edits.map(({ before, after }) => ({ before, after }));
  return { path, how: 'edit', replacements, apply, ...(edits[0]?.before === '' && { creates: true }) };
}

function insertion(path: string, afterLine: number, text: string): FileWrite {
  const apply = (before: string): string | null => {
    const lines = before.split('\n');
    if (afterLine < 0 || afterLine > lines.length) return null;
    return [...lines.slice(0, afterLine), text.replace(/\n$/, ''), ...lines.slice(afterLine)].join('\n');
  };
  return { path, how: 'edit', replacements: [{ before: '', after: text }], apply };
}

function rangeOf(args: Arguments): FileRead['range'] {
  const [first, last] = Array.isArray(args.view_range) ? args.view_range : [];
  const start = numberOf(first, args.start_line, args.startLine, args.offset);
  const [end, count] = [numberOf(last, args.end_line, args.endLine), numberOf(args.limit)];
  if (start === undefined && end === undefined && count === undefined) return null;
  const from = Math.max(1, start ?? 1);
  return { from, to: end !== undefined && end > 0 ? end : count === undefined ? null : from + count - 1 };
}

/** Gemini CLI and pi give a file as it is, without numbers. Where they cut it short, one says so first and one last. */
function bareFileIn(name: string, args: Arguments, output: string): string | null {
  if (name === 'read' && args.path !== undefined)
    return /^(?:Read image file |\[Line 1 is |$)|\n\n(?:\[Showing lines 1-|\.\.\. \(\d+ more lines)/.test(output)
      ? null
      : output;
  if (name !== 'read_file' || (args.file_path ?? args.absolute_path) === undefined) return null;
  if (/^(?:<tool_output_masked>|Output too large\.|Binary content |\[File content truncated)/.test(output)) return null;
  return /^\s*(?:IMPORTANT: The file content has been truncated|L?1[→\t:|]|\{"output":|$)/.test(output) ? null : output;
}

function wholeFileIn(output: string, partial: boolean): string | null {
  const ours = /^[^\n]*, lines 1-(\d+) of \1:\n([\s\S]*?)(\nNext: [^\n]*)?$/.exec(output);
  if (ours) return `${ours[2]}\n`;
  const lines: string[] = [];
  for (const line of output.split('\n')) {
    const [, number, text = ''] = /^ *(\d+)(?:(?:[→\t]|[:|] ?)([\s\S]*))?$/.exec(line) ?? [];
    if (Number(number) === lines.length + 1) lines.push(text);
    else if (lines.length > 0) break;
  }
  return partial || lines.length === 0 || lines.length >= LINES_A_READ ? null : lines.join('\n');
}

import { blameFile } from '../../../shared/analysis/blame/blame.ts';
import { lineAt, linePresence } from '../../../shared/analysis/blame/presence.ts';
import type { FileBlame, FileVersion, LinePresence } from '../../../shared/analysis/blame/types.ts';
import {
  AUTHOR_NAMES,
  describeSighting,
  isAdopted,
  newestOfEachKind,
  REMOVAL_NAMES,
} from '../../../shared/analysis/blame/wording.ts';
import { groupBy } from '../../../shared/base/collections.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { table } from '../../../shared/base/format.ts';
import { type Author, MEMORY_FILES, memoryFileNamed } from '../../../shared/memory/memory-files.ts';
import type { SourceId } from '../../../shared/memory/sources.ts';
import { panesAt, sourcesOf } from '../../../shared/run/projection/panes.ts';
import type { RunReader } from '../../../shared/run/reader/reader.ts';
import { withStore } from '../open/with-store.ts';
import { report } from '../terminal/output.ts';

interface BlameOptions {
  turn?: number;
  line?: number;
  seenAt?: number;
  json?: boolean;
}

interface BlamedLine {
  file: string;
  line: number;
  text: string;
  author: Author;
  /** It was in the file before the run, so who wrote it is not known. */
  adopted: boolean;
  turn: number;
  /** Of the version that wrote it. */
  seq: number;
  call: FileVersion['call'];
}

export function blame(id: string, name: string | undefined, options: BlameOptions): Promise<void> {
  const { turn, line, seenAt } = options;
  if (line !== undefined && name === undefined) throw new UserError('--line needs a file.', 'Name one after the run.');
  if (seenAt !== undefined && line === undefined) throw new UserError('--seen-at needs a line.', 'Add --line N.');

  return withStore(async (store) => {
    const run = store.run(id);
    const file = name === undefined ? null : fileNamed(run, name, turn);
    if (!file || line === undefined) {
      const files = file ? [file] : panesAt(run, turn).map(({ shown }) => shown.id);
      const lines = files.flatMap((each) => linesOf(run, blameFile(run, each, { turn })));
      return report(options, lines, describeLines);
    }
    const blamed = blameFile(run, file, { turn });
    const text = lineAt(run, file, blamed.seq, line);
    const context = await linePresence(run, text, seenAt ?? turn ?? run.digest().turns);
    const answer = { ...(linesOf(run, blamed)[line - 1] as BlamedLine), context };
    report(options, answer, () => `${describeLines([answer])}\n\n${describePresence(context)}`);
  });
}

/** By a planning file's name, by the pane that shows it, or else by a source's id, its name or the end of its path. */
function fileNamed(run: RunReader, name: string, turn: number | undefined): SourceId {
  const shown = panesAt(run, turn).find(({ pane }) => pane === name)?.shown.id;
  const file = memoryFileNamed(name) ?? shown ?? MEMORY_FILES.find((short) => short === name);
  if (file) return file;
  const notes = MEMORY_FILES.flatMap((pane) => sourcesOf(run, pane)).filter(({ kind }) => kind !== 'planning');
  const note = notes.find(
    (each) => [each.id, each.kind, each.name].includes(name) || `/${each.path}`.endsWith(`/${name}`),
  );
  if (note) return note.id;
  const others = notes.map(({ id, path, name: own }) => path ?? (own.endsWith('.md') ? own : id));
  const rest = others.length > 0 ? ` This run also has ${others.join(', ')}.` : '';
  throw new UserError(`"${name}" is not a memory file.`, `Give task_plan.md, findings.md or progress.md.${rest}`);
}

function linesOf(run: RunReader, { file, lines, writtenIn, versions }: FileBlame): BlamedLine[] {
  const { name } = run.memory.source(file);
  return lines.map((text, index) => {
    const version = versions[writtenIn[index] as number] as FileVersion;
    const { author, turn, seq, call } = version;
    return {
      file: name,
      line: index + 1,
      text,
      author,
      adopted: isAdopted(version),
      turn,
      seq,
      call,
    };
  });
}

function describeLines(lines: readonly BlamedLine[]): string {
  const files = [...groupBy(lines, ({ file }) => file)].map(([file, own]) => {
    const width = String(own.at(-1)?.line).length;
    const rows = own.map(({ author, adopted, turn, call, line }) => [
      adopted ? 'adopted' : AUTHOR_NAMES[author],
      turn ? `turn ${turn}` : 'start',
      call?.name ?? '',
      String(line).padStart(width),
    ]);
    // The text stays out of the table, where one long line would pad all the others.
    const gutters = table(rows).split('\n');
    return [file, ...own.map(({ text }, index) => `${gutters[index]}  ${text}`.trimEnd())].join('\n');
  });
  return files.join('\n\n') || 'There are no lines.';
}

function describePresence(presence: LinePresence): string {
  const question = `In the context at turn ${presence.turn}?`;
  if (presence.verdict === 'not_recorded') return `${question} Not recorded: that turn has no request body.`;
  if (presence.verdict === 'yes') {
    const places = newestOfEachKind(presence.sightings).map(
      ({ sighting, older }) => describeSighting(sighting) + (older ? ` and ${older} earlier` : ''),
    );
    return `${question} Yes, in ${places.join('; ')}.`;
  }
  const { lastTurn, removedBy, inside } = presence;
  const removal = removedBy ? `, then removed by ${REMOVAL_NAMES[removedBy.kind]}` : '';
  const past = lastTurn === null ? 'No, nor in any turn before.' : `No. Last there at turn ${lastTurn}${removal}.`;
  const partly = inside[0] ? ` It is part of a longer line in ${describeSighting(inside[0])}.` : '';
  return `${question} ${past}${partly}${presence.fromLog ? ' What the log leaves out could not be searched.' : ''}`;
}

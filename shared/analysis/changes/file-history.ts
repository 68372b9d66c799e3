import { LIMITS } from '../../base/limits.ts';
import {
  countLines,
  type FileWrite,
  fingerprintOf,
  type LineCounts,
  type Replacement,
} from '../../run/tool-calls/files.ts';
import { excerptsBetween, netOf, undo } from './excerpts.ts';
import type { ChangedFile, Doubt, FileDetail, FileEdit } from './types.ts';

/** Null for a file that is not there, and undefined where the log does not say. */
export type Content = string | null | undefined;

export type EditPlace = Omit<FileEdit, 'how' | 'replacements'>;

/** The doubts about a file's present text, which a sight of all of it removes. */
const PASSING: Doubt[] = ['lost', 'shell', 'rewound', 'unanswered'];

/** What is known of one file that a run changed. */
export class FileHistory {
  readonly edits: FileEdit[] = [];
  gitDiff: FileDetail['gitDiff'] = null;
  binary = false;
  text: Content;
  private readonly doubts = new Set<Doubt>();
  /** False once a change was made that cannot be taken back from the text after it. */
  private isReversible = true;
  private counted: { net: Replacement | null; lines: LineCounts } | null = null;

  constructor(
    readonly path: string,
    public original: Content,
  ) {
    this.text = original;
  }

  /** A change that the log records with its whole text. */
  set(place: EditPlace, how: FileEdit['how'], text: string | null): void {
    const replacements = this.binary ? null : excerptsBetween(this.text ?? '', text ?? '');
    this.add({ ...place, how, replacements });
    this.text = text;
  }

  /** A change that a tool call describes. `source` is the text that it starts from. */
  change(place: EditPlace, write: FileWrite, source: Content): void {
    const isWhole = (write.how === 'write' && !write.from) || write.how === 'delete';
    const worked = isWhole || source !== undefined ? write.apply(source ?? '') : null;
    const applied = worked === null || worked.length > LIMITS.textFileBytes ? undefined : worked;
    const isKnown = this.text !== undefined && applied !== undefined;
    const how = write.how === 'append' || write.how === 'perhaps' ? 'edit' : write.how;
    this.add({ ...place, how, replacements: isKnown ? excerptsBetween(this.text ?? '', applied) : write.replacements });

    if (isWhole) for (const doubt of PASSING) this.doubts.delete(doubt);
    if (applied === undefined && (source !== undefined || !write.replacements)) this.doubts.add('lost');
    if (write.byShell && write.how !== 'delete') this.doubts.add('shell');
    this.isReversible &&= write.how === 'edit' && !write.byShell && !write.from && write.replacements !== null;
    this.text = write.how === 'delete' ? null : applied;
  }

  /** The log shows the file whole. */
  see(text: string | null): void {
    const wasSure = this.text !== undefined && PASSING.every((doubt) => !this.doubts.has(doubt));
    // Tools differ on whether they show a file's last line end.
    const confirms = this.text === text || (typeof this.text === 'string' && this.text.trimEnd() === text?.trimEnd());
    if (wasSure && !confirms) this.doubts.add('unexplained');
    if (this.original === undefined && this.isReversible && text !== null) {
      const made = this.edits.flatMap(({ replacements }) => replacements ?? []);
      this.original = undo(text, made) ?? undefined;
    }
    this.isReversible = false;
    for (const doubt of PASSING) this.doubts.delete(doubt);
    if (!confirms) this.text = text;
  }

  /** The log gives a fingerprint of the file as it is. */
  check(fingerprint: number): void {
    if (typeof this.text !== 'string') return;
    if (fingerprintOf(this.text) === fingerprint) this.see(this.text);
    else this.doubt('unexplained');
  }

  /** Git says that the file is new. */
  wasAbsent(): void {
    if (this.original === undefined) this.original = null;
  }

  doubt(doubt: Doubt): void {
    if (this.text === null && doubt === 'shell') return;
    this.doubts.add(doubt);
    this.isReversible = false;
  }

  summary(): ChangedFile {
    const { path, original } = this;
    const lines = this.lines();
    const doubts: Doubt[] = [...(original === undefined ? (['no_original'] as const) : []), ...this.doubts];
    return {
      path,
      status: this.status(),
      edits: this.edits.filter(({ how, undone }) => !undone && (how === 'write' || how === 'edit')).length,
      added: lines?.added ?? null,
      removed: lines?.removed ?? null,
      certain: doubts.length === 0,
      doubts,
    };
  }

  detail(): FileDetail {
    const net = this.net();
    return { ...this.summary(), net, gitDiff: net ? null : this.gitDiff, binary: this.binary, history: this.edits };
  }

  private add(edit: FileEdit): void {
    const last = this.edits.at(-1);
    this.gitDiff = null;
    if (last?.seq !== edit.seq || last.how === 'delete' || edit.how === 'delete') this.edits.push(edit);
    // One call may write a file in several parts.
    else last.replacements = last.replacements && edit.replacements && [...last.replacements, ...edit.replacements];
  }

  private status(): ChangedFile['status'] {
    const mayBeNew = this.original === undefined && this.edits[0]?.how === 'write';
    if (this.text === null) return this.original === null || mayBeNew ? 'temporary' : 'deleted';
    if (this.original === null) return 'created';
    return mayBeNew ? 'written' : 'modified';
  }

  private net(): Replacement | null {
    const { original, text } = this;
    if (this.binary || text === undefined) return null;
    const isGuessed = original === undefined && this.edits[0]?.how === 'write' && !this.gitDiff;
    return original !== undefined || isGuessed ? { before: original ?? '', after: text ?? '' } : null;
  }

  private lines(): LineCounts | null {
    const net = this.net();
    if (net) {
      const { counted } = this;
      if (counted?.net?.before === net.before && counted.net.after === net.after) return counted.lines;
      this.counted = { net, lines: countLines([net]) };
      return this.counted.lines;
    }
    if (this.gitDiff) return countLines(this.gitDiff.hunks);
    const told = this.edits.flatMap(({ replacements }) => replacements ?? []);
    return told.length === 0 || this.text === null ? null : countLines(netOf(told));
  }
}

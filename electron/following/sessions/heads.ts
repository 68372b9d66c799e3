import { basename, extname } from 'node:path';
import { preview } from '../../../shared/base/format.ts';
import type { ForeignSource } from '../../../shared/events/sources.ts';
import type { DocumentContext, LineFormat } from '../../importers/contract/format.ts';
import { formatAmong } from '../../importers/files/discover.ts';
import { documentIn } from '../../importers/files/document.ts';
import { attempt } from '../../importers/formats/common/attempt.ts';
import { type LogFile, withTextFile } from '../../importers/formats/common/text-file.ts';
import { parseJson } from '../../platform/json.ts';

const HEAD_BYTES = 512 * 1024;

export interface Head {
  /** The key of its run. */
  key: string | null;
  /** Whether it is a subagent's, and so adds to another log's run. */
  part: boolean;
  title: string | null;
  workspace: string | null;
}

/** What the first lines of logs say of them. A log is read again only while it has grown and has not said yet. */
export class Heads {
  private readonly heads = new Map<string, Head & { bytes: number }>();
  private readonly keys = new Map<string, string>();

  of(source: ForeignSource, path: string, bytes: number): Head {
    const known = this.heads.get(path);
    if (known && (known.title !== null || known.bytes === bytes)) return known;
    const head = { ...readHead(source, path), bytes };
    this.heads.set(path, head);
    return head;
  }

  /** The key of the run that a subagent's file belongs to. */
  keyOf(source: ForeignSource, path: string): string | null {
    const key = this.keys.get(path) ?? readHead(source, path).key;
    // An empty file is keyed by its own name.
    if (key && key !== basename(path, extname(path))) this.keys.set(path, key);
    return key;
  }
}

/** The format's own reader knows best which line is the person's. */
function readHead(source: ForeignSource, path: string): Head {
  const head: Head = { key: null, part: false, title: null, workspace: null };
  const context: DocumentContext = {
    path,
    line: 0,
    run(facts) {
      head.key = facts.key;
      head.part ||= facts.part ?? false;
      head.workspace ??= facts.workspace ?? null;
    },
    step(step) {
      if (step.type === 'message') head.title ??= preview(step.text, 200);
    },
    warn() {},
    sibling: () => undefined,
    include: () => false,
    tentatively: (give) => give(),
  };
  // Importing the session reports a damaged line or an unreadable file.
  attempt(() =>
    withTextFile(path, (file) => {
      const format = formatAmong(source, path, file);
      if (format?.layout === 'lines') readFirstLines(format, file, context, () => head.title !== null);
      else if (format?.layout === 'document') format.read(documentIn(file, String, format.chatter), context);
    }),
  );
  return head;
}

function readFirstLines(format: LineFormat, file: LogFile, context: DocumentContext, isDone: () => boolean): void {
  const reader = format.open(context, null);
  for (const { text, end } of file.lines(0)) {
    if (text) attempt(() => reader.record(parseJson(text.trim()), text));
    if (isDone() || end > HEAD_BYTES) break;
  }
  reader.end?.();
}

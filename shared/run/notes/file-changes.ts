import type { RunEvent } from '../../events/events.ts';
import type { NamedCall } from '../tool-calls/arguments.ts';
import { readCall } from '../tool-calls/read-call.ts';

export type ToolAnswer = Pick<RunEvent<'tool_result'>, 'text' | 'outcome'>;

/** What a tool call did to a file, or showed of it. */
export interface FileChange {
  path: string;
  /** `write` and `read` give the whole text; an `edit` is only as sure as the text before it. */
  kind: 'write' | 'read' | 'edit';
  /** Null where the change cannot be worked out. */
  apply(before: string): string | null;
  byShell?: boolean;
}

export function changesShownBy(call: NamedCall, { text, outcome }: ToolAnswer): FileChange[] {
  if (outcome === 'declined') return [];
  const failed = outcome === 'error';
  const { reads, writes } = readCall(call);
  const changes: FileChange[] = [];
  for (const { path, wholeText, byShell } of failed ? [] : reads) {
    const whole = wholeText(text);
    if (whole !== null) changes.push({ path, kind: 'read', apply: () => whole, byShell });
  }
  for (const { path, how, from, apply, byShell } of writes) {
    // A script that fails may have written first.
    if (failed && !byShell) continue;
    const kind = !from && (how === 'write' || how === 'delete') ? 'write' : 'edit';
    changes.push({ path, kind, apply: from ? () => null : apply, byShell });
  }
  return changes;
}

/**
 * A rewind either keeps a file or puts it back as it was at one of the person's messages. An edit that then works
 * rules out the texts that it does not fit. Gives the latest that it does fit, and whether that is the only one.
 */
export function baseAfterRewind(
  { apply }: FileChange,
  messages: readonly RunEvent<'user_message'>[],
  textAt: (seq: number) => string,
): { text: string; settled: boolean } | null {
  const points = messages.flatMap(({ seq, parentAgent }) => (parentAgent === null ? [seq] : []));
  const texts = [...points, Number.MAX_SAFE_INTEGER].map(textAt);
  const [text, ...others] = [...new Set(texts.reverse())].filter((each) => apply(each) !== null);
  return text === undefined ? null : { text, settled: others.length === 0 };
}

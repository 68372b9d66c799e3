import { messagesOf, type Worded, worded } from '../../base/messages.ts';
import { said } from '../../base/schema-parts.ts';
import { applyChange, type Splice, spliceBetween, type TextChange } from '../../base/text/change.ts';
import type { RunEvent } from '../../events/events.ts';
import { forEachMemoryFile } from '../../memory/memory-files.ts';
import type { RunEntry } from '../../run/file/run-file.ts';
import { mayHoldPrivateKey } from './rules.ts';

/** Must keep a text's length. */
type Mask = (text: string) => string;

/** Returns a function that masks every text of a run's entries, given in order. */
export function entryMask(mask: Mask): (entry: RunEntry) => RunEntry {
  const files = forEachMemoryFile(() => new MaskedFile(mask));
  const maskEvent = (event: RunEvent): RunEvent => {
    if (event.type === 'memory_version') return { ...event, change: files[event.file].apply(event.change) };
    const masked = maskValue(event, mask);
    if (masked.type !== 'model_request') return masked;
    // A header's name is what marks its value as a secret.
    const headers = Object.entries(masked.headers).map(([name, value]) => [
      name,
      mask(`${name}: ${value}`).slice(name.length + 2),
    ]);
    return { ...masked, headers: Object.fromEntries(headers) };
  };
  return ({ event, body }) => ({
    event: maskEvent(event),
    ...(body && { body: body.map((piece) => (Array.isArray(piece) ? piece : { ...piece, text: mask(piece.text) })) }),
  });
}

function maskValue<T>(value: T, mask: Mask): T {
  if (typeof value === 'string') return mask(value) as T;
  if (Array.isArray(value)) return value.map((item) => maskValue(item, mask)) as T;
  if (value === null || typeof value !== 'object') return value;
  const masked = Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskValue(item, mask)]));
  // Some secrets are known only by the words beside them, which a value lacks. Its message then no longer fits the text.
  return (isWorded(masked) ? worded(messagesOf(masked)) : masked) as T;
}

/** A tool's schema may have a property of the same name. */
function isWorded(value: Worded): boolean {
  return value.said !== undefined && said.safeParse(value.said).success;
}

/** Masks a memory file's versions as whole texts, since one change can hold half of a secret. */
class MaskedFile {
  private text = '';
  private masked = '';
  private spansLines = false;
  private endsLine = true;

  constructor(private readonly mask: Mask) {}

  apply(change: TextChange): TextChange {
    const text = applyChange(this.text, change);
    let result: TextChange;
    if ('whole' in change) {
      result = { whole: this.mask(text) };
      this.spansLines = mayHoldPrivateKey(text);
      this.endsLine = text.endsWith('\n');
    } else if (this.appendsLines(change)) {
      result = { ...change, insert: this.mask(change.insert) };
    } else {
      result = this.maskSplice(text, change);
      this.endsLine = text.endsWith('\n');
    }
    this.text = text;
    this.masked = applyChange(this.masked, result);
    return result;
  }

  /** The usual change to a long log, which can be masked without a look at the rest. */
  private appendsLines({ at, insert }: Splice): boolean {
    const wholeLines = this.endsLine && at === this.text.length && insert.endsWith('\n');
    return wholeLines && !this.spansLines && !mayHoldPrivateKey(insert);
  }

  private maskSplice(text: string, { at, remove, insert }: Splice): TextChange {
    const end = at + insert.length;
    let from = at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
    let to = text.indexOf('\n', end);
    if (to === -1) to = text.length;
    this.spansLines ||= mayHoldPrivateKey(text.slice(from, to));
    if (this.spansLines) [from, to] = [0, text.length];

    const before = this.masked.slice(from, to - insert.length + remove);
    const after = this.mask(text.slice(from, to));
    const same = { at: at - from, remove, insert: after.slice(at - from, end - from) };
    const change = applyChange(before, same) === after ? same : spliceBetween(before, after);
    // A slice would keep the whole of this version alive.
    return { at: change.at + from, remove: change.remove, insert: structuredClone(change.insert) };
  }
}

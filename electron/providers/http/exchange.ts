import type { IncomingHttpHeaders } from 'node:http';
import { WordedError } from '../../../shared/base/errors.ts';
import { tryParse } from '../../../shared/base/json.ts';
import { LIMITS, nestsTooDeep, overLimit } from '../../../shared/base/limits.ts';
import { type Message, msg } from '../../../shared/base/messages.ts';
import { send } from '../../platform/network/send.ts';

export interface HttpRequest {
  url: string;
  headers: Record<string, string>;
  /** Null for a GET. */
  body: string | null;
}

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Told from the first bytes, because servers and proxies mislabel what they send. */
  form: 'json' | 'html' | 'stream' | 'other';
  body: Response;
  /** Why the body ended early. It ends without throwing, so that all that did arrive can be read. */
  interruption(): Error | null;
  /** Starts the idle limit afresh. A stream's reader calls it, since only that can tell content from a keep-alive. */
  advanced(): void;
  close(): void;
}

export class IdleError extends WordedError {}
export class OversizedReply extends WordedError {}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** By first character. A stream opens with `data:`, `event:` or a comment. */
const FORMS: Record<string, HttpReply['form']> = {
  '{': 'json',
  '[': 'json',
  '<': 'html',
  d: 'stream',
  e: 'stream',
  ':': 'stream',
};

/**
 * One request, read as it comes. Node's `fetch` will not do: it gives up after five minutes of silence, which a local
 * model can need for one prompt.
 */
export async function exchange(request: HttpRequest, signal: AbortSignal, idleSeconds: number): Promise<HttpReply> {
  let interruption: Error | null = null;
  const ending = new AbortController();
  // Not the socket's own timeout, which any byte would restart.
  const idle = setTimeout(
    () => {
      interruption = new IdleError(msg`no more of the reply came for ${idleSeconds} s`);
      ending.abort(interruption);
    },
    Math.min(idleSeconds * 1000, LONGEST_TIMER_MS),
  );
  const incoming = await send(new URL(request.url), {
    method: request.body === null ? 'GET' : 'POST',
    headers: { 'user-agent': 'throughline', ...request.headers },
    body: request.body ?? undefined,
    signal: AbortSignal.any([signal, ending.signal]),
  }).catch((error: unknown) => {
    clearTimeout(idle);
    throw error;
  });

  // Flowing into an unbounded queue, because a paused message loses what it had buffered when its socket breaks.
  let isOpen = true;
  let opening: HttpReply['form'] | undefined;
  const excessWith = meter();
  let sniffed: (form: HttpReply['form']) => void = () => {};
  const form = new Promise<HttpReply['form']>((resolve) => {
    sniffed = resolve;
  });
  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      incoming.on('data', (chunk: Buffer) => {
        const excess = excessWith(chunk);
        if (excess) {
          interruption ??= new OversizedReply(excess);
          incoming.destroy();
          return;
        }
        if (isOpen) controller.enqueue(chunk);
        const first = chunk.find((byte) => byte > 0x20 && byte < 0x7f);
        if (first !== undefined) {
          opening ??= FORMS[String.fromCharCode(first)] ?? 'other';
          sniffed(opening);
        }
        // White space is how a server keeps a plain JSON reply alive.
        if (opening === 'json' && chunk.some((byte) => byte > 0x20)) idle.refresh();
      });
      incoming.on('error', (error) => {
        interruption ??= error;
      });
      incoming.on('close', () => {
        clearTimeout(idle);
        if (isOpen) controller.close();
        sniffed('other');
      });
    },
    cancel() {
      isOpen = false;
    },
  });
  return {
    status: incoming.statusCode ?? 0,
    headers: incoming.headers,
    form: await form,
    body: new Response(stream),
    interruption: () => interruption,
    advanced: () => idle.refresh(),
    close: () => incoming.destroy(),
  };
}

/** Counts a reply's chunks, and says what is too large once something is. */
function meter(): (chunk: Buffer) => Message | null {
  let whole = 0;
  let line = 0;
  return (chunk) => {
    whole += chunk.length;
    line = chunk.includes('\n') ? chunk.length - chunk.lastIndexOf('\n') : line + chunk.length;
    if (whole > LIMITS.replyBytes) return msg`a reply ${overLimit(LIMITS.replyBytes)}`;
    return line > LIMITS.replyLineBytes ? msg`a line ${overLimit(LIMITS.replyLineBytes)}` : null;
  };
}

/** The value, or the text itself where it is not JSON or is nested too deeply to walk. */
export function parseLoosely(text: string): unknown {
  const value = tryParse(text);
  return value === undefined || nestsTooDeep(value) ? text : value;
}

import type { IncomingHttpHeaders } from 'node:http';
import { LRUCache } from 'lru-cache';
import { maskOf, SHORTEST_SECRET } from '../../platform/key-mask.ts';

/** Only what is known to be harmless is kept, since a gateway may take its key under any name. */
const KEPT_HEADERS = ['content-type', 'anthropic-version', 'anthropic-beta', 'openai-beta', 'user-agent'];
const KEPT_PARAMETERS = ['alt', 'api-version', 'beta'];
const CREDENTIAL_HEADER = /auth|(?<!idempotency-)key|token|secret|cookie|signature|credential|password/;

export function keptHeaders(headers: IncomingHttpHeaders): Record<string, string> {
  return Object.fromEntries(KEPT_HEADERS.flatMap((name) => (headers[name] ? [[name, String(headers[name])]] : [])));
}

export function keptUrl({ origin, pathname, searchParams }: URL): string {
  const query = new URLSearchParams([...searchParams].filter(([name]) => KEPT_PARAMETERS.includes(name))).toString();
  return origin + pathname + (query && `?${query}`);
}

/** The credentials that have passed through, held in memory so as to hide one that a body or an error repeats. */
export class SeenSecrets {
  private readonly seen = new LRUCache<string, true>({ max: 256 });
  private masking = maskOf([]);

  /** Returns the request's main key, however short. */
  learn(headers: IncomingHttpHeaders, { searchParams }: URL): string | null {
    const inHeaders = Object.entries(headers)
      .filter(([name]) => CREDENTIAL_HEADER.test(name))
      .map(([, value]) => String(value).replace(/^(Bearer|Basic|Token)\s+/i, ''));
    const inQuery = [...searchParams].flatMap(([name, value]) => (KEPT_PARAMETERS.includes(name) ? [] : [value]));
    for (const secret of [...inHeaders, ...inQuery].filter(({ length }) => length >= SHORTEST_SECRET)) {
      this.seen.set(secret, true);
    }
    this.masking = maskOf([...this.seen.keys()]);
    return inHeaders[0] ?? searchParams.get('key');
  }

  mask(text: string): string {
    return this.masking(text);
  }
}

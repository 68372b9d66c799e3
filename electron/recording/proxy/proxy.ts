import type { IncomingMessage, ServerResponse } from 'node:http';
import { codeOf, UserError } from '../../../shared/base/errors.ts';
import { MEGABYTE } from '../../../shared/base/limits.ts';
import { msg } from '../../../shared/base/messages.ts';
import { loadTokenizer } from '../../../shared/base/text/tokenizer.ts';
import type { Host } from '../../host/host.ts';
import type { LiveWriter } from '../../importers/contract/format.ts';
import { type Captured, capture, Refusal } from '../../platform/http-body.ts';
import { NetworkError } from '../../platform/network/network-error.ts';
import { parseAddress } from '../../providers/address.ts';
import { LOOPBACK_HOST, listen, type Recorder } from '../listening/listener.ts';
import type { RecorderCounts } from '../listening/tally.ts';
import { CallLog } from './call-log.ts';
import { endpointOf } from './endpoints.ts';
import { forward } from './forward.ts';

export interface ProxyOptions {
  /** The base URL that the agent would otherwise be given. */
  upstream: string;
  port: number;
  host: Host;
  writer: LiveWriter;
  tally: RecorderCounts;
}

/** A larger body still passes through, but is not recorded. */
const LARGEST_RECORDED = 64 * MEGABYTE;
const NO_BODY: Captured = { chunks: [], fault: null };

/** Stands in for one upstream on loopback, under the same paths. Recording comes after a call, and never in its way. */
export async function startProxy({ upstream: given, port, host, writer, tally }: ProxyOptions): Promise<Recorder> {
  const base = upstreamAddress(given);
  const upstream = new URL(base);
  const basePath = base.slice(upstream.origin.length);
  if (LOOPBACK_HOST.test(upstream.host) && upstream.port === String(port)) {
    throw new UserError(
      msg`The upstream is the proxy’s own address.`,
      msg`Give the provider’s address, or another port.`,
    );
  }
  const log = new CallLog(host, writer, tally, await loadTokenizer());
  const underWay = new Set<Promise<void>>();

  async function pass(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = addressAt(upstream.origin, basePath, request.url ?? '');
    // On this status alone, Codex turns to HTTP at once.
    if (/websocket/i.test(request.headers.upgrade ?? '')) {
      tally.other++;
      return refuse(request, response, 426, 'Throughline’s proxy does not pass WebSockets. Call over HTTP.');
    }
    const endpoint = request.method === 'POST' ? endpointOf(url) : null;
    if (endpoint) log.began(request.headers);
    const startedAt = Date.now();
    let received = Promise.resolve(NO_BODY);
    const passing = forward(upstream, request, response, (reply) => {
      if (endpoint) received = capture(reply, LARGEST_RECORDED);
    });
    const sent = endpoint ? capture(request, LARGEST_RECORDED) : Promise.resolve(NO_BODY);
    const passage = await passing;

    const { headers } = request;
    if (endpoint) log.add({ endpoint, url, headers, startedAt, endedAt: Date.now(), passage, sent, received });
    else tally.other++;
    if (passage.reply || passage.abandoned) return;
    const { error } = passage;
    const { words, advice } =
      error instanceof NetworkError
        ? error
        : { words: codeOf(error) ?? msg`no reply`, advice: msg`Check the upstream’s address, and your network.` };
    throw new Refusal(502, msg`Throughline’s proxy got no answer from ${upstream.host} (${words}).`, advice);
  }

  const listener = await listen({
    port,
    tally,
    serve(request, response) {
      const passing = pass(request, response).finally(() => underWay.delete(passing));
      underWay.add(passing);
      return passing;
    },
    refuse,
  });
  return {
    address: listener.origin + basePath,
    upstream: base,
    async close() {
      await listener.close();
      await Promise.allSettled(underWay);
      await log.close();
    },
  };
}

function refuse(_: IncomingMessage, response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ type: 'error', error: { type: 'proxy_error', code: status, message } }));
}

function upstreamAddress(given: string): string {
  try {
    return parseAddress(given.trim(), msg`The upstream`);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(error.words, msg`Give the provider’s base URL alone, such as https://api.openai.com/v1.`);
  }
}

/** The request's address at the upstream. A request gives a path, and only one under the upstream's own. */
function addressAt(origin: string, basePath: string, target: string): URL {
  if (!target.startsWith('/')) {
    const fix = msg`Give the proxy’s address as the SDK’s base URL, not as HTTP_PROXY.`;
    throw new Refusal(400, msg`A request that named a host of its own was refused.`, fix);
  }
  const url = new URL(origin + target);
  if (`${url.pathname}/`.startsWith(`${basePath}/`)) return url;
  throw new Refusal(
    404,
    msg`A request for a path outside ${basePath} was refused.`,
    msg`End the base URL with ${basePath}.`,
  );
}

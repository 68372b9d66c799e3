import type { IncomingMessage, ServerResponse } from 'node:http';
import { messageOf } from '../../../shared/base/errors.ts';
import { MEGABYTE } from '../../../shared/base/limits.ts';
import { msg } from '../../../shared/base/messages.ts';
import type { LiveWriter } from '../../importers/contract/format.ts';
import { decodeMessage, encodeMessage, PROTOBUF_TYPE } from '../../importers/formats/otel/protobuf.ts';
import { readLogEvents, readSpans } from '../../importers/formats/otel/spans.ts';
import { bytesOf, capture, Refusal } from '../../platform/http-body.ts';
import { asObject, parseJson } from '../../platform/json.ts';
import { listen, type Recorder } from '../listening/listener.ts';
import type { RecorderCounts } from '../listening/tally.ts';
import { ClientInbox, noteUnreadableCounts } from './client-inbox.ts';
import { SpanInbox } from './span-inbox.ts';

export const LARGEST_BATCH = 32 * MEGABYTE;
const TRACES_PATH = '/v1/traces';
const INVALID_ARGUMENT = 3;
const GROUPS = { Request: 'resourceSpans', LogsRequest: 'resourceLogs' };

/** Takes OTLP/HTTP on loopback. */
export async function startReceiver(port: number, writer: LiveWriter, tally: RecorderCounts): Promise<Recorder> {
  const inbox = new SpanInbox(writer, tally);
  const clients = new ClientInbox(writer, tally);

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split('?')[0]?.replace(/\/$/, '') ?? '';
    // Many SDKs send every signal to one address, and would log an error for each that was refused.
    if (request.method === 'POST' && path === '/v1/metrics') {
      tally.other++;
      return answer(request, response, 200, 'Response', {});
    }
    if (request.method === 'POST' && path === '/v1/logs') {
      if (clients.addEvents(readLogEvents(await readRequest(request, 'LogsRequest'))) === 0) tally.other++;
      return answer(request, response, 200, 'Response', {});
    }
    if (request.method !== 'POST' || path !== TRACES_PATH) {
      throw new Refusal(404, msg`A request was not a POST of traces.`, msg`Send them to ${TRACES_PATH}.`);
    }

    const { spans, rejected } = readSpans(await readRequest(request, 'Request'));
    for (const { attributes } of spans) noteUnreadableCounts(tally, attributes);
    inbox.add(clients.takeSpans(spans));
    tally.arrived += spans.length;
    if (rejected === 0) return answer(request, response, 200, 'Response', {});
    const errorMessage = msg`Spans with no trace id or span id were dropped.`;
    tally.fault(errorMessage, msg`Check their exporter.`);
    answer(request, response, 200, 'Response', {
      partialSuccess: { rejectedSpans: rejected, errorMessage: String(errorMessage) },
    });
  }

  const listener = await listen({
    port,
    tally,
    serve,
    refuse: (request, response, status, message) =>
      answer(request, response, status, 'RpcStatus', { code: INVALID_ARGUMENT, message }),
  });
  return {
    address: listener.origin + TRACES_PATH,
    upstream: null,
    async close() {
      await listener.close();
      inbox.close();
      clients.close();
    },
  };
}

async function readRequest(request: IncomingMessage, type: keyof typeof GROUPS): Promise<unknown> {
  const isBinary = isProtobuf(request);
  if (!isBinary && !/^application\/json\b/i.test(request.headers['content-type'] ?? '')) {
    throw new Refusal(
      415,
      msg`A batch was neither JSON nor protobuf.`,
      msg`Send application/json or ${PROTOBUF_TYPE}.`,
    );
  }
  const body = await capture(request, LARGEST_BATCH);
  if (body.fault) throw body.fault;
  if (!request.complete) throw new Refusal(400, msg`A batch broke off before its end.`, msg`Send it again.`);
  try {
    const bytes = bytesOf(body);
    const value = isBinary ? decodeMessage(type, bytes) : parseJson(new TextDecoder().decode(bytes));
    const { [GROUPS[type]]: groups = [], ...others } = asObject(value);
    const isRequest = Array.isArray(groups) && (groups.length > 0 || Object.keys(others).length === 0);
    if (isRequest && value === asObject(value)) return value;
    throw new Error(`it has no ${GROUPS[type]}`);
  } catch (error) {
    // JSON's own complaint quotes the text, which may hold anything.
    const cause = error instanceof SyntaxError ? msg`it is not JSON` : messageOf(error);
    throw new Refusal(
      400,
      msg`A batch could not be read: ${cause}.`,
      msg`Check that its exporter speaks OTLP over HTTP.`,
    );
  }
}

function isProtobuf({ headers }: IncomingMessage): boolean {
  return /^application\/(x-)?protobuf\b/i.test(headers['content-type'] ?? '');
}

/** In the encoding of the request, as the protocol asks. */
function answer(
  request: IncomingMessage,
  response: ServerResponse,
  status: number,
  type: 'Response' | 'RpcStatus',
  value: object,
): void {
  const isBinary = isProtobuf(request);
  response.writeHead(status, { 'content-type': isBinary ? PROTOBUF_TYPE : 'application/json' });
  response.end(isBinary ? encodeMessage(type, value) : JSON.stringify(value));
}

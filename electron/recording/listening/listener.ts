import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, messageOf, toProblem, UserError } from '../../../shared/base/errors.ts';
import { messagesOf, msg } from '../../../shared/base/messages.ts';
import { Refusal } from '../../platform/http-body.ts';
import type { RecorderCounts } from './tally.ts';

/** The proxy or the receiver, while it listens. */
export interface Recorder {
  address: string;
  upstream: string | null;
  /** Resolves once all that arrived is written. */
  close(): Promise<void>;
}

export interface Listener {
  origin: string;
  close(): Promise<void>;
}

export interface ListenerOptions {
  port: number;
  tally: RecorderCounts;
  /** Throws a `Refusal` for a request that it will not take. */
  serve(request: IncomingMessage, response: ServerResponse): void | Promise<void>;
  /** Answers in the form that its clients read. */
  refuse(request: IncomingMessage, response: ServerResponse, status: number, message: string): void;
}

export const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
/** Longer than any client keeps an idle connection, so that none is closed just as it is reused. */
const KEEP_ALIVE_MS = 120_000;

/** An HTTP server for programs on this machine. SDKs cannot be given a token, so web pages are told by their headers. */
export async function listen({ port, tally, serve, refuse }: ListenerOptions): Promise<Listener> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, async (request, response) => {
    try {
      refuseBrowsers(request);
      await serve(request, response);
    } catch (error) {
      const { message, fix } = messagesOf(toProblem(error));
      tally.fault(message, fix);
      if (response.headersSent) response.destroy();
      else refuse(request, response, error instanceof Refusal ? error.status : 500, `${message} ${fix}`);
    }
  });
  await new Promise<void>((resolve, reject) => {
    server.on('error', (error) => {
      const cause = codeOf(error) === 'EADDRINUSE' ? msg`another program is using it` : messageOf(error);
      reject(
        new UserError(msg`Cannot listen on port ${port}: ${cause}.`, msg`Give another port, or 0 for a free one.`),
      );
    });
    server.listen(port, '127.0.0.1', resolve);
  });
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function refuseBrowsers({ headers }: IncomingMessage): void {
  if (headers.origin !== undefined || headers['sec-fetch-site'] !== undefined) {
    throw new Refusal(
      403,
      msg`A request from a web page was refused.`,
      msg`Send it from a program outside the browser.`,
    );
  }
  if (!LOOPBACK_HOST.test(headers.host ?? '')) {
    throw new Refusal(
      403,
      msg`A request for another host name was refused.`,
      msg`Address it to 127.0.0.1 or localhost.`,
    );
  }
}

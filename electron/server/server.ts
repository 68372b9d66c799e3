import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createAdaptorServer } from '@hono/node-server';
import { type Handler, Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { codeOf, messageOf, UserError } from '../../shared/base/errors.ts';
import { msg } from '../../shared/base/messages.ts';
import type { Services } from '../app/services.ts';
import { serveExport } from '../export/download.ts';
import { APP_ROOT } from '../platform/app-files.ts';
import { isInside } from '../platform/paths.ts';
import { servedPort } from '../store/preferences.ts';
import type { Store } from '../store/store.ts';
import { guardOrigin, requireToken } from './guards.ts';
import { receiveUpload } from './handlers/following.ts';
import { createHandlers } from './handlers.ts';
import { mountRoutes, problemResponse } from './routes.ts';
import { streamUpdates } from './updates.ts';

export interface ServerOptions {
  services: Services;
  /** Any free one by default. `kept` is the one that this data folder last had, where that is free. */
  port?: number | 'kept' | undefined;
  pageDir?: string | undefined;
}

export interface RunningServer {
  /** With the token. */
  url: string;
  origin: string;
  close(): Promise<void>;
}

export async function startServer({ services, port = 0, pageDir }: ServerOptions): Promise<RunningServer> {
  const token = randomBytes(24).toString('base64url');
  const closing = new AbortController();
  const app = new Hono();
  app.onError((error, context) => problemResponse(context, error));
  app.use(guardOrigin);
  app.use('/api/*', requireToken(token));
  app.get('/api/stream', (context) => streamUpdates(context, services.host.store, closing.signal));
  app.get('/api/runs/:id/export', serveExport(services.host, pageDir));
  app.put('/api/uploads/:upload/file', receiveUpload(services));
  mountRoutes(app, createHandlers(services, closing.signal));
  app.get('*', servePage(pageDir ?? join(APP_ROOT, 'dist', 'renderer')));

  // The model SDKs share this process, and expect Node's own Request and Response.
  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }) as Server;
  if (port === 'kept') await listenOnKeptPort(server, services.host.store);
  else await listen(server, port);
  services.following.watch();
  const origin = `http://127.0.0.1:${portOf(server)}`;
  return {
    origin,
    url: `${origin}/?token=${token}`,
    close: () =>
      new Promise((resolve) => {
        closing.abort();
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** Serves the built window. */
function servePage(folder: string): Handler {
  return async (context) => {
    const name = context.req.path === '/' ? 'index.html' : context.req.path;
    const file = join(folder, name);
    const bytes = isInside(folder, file) ? await readFile(file).catch(() => null) : null;
    if (!bytes)
      return context.text(name === 'index.html' ? 'The window is not built. Run "npm run build".' : 'Not found', 404);
    return context.body(bytes, 200, {
      'Content-Type': getMimeType(file) ?? 'application/octet-stream',
      'Cache-Control': cachingOf(name),
    });
  };
}

function cachingOf(name: string): string {
  if (name.startsWith('/assets/')) return 'max-age=31536000, immutable';
  // A browser asks for the icon again whenever the selection changes the address.
  return name === '/icon.svg' ? 'max-age=86400' : 'no-store';
}

/** Port 0 is any free one. */
async function listen(server: Server, port: number): Promise<void> {
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? msg`another program is using it` : messageOf(error);
    throw new UserError(
      msg`Cannot listen on port ${port}: ${cause}.`,
      msg`Give another with --port, or none for a free one.`,
    );
  });
}

/**
 * Keeps the window's addresses the same from one start to the next. A port that another program is found on is given up
 * for good, since that program may have left pages or scripts of its own at that address in the browser.
 */
async function listenOnKeptPort(server: Server, store: Store): Promise<void> {
  const lock = store.locks.acquire('served-port');
  // A second server on this data folder leaves the port to the first.
  if (!lock) return listen(server, 0);
  server.once('close', () => lock.release());
  const kept = servedPort.get(store, '');
  await listen(server, kept ?? 0).catch(() => listen(server, 0));
  if (portOf(server) !== kept) servedPort.set(store, '', portOf(server));
}

function portOf(server: Server): number {
  return (server.address() as AddressInfo).port;
}

import type { Context, Hono } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type Handlers, type Route, routes } from '../../shared/api/routes.ts';
import { type ProblemCode, toProblem, UserError } from '../../shared/base/errors.ts';
import { tryParse } from '../../shared/base/json.ts';
import { nestsTooDeep, TOO_DEEP, TooLarge } from '../../shared/base/limits.ts';
import { msg } from '../../shared/base/messages.ts';
import { readStreamWithin } from '../platform/read-within.ts';
import { jsonOf } from './handlers/json-text.ts';

const STATUS: Record<ProblemCode, ContentfulStatusCode> = {
  bad_input: 400,
  missing_key: 400,
  unauthorized: 401,
  not_found: 404,
  busy: 409,
  moved: 409,
  other_goal: 409,
  unpriced_budget: 409,
  changed_by_person: 409,
  attested: 409,
  untrusted_settings: 409,
  internal: 500,
  storage: 507,
};

export function mountRoutes(app: Hono, handlers: Handlers): void {
  for (const route of Object.keys(routes) as Route[]) {
    const [method = '', path = ''] = route.split(' ');
    const handle = handlers[route] as (input: unknown) => unknown;
    app.on(method, path, async (context) => {
      const result = await handle(await inputOf(context, route));
      return context.body(jsonOf(result), 200, { 'Content-Type': 'application/json' });
    });
  }
  app.all('/api/*', ({ req }) => {
    throw new UserError(
      msg`There is no route ${req.method} ${req.path}.`,
      msg`Check the method and the path.`,
      'not_found',
    );
  });
}

export function problemResponse(context: Context, error: unknown): Response {
  const problem = toProblem(error);
  // The desktop app's console is its log file.
  if (problem.code === 'internal' && (process.env.THROUGHLINE_DEBUG || process.versions.electron)) console.error(error);
  return context.json({ error: problem }, error instanceof TooLarge ? 413 : STATUS[problem.code]);
}

async function inputOf({ req }: Context, route: Route): Promise<unknown> {
  const fields = req.method === 'GET' || req.method === 'DELETE' ? req.query() : await bodyOf(req);
  const parsed = routes[route].input.safeParse({ ...fields, ...req.param() });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new UserError(msg`The request is not valid. ${faults.join('; ')}.`, msg`Correct that, then send it again.`);
}

async function bodyOf({ raw: { body: stream } }: Context['req']): Promise<object> {
  const chunks = stream?.values({ preventCancel: true }) ?? null;
  const bytes = await readStreamWithin(chunks, msg`The request`).catch(async (error: unknown) => {
    // A client that is still sending would see a broken connection in place of the refusal.
    if (error instanceof TooLarge) await stream?.pipeTo(new WritableStream());
    throw error;
  });
  const body = tryParse(new TextDecoder().decode(bytes) || '{}');
  if (body === undefined) throw new UserError(msg`The body of the request is not JSON.`, msg`Send a JSON object.`);
  if (nestsTooDeep(body)) throw new UserError(msg`The request is ${TOO_DEEP}.`, msg`Send a flatter JSON object.`);
  return body as object;
}

import type { Handlers } from '../../../shared/api/routes.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { formatCount } from '../../../shared/base/format.ts';
import { msg } from '../../../shared/base/messages.ts';
import { withPlainLineEnds } from '../../../shared/base/text/line-ends.ts';
import type { RecordDetail } from '../../../shared/memory/long-term.ts';
import { KnownErrors } from '../../engine/run/known-errors.ts';
import {
  eraseRecord,
  estimateIndex,
  ingest,
  longTermOf,
  personIn,
  scopeToWrite,
  workspacesToWrite,
} from '../../engine/run/long-term.ts';
import type { Host } from '../../host/host.ts';
import { type LongTermMemory, OWNER } from '../../memory/long-term.ts';

export function longTermHandlers(host: Host, closing: AbortSignal) {
  const memory = (): LongTermMemory => longTermOf(host);
  const errors = new KnownErrors(host);
  let build: { stop: AbortController; ended: Promise<void> } | null = null;
  closing.addEventListener('abort', () => build?.stop.abort());

  return {
    'GET /api/memory': () => memory().counts(),
    'GET /api/memory/workspaces': () => workspacesToWrite(host),
    'GET /api/memory/records': (request) => memory().browse(personIn(request), request),
    'GET /api/memory/search': (request) => memory().search(personIn(request), request),
    'POST /api/memory/records': (record) =>
      memory().add({ by: 'person', workspace: scopeToWrite(host, record) ?? null }, record),
    'GET /api/memory/records/:id': ({ id, ...scope }) => ({
      ...(memory().get(personIn(scope), [id])[0] as RecordDetail),
      recalls: memory().recalls(id),
    }),
    'PATCH /api/memory/records/:id': ({ id, text, base }) => memory().update(OWNER, id, text, undefined, base),
    'POST /api/memory/records/:id/links': ({ id, to, relation }) => memory().link(OWNER, id, to, relation),
    'POST /api/memory/records/:id/forget': ({ id, reason }) => memory().forget(OWNER, id, reason),
    'POST /api/memory/records/:id/restore': ({ id }) => memory().restore(OWNER, id),
    'POST /api/memory/records/:id/share': ({ id }) => memory().share(OWNER, id),
    'DELETE /api/memory/records/:id': ({ id }) => eraseRecord(host, id),
    'POST /api/memory/sql': ({ sql, ...scope }) => memory().sql(personIn(scope), sql, closing),
    'POST /api/runs/:id/ingest': ({ id, ...scope }) => ingest(host, id, scope),
    'GET /api/memory/calls': (page) => memory().calls.list(page),

    'GET /api/memory/index': () => memory().index.state(),
    'POST /api/memory/index/estimate': (endpoint) => estimateIndex(host, endpoint),
    'POST /api/memory/index': async ({ tokens, ...endpoint }) => {
      const { index } = memory();
      const estimate = await estimateIndex(host, endpoint);
      if (index.state().building)
        throw new UserError(msg`The index is being built already.`, msg`Wait, or stop that build.`, 'busy');
      if (estimate.tokens > tokens) {
        const message = msg`The build would send ${formatCount(estimate.tokens)} tokens, not ${formatCount(tokens)}.`;
        throw new UserError(message, msg`Look at the estimate again.`);
      }
      const stop = new AbortController();
      // A fault is kept in the index's state, where the window reads it.
      build = { stop, ended: index.build(OWNER, estimate, stop).catch(() => {}) };
      return index.state();
    },
    'POST /api/memory/index/stop': async () => {
      build?.stop.abort();
      await build?.ended;
      const state = memory().index.state();
      if (state.building) throw new UserError(msg`Another process is building the index.`, msg`Stop it there.`, 'busy');
      return state;
    },
    'DELETE /api/memory/index': () => {
      memory().index.remove(OWNER);
      return memory().index.state();
    },

    'GET /api/known-errors': () => ({ path: errors.path, text: errors.read() }),
    'PUT /api/known-errors': ({ base, text }) => errors.save(base, withPlainLineEnds(text)),
  } satisfies Partial<Handlers>;
}

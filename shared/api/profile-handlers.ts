import { contextByTurn, subagentsOf, timeByTurn } from '../analysis/chart/by-turn.ts';
import { groupPage, icicleOf, itemPage, profileSummary, wastePage } from '../analysis/profile/pages.ts';
import { profileOf } from '../analysis/profile/profile.ts';
import { timelineOf } from '../analysis/profile/timeline.ts';
import type { RunReader } from '../run/reader/reader.ts';
import type { Handlers } from './routes.ts';

export function profileHandlers(open: (id: string) => RunReader, makeProfile = profileOf) {
  const profile = (id: string) => makeProfile(open(id));
  return {
    'GET /api/runs/:id/profile': async ({ id }) => profileSummary(await profile(id)),
    'GET /api/runs/:id/profile/icicle': async ({ id, ...scope }) => icicleOf(await profile(id), scope),
    'GET /api/runs/:id/profile/groups': async ({ id, ...query }) => groupPage(await profile(id), query),
    'GET /api/runs/:id/profile/items': async ({ id, ...query }) => itemPage(await profile(id), query),
    'GET /api/runs/:id/profile/waste': async ({ id, ...query }) => wastePage(await profile(id), query),
    'GET /api/runs/:id/profile/timeline': async ({ id, ...window }) => timelineOf(await profile(id), window),
    'GET /api/runs/:id/profile/context': ({ id }) => contextByTurn(open(id)),
    'GET /api/runs/:id/profile/time': ({ id }) => timeByTurn(open(id)),
    'GET /api/runs/:id/subagents': async ({ id }) => subagentsOf(open(id)),
  } satisfies Partial<Handlers>;
}

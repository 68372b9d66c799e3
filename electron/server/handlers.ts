import { mergeRoutes } from '../../shared/api/merge.ts';
import type { Handlers } from '../../shared/api/routes.ts';
import type { Services } from '../app/services.ts';
import { appHandlers } from './handlers/app.ts';
import { attachHandlers } from './handlers/attach.ts';
import { branchingHandlers } from './handlers/branching.ts';
import { estimateHandlers } from './handlers/estimate.ts';
import { evalsHandlers } from './handlers/evals.ts';
import { experimentHandlers } from './handlers/experiments.ts';
import { followingHandlers } from './handlers/following.ts';
import { longTermHandlers } from './handlers/long-term.ts';
import { overviewHandlers } from './handlers/overview.ts';
import { playbackHandlers } from './handlers/playback.ts';
import { priceHandlers } from './handlers/prices.ts';
import { recordingHandlers } from './handlers/recording.ts';
import { runListHandlers } from './handlers/run-list.ts';
import { runHandlers } from './handlers/runs.ts';
import { foldingHandlers } from './long-runs/handlers.ts';

/** A route with no handler does not compile, and one with two does not start. */
export function createHandlers(services: Services, closing: AbortSignal): Handlers {
  const { host, engine } = services;
  return mergeRoutes(
    appHandlers(services),
    attachHandlers(host),
    runHandlers(services),
    runListHandlers(host.store, closing),
    foldingHandlers(host, closing),
    branchingHandlers(engine),
    estimateHandlers(host),
    experimentHandlers(engine, closing),
    evalsHandlers(host, closing),
    followingHandlers(services),
    overviewHandlers(host.home, closing),
    priceHandlers(host, closing),
    longTermHandlers(host, closing),
    playbackHandlers(host, closing),
    recordingHandlers(services, closing),
  );
}

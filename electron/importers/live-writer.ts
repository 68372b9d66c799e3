import type { ForeignOrigin } from '../../shared/events/sources.ts';
import { allowBack } from '../store/sessions/deleted-sessions.ts';
import type { Store } from '../store/store.ts';
import type { LiveWriter } from './contract/format.ts';
import { Clock } from './join/sighting.ts';
import { runIdOf } from './writer/run-id.ts';
import { StepWriter } from './writer/step-writer.ts';

/** `origin` is that of a run whose facts name no client. */
export function openLiveWriter(store: Store, origin: ForeignOrigin): LiveWriter {
  const via = origin.source === 'proxy' ? 'proxy' : 'otlp';
  const writer = new StepWriter(store);
  const clock = new Clock(true);
  const ids = new Map<string, string>();
  return {
    write(facts, steps) {
      const { source = origin.source, key } = facts;
      const run = runIdOf(source, key);
      // Nothing can send a recording twice, so what comes under a deleted one's name is new.
      if (source === 'proxy' || source === 'otel') allowBack(store.db, run);
      ids.set(key, run);
      writer.hold(run);
      writer.write([
        { run, origin: { ...origin, source }, via, facts, steps: steps.map((step) => clock.place(step, via)) },
      ]);
      return store.find(run) && run;
    },
    release(key) {
      const run = ids.get(key);
      ids.delete(key);
      if (run) writer.release(run);
    },
    close: () => writer.close(),
  };
}

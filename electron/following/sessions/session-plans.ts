import { statSync } from 'node:fs';
import { type ForeignSource, GAP_NAMES, type Gap } from '../../../shared/events/sources.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import type { Step } from '../../importers/contract/steps.ts';
import { Clock } from '../../importers/join/sighting.ts';
import { StepWriter } from '../../importers/writer/step-writer.ts';
import { maskOf } from '../../platform/key-mask.ts';
import type { Store } from '../../store/store.ts';
import { isLocalPath, locatePlans, planPaths, readSafely } from '../folders/find-plans.ts';

/** An editor may empty a file before it writes it. */
const STILL_MS = 500;

/** The planning files in the folder of a session that is being followed, as one more of its sources. */
export class SessionPlans {
  /** When each file had last changed, as it was last read. */
  private readonly seen = new Map<string, number>();

  constructor(
    private readonly store: Store,
    private readonly source: ForeignSource,
  ) {}

  look({ id, workspace, startedAt }: RunDigest, keys: readonly string[], now: number): void {
    const steps = this.changedFiles(workspace, now).map(({ path, text, changedAt }): Step => {
      const time = Math.max(changedAt, startedAt);
      return { type: 'planning_file', key: `${path} ${changedAt}`, time, path, text: maskOf(keys)(text) };
    });
    if (steps.length > 0) recordFromDisk(this.store, { id, source: this.source }, steps);
  }

  private changedFiles(workspace: string, now: number): { path: string; text: string; changedAt: number }[] {
    if (!isLocalPath(workspace)) return [];
    try {
      const { project, plans } = locatePlans(workspace);
      return Object.values(plans[0] ? planPaths(plans[0].dir) : {}).flatMap((path) => {
        const changedAt = Math.round(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
        if (changedAt === (this.seen.get(path) ?? 0) || changedAt === 0 || now - changedAt < STILL_MS) return [];
        this.seen.set(path, changedAt);
        return [{ path, text: readSafely(project, path), changedAt }];
      });
    } catch {
      // The session may come from another machine. Opening the project's planning files says what is wrong with them.
      return [];
    }
  }
}

export function recordFromDisk(store: Store, { id, source }: Pick<RunDigest, 'id' | 'source'>, steps: Step[]): void {
  const origin = { source: source as ForeignSource, notRecorded: Object.keys(GAP_NAMES) as Gap[] };
  const placed = steps.map((step) => new Clock(true).place(step, 'disk'));
  new StepWriter(store).write([{ run: id, origin, via: 'disk', steps: placed }]);
}

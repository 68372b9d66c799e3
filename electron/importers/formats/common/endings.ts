import { msg, worded } from '../../../../shared/base/messages.ts';
import type { EndStatus } from '../../../../shared/events/events.ts';
import type { Step, StepHeader } from '../../contract/steps.ts';

const END_STATUSES = new Set<unknown>(['finished', 'stopped', 'failed', 'stuck', 'over_budget'] satisfies EndStatus[]);

export const isEndStatus = (status: unknown): status is EndStatus => END_STATUSES.has(status);

export function stopped(at: StepHeader): Step {
  return worded({ type: 'ending', ...at, status: 'stopped', message: msg`The person interrupted it.` });
}

import type { ModelFailure } from '../../../shared/events/conversation.ts';
import type { RunEvent } from '../../../shared/events/events.ts';

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 60_000;
/** A wait is this share longer or shorter, so that runs which failed together do not come back together. */
const JITTER = 0.25;
/** A server's own wait is taken at its word this many times. After that it is only the least. */
const TRUSTED_WAITS = 2;

/** Tries for one call, where the settings name no number. The first comes to about five minutes. */
export const DEFAULT_ATTEMPTS = { busy: 12, brokenOff: 5, neverReached: 3 };

/** What earlier calls tell of the server. */
export class RetryTracker {
  /** Whether it has answered at all since the run was last taken up. */
  wasReached = false;
  /** Replies that broke off since the last whole one. Each may be billed. */
  brokenOff = 0;

  apply(event: RunEvent): void {
    if (event.type === 'model_error' && event.failure) this.failed(event.failure);
    if (event.type !== 'model_reply' && event.type !== 'run_resumed' && event.type !== 'run_forked') return;
    this.wasReached = event.type === 'model_reply';
    this.brokenOff = 0;
  }

  failed({ kind }: ModelFailure): void {
    this.wasReached ||= kind !== 'network';
    if (kind === 'incomplete_stream') this.brokenOff++;
  }
}

/** How long to wait before the next attempt; null where there is to be none. `before` does not yet hold this failure. */
export function retryDelay(
  failure: ModelFailure,
  attempt: number,
  maxAttempts: number | undefined,
  before = new RetryTracker(),
): number | null {
  if (failure.refused) return 0;
  if (!failure.retryable) return null;
  if (maxAttempts === undefined ? isHopeless(failure, attempt, before) : attempt >= maxAttempts) return null;
  const asked = failure.retryAfterMs;
  if (asked === 0 || (asked !== null && attempt <= TRUSTED_WAITS)) return asked;
  const own = Math.min(FIRST_DELAY_MS * 2 ** (attempt - 1), LONGEST_DELAY_MS);
  return Math.max(asked ?? 0, Math.round(own * (1 + JITTER * (2 * Math.random() - 1))));
}

function isHopeless({ kind }: ModelFailure, attempt: number, { wasReached, brokenOff }: RetryTracker): boolean {
  if (kind === 'network' && !wasReached) return attempt >= DEFAULT_ATTEMPTS.neverReached;
  if (kind === 'incomplete_stream' && brokenOff + 1 >= DEFAULT_ATTEMPTS.brokenOff) return true;
  return attempt >= DEFAULT_ATTEMPTS.busy;
}

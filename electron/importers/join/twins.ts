import { NO_TOKENS, promptTokens } from '../../../shared/events/usage.ts';
import type { Step } from '../contract/steps.ts';
import type { Sighting } from './sighting.ts';

export type Attempt = Step<'model_call' | 'model_error'>;

/** A log stamps a call when its reply comes, and the wire when it is sent. */
const SLACK_MS = { reply: 2000, failure: 30_000 };
const TELLING_START = 120;

export function isAttempt(sighting: Sighting): sighting is Sighting<Attempt> {
  return sighting.step.type === 'model_call' || sighting.step.type === 'model_error';
}

/** What another kind of source would also know of this call. */
export function traitsOf(step: Attempt): string[] {
  if (step.type === 'model_error')
    return step.time
      ? [`failed ${Math.floor(step.time / 60_000)}`, `failed ${Math.floor(step.time / 60_000) + 1}`]
      : ['failed'];
  const traits = [
    step.responseId && `id ${step.responseId}`,
    promptOf(step) !== null && `prompt ${promptOf(step)}`,
  ].filter(Boolean);
  return traits.length > 0 ? (traits as string[]) : [wordsOf(step)];
}

/** Which of the candidates is the same call, as another kind of source saw it. */
export function twinOf(told: Sighting<Attempt>, candidates: Sighting<Attempt>[]): Sighting<Attempt> | undefined {
  const misfit = ({ step }: Sighting<Attempt>): number =>
    Number(step.type === 'model_call' && told.step.type === 'model_call' && sizeOf(step) !== sizeOf(told.step));
  return candidates
    .filter(({ seen, step }) => !(seen & told.seen) && isSameCall(step, told.step))
    .sort((a, b) => misfit(a) - misfit(b) || gapBetween(a.step, told.step) - gapBetween(b.step, told.step))[0];
}

/** An id alone is not enough, since some relays give every reply the same one. */
function isSameCall(a: Attempt, b: Attempt): boolean {
  if (a.type === 'model_error' && b.type === 'model_error') {
    // A log may keep a failure's words and not its status.
    const [first, second] = [a.failure.status, b.failure.status];
    return (!first || !second || first === second) && gapBetween(a, b) <= SLACK_MS.failure;
  }
  if (a.type === 'model_error' || b.type === 'model_error') return false;
  const [first, second] = [promptOf(a), promptOf(b)];
  if (!a.responseId || !b.responseId) {
    // A log may hold the output count from when the reply began.
    const coincide = first !== null && first === second && Boolean(a.time && b.time) && gapBetween(a, b) === 0;
    return coincide || (sizeOf(a) ?? wordsOf(a)) === (sizeOf(b) ?? wordsOf(b));
  }
  const fits = first === null || second === null || first === second || gapBetween(a, b) <= SLACK_MS.reply;
  return a.responseId === b.responseId && fits;
}

function gapBetween(a: Attempt, b: Attempt): number {
  const end = (step: Attempt): number => (step.time ?? 0) + ((step.type === 'model_call' && step.durationMs) || 0);
  return a.time && b.time ? Math.max(0, a.time - end(b), b.time - end(a)) : 0;
}

export function promptOf({ usage }: Pick<Step<'model_call'>, 'usage'>): number | null {
  const { input = null, cacheRead = null, cacheWrite = null } = usage;
  return promptTokens({ ...NO_TOKENS, input, cacheRead, cacheWrite });
}

function sizeOf(call: Step<'model_call'>): string | null {
  const prompt = promptOf(call);
  return prompt === null ? null : `size ${prompt} ${call.usage.output ?? ''}`;
}

function wordsOf({ blocks }: Step<'model_call'>): string {
  const texts = blocks.map((block) => ('text' in block ? block.text : 'json' in block ? block.json : block.arguments));
  return `words ${texts.map((text) => text.slice(0, TELLING_START))}`;
}

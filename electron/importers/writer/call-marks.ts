import type { Step } from '../contract/steps.ts';
import { replyDigest } from '../contract/wire.ts';
import { VIA } from '../join/sighting.ts';
import { promptOf } from '../join/twins.ts';
import type { SessionState } from './session-state.ts';

/** A log stamps a call as it is sent, or as its reply comes. */
const SLACK_MS = 2000;
const SPAN_MS = 5000;

type Counted = Pick<Step<'model_call'>, 'usage' | 'time' | 'durationMs'>;

/** Whether the proxy saw the run, and no log tells of it. */
export function isRecordedOnly({ kinds }: SessionState): boolean {
  return (kinds & (VIA.proxy | VIA.log | VIA.kept)) === VIA.proxy;
}

/** Any other file with a recording's counts and times, such as its export, is a copy and takes nothing from it. */
export function hasMarks({ source, mayBeRecorded = false }: SessionState): boolean {
  return source === 'proxy' || mayBeRecorded;
}

/** What a log and the proxy both know of a call that names no session. */
export function marksOf(call: Step, state: SessionState): string[] {
  const isRecorded = isRecordedOnly(state);
  // A reply that was cut off is a failure to the proxy, and may be a call to the log.
  if (call.type === 'model_error') return countMarks({ time: call.time, usage: call.failure.usage ?? {} }, isRecorded);
  if (call.type !== 'model_call') return [];
  return [...countMarks(call, isRecorded), ...(isRecorded ? replyMarks(call) : (call.sumOf ?? []))];
}

/** Its counts, and when it was under way. A log's call has the span that holds its time, and a recorded one each that it lasted into. */
function countMarks({ usage, time, durationMs }: Counted, isRecorded: boolean): string[] {
  const prompt = promptOf({ usage });
  if (!prompt || !usage.output || !time) return [];
  const [from, to] = isRecorded ? [time - SLACK_MS, time + (durationMs ?? 0) + SLACK_MS] : [time, time];
  const [first, last] = [Math.floor(from / SPAN_MS), Math.floor(to / SPAN_MS)];
  return Array.from({ length: last - first + 1 }, (_, at) => `${prompt} ${usage.output} ${first + at}`);
}

/** A log may add up the counts of side calls. A stored step comes without its blocks, and has its marks already. */
function replyMarks({ purpose = 'turn', blocks = [] }: Step<'model_call'>): string[] {
  const text = blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
  return purpose !== 'turn' && text ? [replyDigest(text)] : [];
}

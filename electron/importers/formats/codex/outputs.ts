import { asObject } from '../../../platform/json.ts';
import type { StepData } from '../../contract/format.ts';
import { objectIn } from '../common/attempt.ts';
import { commandResult, contentText } from '../common/content.ts';
import { fromSeconds } from '../common/figures.ts';

type Result = Omit<StepData['tool_result'], 'call'>;

const HEADER_LINE =
  /^(?:Chunk ID:|Wall time|Exit code:|Process (?:exited|running)|Original token count:|Total output lines:|Script (?:completed|failed|running)).*\n/;
const REFUSED = /^(?:(?:exec command|patch) rejected by user|(?:Wall time.*\n)?aborted by user|aborted$)/;
const FAILED =
  /^(?:apply_patch verification failed|failed (?:to parse|in sandbox)|execution error|\w+ failed:|unsupported call)/;
/** For an envelope that Codex cut short, or that a script put inside a value of its own. */
const FAILED_COMMAND = /(?:"wall_time_seconds":\s*[\d.e+-]+,|"metadata":\s*\{)\s*"exit_code":\s*-?[1-9]/;

/** A tool's output without the envelope that Codex puts round it, whose ids and times differ on every call. */
export function toolOutput(output: unknown): Result {
  const { content, success } = asObject(output);
  const text = contentText(content ?? output);
  const result = fromEnvelope(text) ?? fromHeader(text);
  if (result) return result;
  if (REFUSED.test(text)) return { text, outcome: 'declined' };
  const failed = success === false || FAILED.test(text) || (text.startsWith('{') && FAILED_COMMAND.test(text));
  return { text, outcome: failed ? 'error' : 'ok' };
}

function fromEnvelope(text: string): Result | null {
  if (!text.startsWith('{') || !text.includes('"exit_code"')) return null;
  const { output, metadata, ...rest } = objectIn(text) ?? {};
  const { exit_code: code, duration_seconds: seconds = rest.wall_time_seconds } = asObject(metadata ?? rest);
  if (typeof output !== 'string' || typeof code !== 'number') return null;
  return { ...commandResult(output, code), ...(seconds !== undefined && { durationMs: fromSeconds(seconds) }) };
}

function fromHeader(text: string): Result | null {
  let header = '';
  for (let line = HEADER_LINE.exec(text); line; line = HEADER_LINE.exec(text.slice(header.length))) header += line[0];
  const opening = /^Output:\n?/.exec(text.slice(header.length))?.[0];
  if (!header || !opening) return null;
  const output = text.slice(header.length + opening.length);
  const running = /^(?:Process|Script) running.*\n/m.exec(header)?.[0] ?? '';
  if (!header.startsWith('Script '))
    return commandResult(running + output, Number(/(?:Exit code:|exited with code) (-?\d+)/.exec(header)?.[1] ?? 0));
  const printed = fromScript(output);
  return { text: running + printed.text, outcome: header.includes('Script failed') ? 'error' : printed.outcome };
}

/** A script completes whether or not its commands fail. Each result that it printed has its own exit code. */
function fromScript(output: string): Result {
  if (!output.includes('"exit_code"')) return { text: output, outcome: 'ok' };
  const whole = fromEnvelope(output);
  const parts = whole ? [whole] : output.split(/(?<=\n)/).map((line): Result => fromEnvelope(line) ?? { text: line });
  const failed = parts.some(({ outcome }) => outcome === 'error') || FAILED_COMMAND.test(output);
  return { text: contentText(parts.map(({ text }) => text)), outcome: failed ? 'error' : 'ok' };
}

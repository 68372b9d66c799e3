import { UserError } from '../../../../shared/base/errors.ts';
import { msg } from '../../../../shared/base/messages.ts';
import { asArray, asObject, asText, type JsonObject, jsonText, parseJson } from '../../../platform/json.ts';
import type { DocumentFormat, ReadContext } from '../../contract/format.ts';
import { attempt } from '../common/attempt.ts';
import { contentText, textBlocks } from '../common/content.ts';
import { asNumber, fromSeconds, tokenCount } from '../common/figures.ts';
import { digest } from '../common/keys.ts';
import { endingOf } from './ending.ts';
import { goalIn } from './task.ts';

/** SWE-agent records no exit code, so a failure shows only in what was printed. */
const FAILED =
  /^(?:Your proposed edit has introduced new syntax error|Your bash command contained syntax errors|No replacement was performed|Traceback \(most recent call last\):)/;

export const sweAgent: DocumentFormat = {
  source: 'swe-agent',
  notRecorded: ['request', 'tools', 'timing', 'usage', 'cache'],
  layout: 'document',
  version: 1,
  detect: ({ path, text }) =>
    (/"trajectory"\s*:\s*\[/.test(text) && /"(?:observation|model_stats)"\s*:/.test(text)) ||
    (path.endsWith('.traj') && /"history"\s*:\s*\[/.test(text)),
  read(document, context) {
    const file = asObject(document);
    // With retries, the top level repeats the attempt that was chosen.
    const attempts = asArray(file.attempts).map(asObject);
    for (const attempt of attempts.length > 0 ? attempts : [file]) readAttempt(attempt, context);
  },
};

/** Some versions keep an object as JSON text. */
function decoded(value: unknown): JsonObject {
  return asObject(typeof value === 'string' ? attempt(() => parseJson(value)) : value);
}

function readAttempt(file: JsonObject, context: ReadContext): void {
  if (!Array.isArray(file.trajectory)) {
    throw new UserError(
      msg`It has no "trajectory" list, so it is a demonstration.`,
      msg`Import the .traj file of a run.`,
    );
  }
  const entries = file.trajectory.map(asObject);
  const history = asArray(file.history)
    .map(asObject)
    .filter(({ is_demo: isDemo }) => isDemo !== true);
  const said = (role: string): string => contentText(history.find((message) => message.role === role)?.content);
  const agent = asObject(decoded(file.replay_config).agent);
  const info = asObject(file.info);
  const model = asText(asObject(agent.model).name) || null;
  const [system, prompt, first = {}] = [said('system'), said('user'), entries[0]];

  let key = digest(model, system, prompt, first.response, first.execution_time);
  context.run({
    key,
    goal: goalIn(prompt, asText(asObject(agent.templates).instance_template)),
    model: model ?? undefined,
    workspace: asText(decoded(first.state).working_dir),
    harness: `SWE-agent ${asText(info.swe_agent_version) ?? ''}`.trim(),
    system,
  });
  if (prompt) context.step({ type: 'message', key, text: prompt });
  for (const entry of entries) {
    key = digest(key, entry.response, entry.action);
    readEntry(entry, key, model, context);
  }

  const stats = asObject(info.model_stats);
  const usage = { input: tokenCount(stats.tokens_sent, context), output: tokenCount(stats.tokens_received, context) };
  context.step({ type: 'totals', key, model, usage, reportedUsd: asNumber(stats.instance_cost) || null });
  const calls = asNumber(stats.api_calls) ?? 0;
  if (calls > entries.length) {
    context.warn(msg`The totals cover ${calls} model calls, of which the file keeps ${entries.length} as turns.`);
  }
  const ending = endingOf(info.exit_status);
  if (ending) context.step({ type: 'ending', key, ...ending });
}

function readEntry(entry: JsonObject, key: string, model: string | null, context: ReadContext): void {
  const blocks = textBlocks(contentText(entry.thought ?? entry.response).trim());
  const command = contentText(entry.action).trim();
  const text = contentText(entry.observation);
  if (!command) {
    context.step({ type: 'model_call', key, model, blocks, usage: {} });
    if (text) context.step({ type: 'context', key, label: 'Observation', text });
    return;
  }
  // Every action, the agent's own commands included, is one line for its shell.
  const call = { name: 'bash', arguments: jsonText({ command }) };
  blocks.push({ type: 'tool_call', id: key, ...call });
  context.step({ type: 'model_call', key, model, blocks, usage: {} });
  context.step({ type: 'tool_call', key, ...call });
  const outcome = FAILED.test(text) ? 'error' : 'ok';
  context.step({ type: 'tool_result', key, call: key, text, outcome, durationMs: fromSeconds(entry.execution_time) });
}

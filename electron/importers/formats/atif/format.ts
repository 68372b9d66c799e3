import { basename } from 'node:path';
import { UserError } from '../../../../shared/base/errors.ts';
import { msg, worded } from '../../../../shared/base/messages.ts';
import { asObject, asText } from '../../../platform/json.ts';
import type { DocumentFormat, FileHead, ReadContext, RunFacts, StepData } from '../../contract/format.ts';
import { contentText, textBetween } from '../common/content.ts';
import { isEndStatus } from '../common/endings.ts';
import { asNumber } from '../common/figures.ts';
import { digest } from '../common/keys.ts';
import { toolSchemas } from '../common/tool-schemas.ts';
import { isTrajectory, Links, type Trajectory, trajectoryOf } from './links.ts';
import { finalMetrics, stepUsage } from './metrics.ts';
import { readAgent, systemStep } from './trajectory.ts';

export const atif: DocumentFormat = {
  source: 'atif',
  notRecorded: ['request', 'timing'],
  layout: 'document',
  version: 1,
  // With sorted keys, a long file's version comes after its head.
  detect: ({ text }) =>
    /"schema_version"\s*:\s*"\s*ATIF/i.test(text) ||
    (/"step_id"\s*:/.test(text) && /"source"\s*:\s*"(?:user|agent|system)"/.test(text)),
  order: linkingFilesFirst,
  read(document, context) {
    const values = Array.isArray(document) ? document : [document];
    const listed = values.filter(isTrajectory).map((json) => trajectoryOf(json, '.'));
    if (listed.length === 0) {
      throw new UserError(
        msg`It has no list of "steps", which ATIF 1 requires.`,
        msg`Export it as ATIF 1.8 or earlier.`,
      );
    }
    if (listed.length < values.length) context.warn(msg`An entry without a list of "steps" was skipped.`);
    const links = new Links(context, listed);
    for (const trajectory of links.rootsFirst()) if (links.take(trajectory)) readRun(trajectory, links, context);
  },
};

/** A linked file is read as part of the one that names it, which must therefore come first. */
function linkingFilesFirst({ path, text }: FileHead): string {
  const linked = /"is_copied_context"\s*:\s*true|"parent_session_id"\s*:\s*"/.test(text);
  const linking = /"(?:trajectory_path|continued_trajectory_ref)"\s*:\s*"/.test(text);
  return `${Number(linked)}${Number(!linking)}${String(basename(path).length).padStart(3, '0')}`;
}

function readRun(root: Trajectory, links: Links, context: ReadContext): void {
  const facts = factsOf(root);
  context.run(facts);
  const last = readAgent(root, undefined, links, context);

  const key = digest(last.id, last.steps.length);
  const totals = finalMetrics(root.json);
  if (totals.prompt_tokens || totals.completion_tokens || totals.cost_usd) {
    const model = facts.model ?? null;
    const usage = stepUsage(totals, model, context);
    context.step({ type: 'totals', key, model, usage, reportedUsd: asNumber(totals.cost_usd) });
  }
  const ending = endingOf(last);
  if (ending) context.step({ type: 'ending', key, ...ending });
}

/** ATIF has no field for it. Ours is in `extra`; otherwise a run that was totalled after an answered step has ended. */
function endingOf({ json, steps }: Trajectory): StepData['ending'] | null {
  const { ending } = asObject(json.extra);
  if (ending !== undefined) {
    const { status, message } = asObject(ending);
    return isEndStatus(status) ? { status, message: asText(message) ?? '' } : null;
  }
  const step = steps.at(-1);
  if (!json.final_metrics || json.continued_trajectory_ref || step?.source !== 'agent' || !step.observation)
    return null;
  return worded({ status: 'finished', message: msg`The trajectory ends here, and does not say why.` });
}

function factsOf(root: Trajectory): RunFacts {
  const agent = asObject(root.json.agent);
  const extra = asObject(root.json.extra);
  const prompt = contentText(root.steps.find(({ source }) => source === 'user')?.message);
  return {
    key: root.id,
    // Terminus sends its instructions and the task as one message.
    goal: asText(extra.goal) ?? textBetween(prompt, /^Task Description:\n/m, /\nCurrent terminal state:/),
    model: asText(agent.model_name) || undefined,
    workspace: asText(extra.workspace) ?? asText(asObject(agent.extra).cwd) ?? asText(root.json.project_path),
    harness: [agent.name, agent.version].filter(asText).join(' ') || undefined,
    system: contentText(systemStep(root)?.message) || undefined,
    tools: toolSchemas(agent.tool_definitions),
  };
}

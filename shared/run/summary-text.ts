import { formatCount, formatUsd, plural, preview, table } from '../base/format.ts';
import { cachedShare, type TokenKind } from '../events/usage.ts';
import { describeActivity } from './activity.ts';
import { mayBeTooHigh } from './cost-bound.ts';
import { isAllLogged } from './parents.ts';
import { groupProblems, type ProblemGroup } from './problem-groups.ts';
import type { Loss, RunDigest, RunSummary } from './views.ts';

const PROBLEMS_OF_A_KIND = 3;

export function describeCost(run: RunDigest): string {
  return isAllLogged(run) ? 'in its log' : describeTotal(run.cost, [run]);
}

export function describeTotal(cost: RunDigest['cost'], runs: readonly RunDigest[]): string {
  const simulated = runs.some((run) => run.simulated);
  if (cost.usd === null) return 'unpriced';
  const bound = runs.some(mayBeTooHigh) ? 'about ' : 'at least ';
  return `${cost.complete ? '' : bound}${formatUsd(cost.usd)}${simulated ? ' (simulated)' : ''}`;
}

export function describeTokens({ usage, incompleteUsage }: RunDigest, kind: TokenKind): string {
  if (usage[kind] === null) return 'unknown';
  return `${incompleteUsage.includes(kind) ? 'at least ' : ''}${formatCount(usage[kind])}`;
}

/** The status, with the activity where that says more. */
export function describeStatus({ status, activity }: RunDigest): string {
  const isTelling = activity?.state === 'waiting' || (activity?.state === 'idle' && status !== 'paused');
  return isTelling ? `${status}, ${describeActivity(activity)}` : status;
}

export function describeSummary(run: RunSummary): string {
  const { usage, plan, ending, parent, activity } = run;
  const count = (kind: TokenKind): string => describeTokens(run, kind);
  const share = cachedShare(usage);
  const rows = [
    ['Run', run.id],
    ...(run.title ? [['Title', preview(run.title, 200)]] : []),
    ['Goal', preview(run.goal, 200)],
    ['Status', [`${run.status}.`, ending?.message, ending?.fix].filter(Boolean).join(' ')],
    ...(activity
      ? [['Activity', [describeActivity(activity), preview(activity.detail ?? '', 200)].filter(Boolean).join(': ')]]
      : []),
    ['Model', run.simulated ? `${run.model} (no LLM: its tokens, cache and cost are simulated)` : run.model],
    ...(run.otherModels ?? []).map(({ name, calls }) => ['Also', `${name}, in ${plural(calls, 'call')}`]),
    ...(parent ? [describeParent(run.source, parent)] : []),
    ['Work', `${plural(run.turns, 'turn')}, ${plural(run.toolCalls, 'tool call')}`],
    ...(plan?.total ? [['Plan', `${plan.done} of ${plural(plan.total, 'item')} done`]] : []),
    ['Input', `${count('input')} uncached, ${count('cacheRead')} cache read, ${count('cacheWrite')} cache write`],
    ['Output', count('output')],
    ['Cost', describeCost(run) + (share === null ? '' : `, ${Math.floor(share * 100)}% of input cached`)],
    ...(typeof run.stated?.usd === 'number' ? [['Client’s total', formatUsd(run.stated.usd)]] : []),
    ...(run.incompleteCost ?? []).map(({ message }) => ['Incomplete', message]),
    ...(run.withoutSideCalls ? [['Not counted', 'The client’s side calls and retries, which it does not log']] : []),
    ...(run.memoryDir ? [['Memory', run.memoryDir]] : []),
    ...groupProblems(run.diagnostics)
      .filter(({ kind }) => kind !== 'run_failed' || run.status !== 'failed')
      .flatMap(describeProblems),
  ];
  return table(rows);
}

function describeParent(source: string, { id, turn }: NonNullable<RunDigest['parent']>): string[] {
  return source === 'proxy'
    ? ['Logged as', `${id}, which counts ${plural(turn, 'call')} of these; tokens and cost below are of the rest`]
    : ['Fork of', `${id}, after turn ${turn}; tokens and cost below are its own`];
}

function describeProblems({ kind, problems, lost }: ProblemGroup): string[][] {
  const shown = problems.slice(0, PROBLEMS_OF_A_KIND);
  const lines = shown.map(({ turn, message, fix, lost }, index) => {
    const isNewFix = fix !== shown[index - 1]?.fix;
    // A miss's own message gives its cost.
    const cost = lost && kind !== 'cache_miss' ? ` (${describeLoss(lost)})` : '';
    return `turn ${turn}: ${message}${isNewFix ? ` ${fix}` : ''}${cost}`;
  });
  const more = problems.length - shown.length;
  if (more > 0)
    lines.push(`and ${formatCount(more)} more of this kind${lost ? ` (${describeLoss(lost)} in all)` : ''}`);
  return lines.map((line, index) => [index === 0 ? 'Problem' : '', line]);
}

function describeLoss({ turns, usd }: Loss): string {
  return [usd !== null && formatUsd(usd), turns > 0 && plural(turns, 'turn')].filter(Boolean).join(', ');
}

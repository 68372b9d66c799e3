import { formatCount, formatUsd, plural, preview } from '../base/format.ts';
import { TOKEN_KINDS, TOKEN_LABELS } from '../events/usage.ts';
import { MEMORY_FILE_NAMES, MEMORY_FILES } from '../memory/memory-files.ts';
import { wasUnapproved } from '../run/approval.ts';
import { mayBeTooHigh } from '../run/cost-bound.ts';
import type { RunFileHeader } from '../run/file/run-file.ts';
import { loggedAs } from '../run/parents.ts';
import { replyText } from '../run/projection/rows.ts';
import { answerBefore, type RunReader } from '../run/reader/reader.ts';
import { describeTokens } from '../run/summary-text.ts';
import type { RunDigest, TraceRow } from '../run/views.ts';
import { fenced, inline, quoted, tableRow } from './markdown-text.ts';
import { turnFacts } from './turn-facts.ts';

export function* markdownReport(reader: RunReader, { masked, bookmarks }: RunFileHeader): Generator<string> {
  const run = reader.summary();
  const problems = run.diagnostics.map(({ turn, message, fix }) => `- Turn ${turn}: ${inline(`${message} ${fix}`)}`);
  const blocks = [
    `# ${inline(preview(run.title ?? run.goal, 100))}`,
    facts(run, masked),
    ...['## Goal', quoted(run.goal)],
    ...['## Outcome', ...outcome(reader, run)],
    ...['## Cost', ...cost(run)],
    ...['## Problems', problems.join('\n') || 'None were recorded.'],
    ...(bookmarks.length > 0
      ? ['## Bookmarks', bookmarks.map(({ turn, note }) => `- Turn ${turn}${note && `: ${inline(note)}`}`).join('\n')]
      : []),
    '## Memory files',
    ...MEMORY_FILES.flatMap((file) => [
      `### ${MEMORY_FILE_NAMES[file]}`,
      fenced(reader.memory.textAt(file, run.lastSeq), 'markdown'),
    ]),
    '## Turns',
  ];
  yield `${blocks.join('\n\n')}\n\n`;

  yield `${tableRow(['Turn', 'What happened', ...Object.values(TOKEN_LABELS), 'Cost'])}\n`;
  yield `${tableRow(['--:', '---', '--:', '--:', '--:', '--:', '--:'])}\n`;
  for (const { totals, rows, inherited } of turnFacts(reader)) {
    const actions = inline(rows.flatMap((row) => actionOf(row) ?? []).join(' · '));
    const tokens = TOKEN_KINDS.map((kind) => formatCount(totals.usage[kind]));
    const usd = `${dollars(totals.usd, !totals.incomplete)}${inherited ? ' (inherited)' : ''}`;
    yield `${tableRow([String(totals.turn), actions, ...tokens, usd])}\n`;
  }
}

function facts(run: RunDigest, masked: number): string {
  const lines = [
    `Run: ${inline(run.id)}${relationOf(run)}`,
    `Model: ${inline(run.model)}`,
    `Started: ${new Date(run.startedAt).toISOString().slice(0, 16).replace('T', ' ')} UTC`,
    `Work: ${plural(run.turns, 'turn')}, ${plural(run.toolCalls, 'tool call')}`,
    ...(masked > 0 ? [`Masked on export: ${plural(masked, 'secret')}`] : []),
  ];
  return lines.map((line) => `- ${line}`).join('\n');
}

function relationOf(run: RunDigest): string {
  if (!run.parent) return '';
  const id = inline(run.parent.id);
  return loggedAs(run) ? `, a recording of the session ${id}` : `, forked from ${id} after turn ${run.parent.turn}`;
}

function outcome(reader: RunReader, { ending, plan, lastSeq }: RunDigest): string[] {
  const status = ending
    ? `Status: **${ending.status.replace('_', ' ')}**. ${inline(`${ending.message} ${ending.fix ?? ''}`)}`
    : 'The run had not ended when it was exported.';
  const progress = plan?.total ? ` Plan: ${plan.done} of ${plural(plan.total, 'item')} done.` : '';
  const answer = replyText(answerBefore(reader.log, lastSeq + 1)?.reply.blocks ?? []);
  return [status + progress, ...(answer.trim() ? ['The model’s last reply:', quoted(answer)] : [])];
}

function cost(run: RunDigest): string[] {
  const sentences = [
    `Total: **${mayBeTooHigh(run) && run.cost.usd !== null ? `about ${dollars(run.cost.usd)}` : dollars(run.cost.usd, run.cost.complete)}**.`,
    run.simulated && 'No LLM was called: tokens, cache and cost are simulated.',
    run.parent && `Inherited turns are not included; they cost ${dollars(run.parent.usd)}.`,
    (run.cacheSavedUsd ?? 0) > 0 && `The cache saved ${dollars(run.cacheSavedUsd)}.`,
    run.lostToMissesUsd && `Cache misses lost ${dollars(run.lostToMissesUsd)}.`,
    run.recitationUsd && `Recitation cost an estimated ${dollars(run.recitationUsd)}.`,
  ];
  const counts = TOKEN_KINDS.map((kind) => [TOKEN_LABELS[kind], describeTokens(run, kind)]);
  const rows = [['Kind', 'Tokens'], ['---', '--:'], ...counts];
  return [sentences.filter(Boolean).join(' '), rows.map(tableRow).join('\n')];
}

function dollars(usd: number | null, complete = true): string {
  return `${usd === null || complete ? '' : 'at least '}${inline(formatUsd(usd))}`;
}

function actionOf(row: TraceRow): string | null {
  switch (row.kind) {
    case 'tool': {
      const outcome = row.result?.outcome ?? (wasUnapproved(row) ? 'not run' : 'no result');
      return `${row.name} ${preview(row.subject, 60)}${outcome === 'ok' ? '' : ` (${outcome})`}`;
    }
    case 'model':
      if (row.outcome?.ok === false) return `model error: ${preview(row.outcome.message, 80)}`;
      return row.outcome?.text && row.outcome.stop !== 'tool_calls' ? `“${preview(row.outcome.text, 80)}”` : null;
    case 'message':
      return `the person wrote “${preview(row.preview, 80)}”`;
    case 'edit':
      return `the person edited ${row.name ?? MEMORY_FILE_NAMES[row.file]}`;
    case 'clearing':
      return `cleared ${plural(row.results, 'result')}`;
    case 'compaction':
      return 'compacted the context';
    case 'fork':
      return 'forked';
    case 'rollback':
      return `rolled back to turn ${row.toTurn}`;
    default:
      return null;
  }
}

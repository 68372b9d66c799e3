import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { exportRun } from '../../../../electron/export/writers.ts';
import type { Protocol } from '../../../../shared/events/models.ts';
import type { ExportFormatId } from '../../../../shared/export/formats.ts';
import { eventDetail, memoryAt, recordedRequest } from '../../../../shared/run/projection/queries.ts';
import type { RunReader } from '../../../../shared/run/reader/reader.ts';
import { tempFolder } from '../../../support/folders.ts';
import { call, calling, DONE_PLAN, documents, finding, type Harness, harness, read } from '../../../support/harness.ts';
import { importRunFile } from '../../../support/run-files.ts';
import { openStore } from '../store/events.ts';

export const FIXTURE = join(import.meta.dirname, '../../../fixtures/version-1.run.jsonl');
export const NO_RULE = { two_action_rule: { enabled: false } };

/** A run with a retry, a person's edit, a failed call, a written file and a clearing. */
export async function runToExport(protocol: Protocol = 'anthropic', tokens = 1500) {
  const edit = async () => {
    await h.engine.editMemory(h.id, { file: 'plan', base: DONE_PLAN, text: `${DONE_PLAN}- [x] 看第二份 😀\n` });
    return calling(finding('doc-1.md'), read('missing.md'));
  };
  const h: Harness = await harness({
    protocol,
    files: documents(6, tokens),
    policies: { ...NO_RULE, clearing: { mode: 'threshold', threshold_tokens: 1500 + tokens * 3, keep_tool_uses: 1 } },
    script: [
      calling(read('doc-1.md')),
      { status: 429, headers: { 'retry-after': '0' } },
      edit,
      ...[2, 3, 4, 5, 6].map((n) => calling(read(`doc-${n}.md`))),
      calling(call('write_file', { path: 'report.md', content: '# Report\n\nSix logs.\n' })),
    ],
  });
  await h.finish();
  return h;
}

export async function exported(h: Harness, format: ExportFormatId = 'run', mask = true, id = h.id) {
  let whole = '';
  for await (const text of (await exportRun(h.engine.host, { id, format, mask })).text) whole += text;
  return whole;
}

export const fileOf = (content: string | Uint8Array) => join(tempFolder({ 'a.run.jsonl': content }), 'a.run.jsonl');

export async function importedAfresh(content: string | Uint8Array) {
  return (await importRunFile(openStore().store, fileOf(content))).run;
}

/** A run file with its lines changed and its count and checksum put right, as another program might write it. */
export function rewritten(file: string, change: (lines: any[]) => unknown) {
  const lines = file
    .trim()
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  change(lines);
  lines[0].events = lines.length - 1;
  const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  return `${text}${JSON.stringify({ sha256: createHash('sha256').update(text).digest('hex') })}\n`;
}

/** All that can be read of a run, but for its having been imported. */
export function everythingOf(run: RunReader) {
  const summary = run.summary();
  const events = [...run.log.read()];
  return {
    summary: { ...summary, imported: null },
    setup: run.setup(),
    events,
    details: events.map(({ seq }) => eventDetail(run, seq)),
    requests: run.log.ofType('model_request').map(({ turn, seq }) => recordedRequest(run, turn, seq)),
    rows: run.views.rows(0, summary.rowCount),
    turns: run.views.turns(0),
    memory: Array.from({ length: summary.turns + 1 }, (_, turn) => memoryAt(run, turn)),
  };
}

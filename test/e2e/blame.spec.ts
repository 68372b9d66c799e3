import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { Store } from '../../electron/store/store.ts';
import { type App, expect, test } from '../support/app.ts';
import { accessibilityFaults } from '../support/axe.ts';
import { importRunFile } from '../support/run-files.ts';
import { calls, scriptedRun } from '../support/scripted-run.ts';

const PLAN = '# Plan\n\n## Goal\nPrice the ferry.\n\n- [ ] Read the offer\n- [ ] Add it up\n';
const tick = (item: string) =>
  calls('edit_file', { path: 'task_plan.md', old_text: `- [ ] ${item}`, new_text: `- [x] ${item}` });

/** Seven turns: a read, a finding, a tick, a failed read during which the person edits, a read, a tick, the end. */
function ferryRun(app: App, policies?: object) {
  writeFileSync(join(app.workspace, 'offer.md'), 'The hull costs 40.\n');
  const steps = [
    calls('read_file', { path: 'offer.md' }),
    calls('record_finding', { text: 'The hull costs "400"', source: 'offer.md' }),
    tick('Read the offer'),
    (memory: string) => {
      appendFileSync(join(memory, 'task_plan.md'), '\nLeave out the <b>pier</b>.\n');
      return calls('read_file', { path: 'pier.md' });
    },
    calls('read_file', { path: 'offer.md' }),
    tick('Add it up'),
  ];
  return scriptedRun(app, PLAN, steps, policies);
}

const paneOf = (page: Page, file: string) => page.getByRole('region', { name: file });
const lineWith = (pane: Locator, text: string) => pane.locator('.view-line:visible').filter({ hasText: text });
const showBlame = (pane: Locator) => pane.getByRole('button', { name: /^Blame/ }).click();
const topOf = async (element: Locator) => Math.round((await element.boundingBox())?.y ?? Number.NaN);
/** The editor replaces its lines as it redraws, so one measurement can find none. */
const expectLevel = (mark: Locator, line: Locator) =>
  expect.poll(async () => (await topOf(mark)) - (await topOf(line))).toBe(0);

test('the gutter names each line’s author, and a click goes to the call or edit that wrote it', async ({
  app,
  page,
}) => {
  const run = await ferryRun(app);
  await app.open(page, `&run=${run.id}`);
  const [plan, findings] = [paneOf(page, 'task_plan.md'), paneOf(page, 'findings.md')];
  const inspector = page.getByRole('region', { name: 'Inspector' });
  await showBlame(plan);
  await expect(plan.getByRole('button', { name: 'Line 4: adopted, start' })).toBeVisible();
  const ticked = plan.getByRole('button', { name: 'Line 7: agent, turn 6, edit_file' });
  await expectLevel(ticked, lineWith(plan, 'Add it up'));

  await plan.getByRole('button', { name: 'Line 9: you, turn 4' }).click();
  await expect(inspector.getByRole('heading', { name: 'You edited task_plan.md' })).toBeVisible();
  await expect(plan.getByRole('button', { name: 'Line 7: adopted, start' })).toBeVisible();
  await expect(plan.getByRole('complementary')).toContainText('Leave out the <b>pier</b>.');

  await showBlame(findings);
  await findings.getByRole('button', { name: 'Line 3: agent, turn 2, record_finding' }).click();
  await expect(page).toHaveURL(/turn=2&seq=\d+/);
  await expect(inspector.getByRole('heading', { name: 'record_finding' })).toBeVisible();
  // The question stays with the turn that was selected before the click.
  await expect(findings.getByLabel('In the context at turn')).toHaveValue('4');
  await expect(findings.getByRole('status')).toHaveText('Yes, in its own record_finding call of turn 2.');
  expect(await accessibilityFaults(page)).toEqual([]);

  await showBlame(findings);
  await expect(findings.getByRole('button', { name: /^Line / })).toHaveCount(0);
});

test('the gutter keeps to its lines under unsaved typing', async ({ app, page }) => {
  const run = await ferryRun(app);
  await app.open(page, `&run=${run.id}`);
  const plan = paneOf(page, 'task_plan.md');
  await showBlame(plan);
  await lineWith(plan, 'Price the ferry').click();
  await page.keyboard.press('End');
  await page.keyboard.type('\nBy Friday.');
  await expect(plan.getByRole('button', { name: 'Line 8: agent, turn 6, edit_file' })).toBeVisible();
  await expect(plan.getByRole('button', { name: /^Line 5:/ })).toHaveCount(0);
  await page.keyboard.press('ControlOrMeta+s');
  await expect(plan.getByRole('button', { name: 'Line 5: you, turn 7' })).toBeVisible();
});

test('says whether a line was in the context at any turn, and what removed it', async ({ app, page }) => {
  const run = await ferryRun(app, { recitation_hook: { inject_position: 'system' } });
  await app.open(page, `&run=${run.id}&turn=4`);
  const plan = paneOf(page, 'task_plan.md');
  const [asked, answer] = [plan.getByLabel('In the context at turn'), plan.getByRole('status')];
  await showBlame(plan);
  await expect(plan.getByRole('button', { name: /^Line 9:/ })).toBeVisible();
  await lineWith(plan, 'Leave out').click();
  await expect(answer).toHaveText('No. It was written after that request.');
  await asked.fill('5');
  await expect(answer).toHaveText('Yes, in the recitation of turn 5.');
  await asked.fill('99');
  await expect(answer).toHaveText('Give a turn from 1 to 7.');

  await asked.fill('5');
  await answer.getByRole('button', { name: 'the recitation of turn 5' }).click();
  await expect(page).toHaveURL(/turn=5&seq=\d+/);
  await expect(page.getByRole('region', { name: 'Inspector' })).toContainText('Exact text');
});

test('a line that left the context names its last turn', async ({ app, page }) => {
  const steps = [calls('write_file', { path: 'task_plan.md', content: '# Plan\n- [x] Another way\n' })];
  const run = await scriptedRun(app, PLAN, steps, { recitation_hook: { inject_position: 'system' } });
  await app.open(page, `&run=${run.id}&turn=0`);
  const plan = paneOf(page, 'task_plan.md');
  await showBlame(plan);
  await plan.getByRole('button', { name: /^Line 7:/ }).click();
  await plan.getByLabel('In the context at turn').fill('2');
  await expect(plan.getByRole('status')).toHaveText('No. Last there at turn 1, then removed by a newer recitation.');
});

test('diffs any two versions of a file, and restores one as an edit', async ({ app, page }) => {
  const run = await ferryRun(app);
  await app.open(page, `&run=${run.id}`);
  await page.getByRole('button', { name: 'History of task_plan.md' }).click();
  const dialog = page.getByRole('dialog', { name: 'History of task_plan.md' });
  const added = dialog.locator('.diff-added .diff-text');
  await expect(dialog.getByRole('listitem')).toHaveCount(4);
  await expect(added).toHaveText(['- [x] Add it up']);
  await expect(dialog.getByRole('button', { name: 'Restore version 4' })).toBeDisabled();

  await dialog.getByRole('radio', { name: 'From version 1' }).check();
  await dialog.getByRole('radio', { name: 'To version 3' }).check();
  await expect(added).toHaveText(['- [x] Read the offer', '', 'Leave out the <b>pier</b>.']);
  expect(await accessibilityFaults(page)).toEqual([]);

  await dialog.getByRole('button', { name: /^1 adopted/ }).click();
  await dialog.getByRole('button', { name: 'Restore version 1' }).click();
  await expect(lineWith(paneOf(page, 'task_plan.md'), '[ ] Add it up')).toBeVisible();
  expect(readFileSync(join(run.memoryDir, 'task_plan.md'), 'utf8')).toBe(PLAN);
  await page.getByRole('button', { name: 'History of task_plan.md' }).click();
  await expect(dialog.getByRole('listitem').first()).toContainText('5 you · turn 7');
});

test('an imported run has blame and history, but nothing to restore', async ({ app, page }) => {
  const run = await ferryRun(app);
  const file = join(app.workspace, 'run.throughline');
  expect(await app.cli(['export', run.id, '--format', 'run', '--out', file])).toMatchObject({ code: 0 });
  await app.api('DELETE', `/api/runs/${run.id}`);
  const store = new Store(app.home);
  await importRunFile(store, file);
  const [imported] = store.digests();
  store.close();
  await app.open(page, `&run=${imported?.id}`);
  await showBlame(paneOf(page, 'task_plan.md'));
  await expect(page.getByRole('button', { name: 'Line 9: you, turn 4' })).toBeVisible();
  await page.getByRole('button', { name: 'History of task_plan.md' }).click();
  await expect(page.getByRole('dialog')).toContainText('its files cannot be changed');
  await expect(page.getByRole('button', { name: /^Restore/ })).toHaveCount(0);
});

test('the Reboot Test follows the turn, and reveals the line behind an answer', async ({ app, page }) => {
  const run = await ferryRun(app);
  await app.open(page, `&run=${run.id}&turn=0`);
  await page.getByRole('tab', { name: 'Reboot' }).click();
  const panel = page.getByRole('region', { name: 'Reboot Test' });
  const answerTo = (question: string) => panel.getByRole('listitem').filter({ hasText: question });
  await expect(panel).toContainText('3 of 5 answered');
  await expect(answerTo('What went wrong?')).toContainText('Missing');

  await app.open(page, `&run=${run.id}&turn=3&tab=reboot`);
  await expect(answerTo('What went wrong?')).toContainText('No error is recorded.');
  await expect(answerTo('What comes next?')).toContainText('Add it up');
  await page.keyboard.press('j');
  await expect(answerTo('What went wrong?')).toContainText('Turn 4: read_file pier.md');

  await answerTo('What went wrong?')
    .getByRole('button', { name: /^progress\.md:\d+$/ })
    .click();
  const progress = paneOf(page, 'progress.md');
  const highlight = progress.locator('.memory-revealed').first();
  await expectLevel(highlight, lineWith(progress, 'Turn 4: read_file'));
  expect(await accessibilityFaults(page)).toEqual([]);
});

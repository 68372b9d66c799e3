import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '../support/app.ts';
import { accessibilityFaults } from '../support/axe.ts';
import { GrowingSession, HAIKU, prose } from '../support/growing-session.ts';

test('find where a session’s money and time went, in the window, the terminal and an exported page', async ({
  app,
  page,
}) => {
  const cart = prose('cart', 7000);
  const session = new GrowingSession().prompt('Fix the cart').read('cart.ts', cart);
  session.tool('Bash', { command: 'npm test' }, 'ok', { seconds: 90 }).read('cart.ts', cart);
  session.message = { model: HAIKU };
  writeFileSync(join(app.workspace, 'one.jsonl'), String(session.loseCache().answer()));
  await app.cli(['import', 'one.jsonl']);
  const [{ id, cost }] = await app.api('GET', '/api/runs');
  const rowsOf = (name: string) => page.getByRole('table', { name, exact: true }).locator('tbody tr');

  await app.open(page, `&run=${id}`);
  await page.getByRole('button', { name: `+ ${HAIKU} in 1 call` }).click();
  await expect(rowsOf('Groups')).toHaveCount(2);
  await page.getByRole('radio', { name: 'File' }).click();
  await rowsOf('Groups').filter({ hasText: 'cart.ts' }).click();
  await expect(rowsOf('Items')).toHaveCount(4);
  await page.getByRole('table', { name: 'Items' }).getByRole('button', { name: 'Turn' }).click();
  await expect(rowsOf('Items').last().getByRole('cell').first()).toHaveText('3');
  expect(await accessibilityFaults(page)).toEqual([]);

  await rowsOf('Items').last().click();
  await expect(page.getByRole('listbox', { name: 'Trace' }).getByRole('option', { selected: true })).toContainText(
    'cart.ts',
  );
  await expect(page).toHaveURL(/turn=3/);
  await page.goBack();
  await expect(rowsOf('Items')).toHaveCount(4);
  await expect(page.getByRole('columnheader', { name: 'Turn' })).toHaveAttribute('aria-sort', 'ascending');

  await page.getByRole('button', { name: /^Waste/ }).click();
  await page.getByRole('button', { name: /^Files read again unchanged.*Fix: / }).click();
  await expect(rowsOf('Files read again unchanged')).toContainText(['Read cart.ts']);

  const printed = JSON.parse((await app.cli(['profile', id, '--json'])).stdout);
  expect(printed.items.reduce((sum: number, { usd }: { usd: number }) => sum + usd, 0)).toBeCloseTo(cost.usd, 9);

  await app.cli(['export', id, '--out', 'run.html']);
  await page.goto(pathToFileURL(join(app.workspace, 'run.html')).href);
  await page.getByRole('button', { name: 'Profile', exact: true }).click();
  await page.getByRole('button', { name: /^Time 1 min 36 s/ }).click();
  await expect(rowsOf('Slowest calls').first()).toContainText('Bash npm test');
  await page.locator('.profile-bar', { hasText: 'Bash' }).hover();
  await page.mouse.down();
  const { x, y, width } = (await page.locator('.profile-plot').boundingBox())!;
  await page.mouse.move(x + width * 0.7, y + 8, { steps: 3 });
  await page.mouse.up();
  await expect(page.locator('.profile-bar')).toHaveText(['Bash']);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.locator('.profile-bar').click();
  await expect(page.getByRole('listbox', { name: 'Trace' }).getByRole('option', { selected: true })).toContainText(
    'npm test',
  );
});

test('a profile of the first turns says so, and gives way to the whole', async ({ app, page }) => {
  const session = new GrowingSession().prompt('Fix the cart').read('cart.ts', prose('cart', 700)).answer();
  writeFileSync(join(app.workspace, 'one.jsonl'), String(session));
  await app.cli(['import', 'one.jsonl']);
  const [{ id }] = await app.api('GET', '/api/runs');
  // A real pass would be over before the page could be looked at.
  const whole = await app.api('GET', `/api/runs/${id}/profile`);
  await page.route('**/profile', (route) =>
    route.fulfill({ json: { ...whole, usd: 0.5, turnsRead: 1, isBehind: true } }),
  );
  await app.open(page, `&run=${id}`);
  await page.locator('.pane-switch [value="profile"]').click();
  const profile = page.getByRole('region', { name: 'Profile' });
  await expect(profile).toContainText('These figures are for the first 1 of 2 turns.');
  await expect(profile.getByRole('button', { name: /^Cost ≥ \$0\.5/ })).toBeVisible();

  await page.unroute('**/profile');
  await expect(profile).not.toContainText('These figures are for');
  await expect(profile).not.toContainText('$0.5');
});

import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from '@playwright/test';
import { Store } from '../../electron/store/store.ts';
import { formatCount, table } from '../../shared/base/format.ts';
import { App } from '../support/app.ts';
import { launchOptions, viewport } from '../support/browser.ts';
import { clientHomes } from '../support/client-homes.ts';
import { GrowingSession, prose } from '../support/growing-session.ts';
import { writeLogWithRequests } from './archive.ts';
import { allMet } from './measure.ts';
import { longRun } from './window/long-run.ts';

/** Each turn is four events. */
const TURNS = 25_300;
const EVENTS = 100_000;
/** About as many events, where the log holds its requests. */
const REQUESTS_MEGABYTES = 257;
const TARGET_MS = 1000;
const DRAWN = '[aria-label="Items"] td & [aria-label="Groups"] td & .profile-box';

/** Reads, searches and edits among 500 files, with a prompt every 20 turns and a compaction every 200. */
function longSession(): GrowingSession {
  const session = new GrowingSession();
  for (let turn = 0; turn < TURNS; turn++) {
    if (turn % 20 === 0) session.wait(120).prompt(`Mend part ${turn}`);
    if (turn % 200 === 199) session.compact();
    const file = `src/part-${turn % 500}.ts`;
    if (turn % 20 === 19) session.answer();
    else if (turn % 3 === 0) session.read(file, prose(`${file} ${turn % 100 === 0 ? '' : turn}`, 420));
    else if (turn % 3 === 1) session.tool('Bash', { command: `grep -rn total${turn} src` }, prose(`${turn}`, 140));
    else session.tool('Edit', { file_path: file, old_string: `a${turn}`, new_string: `b${turn}` });
  }
  return session;
}

/** From the last click until something that matches each part of `shown` is painted. */
function sinceClick(page: Page, shown: string): Promise<number> {
  return page.evaluate(`(async () => {
    do await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    while (!${JSON.stringify(shown.split(' & '))}.every((selector) => document.querySelector(selector)));
    return performance.now() - performance.getEntriesByName('clicked').at(-1).startTime;
  })()`);
}

async function timed(page: Page, clicked: string, shown: string): Promise<number> {
  await page.locator(clicked).evaluate((button: HTMLElement) => {
    performance.mark('clicked');
    button.click();
  });
  return sinceClick(page, shown);
}

async function until(holds: () => Promise<unknown>): Promise<void> {
  while (!(await holds())) await sleep(20);
}

/** Each case opens a long run in Chromium the moment that it is there, and clicks Profile as soon as that is shown. */
export async function benchProfile() {
  const clients = mkdtempSync(join(tmpdir(), 'throughline-bench-'));
  const [app, closed] = [new App({ ...clientHomes(clients), CLAUDE_CONFIG_DIR: clients }), new App({})];
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(120_000);
    const rows: { name: string; drawn: number; whole?: number }[] = [];
    const openProfile = async (name: string, from: App, id: string) => {
      await from.open(page, `&run=${id}`);
      const drawn = await timed(page, '.pane-switch [value="profile"]', DRAWN);
      const isBehind = await page.locator('.profile[aria-busy="true"]').isVisible();
      rows.push({ name, drawn, whole: isBehind ? await sinceClick(page, '.profile:not([aria-busy])') : drawn });
    };
    const click = async (name: string, clicked: string, shown: string) =>
      rows.push({ name, drawn: await timed(page, clicked, shown) });
    const newest = async (from: App) => (await from.api('GET', '/api/runs'))[0];

    const session = longSession();
    const log = String(session);
    const folder = join(clients, 'projects', 'shop');
    const file = join(folder, 'one.jsonl');
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, log);
    await app.start();
    const job = await app.api('POST', '/api/imports', { paths: [file] });
    await until(async () => {
      const { result, problem } = await app.api('GET', `/api/imports/${job.id}`);
      if (problem) throw new Error(problem.message);
      return result;
    });
    const { id, lastSeq } = await newest(app);
    await openProfile('just imported', app, id);
    await click('  group by file', '[role="radio"]:text-is("File")', '.profile-table [title^="src/part"]');
    await click('  timeline', '.profile-card:last-child', '.profile-bar');
    await click('  changes', '.pane-switch [value="changes"]', '.changes [title*="src/part"]');

    await app.restart();
    await openProfile('after a restart', app, id);
    await click('  group by file', '[role="radio"]:text-is("File")', '.profile-table [title^="src/part"]');
    await click('  changes', '.pane-switch [value="changes"]', '.changes [title*="src/part"]');

    await app.api('PUT', '/api/following', { allowed: true });
    appendFileSync(
      file,
      String(session.prompt('And the rest').read('src/rest.ts', prose('rest', 420))).slice(log.length),
    );
    await until(async () => (await newest(app)).lastSeq > lastSeq);
    await openProfile('followed, just after a new prompt', app, id);
    await app.api('PUT', '/api/following', { allowed: false });

    const store = new Store(app.home);
    const own = longRun(store, 'survey', app.workspace);
    for (let events = 500; events <= EVENTS; events += 500) own.growTo(events);
    own.end();
    store.close();
    await openProfile('just run, by a simulated model', app, own.id);

    writeFileSync(join(closed.workspace, 'one.jsonl'), log);
    await closed.cli(['import', 'one.jsonl']);
    await closed.start();
    await openProfile('imported with the app closed, at its start', closed, id);

    if (process.argv.includes('--full')) {
      await closed.api('DELETE', `/api/runs/${id}`);
      await closed.server.stop('SIGTERM');
      writeLogWithRequests(join(closed.workspace, 'one.jsonl'), REQUESTS_MEGABYTES);
      await closed.cli(['import', 'one.jsonl']);
      await closed.start();
      await openProfile('  the same, where the log holds its requests', closed, (await newest(closed)).id);
    }

    const shown = rows.map(({ name, drawn, whole }) => [name, drawn.toFixed(0), whole?.toFixed(0) ?? '']);
    console.log(table([[`PROFILE OF ${formatCount(lastSeq)} EVENTS`, 'DRAWN, MS', 'WITH EVERY TURN'], ...shown]));
    return allMet(rows.map(({ name, drawn }) => drawn > TARGET_MS && `${name.trim()}, within ${TARGET_MS} ms`));
  } finally {
    await browser.close();
    await Promise.all([app.dispose(), closed.dispose()]);
    rmSync(clients, { recursive: true, force: true, maxRetries: 5 });
  }
}

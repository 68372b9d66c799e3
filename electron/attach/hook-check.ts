import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HookCheck } from '../../shared/api/attach.ts';
import type { SessionSource } from '../../shared/api/following.ts';
import { UserError } from '../../shared/base/errors.ts';
import { msg, type WithMessages, worded } from '../../shared/base/messages.ts';
import { SOURCE_NAMES } from '../../shared/events/sources.ts';
import { AttachedLogs, LAUNCH_VARIABLE } from '../platform/attached-sessions.ts';
import type { Env } from '../platform/data-folder.ts';
import { clientFiles } from './client-files.ts';
import { CLIENTS, type ClientCommand, requireClient, startPiped } from './clients.ts';
import { askCodex, lacksEvents } from './codex-server.ts';
import { HOW_TO_TRUST, planConnection } from './connection.ts';
import { shellLine } from './own-command.ts';
import { isOwnHook, ownHooksIn } from './own-hooks.ts';
import { readJson, readSettings, tomlValue } from './settings-text.ts';

type Outcome = WithMessages<Omit<HookCheck, 'client'>>;

/** Whether a client that is connected to this data folder really runs the hook. No model is called. */
export async function checkHook(client: SessionSource, home: string, env: Env): Promise<HookCheck> {
  const outcome = await judge(client, home, env).catch((error): Outcome => {
    if (!(error instanceof UserError)) throw error;
    return { status: 'fault', message: error.words, fix: error.advice };
  });
  return worded({ client, ...outcome });
}

async function judge(client: SessionSource, home: string, env: Env): Promise<Outcome> {
  const name = SOURCE_NAMES[client];
  const path = clientFiles(client, env).hooks;
  const connect = msg`Run "throughline connect ${client}".`;
  // The settings of a client that was never connected are no concern of ours, even where they do not parse.
  const settings = readSettings(path).text.includes('throughline') ? readJson(path) : {};
  const [hook] = ownHooksIn(settings);
  if (!hook) return { status: 'skipped', message: msg`${name} is not connected.`, fix: connect };
  if (hook.command.includes('--attach') && !`${hook.command} `.includes(`${shellLine(['--attach', home])} `))
    return { status: 'skipped', message: msg`${name} is connected to another data folder.`, fix: connect };
  if (settings.disableAllHooks === true)
    throw new UserError(msg`disableAllHooks in ${path} turns every hook off.`, msg`Remove that setting.`);

  const version = await requireClient(client, env);
  const hasFired = await fires(client, env);
  const { changes } = await planConnection({ client, home, env, undo: false });
  if (hasFired) {
    const fix = changes.length > 0 ? msg`Its entries are not those that Throughline would write now. ${connect}` : null;
    return { status: 'ok', message: msg`${name} ${version} was started, and ran the hook.`, fix };
  }
  throw new UserError(
    msg`${name} ${version} was started, and the hook did not fire.`,
    changes.length > 0
      ? msg`Throughline or Node may have moved. ${connect}`
      : msg`A policy or a setting of the client may turn hooks off. Enter /hooks in it to see.`,
  );
}

/** In an empty folder, so that no project's hooks run, and with a data folder of its own, so that no run appears. */
async function fires(client: SessionSource, given: Env): Promise<boolean> {
  const cwd = mkdtempSync(join(tmpdir(), 'throughline-check-'));
  try {
    const env = { ...given, THROUGHLINE_HOME: cwd, [LAUNCH_VARIABLE]: 'check' };
    const call = { program: CLIENTS[client].program, args: [], cwd, env };
    await (client === 'codex' ? startCodex(call) : runToEnd({ ...call, args: ['--init-only'] }));
    return new AttachedLogs(cwd).all().length > 0;
  } finally {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Codex runs no hook before it has a prompt, so it is given one, and a provider on this machine that refuses it. */
async function startCodex(call: ClientCommand): Promise<void> {
  const own = (await askCodex(call)).hooks.filter(({ command }) => isOwnHook(command));
  const written = ownHooksIn(readJson(clientFiles('codex', call.env).hooks));
  if (own.length > 0 && own.length < written.length) throw lacksEvents();
  if (own.some(({ enabled, trustStatus }) => !enabled || !['trusted', 'managed'].includes(trustStatus)))
    throw new UserError(msg`Codex skips the hook, which is not trusted or is turned off.`, HOW_TO_TRUST);

  const provider = createServer((_, response) => response.writeHead(400).end('{}')).listen(0, '127.0.0.1');
  try {
    await once(provider, 'listening');
    const base_url = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`;
    const entry = tomlValue({ name: 'check', base_url, request_max_retries: 0, stream_max_retries: 0 });
    const options = ['-c', 'model_provider="throughline_check"', '-c', `model_providers.throughline_check=${entry}`];
    const args = ['exec', '--ephemeral', '--skip-git-repo-check', '--sandbox', 'read-only', ...options, 'Say nothing.'];
    await runToEnd({ ...call, args, env: { ...call.env, NO_PROXY: '127.0.0.1', no_proxy: '127.0.0.1' } });
  } finally {
    provider.close().closeAllConnections();
  }
}

async function runToEnd(call: ClientCommand): Promise<void> {
  const child = startPiped(call);
  child.stdin.end();
  child.stdout.resume();
  child.stderr.resume();
  await once(child, 'exit');
}

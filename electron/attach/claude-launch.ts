import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { UserError } from '../../shared/base/errors.ts';
import { msg } from '../../shared/base/messages.ts';
import { hookSettings } from '../hook/client-hooks.ts';
import { asObject, asText, type JsonObject } from '../platform/json.ts';
import { hasOption, optionValues, withLastOptions } from './arguments.ts';
import { clientFiles } from './client-files.ts';
import type { ClientCommand, ClientLaunch, LaunchMeans } from './clients.ts';
import { hookCommand, mcpServer, SERVER_NAME } from './own-command.ts';
import { ownHooksIn } from './own-hooks.ts';
import { jsonSettings, readJson } from './settings-text.ts';

const OTHER_PROVIDERS = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY'];
/** A permission rule such as `Read(/secrets)`, whose path starts from the folder of its settings file. */
const ANCHORED_RULE = /"\w+\(\/[^/]/;

/**
 * The hooks come as a plugin, since Claude Code takes any number of those, and only the last `--settings`. A hook of
 * ours that the settings hold already does its event's work, and learns of the launch from the environment.
 */
export async function claudeLaunch(call: ClientCommand, means: LaunchMeans): Promise<ClientLaunch> {
  const layers = settingsLayers(call);
  requireHooksOn(call, layers);
  const present = layers.flatMap(ownHooksIn);
  const events = present.map(({ event }) => (event === 'PostToolUse' ? 'PostToolBatch' : event));
  const wanted = hookSettings('claude-code', hookCommand(means.home, call.env, present[0]?.command));
  const hooks = Object.fromEntries(Object.entries(wanted).filter(([event]) => !events.includes(event)));

  const plugin = join(means.scratch, 'plugin');
  writeJson(join(plugin, '.claude-plugin', 'plugin.json'), { name: 'throughline' });
  writeJson(join(plugin, 'hooks', 'hooks.json'), { hooks });
  const mcpServers = { [SERVER_NAME]: mcpServer(means.home, call.env, ownServer(call)) };
  const servers = writeJson(join(means.scratch, 'mcp.json'), { mcpServers });
  // First, so that a subcommand is not given them; with "=", so that a prompt is not taken for one more file.
  const args = [`--plugin-dir=${plugin}`, `--mcp-config=${servers}`, ...call.args];
  return means.proxyTo ? recorded({ ...call, args }, layers, means.proxyTo, means.scratch) : { args, env: {} };
}

/** The settings that this launch will load, the weakest first. */
function settingsLayers(call: ClientCommand): JsonObject[] {
  const files = {
    user: clientFiles('claude-code', call.env).hooks,
    project: join(call.cwd, '.claude', 'settings.json'),
    local: join(call.cwd, '.claude', 'settings.local.json'),
  };
  const sources = optionValues(call.args, ['--setting-sources']).at(-1);
  const loaded = Object.entries(files).filter(([source]) => sources?.includes(source) ?? true);
  return [...loaded.map(([, path]) => readJson(path)), givenSettings(call)];
}

function givenSettings({ args, cwd }: ClientCommand): JsonObject {
  const given = optionValues(args, ['--settings']).at(-1);
  return given === undefined ? {} : fileOrJson(given, '--settings', cwd);
}

function fileOrJson(given: string, option: string, cwd: string): JsonObject {
  if (given.trimStart().startsWith('{')) return jsonSettings(given, `The value of ${option}`);
  const path = resolve(cwd, given);
  if (!existsSync(path))
    throw new UserError(msg`${option} names ${path}, which does not exist.`, msg`Correct the path.`);
  return readJson(path);
}

function requireHooksOn({ args }: ClientCommand, layers: JsonObject[]): void {
  const flag = ['--bare', '--safe-mode'].find((name) => hasOption(args, name));
  const isOff = layers.findLast((layer) => 'disableAllHooks' in layer)?.disableAllHooks === true;
  if (!flag && !isOff) return;
  throw new UserError(
    msg`${flag ?? 'disableAllHooks'} turns hooks off, and Throughline attaches through one.`,
    msg`Leave it out, or start Claude Code by itself and use "throughline follow".`,
  );
}

/** The person's own entry for our server, if any, from the strongest place. */
function ownServer({ args, cwd, env }: ClientCommand): unknown {
  const given = optionValues(args, ['--mcp-config'], { many: true }).map((one) => fileOrJson(one, '--mcp-config', cwd));
  const user = readJson(clientFiles('claude-code', env).servers);
  // A project's .mcp.json is left out: what it starts needs the person's approval, which a copy would go round.
  const places = [user, asObject(asObject(user.projects)[cwd]), ...given];
  return places.map((place) => asObject(place.mcpServers)[SERVER_NAME]).findLast(Boolean);
}

async function recorded(
  call: ClientCommand,
  layers: JsonObject[],
  proxyTo: (upstream: string) => Promise<string>,
  scratch: string,
): Promise<ClientLaunch> {
  const fromSettings: JsonObject = Object.assign({}, ...layers.map((layer) => asObject(layer.env)));
  const variables = { ...call.env, ...fromSettings };
  const provider = OTHER_PROVIDERS.find((name) => /^(1|true|yes|on)$/i.test(String(variables[name])));
  if (provider)
    throw new UserError(msg`The proxy cannot record calls made under ${provider}.`, msg`Leave out --record.`);
  const upstream = asText(variables.ANTHROPIC_BASE_URL) || 'https://api.anthropic.com';
  const env = { ANTHROPIC_BASE_URL: await proxyTo(upstream) };
  if (!('ANTHROPIC_BASE_URL' in fromSettings)) return { args: call.args, env };

  // A variable in the settings beats the environment, and only stronger settings beat it.
  const given = givenSettings(call);
  if (ANCHORED_RULE.test(JSON.stringify(given.permissions ?? {}))) {
    throw new UserError(
      msg`--record would have to copy your --settings, whose permission rules hold paths that start from its folder.`,
      msg`Move ANTHROPIC_BASE_URL from the settings to the environment, or start those paths with "//".`,
    );
  }
  const copy = writeJson(join(scratch, 'settings.json'), { ...given, env: { ...asObject(given.env), ...env } });
  return { args: withLastOptions(call.args, [`--settings=${copy}`]), env };
}

function writeJson(path: string, value: object): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value), { mode: 0o600 });
  return path;
}

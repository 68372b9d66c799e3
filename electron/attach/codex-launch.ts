import { join, resolve } from 'node:path';
import { UserError } from '../../shared/base/errors.ts';
import { msg } from '../../shared/base/messages.ts';
import { hookSettings } from '../hook/client-hooks.ts';
import { asArray, asObject, asText, type JsonObject } from '../platform/json.ts';
import { existingFolder } from '../platform/paths.ts';
import { hasOption, optionValues, withLastOptions } from './arguments.ts';
import { clientFiles } from './client-files.ts';
import type { ClientCommand, ClientLaunch, LaunchMeans } from './clients.ts';
import { askCodex, type CodexHook, type CodexView, lacksEvents } from './codex-server.ts';
import { hookCommand, mcpServer, SERVER_NAME } from './own-command.ts';
import { isOnlyOurs, isOwnHook, ownHooksIn } from './own-hooks.ts';
import { readJson, readToml, tomlSettings, tomlValue } from './settings-text.ts';

const PROFILE_KEYS = ['model_provider', 'model_providers', 'openai_base_url', 'chatgpt_base_url'];

/**
 * All goes in `-c` options. They vouch for the hooks that they add and no others, and turn off any other hook of ours,
 * which may or may not be trusted.
 */
export async function codexLaunch(call: ClientCommand, { home, proxyTo }: LaunchMeans): Promise<ClientLaunch> {
  const files = clientFiles('codex', call.env);
  const present = [readJson(files.hooks), readToml(files.servers)].flatMap(ownHooksIn);
  const folder = optionValues(call.args, ['-C', '--cd']).at(-1) ?? '.';
  const cwd = existingFolder(resolve(call.cwd, folder), msg`project folder`);
  const overrides = optionValues(call.args, ['-c', '--config']);
  const given = givenHooks(overrides);

  const command = hookCommand(home, call.env, present[0]?.command);
  const wanted = hookSettings('codex', command);
  for (const hook of present) if (!isOnlyOurs(hook.command)) delete wanted[hook.event];
  const hooks = Object.entries(wanted).flatMap(([event, groups]) =>
    setting(`hooks.${event}`, [...asArray(given[event]), ...groups]),
  );
  const theirs = [...profileOptions(call), ...overrides.flatMap((each) => ['-c', each])];
  const view = await askCodex({ ...call, cwd, args: [...theirs, ...hooks] });
  const states = hookStates(view.hooks, command);
  if (
    optionValues(call.args, ['--disable']).includes('hooks') ||
    !Object.values(states).some(({ enabled }) => enabled)
  ) {
    throw new UserError(
      msg`Codex has hooks turned off, and Throughline attaches through one.`,
      msg`Set "hooks = true" under [features] in its config.toml, or start it by itself and use "throughline follow".`,
    );
  }
  if (Object.values(states).filter(({ enabled }) => enabled).length < Object.keys(wanted).length) throw lacksEvents();

  // Tables are merged, so the variables of the person's own entry stay, and keep out of the list of processes.
  const { args: earlierArgs } = asObject(asObject(view.config.mcp_servers)[SERVER_NAME]);
  const added = [
    ...hooks,
    ...setting('hooks.state', { ...asObject(given.state), ...states }),
    ...setting(`mcp_servers.${SERVER_NAME}`, mcpServer(home, call.env, { args: earlierArgs })),
    ...(proxyTo ? await recordingOptions(call, view, proxyTo) : []),
  ];
  return { args: withLastOptions(call.args, added), env: {} };
}

function setting(key: string, value: unknown): string[] {
  return ['-c', `${key}=${tomlValue(value)}`];
}

/** The hooks in the person's own `-c` options, which a later option for the same event would replace. */
function givenHooks(overrides: string[]): JsonObject {
  const ofHooks = overrides.filter((each) => /^\s*hooks\s*[.=]/.test(each));
  return Object.assign({}, ...ofHooks.map((each) => tomlSettings(each, `-c ${each}`).hooks));
}

/** The app server takes no profile, so it is told what the profile says of the provider. */
function profileOptions({ args, env }: ClientCommand): string[] {
  const name = optionValues(args, ['-p', '--profile']).at(-1);
  const profile = name ? readToml(join(clientFiles('codex', env).folder, `${name}.config.toml`)) : {};
  const providers = Object.entries(asObject(profile.model_providers)).map(([id, provider]) => {
    const { name = id, base_url } = asObject(provider);
    return [id, { name, ...(base_url ? { base_url } : {}) }];
  });
  const told: JsonObject = { ...profile, model_providers: Object.fromEntries(providers) };
  return PROFILE_KEYS.filter((key) => key in profile).flatMap((key) => setting(key, told[key]));
}

function hookStates(listed: CodexHook[], command: string): Record<string, { enabled: boolean; trusted_hash?: string }> {
  const own = listed.filter((hook) => isOwnHook(hook.command) && isOnlyOurs(hook.command));
  const isAdded = (hook: CodexHook): boolean => hook.source === 'sessionFlags' && hook.command === command;
  return Object.fromEntries(
    own.map((hook) => [
      hook.key,
      isAdded(hook) ? { enabled: true, trusted_hash: hook.currentHash } : { enabled: false },
    ]),
  );
}

/** The provider stays the person's own, so that its key, its headers and its prices do. */
async function recordingOptions(
  { args, env }: ClientCommand,
  { config, usesChatGpt }: CodexView,
  proxyTo: (upstream: string) => Promise<string>,
): Promise<string[]> {
  const flag = ['--oss', '--ignore-user-config', '--remote', '--cloud'].find((name) => hasOption(args, name));
  const provider = asText(config.model_provider) ?? 'openai';
  const own = asText(asObject(asObject(config.model_providers)[provider]).base_url);
  if (flag || (provider !== 'openai' && !own)) {
    throw new UserError(
      msg`With ${flag ?? provider}, Throughline cannot tell where Codex sends its calls.`,
      msg`Leave out --record, or use "throughline record proxy" with that address.`,
    );
  }
  if (provider !== 'openai' && own) return setting(`model_providers.${provider}.base_url`, await proxyTo(own));
  const chatGpt = `${(asText(config.chatgpt_base_url) ?? 'https://chatgpt.com/backend-api').replace(/\/$/, '')}/codex`;
  const usual = usesChatGpt && !env.CODEX_API_KEY ? chatGpt : 'https://api.openai.com/v1';
  return setting('openai_base_url', await proxyTo(asText(config.openai_base_url) || usual));
}

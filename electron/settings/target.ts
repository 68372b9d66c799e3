import { join } from 'node:path';
import type { RunTarget } from '../../shared/api/routes.ts';
import { UserError } from '../../shared/base/errors.ts';
import { msg } from '../../shared/base/messages.ts';
import type { RunSetup } from '../../shared/events/events.ts';
import type { ModelSpec } from '../../shared/events/models.ts';
import { DEFAULT_MAX_TURNS, type Settings } from '../../shared/events/settings.ts';
import { DEFAULT_MAX_COST_USD } from '../../shared/run/budget.ts';
import type { Host } from '../host/host.ts';
import { existingFolder, realLocation } from '../platform/paths.ts';
import { defaultModel, hidingVariablesOf, resolveModel } from '../providers/catalog.ts';
import { isAtUsualServer, namesOwnKey, tokenVariable } from '../providers/header-sources.ts';
import { findContextWindow, findPrice } from '../providers/pricing/lookup.ts';
import { storedPrices } from '../store/prices.ts';
import { TOOLS } from '../tools/catalog/core-tools.ts';
import { optionalTools } from '../tools/catalog/optional-tools.ts';
import { sealSecrets } from './mcp-secrets.ts';
import {
  overlay,
  parseSettings,
  readSettingsFile,
  requireSettingsFile,
  SETTINGS_FILE,
  type SettingsFile,
} from './settings-file.ts';
import { requireTrust } from './trust.ts';

export type ResolvedTarget = Pick<
  RunSetup,
  'workspace' | 'settingsFile' | 'settings' | 'model' | 'price' | 'contextWindow'
>;

type Values = Record<string, unknown>;

/** Flags and the form outrank the settings file, which outranks the defaults. */
export function resolveTarget(
  host: Host,
  target: RunTarget & { maxTurns?: number; maxCostUsd?: number },
): ResolvedTarget {
  const workspace = usableWorkspace(host, target.workspace ?? '.');
  const file = settingsFileOf(host, target, workspace);
  const budget = { max_turns: target.maxTurns, max_cost_usd: target.maxCostUsd };
  const settings = sealSecrets(host, settingsOf(target, file?.values ?? {}, budget));
  return { workspace, settingsFile: file?.path ?? null, settings, ...resolvePricedModel(host, settings) };
}

/** A fork keeps the frozen set-up of its run, but for what is asked. From an imported run it takes no address. */
export function resolveForkTarget(host: Host, setup: RunSetup, target: RunTarget, imported: boolean): ResolvedTarget {
  const file = target.config ? requireSettingsFile(target.config) : null;
  if (imported && !(target.workspace && (target.model || file?.settings.model))) {
    throw new UserError(
      msg`A fork of an imported run takes neither the folder nor the model that its file names.`,
      msg`Give a workspace and a model (--workspace and --model).`,
    );
  }
  const workspace = usableWorkspace(host, target.workspace ?? setup.workspace);
  const { name, baseUrl, apiKeyEnv, headersEnv } = setup.model;
  const address = imported
    ? {}
    : { model: name, base_url: baseUrl ?? undefined, api_key_env: apiKeyEnv ?? undefined, headers_env: headersEnv };
  const { model: _model, base_url, api_key_env, headers_env, ...frozen } = setup.settings;
  const values = switchModel(overlay(imported ? withoutPowers(frozen) : frozen, address), file?.values ?? {});
  const settings = sealSecrets(host, settingsOf(target, values));
  const settingsFile = file?.path ?? (imported ? null : setup.settingsFile);
  const priced = resolvePricedModel(host, settings);
  if (imported) return { workspace, settingsFile, settings, ...priced };
  if (!settings.api_key_env) requireNoStandInKey(host, setup.model, priced.model);
  return { workspace, settingsFile, settings, ...priced, model: hidingVariablesOf([setup.model], priced.model) };
}

/** A gateway's key stays behind when the address changes, and the person's own key must not go in its place unasked. */
function requireNoStandInKey({ env, keys }: Host, before: ModelSpec, after: ModelSpec): void {
  if (before.provider !== after.provider || !namesOwnKey(before) || isAtUsualServer(after, env)) return;
  const variable = tokenVariable(after, env, keys) ?? after.apiKeyEnv;
  if (!variable || !env[variable]) return;
  throw new UserError(
    msg`This run used the key in ${before.apiKeyEnv ?? ''}, and ${after.baseUrl ?? ''} would get the one in ${variable}.`,
    msg`Name the key variable that is meant for the new address (--api-key-env).`,
  );
}

/** An imported run's settings are a stranger's, and can do no more than a file that is not trusted. */
function withoutPowers(settings: Settings): Values {
  const { web, commands, mcpServers, allow_credential_files, prices, max_turns, max_cost_usd, ...rest } = settings;
  const lowersCost = max_cost_usd !== undefined && max_cost_usd < DEFAULT_MAX_COST_USD;
  return { ...rest, max_turns: Math.min(max_turns, DEFAULT_MAX_TURNS), ...(lowersCost && { max_cost_usd }) };
}

function usableWorkspace({ home }: Host, path: string): string {
  const workspace = existingFolder(path, msg`workspace`);
  if (workspace !== realLocation(home)) return workspace;
  throw new UserError(msg`${workspace} is Throughline’s own data folder.`, msg`Choose another workspace.`);
}

function settingsOf(target: RunTarget, base: Values, more: Values = {}): Settings {
  const flags = {
    model: target.model,
    base_url: target.baseUrl,
    api_key_env: target.apiKeyEnv,
    headers_env: target.headersEnv,
    ...more,
  };
  const values = switchModel(base, overlay(target.settings ?? {}, flags));
  const settings = parseSettings(values, () => msg`In the options of this run`);
  requireKnownToolChoice(settings);
  return settings;
}

/** Lays `over` on `base`, whose address, key and headers belong to its provider and server, and must not go to another. */
function switchModel(base: Values, over: Values): Values {
  const providerOf = ({ model }: Values): string | undefined => (model ? String(model).split(':')[0] : undefined);
  const switched = providerOf(over) && providerOf(base) && providerOf(over) !== providerOf(base);
  const { base_url, api_key_env, headers_env, ...rest } = base;
  const serverOf = ({ base_url: url }: Values): unknown =>
    URL.canParse(String(url)) ? new URL(String(url)).origin : url;
  const moved = base_url && over.base_url && serverOf(base) !== serverOf(over);
  return overlay(withoutReplacedEndpoints(switched || moved ? rest : base, over), over);
}

export function resolvePricedModel(
  { env, keys, store }: Host,
  settings: Settings,
): Pick<ResolvedTarget, 'model' | 'price' | 'contextWindow'> {
  if (!settings.model && settings.base_url) {
    throw new UserError(
      msg`A base URL was given, but no model.`,
      msg`Name the model too, such as --model chat:MODEL_ID.`,
    );
  }
  const name = settings.model ?? defaultModel(env, keys);
  const { base_url: baseUrl, api_key_env: apiKeyEnv, headers_env: headersEnv } = settings;
  const model = resolveModel(name, { baseUrl, apiKeyEnv, headersEnv }, env);
  const { overrides, fetched } = storedPrices(store);
  return {
    model,
    price: findPrice(model, new Date(), { ...overrides, ...settings.prices }, fetched),
    contextWindow: settings.model_options.context_window ?? findContextWindow(model),
  };
}

function settingsFileOf({ store }: Host, { config }: RunTarget, workspace: string): SettingsFile | null {
  if (config) return requireSettingsFile(config);
  const own = readSettingsFile(join(workspace, SETTINGS_FILE));
  if (own) requireTrust(store, own, workspace);
  return own;
}

function requireKnownToolChoice(settings: Settings): void {
  const { tool_choice } = settings.model_options;
  const choices = ['auto', 'required', 'none', ...[...TOOLS, ...optionalTools(settings)].map(({ name }) => name)];
  if (tool_choice === undefined || choices.includes(tool_choice)) return;
  throw new UserError(
    msg`"${tool_choice}" is no value for model_options.tool_choice.`,
    msg`Use one of ${choices.join(', ')}.`,
  );
}

const objectAt = (values: Values, key: string): Values => Object(values[key] ?? {});

/**
 * `base` without the search backend and the MCP servers that `over` defines anew. Merged key by key, one service's key
 * or headers would go to another's address.
 */
function withoutReplacedEndpoints(base: Values, over: Values): Values {
  const { search, ...web } = objectAt(base, 'web');
  const servers = Object.entries(objectAt(base, 'mcpServers')).filter(([name]) => {
    const { command, url } = objectAt(objectAt(over, 'mcpServers'), name);
    return !command && !url;
  });
  return { ...base, ...(objectAt(over, 'web').search ? { web } : {}), mcpServers: Object.fromEntries(servers) };
}

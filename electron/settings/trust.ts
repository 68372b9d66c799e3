import { basename, join, relative, sep } from 'node:path';
import type { TrustState } from '../../shared/api/routes.ts';
import { UserError } from '../../shared/base/errors.ts';
import { formatCount, formatUsd } from '../../shared/base/format.ts';
import { type Message, messagesOf, msg, worded } from '../../shared/base/messages.ts';
import { DEFAULT_MAX_TURNS, type Policies, type Settings } from '../../shared/events/settings.ts';
import { MEMORY_FILE_NAMES, MEMORY_FILES, type MemoryFile } from '../../shared/memory/memory-files.ts';
import { readPlan } from '../../shared/plan/read.ts';
import { DEFAULT_MAX_COST_USD, hasKnownCost } from '../../shared/run/budget.ts';
import { metaPath, readMeta } from '../memory/files/meta.ts';
import { readText } from '../platform/disk.ts';
import { existingFolder, isInside, realLocation } from '../platform/paths.ts';
import { resolveModel } from '../providers/catalog.ts';
import { PRESETS } from '../providers/presets.ts';
import { findPrice } from '../providers/pricing/lookup.ts';
import { trustedSettings } from '../store/preferences.ts';
import { storedPrices } from '../store/prices.ts';
import type { Store } from '../store/store.ts';
import { isCredentialName } from '../tools/support/credentials.ts';
import { MEMORY_FOLDER } from '../tools/support/paths.ts';
import { accessRequests } from './access-requests.ts';
import { fromSettings } from './memory-location.ts';
import { readSettingsFile, SETTINGS_FILE, type SettingsFile } from './settings-file.ts';

/** How a file of each kind reads, once a run has kept it. */
const READS_AS: Record<MemoryFile, (text: string) => boolean> = {
  plan: (text) => /^# Task Plan\b/i.test(text) || readPlan(text).goal !== null,
  findings: (text) => /^# Findings\b/i.test(text) || /^- \[F\d+\] /m.test(text),
  progress: (text) => /^(# Progress\b|## Run with )/i.test(text),
};

/** What a workspace's own settings ask for that its author could misuse. */
function requestsOf(store: Store, { settings }: SettingsFile, workspace: string): Message[] {
  return [
    ...(settings.base_url ? [msg`send requests to ${settings.base_url}`] : []),
    ...(settings.api_key_env ? [msg`send the value of ${settings.api_key_env} as a key`] : []),
    ...(settings.headers_env ? [msg`send the value of ${settings.headers_env} as headers`] : []),
    ...accessRequests(settings),
    ...spendingRequests(store, settings),
    ...memoryRequests(settings.context_engineering, workspace),
  ];
}

function stateOf(store: Store, file: SettingsFile, workspace: string): TrustState {
  const { path, text, hash } = file;
  const trusted = trustedSettings.get(store, path) === hash;
  return worded({ file: path, text, hash, trusted, requests: requestsOf(store, file, workspace) });
}

export function requireTrust(store: Store, file: SettingsFile, workspace: string): void {
  const { trusted, requests } = messagesOf(stateOf(store, file, workspace));
  if (trusted || requests.length === 0) return;
  throw new UserError(
    msg`${file.path} asks to ${requests.reduce((first, next) => msg`${first}, and to ${next}`)}, and is not trusted.`,
    msg`Read the file. If you agree, trust it in the window, or run "throughline trust" in its folder.`,
    'untrusted_settings',
  );
}

export function trustState(store: Store, folder: string): TrustState {
  const workspace = existingFolder(folder, msg`workspace`);
  const file = readSettingsFile(join(workspace, SETTINGS_FILE));
  if (file) return stateOf(store, file, workspace);
  throw new UserError(msg`There is no ${SETTINGS_FILE} in ${workspace}.`, msg`Nothing there needs trust.`, 'not_found');
}

/** Trusts the file as it was shown, and no later version of it. A null hash takes the trust back. */
export function setTrust(store: Store, folder: string, hash: string | null): TrustState {
  const state = trustState(store, folder);
  if (hash !== null && hash !== state.hash) {
    throw new UserError(msg`${state.file} changed after it was shown to you.`, msg`Read it again before you trust it.`);
  }
  trustedSettings.set(store, state.file, hash);
  return { ...state, trusted: hash !== null };
}

/** How settings would let a run spend more than by default, each as the end of "asks to …". */
function spendingRequests(store: Store, settings: Settings): Message[] {
  const { max_turns: turns, max_cost_usd: usd = 0, prices, model } = settings;
  return [
    ...(turns > DEFAULT_MAX_TURNS ? [msg`raise the budget to ${formatCount(turns)} turns`] : []),
    ...(usd > DEFAULT_MAX_COST_USD ? [msg`raise the budget to ${formatUsd(usd)}`] : []),
    // Any price counts, since one that is too low lets a run spend past its budget.
    ...Object.keys(prices).map((name) => msg`set the price of ${name}`),
    ...(model && isBilledUnseen(store, model, prices)
      ? [msg`use ${model}, which has no price and so no cost budget`]
      : []),
  ];
}

function isBilledUnseen(store: Store, name: string, prices: Settings['prices']): boolean {
  try {
    const model = resolveModel(name, {}, {});
    const { overrides, fetched } = storedPrices(store);
    const price = findPrice(model, new Date(), { ...overrides, ...prices }, fetched);
    return model.provider !== 'offline' && PRESETS[model.provider].needsKey && !hasKnownCost({ model, price });
  } catch {
    // It is misspelt, which the run reports, or has no usual address.
    return false;
  }
}

/** The files that settings would hand to a run and that are not plainly its to keep, each as the end of "asks to …". */
function memoryRequests(policies: Policies, workspace: string): Message[] {
  const location = fromSettings(policies, workspace);
  if (!location) return [];
  const isOurs = (path: string): boolean => isInside(join(workspace, MEMORY_FOLDER), path);
  const isPlainText = (path: string): boolean =>
    isInside(workspace, path) &&
    /\.(md|markdown|txt)$/i.test(path) &&
    !isCredentialName(relative(workspace, path).split(sep).join('/'));

  const requests = MEMORY_FILES.flatMap((file) => {
    // A file that the settings leave out sits beside the first that they name, where a link may stand.
    const path = realLocation(location.memoryPaths[file]);
    if (!isPlainText(path)) return [msg`read and write ${path}`];
    return isOurs(path) || isFreeOrMemory(file, path) ? [] : [takeOver(path)];
  });

  const meta = metaPath(location.memoryDir);
  if (realLocation(meta) !== meta) return [...requests, msg`read and write ${realLocation(meta)}`];
  const fields = Object.keys(readMeta(location.memoryDir) ?? {});
  return isOurs(meta) || fields.length === 0 || fields.includes('run') ? requests : [...requests, takeOver(meta)];
}

function takeOver(path: string): Message {
  return msg`read and write ${path}, which is no memory file`;
}

function isFreeOrMemory(file: MemoryFile, path: string): boolean {
  if (basename(path) === MEMORY_FILE_NAMES[file]) return true;
  try {
    const text = readText(path).text.trim();
    return text === '' || READS_AS[file](text);
  } catch {
    return false;
  }
}

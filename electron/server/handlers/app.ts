import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { AppInfo, FolderListing, Handlers } from '../../../shared/api/routes.ts';
import { messageOf, UserError } from '../../../shared/base/errors.ts';
import { msg } from '../../../shared/base/messages.ts';
import { searchAddress } from '../../../shared/events/tool-settings.ts';
import type { Services } from '../../app/services.ts';
import { runDoctor } from '../../engine/doctor/doctor.ts';
import { describeSample } from '../../engine/sample.ts';
import { keyMask } from '../../host/host.ts';
import { VERSION } from '../../platform/app-files.ts';
import { maskStrings } from '../../platform/key-mask.ts';
import { existingFolder } from '../../platform/paths.ts';
import { defaultModel, keyAddress, providerChoices, resolveModel } from '../../providers/catalog.ts';
import { savedHeaders, saveHeaders } from '../../providers/header-sources.ts';
import { setTrust, trustState } from '../../settings/trust.ts';
import { listDrafts, putDraft } from '../../store/drafts.ts';
import { windowPreferences } from '../../store/preferences.ts';

export function appHandlers({ host }: Services) {
  const { store, env, keys, home } = host;
  const appInfo = (): AppInfo => ({
    version: VERSION,
    home,
    defaultModel: defaultModel(env, keys),
    providers: providerChoices(env, keys),
    keyStorage: keys.protection,
    sample: describeSample(),
  });

  return {
    'GET /api/app': appInfo,
    'GET /api/preferences': () => windowPreferences.all(store),
    'PUT /api/preferences/:name': ({ name, value }) => {
      windowPreferences.set(store, name, value);
      return null;
    },
    'PUT /api/search-key': async ({ search, key }) => {
      await keys.set(searchAddress(search), key?.trim() || null);
      return appInfo();
    },
    'GET /api/keys': ({ model, baseUrl }) => {
      const spec = resolveModel(model, { baseUrl }, env);
      const headers = Object.keys(savedHeaders(spec, keys));
      return { saved: keys.get(keyAddress(spec)) !== null, ...(headers.length > 0 && { headers }) };
    },
    'PUT /api/keys': async ({ model, baseUrl, key, ...typed }) => {
      const spec = resolveModel(model, { baseUrl }, env);
      await saveHeaders(spec, keys, typed);
      if (key !== undefined) await keys.set(keyAddress(spec), key?.trim() || null);
      return appInfo();
    },
    'GET /api/folders': ({ path }) => listFolders(path),
    'GET /api/trust': ({ workspace }) => trustState(store, workspace),
    'POST /api/trust': ({ workspace, hash }) => setTrust(store, workspace, hash),
    'POST /api/doctor': (target) => runDoctor(host, target),
    'GET /api/drafts': () => listDrafts(store),
    'PUT /api/drafts': (draft) => {
      const model = draft.run ? store.find(draft.run)?.setup().model : undefined;
      putDraft(store, { ...draft, fields: maskStrings(draft.fields, keyMask(host, model)) });
    },
  } satisfies Partial<Handlers>;
}

/** For the folder picker of a browser, which cannot see the disk of the machine that serves it. */
async function listFolders(requested?: string): Promise<FolderListing> {
  const path = existingFolder(requested || homedir(), msg`folder`);
  const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    throw new UserError(msg`Cannot list ${path}: ${messageOf(error)}.`, msg`Choose a folder that you may read.`);
  });
  const folders: FolderListing['folders'] = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
    const child = join(path, entry.name);
    const target = entry.isSymbolicLink() ? await stat(child).catch(() => null) : entry;
    if (target?.isDirectory()) folders.push({ name: entry.name, path: child });
  }
  folders.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  return { path, parent: dirname(path) === path ? null : dirname(path), folders };
}

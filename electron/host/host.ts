import type { CountTokens } from '../../shared/base/text/tokenizer.ts';
import type { RunSetup } from '../../shared/events/events.ts';
import type { ModelSpec } from '../../shared/events/models.ts';
import type { StartProcess } from '../memory/long-term.ts';
import { createOfflineModel } from '../offline/model.ts';
import type { Env } from '../platform/data-folder.ts';
import { maskOf } from '../platform/key-mask.ts';
import { configuredKeys, findKey } from '../providers/catalog.ts';
import { createModel } from '../providers/client/create.ts';
import { findHeaders } from '../providers/header-sources.ts';
import type { KeyStore } from '../providers/key-store.ts';
import type { Model } from '../providers/model.ts';
import type { Store } from '../store/store.ts';

/** What one process has to work with. */
export interface Host {
  home: string;
  env: Env;
  keys: KeyStore;
  store: Store;
  /** Set where `process.execPath` is not Node. */
  startProcess?: StartProcess;
}

/** `paced` slows the offline model to a speed that a person can follow. */
export function connectModel(
  { env, keys }: Host,
  { model, settings }: Pick<RunSetup, 'model' | 'settings'>,
  countTokens: CountTokens,
  paced = false,
): Model {
  const options = settings.model_options;
  if (model.provider !== 'offline')
    return createModel(model, options, findKey(model, env, keys), findHeaders(model, env, keys));
  const factor = Number(env.THROUGHLINE_OFFLINE_PACE || 1);
  const pace = paced ? (factor >= 0 ? factor : 1) : 0;
  return createOfflineModel({ spec: model, options, pace, countTokens });
}

/** Hides every configured key. The mask is as long as the key, so positions in a text still hold. */
export function keyMask({ env, keys }: Host, model?: ModelSpec, workspace?: string): (text: string) => string {
  return maskOf(configuredKeys(env, keys, model, workspace));
}

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { msg } from '../../../shared/base/messages.ts';
import type { Price } from '../../../shared/events/cost.ts';
import type { ModelSpec } from '../../../shared/events/models.ts';
import { type Settings, settingsSchema } from '../../../shared/events/settings.ts';
import { existingFolder } from '../../platform/paths.ts';
import { usualAddress } from '../../providers/address.ts';
import { resolveModel } from '../../providers/catalog.ts';
import { findContextWindow, findPrice } from '../../providers/pricing/lookup.ts';
import { readSettingsFile, requireSettingsFile, SETTINGS_FILE } from '../../settings/settings-file.ts';

/** What cases stand on: the user's settings, and a scratch folder that is the only place they write. */
export class CaseEnvironment {
  /** Only its wire format, price and window are used. It is never called. */
  readonly model: ModelSpec;
  readonly price: Price | null;
  readonly contextWindow: number | null;
  private readonly root: string;
  private readonly opened: { close(): void }[] = [];
  private readonly shared = new Map<object, string>();
  private folders = 0;

  constructor(readonly settings: Settings) {
    this.model = modelNamed(settings.model ?? 'offline', settings.base_url);
    this.price = findPrice(this.model, new Date(), settings.prices);
    this.contextWindow = settings.model_options.context_window ?? findContextWindow(this.model);
    this.root = realpathSync.native(mkdtempSync(join(tmpdir(), 'throughline-eval-')));
  }

  folder(files: Record<string, string | Uint8Array> = {}): string {
    const folder = join(this.root, String(++this.folders));
    mkdirSync(folder);
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    return folder;
  }

  /** Made once for these files. */
  sharedFolder(files: Record<string, string>): string {
    const folder = this.shared.get(files) ?? this.folder(files);
    this.shared.set(files, folder);
    return folder;
  }

  /** Closes it before its folder is removed. */
  own<T extends { close(): void }>(resource: T): T {
    this.opened.push(resource);
    return resource;
  }

  close(): void {
    for (const resource of this.opened) resource.close();
    rmSync(this.root, { recursive: true, force: true });
  }
}

export async function withEnvironment<T>(
  settings: Settings,
  work: (environment: CaseEnvironment) => Promise<T>,
): Promise<T> {
  const environment = new CaseEnvironment(settings);
  try {
    return await work(environment);
  } finally {
    environment.close();
  }
}

/** A model for its wire format, price and cache rules. It is never called, so it can do without an address. */
export function modelNamed(name: string, baseUrl?: string): ModelSpec {
  const spec = resolveModel(name, { baseUrl: baseUrl ?? 'https://eval.invalid' }, {});
  // The address decides whose prices apply.
  return baseUrl ? spec : { ...spec, baseUrl: usualAddress(spec.provider, {}) ?? spec.baseUrl };
}

export interface WorkspaceSetup {
  settings: Settings;
  settingsFile: string | null;
  /** Holds the workspace's cases and its baseline. */
  folder: string;
}

/** Needs no trust, since no case uses an address, a program or a path that the settings name. */
export function placeOf(target: { workspace?: string | undefined; config?: string | undefined }): WorkspaceSetup {
  const workspace = existingFolder(target.workspace ?? '.', msg`workspace`);
  const file = target.config ? requireSettingsFile(target.config) : readSettingsFile(join(workspace, SETTINGS_FILE));
  return {
    settings: file?.settings ?? settingsSchema.parse({}),
    settingsFile: file?.path ?? null,
    folder: join(workspace, 'throughline-evals'),
  };
}

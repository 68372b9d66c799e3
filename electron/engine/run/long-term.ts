import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { UserError } from '../../../shared/base/errors.ts';
import { msg } from '../../../shared/base/messages.ts';
import type { ModelSpec } from '../../../shared/events/models.ts';
import {
  type EmbeddingEndpoint,
  type IndexEstimate,
  type Ingested,
  UNKNOWN_WORKSPACE,
} from '../../../shared/memory/long-term.ts';
import { type Host, keyMask } from '../../host/host.ts';
import { type Caller, ingestRun, LongTermMemory, OWNER } from '../../memory/long-term.ts';
import { absolutePath } from '../../platform/data-folder.ts';
import { existingFolder, realLocation } from '../../platform/paths.ts';
import { findKey, resolveModel } from '../../providers/catalog.ts';
import { findEmbeddingHeaders } from '../../providers/header-sources.ts';
import { embeddingPrice } from '../../providers/pricing/lookup.ts';
import { putDraft } from '../../store/drafts.ts';
import { memoryOwners, priceOverrides } from '../../store/preferences.ts';
import { listProjects } from '../../store/run-list/list-page.ts';
import { readErrors } from './errors-file.ts';

export interface Scope {
  workspace?: string | undefined;
  global?: boolean | undefined;
}

export type EmbeddingRequest = Omit<EmbeddingEndpoint, 'apiKeyEnv'> & { apiKeyEnv?: string | null | undefined };

const opened = new WeakMap<Host, LongTermMemory>();

/** The data folder's long-term memory, opened at first use and closed with the engine. */
export function longTermOf(host: Host): LongTermMemory {
  const known = opened.get(host);
  if (known) return known;
  try {
    readErrors(host);
  } catch (error) {
    // The memory warns of a file that it cannot read, and keeps an entry with no workspace from every agent.
    if (!(error instanceof UserError)) throw error;
  }
  const memory = new LongTermMemory({
    home: host.home,
    startProcess: host.startProcess,
    accessTo: (endpoint) => {
      const spec = specOf(host, endpoint);
      return { key: findKey(spec, host.env, host.keys), headers: findEmbeddingHeaders(spec, host.env, host.keys) };
    },
    mask: (text) => keyMask(host)(text),
    runFiles: (workspace) =>
      host.store
        .digests()
        // An imported run names paths that the person never chose.
        .filter(
          (run) => run.source === 'throughline' && !run.imported && run.workspace === (workspace ?? run.workspace),
        )
        .map(({ id }) => host.store.run(id).setup().memoryPaths),
  });
  opened.set(host, memory);
  return memory;
}

/** Empty where there is no index, or the memory cannot be read. */
export function embeddingEndpoints(host: Host): EmbeddingEndpoint[] {
  if (!existsSync(join(host.home, 'memory.db'))) return [];
  try {
    return [longTermOf(host).index.endpoint() ?? []].flat();
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

export function closeLongTerm(host: Host): void {
  opened.get(host)?.close();
}

/** The person, looking at one workspace, at the global records, or with neither at everything. */
export function personIn({ workspace, global }: Scope): Caller {
  if (global) return { by: 'person', workspace: null };
  if (workspace === UNKNOWN_WORKSPACE) return { by: 'person', workspace };
  return workspace ? { by: 'person', workspace: realLocation(absolutePath(workspace)) } : OWNER;
}

/** The scope for something new, whose workspace must exist or have records already. Undefined where none is given. */
export function scopeToWrite(host: Host, { workspace, global }: Scope): string | null | undefined {
  if (global && workspace)
    throw new UserError(msg`A memory is global or in a workspace, not both.`, msg`Give one of them.`);
  if (global) return null;
  return (
    workspace && (workspacesInMemory(host).includes(workspace) ? workspace : existingFolder(workspace, msg`workspace`))
  );
}

/** Leaves out the folder of a run that was imported from another machine, or that has been removed since. */
export function workspacesToWrite(host: Host): string[] {
  const projects = listProjects(host.store).filter((project) => isAbsolute(project) && existsSync(project));
  return [...new Set([...workspacesInMemory(host), ...projects])].filter((each) => each !== UNKNOWN_WORKSPACE);
}

function workspacesInMemory(host: Host): string[] {
  return longTermOf(host)
    .counts()
    .scopes.flatMap(({ workspace }) => workspace ?? []);
}

export function ingest(host: Host, id: string, scope: Scope): Promise<Ingested> {
  const run = host.store.run(id);
  const setup = run.setup();
  // An imported run names paths that the person never chose.
  const ownsFile =
    !run.digest().imported && !setup.foreign && memoryOwners.get(host.store, setup.memoryPaths.plan) === run.id;
  return ingestRun(longTermOf(host), run, { workspace: scopeToWrite(host, scope), ownsFile });
}

/** An edit of the record that was never saved holds its text too. */
export function eraseRecord(host: Host, id: string): void {
  putDraft(host.store, { name: `record ${id.trim().toLowerCase()}`, fields: null });
  longTermOf(host).erase(OWNER, id);
}

export function estimateIndex(host: Host, request: EmbeddingRequest): Promise<IndexEstimate> {
  const spec = specOf(host, request);
  const price = priceOverrides.get(host.store, spec.name)?.input ?? embeddingPrice(spec);
  return longTermOf(host).index.estimate(
    { baseUrl: spec.baseUrl ?? '', model: spec.id, apiKeyEnv: spec.apiKeyEnv, headersEnv: spec.headersEnv },
    price,
  );
}

/** As for a `chat` model, the key comes only from the variable that is named, or is the one saved for the address. */
function specOf({ env }: Host, { baseUrl, model, apiKeyEnv, headersEnv }: EmbeddingRequest): ModelSpec {
  return resolveModel(`chat:${model}`, { baseUrl, apiKeyEnv: apiKeyEnv ?? undefined, headersEnv }, env);
}

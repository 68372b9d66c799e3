import { rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ForkPreview, ForkRequest } from '../../../shared/api/branching.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { msg } from '../../../shared/base/messages.ts';
import { PLAIN_FORMAT, type TextFormat } from '../../../shared/base/text/encoding.ts';
import type { CountTokens } from '../../../shared/base/text/tokenizer.ts';
import type { EventData, RunSetup } from '../../../shared/events/events.ts';
import { MEMORY_FILES, type MemoryFile } from '../../../shared/memory/memory-files.ts';
import type { RunState } from '../../agent/state.ts';
import type { Host } from '../../host/host.ts';
import { VERSION } from '../../platform/app-files.ts';
import { readText, stageBytes, stageWrite } from '../../platform/disk.ts';
import { existingFolder, isInside } from '../../platform/paths.ts';
import { findKey } from '../../providers/catalog.ts';
import { forkBudget, withForkCostBudget } from '../../settings/cost-budget.ts';
import { defaultParent, newFolder } from '../../settings/memory-location.ts';
import { type ResolvedTarget, resolveForkTarget } from '../../settings/target.ts';
import type { StoredRun } from '../../store/stored-run.ts';
import { findSearchKey } from '../run/external-access.ts';
import { bytesOf, inFormOf, readableAt } from '../run/file-version.ts';
import { runSecrets } from '../run/mcp.ts';
import { type ForkPoint, forkPoint, previewAt } from './fork-point.ts';
import { inheritKeptWrites, unwritableFork } from './later-writes.ts';
import { needsOwnWorkspace, originalMemory, planOwnWorkspace } from './own-workspace.ts';
import { discardWorkspace, makeWorkspace } from './workspace/copy.ts';

const OVERLAY_FOLDER = 'workspace';

export interface PreparedFork {
  point: ForkPoint;
  forked: EventData['run_forked'];
  /** Removes the fork's folder, for a fork that could not be recorded after all. */
  discard(): void;
}

/** Changes nothing. */
export async function previewOwnFork(
  host: Host,
  run: StoredRun,
  request: Pick<ForkRequest, 'turn' | 'withRollback' | 'workspace'>,
): Promise<ForkPreview> {
  const point = forkPoint(run, request.turn, request.withRollback);
  const { setup } = point.state;
  if (run.digest().imported || !needsOwnWorkspace(setup)) return previewAt(run, point, request.turn);
  const workspace = existingFolder(request.workspace ?? setup.workspace, msg`workspace`);
  return previewAt(run, point, request.turn, await planOwnWorkspace(host, run, point, workspace));
}

/** Checks all that can be checked, and only then gives the fork a folder with the files as they were. */
export async function prepareFork(
  host: Host,
  run: StoredRun,
  request: ForkRequest,
  countTokens: CountTokens,
): Promise<PreparedFork> {
  const point = forkPoint(run, request.turn, request.withRollback);
  const { state, files } = point;
  // The address that the run had at that turn may be one that was corrected since.
  const { model } = run.setup();
  const reached = model.name === state.setup.model.name ? { ...state.setup, model } : state.setup;
  const resolved = resolveForkTarget(host, reached, request, run.digest().imported !== null);
  const target = withForkCostBudget(resolved, state.setup, request);
  findKey(target.model, host.env, host.keys);
  findSearchKey(host, target.settings.web);
  const corrections = (request.corrections ?? []).map(({ result, text }) => {
    requireInContext(state, result, request.turn);
    return { result, text, tokens: countTokens(text) };
  });
  for (const { path } of files) requireInWorkspace(target, path);

  const isWhole = needsOwnWorkspace({ ...state.setup, ...target });
  const copy = isWhole ? await planOwnWorkspace(host, run, point, target.workspace) : null;
  const location = newFolder(defaultParent(target.workspace), `fork ${state.setup.goal}`, new Date());
  const hidden = files.filter(({ text }) => text === null).map(({ path }) => path);
  const dir = join(location.memoryDir, OVERLAY_FOLDER);
  const overlay = copy
    ? { dir: copy.workspace, hidden: [], whole: true }
    : { dir, hidden: [...hidden, ...originalMemory(run)] };
  const { foreign: _, ...inherited } = state.setup;
  const setup: RunSetup = { ...inherited, ...target, ...location, overlay, harnessVersion: VERSION };
  let isCopied = false;
  const discard = (): void => {
    rmSync(location.memoryDir, { recursive: true, force: true });
    if (copy && isCopied) void discardWorkspace(copy);
  };
  try {
    for (const file of MEMORY_FILES) {
      stageWrite(location.memoryPaths[file], state.files[file], formatOf(run, file)).commit();
    }
    inheritKeptWrites(run, setup);
    // An imported log must not be able to ask for a key.
    const secrets = run.digest().imported ? [] : runSecrets(host, setup);
    if (copy) {
      await makeWorkspace(copy, secrets);
      isCopied = true;
      symlinkSync(copy.workspace, dir, 'junction');
    }
    for (const file of copy ? [] : files.filter(({ text }) => text !== null)) {
      const version = file.form ? file : inFormOf(readableAt(resolve(setup.workspace, file.path)), file);
      stageBytes(join(overlay.dir, file.path), bytesOf(version, secrets)).commit();
    }
  } catch (error) {
    discard();
    throw error instanceof UserError ? error : unwritableFork(location.memoryDir, error);
  }

  const budget = forkBudget(setup.settings, state.answeredTurn, request);
  return { point, discard, forked: { from: run.id, setup, budget, corrections, files } };
}

/** Writes keep a memory file's format, so the one on disk stands for every turn. An imported log could name any path. */
function formatOf(run: StoredRun, file: MemoryFile): TextFormat {
  try {
    return run.digest().imported ? PLAIN_FORMAT : readText(run.setup().memoryPaths[file]).format;
  } catch {
    return PLAIN_FORMAT;
  }
}

function requireInContext({ context }: RunState, result: number, turn: number): void {
  if (context.results.has(result)) return;
  throw new UserError(
    msg`Event ${result} is not a tool result that is in the context after turn ${turn}.`,
    msg`Pick a result from that turn or before, or fork from a turn before it was cleared.`,
  );
}

/** An imported log could name any path. */
function requireInWorkspace({ workspace }: ResolvedTarget, path: string): void {
  if (isInside(workspace, join(workspace, path)) && isInside(workspace, resolve(workspace, path))) return;
  throw new UserError(msg`The run wrote to ${path}, which is outside the workspace.`, msg`It cannot be forked.`);
}

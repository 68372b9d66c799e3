import { join } from 'node:path';
import { metaPath } from '../../memory/files/meta.ts';
import { isInside, realLocation } from '../../platform/paths.ts';
import { SETTINGS_FILE } from '../../settings/settings-file.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { fileWritten, versionOf } from './file-version.ts';
import type { OpenRun } from './open-run.ts';

export function toolContext(
  { state, journal, memory }: Pick<OpenRun, 'state' | 'journal' | 'memory'>,
  home: string,
  signal: AbortSignal,
): ToolContext {
  const { settingsFile, memoryDir } = state.setup;
  const { workspace, overlay } = state.setup.overlay?.whole ? { workspace: state.setup.overlay.dir } : state.setup;
  const dataFolder = realLocation(home);
  const protectedPaths = [join(workspace, SETTINGS_FILE), metaPath(memoryDir), ...(settingsFile ? [settingsFile] : [])];
  const mask = (text: string): string => journal.mask(text);
  return {
    workspace,
    overlay,
    memory,
    signal,
    protectedPaths: protectedPaths.map((path) => realLocation(path)),
    // The sample's workspace is inside the data folder, where confinement alone keeps the rest out of reach.
    hiddenPaths: isInside(dataFolder, workspace) ? [] : [dataFolder],
    allowedCredentials: state.setup.settings.allow_credential_files,
    recordWrite: ({ path, before, after }) => {
      journal.record(fileWritten(path, versionOf(before, mask), versionOf(after, mask)));
    },
    acquaintance: (path, text) => state.seenFiles.acquaintance(path, mask(text)),
    mask,
    clearedResult: (id) => {
      const { cleared, corrected } = state.context;
      const event = journal.event(cleared.get(id) ?? 0);
      return event?.type === 'tool_result' ? (corrected.get(event.seq) ?? event.text) : null;
    },
  };
}

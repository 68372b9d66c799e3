import { Check, ChevronDown } from 'lucide-react';
import type { JSX } from 'react';
import type { MemorySource } from '../../../../shared/memory/sources.ts';
import { t } from '../../../lib/i18n/t.ts';
import { Menu, MenuItem } from '../../../ui/Menu.tsx';
import { Tooltip } from '../../../ui/Tooltip.tsx';
import { nameOfSource, pickSource } from './sources.ts';

interface SourceMenuProps {
  shown: MemorySource;
  sources: readonly MemorySource[];
  workspace: string;
}

/** A pane's title: the name of what it shows, and a menu where it could show something else. */
export function SourceMenu({ shown, sources, workspace }: SourceMenuProps): JSX.Element {
  const name = nameOfSource(shown);
  const title = shown.subagent ? `${name} · ${shown.subagent}` : name;
  if (sources.length < 2) {
    return (
      <Tooltip content={originOf(shown)}>
        <h2 className="memory-name truncate">{title}</h2>
      </Tooltip>
    );
  }
  const trigger = (
    <button type="button" className="plain-button flex-row memory-source" title={originOf(shown)}>
      <span className="truncate">{title}</span>
      <span className="faint num" aria-hidden>
        +{sources.length - 1}
      </span>
      <ChevronDown />
    </button>
  );
  return (
    <h2 className="memory-name">
      <Menu trigger={trigger} align="start">
        {sources.map((source) => (
          <MenuItem
            key={source.id}
            icon={source.id === shown.id ? Check : undefined}
            onSelect={() => pickSource(source.pane, source.id)}
          >
            {nameOfSource(source)}
            <span className="faint truncate memory-source-place">{placeOf(source, workspace)}</span>
          </MenuItem>
        ))}
      </Menu>
    </h2>
  );
}

/** Where a source lies, or else what it is. */
export function originOf({ kind, name, path }: MemorySource): string {
  if (kind === 'list') return t('The agent’s own list, put together from its tool calls. It is not a file.');
  if (kind === 'proposal') return t('The plan that the agent put forward for approval. It is not a file.');
  if (kind === 'summary') return t('What the agent kept of its context at the latest compaction. It is not a file.');
  return path ?? (kind === 'file' ? t('As the agent saw it. The log does not say where it lies.') : name);
}

/** What tells a source from others of its name. */
function placeOf({ kind, path, subagent }: MemorySource, workspace: string): string {
  if (!path) return subagent ?? (kind === 'file' ? t('as given') : '');
  const [folder, project] = [path.replace(/[^\\/]*$/, ''), workspace.replaceAll('\\', '/')];
  if (project && folder.startsWith(`${project}/`)) return `.${folder.slice(project.length)}`;
  return folder.replace(/^(?:[a-z]:)?\/(?:home|Users)\/[^/]+/i, '~');
}

import { ChevronDown, ChevronRight } from 'lucide-react';
import type { JSX } from 'react';
import type { ProjectRow } from '../../../shared/api/run-list.ts';
import { formatCount } from '../../../shared/base/format.ts';
import { t } from '../../lib/i18n/t.ts';
import { projectName } from '../../ui/run-wording.ts';

interface ProjectItemProps {
  row: ProjectRow;
  tabStop: boolean;
  onClick(): void;
}

/** A project's heading, which folds it, or its last row, which lists all of its runs. */
export function ProjectItem({ row: { kind, project, runs, shown }, tabStop, onClick }: ProjectItemProps): JSX.Element {
  const button = { type: 'button', tabIndex: tabStop ? 0 : -1, onClick } as const;
  if (kind === 'more') {
    return (
      <button {...button} className="choice flex-row project-item project-more num">
        {shown < runs ? t('{count, number} older', { count: runs - shown }) : t('Only the newest')}
      </button>
    );
  }
  return (
    <button {...button} className="choice flex-row project-item" title={project} aria-expanded={shown > 0}>
      {shown > 0 ? <ChevronDown /> : <ChevronRight />}
      <span className="project-name truncate">{projectName(project)}</span>
      <span className="project-place truncate">{project.split(/[/\\]/).filter(Boolean).at(-2)}</span>
      <span className="num">{formatCount(runs)}</span>
    </button>
  );
}

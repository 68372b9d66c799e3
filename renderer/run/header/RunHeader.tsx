import { Eye, EyeOff } from 'lucide-react';
import type { JSX } from 'react';
import { preview } from '../../../shared/base/format.ts';
import { isWatchedFolder, PLANNING_FOLDER } from '../../../shared/events/sources.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { openPlan } from '../../dialogs/following/open-plan.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { t } from '../../lib/i18n/t.ts';
import { steer } from '../../state/run-actions.ts';
import { Button } from '../../ui/Button.tsx';
import { InlineProblem } from '../../ui/States.tsx';
import { StatusDot } from '../../ui/Status.tsx';
import { ApprovalBar } from '../approval/ApprovalBar.tsx';
import { Controls } from './Controls.tsx';
import { Ending } from './Ending.tsx';
import { Figures } from './Figures.tsx';
import { MoreMenu } from './MoreMenu.tsx';
import { PlanFigure } from './PlanFigure.tsx';
import './RunHeader.css';

export function RunHeader({ run }: { run: RunDigest }): JSX.Element {
  return (
    <header className="run-header">
      <h1 className="truncate" title={preview(run.goal, 1000)}>
        {preview(run.title ?? run.goal, 400)}
      </h1>
      {run.source === PLANNING_FOLDER ? (
        <FolderHeader run={run} />
      ) : (
        <>
          <Controls run={run} />
          <Figures run={run} />
          <Ending run={run} />
          <ApprovalBar run={run} />
        </>
      )}
    </header>
  );
}

/** The header of a run that is a folder of planning files, which has no model, cost or agent to steer. */
function FolderHeader({ run }: { run: RunDigest }): JSX.Element {
  const { workspace, memoryDir } = run;
  const watched = isWatchedFolder(run);
  const action = useAction();
  const toggle = (): Promise<unknown> => (watched ? steer(run, { kind: 'stop' }) : openPlan(workspace, memoryDir));
  return (
    <>
      <div className="run-controls">
        {!run.imported && (
          <Button icon={watched ? EyeOff : Eye} busy={action.busy} onClick={() => action.run(toggle)}>
            {watched ? t('Stop watching') : t('Watch again')}
          </Button>
        )}
        <MoreMenu run={run} />
      </div>
      <div className="flex-row run-figures">
        <span className="run-status" role="status">
          <StatusDot status={watched ? 'running' : 'stopped'} />
          {watched ? t('Watching') : t('Not watched')}
        </span>
        <PlanFigure run={run} />
        <span className="run-figure num" title={t('Each change counts as a turn, for playback and blame.')}>
          {t('{count, plural, one {# change} other {# changes}}', { count: run.turns })}
        </span>
        <span className="run-model">
          <span className="truncate" title={memoryDir}>
            {memoryDir}
          </span>
        </span>
      </div>
      {action.problem && <InlineProblem problem={action.problem} />}
    </>
  );
}

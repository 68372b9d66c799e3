import { type JSX, useState } from 'react';
import type { ProjectPlans } from '../../../shared/api/following.ts';
import { api } from '../../lib/api/client.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { t } from '../../lib/i18n/t.ts';
import { useDraft } from '../../state/useDraft.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { FormFooter } from '../../ui/FormDialog.tsx';
import { formatAge } from '../../ui/run-wording.ts';
import { InlineProblem } from '../../ui/States.tsx';
import { Warnings } from '../import/Warnings.tsx';
import { FolderField } from '../new-run/FolderField.tsx';
import { openPlan } from './open-plan.ts';
import './following.css';

export function FolderDialog({ offered = null }: { offered?: ProjectPlans | null }): JSX.Element {
  const form = useDraft({ name: `planning folder ${offered?.project ?? ''}` }, { project: offered?.project ?? '' });
  const { project } = form.fields;
  const [found, setFound] = useState(form.isChanged ? null : offered);
  const [chosen, setChosen] = useState(0);
  const action = useAction();

  function change(path: string): void {
    form.change({ project: path });
    setFound(null);
    setChosen(0);
    action.clear();
  }

  function submit(): void {
    void action.run(async () => {
      const listed = found ?? (await api('GET /api/plans', { project }));
      if (!found && !isPlain(listed)) setFound(listed);
      else await openPlan(listed.project, listed.plans[chosen]?.dir).then(form.discard);
    });
  }

  return (
    <Dialog title={t('Open a project’s planning files')} width={600}>
      <Form onSubmit={submit}>
        <div className="dialog-body">
          <p className="muted">
            {t(
              'Watch and edit the plan of any agent that keeps task_plan.md, findings.md and progress.md. Every change is kept as a version. A file is written only when you save it.',
            )}
          </p>
          <FolderField
            label={t('Project folder')}
            hint={t('The files may be in it, in agent_memory or under .planning.')}
            value={project}
            onChange={change}
          />
          {found && (
            <div className="follow-list" role="radiogroup" aria-label={t('Plans')}>
              {found.plans.map(({ dir, name, goal, active, changedAt }, index) => (
                <label key={dir}>
                  <input type="radio" name="plan" checked={index === chosen} onChange={() => setChosen(index)} />
                  <span className="follow-text">
                    <span className="truncate">{goal ?? t('No goal stated')}</span>
                    <span className="truncate faint">{name === '.' ? t('In the project’s root') : name}</span>
                  </span>
                  {active && <Badge>{t('active plan')}</Badge>}
                  <span className="flex-row follow-when num faint">{formatAge(changedAt, Date.now())}</span>
                </label>
              ))}
            </div>
          )}
          {found && <Warnings of={found} />}
          {action.problem && <InlineProblem problem={action.problem} />}
        </div>
        <FormFooter verb={t('Open')} busy={action.busy} disabled={!project.trim()} />
      </Form>
    </Dialog>
  );
}

/** Whether there is nothing to choose, and nothing to say first. */
export function isPlain({ plans, warnings }: ProjectPlans): boolean {
  return plans.length === 1 && warnings.length === 0;
}

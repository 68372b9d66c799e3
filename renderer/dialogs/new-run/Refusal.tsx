import type { JSX } from 'react';
import type { Problem } from '../../../shared/base/errors.ts';
import { api } from '../../lib/api/client.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { Button } from '../../ui/Button.tsx';
import { Callout, InlineProblem, LoadingState } from '../../ui/States.tsx';
import { TextBlock } from '../../ui/TextBlock.tsx';
import { UnpricedQuestion } from './UnpricedQuestion.tsx';
import type { Answers } from './useNewRun.ts';

interface RefusalProps {
  problem: Problem;
  workspace: string;
  onTrusted(): void;
  onAnswer(answer: Answers): void;
}

/** Why the run did not start, with the answers that it can be given. */
export function StartProblem({ problem, workspace, onTrusted, onAnswer }: RefusalProps): JSX.Element {
  if (problem.code === 'untrusted_settings') return <TrustQuestion workspace={workspace} onTrusted={onTrusted} />;
  if (problem.code === 'unpriced_budget') {
    return <UnpricedQuestion problem={problem} onGoOn={() => onAnswer({ allowUnpriced: true })} />;
  }
  if (problem.code !== 'other_goal') return <InlineProblem problem={problem} />;
  return (
    <Callout tone="warning" title={translated(problem).message} alert>
      {t('That is not this run’s goal. Carry on with those files, or leave them as they are and start afresh.')}
      <div className="flex-row new-run-choices">
        <Button onClick={() => onAnswer({ existingMemory: 'fresh' })}>{t('Start in a New Folder')}</Button>
        <Button onClick={() => onAnswer({ existingMemory: 'adopt' })}>{t('Carry On with Those Files')}</Button>
      </div>
    </Callout>
  );
}

function TrustQuestion({ workspace, onTrusted }: Pick<RefusalProps, 'workspace' | 'onTrusted'>): JSX.Element {
  const { data: settings, error, reload } = useApi('GET /api/trust', { workspace });
  const action = useAction();
  if (error) return <InlineProblem problem={error} />;
  if (!settings) return <LoadingState label={t('Reading the settings file…')} />;

  // The hash is that of the text on show, so a file that has changed since is refused, and then shown again.
  const trust = async (): Promise<void> => {
    await api('POST /api/trust', { workspace, hash: settings.hash }).finally(reload);
    onTrusted();
  };
  return (
    <>
      <Callout tone="warning" title={t('This folder’s settings file is not trusted. It asks to:')} alert>
        <ul className="new-run-requests">
          {translated(settings).requests.map((request) => (
            <li key={request}>{request}</li>
          ))}
        </ul>
        <span className="mono">{settings.file}</span>
        <TextBlock text={settings.text} />
        <div className="flex-row new-run-choices">
          <Button busy={action.busy} onClick={() => action.run(trust)}>
            {t('Trust This File and Go On')}
          </Button>
          {t('Trust ends when the file changes.')}
        </div>
      </Callout>
      {action.problem && <InlineProblem problem={action.problem} />}
    </>
  );
}

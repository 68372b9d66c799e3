import { type JSX, useEffect, useState } from 'react';
import { formatDuration } from '../../../shared/base/format.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { canFork } from '../../dialogs/branching/offered.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { runCommand } from '../../state/commands.ts';
import { followLive } from '../../state/selection.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { causeOf } from '../../ui/pause-wording.ts';
import { Callout, InlineProblem } from '../../ui/States.tsx';

const SECOND_MS = 1000;

/** Why a run ended or paused, where that was neither its own choice nor the person's; or why it waits. */
export function Ending({ run }: { run: RunDigest }): JSX.Element | null {
  const { id, status, ending, imported, help } = translated(run);
  const fault = useApi('GET /api/runs/:id/fault', status === 'interrupted' && !imported ? { id } : null);
  if (fault.data && !fault.loading) return <InlineProblem problem={fault.data} />;
  if (status === 'interrupted' && imported) {
    return (
      <Callout tone="warning" title={t('The log ends before the run does.')}>
        {t('If the log has grown since, import it again to add the rest.')}
      </Callout>
    );
  }
  if (status === 'interrupted') {
    return (
      <Callout tone="warning" title={t('The process that drove this run ended before the run did.')}>
        {t('Resume goes on from where it was.')}
      </Callout>
    );
  }
  if (status === 'paused' && run.pause?.hits) return <Callout tone="warning" title={causeOf(run.pause)} alert />;
  if (status === 'running' && run.retry) return <NextTry key={run.retry.at} retry={run.retry} />;
  if (help) {
    return (
      <Callout tone="warning" title={help} alert>
        {status === 'paused'
          ? t('It is paused for your answer. Send a message below the trace, or let it go on without one.')
          : t('It goes on meanwhile. Send a message below the trace.')}
      </Callout>
    );
  }
  if (status === 'failed') return <Failure run={run} />;
  if (!ending || !['stuck', 'over_budget'].includes(status)) return null;
  return (
    <Callout tone={status === 'over_budget' ? 'warning' : 'danger'} title={translated(ending).message}>
      {ending.fix && translated(ending).fix}
    </Callout>
  );
}

/** Resume takes an address and a key. A run keeps its model and settings, so a change to those needs a fork. */
function Failure({ run }: { run: RunDigest }): JSX.Element | null {
  if (!run.ending) return null;
  const { message, fix } = translated(run.ending);
  const fork = (): void => {
    followLive();
    void runCommand('fork');
  };
  return (
    <Callout tone="danger" title={message}>
      {fix}
      {canFork(run) && !run.imported && (
        <div className="flex-row run-fixes">
          <LinkButton onClick={() => runCommand('resume')}>{t('Change the address or key…')}</LinkButton>
          <LinkButton onClick={fork}>{t('Fork with another model or settings…')}</LinkButton>
        </div>
      )}
    </Callout>
  );
}

/** Counts down to the next try of a failed call. */
function NextTry({ retry }: { retry: NonNullable<RunDigest['retry']> }): JSX.Element {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), SECOND_MS);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(1, Math.ceil((retry.at - now) / SECOND_MS));
  const time = seconds < 60 ? `${seconds} s` : formatDuration(seconds * SECOND_MS);
  return (
    <Callout tone="warning" title={translated(retry).message}>
      <span className="num">
        {t('Attempt {attempt} is in {time}. Step makes it now, and Pause holds it back.', {
          attempt: retry.attempt,
          time,
        })}
      </span>
    </Callout>
  );
}

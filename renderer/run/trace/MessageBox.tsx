import { ArrowUp, Clock } from 'lucide-react';
import { type JSX, type KeyboardEvent, useRef } from 'react';
import type { RunDigest } from '../../../shared/run/views.ts';
import { api } from '../../lib/api/client.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { t } from '../../lib/i18n/t.ts';
import { runCommand } from '../../state/commands.ts';
import { steer } from '../../state/run-actions.ts';
import { isActive, rememberRun } from '../../state/runs.ts';
import { followLive } from '../../state/selection.ts';
import { addToDraft, useDraft } from '../../state/useDraft.ts';
import { useSteering } from '../../state/useSteering.ts';
import { IconButton, LinkButton } from '../../ui/Button.tsx';
import { RaisedBudget } from '../../ui/RaisedBudget.tsx';
import { InlineProblem } from '../../ui/States.tsx';

/** Speaks to the agent: mid-run at its next turn, and after the end of our own run by resuming it. */
export function MessageBox({ run }: { run: RunDigest }): JSX.Element | null {
  const { hook, pending } = useSteering(run);
  if (run.imported ? hook !== 'attached' : run.source !== 'throughline') return null;
  const texts = pending.flatMap((command) => (command.kind === 'message' ? [command.text] : []));
  return <Entry run={run} pending={texts} active={isActive(run) || hook === 'attached'} />;
}

function Entry({ run, pending, active }: { run: RunDigest; pending: string[]; active: boolean }): JSX.Element {
  const form = useDraft({ run: run.id, name: 'message' }, { text: '' });
  const draft = form.fields.text;
  const box = useRef<HTMLTextAreaElement>(null);
  const sending = useAction();

  function send(): void {
    const text = draft.trim();
    if (!text || sending.busy) return;
    // Keys typed with the focus on the button would be commands.
    box.current?.focus();
    void sending.run(async () => {
      if (active) await steer(run, { kind: 'message', text });
      else rememberRun(await api('POST /api/runs/:id/resume', { id: run.id, message: text }));
      // Whatever was typed while it was on its way stays.
      form.change(({ text: now }) => ({ text: now.startsWith(draft) ? now.slice(draft.length) : now }));
      followLive();
    });
  }

  function resumeWithKey(): void {
    addToDraft({ run: run.id, name: 'resume' }, { message: draft });
    form.discard();
    sending.clear();
    void runCommand('resume');
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  }

  return (
    <div className="stack message-box">
      {pending.length > 0 && (
        <ul className="plain-list message-pending" aria-label={t('Messages waiting for the next turn')}>
          {pending.map((text, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two messages may say the same.
            <li key={place} className="flex-row">
              <Clock />
              <span className="grow truncate">{text}</span>
              <span className="faint num">
                {run.status === 'paused'
                  ? t('sent when the run goes on')
                  : isActive(run)
                    ? t('sent next turn')
                    : run.imported
                      ? t('sent with your next prompt')
                      : t('sent when you resume')}
              </span>
            </li>
          ))}
        </ul>
      )}
      {sending.problem && (
        <InlineProblem problem={sending.problem}>
          {!active && sending.problem.code === 'missing_key' && (
            <LinkButton onClick={resumeWithKey}>{t('Enter the key and resume…')}</LinkButton>
          )}
        </InlineProblem>
      )}
      {!active && draft.trim() && <RaisedBudget run={run} />}
      <div className="message-entry">
        <textarea
          ref={box}
          className="input"
          rows={1}
          aria-label={t('Message to the agent')}
          placeholder={
            active ? t('Message the agent; it reads this at its next turn') : t('Follow up, and the run goes on')
          }
          value={draft}
          onChange={({ target: { value } }) => form.change({ text: value })}
          onKeyDown={onKeyDown}
        />
        <IconButton
          icon={ArrowUp}
          label={active ? t('Send message') : t('Send follow-up')}
          shortcut="Enter"
          busy={sending.busy}
          disabled={!draft.trim()}
          onClick={send}
        />
      </div>
    </div>
  );
}

import { Check } from 'lucide-react';
import type { JSX } from 'react';
import type { HookState } from '../../../shared/api/steering.ts';
import { PLANNING_FOLDER } from '../../../shared/events/sources.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { keyLabel } from '../../lib/commands/keys.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { sentences } from '../../lib/i18n/join.ts';
import { t } from '../../lib/i18n/t.ts';
import { useIsDraftRefused } from '../../state/drafts.ts';
import { isActive } from '../../state/runs.ts';
import { Button } from '../../ui/Button.tsx';
import { Tooltip } from '../../ui/Tooltip.tsx';
import type { LiveFile } from './drafts/live-memory.ts';
import { type FileKey, fileDraftKey } from './drafts/stored-drafts.ts';

interface SaveBarProps {
  run: RunDigest;
  file: FileKey;
  live: LiveFile;
  /** Set for another agent's session. */
  hook?: HookState;
  onSave(breakAttestation: boolean): void;
  onDiscard(): void;
}

export function SaveBar({ run, file, live, hook, onSave, onDiscard }: SaveBarProps): JSX.Element {
  const { save, unsaved, overridden } = live;
  const refused = useIsDraftRefused(fileDraftKey(run.id, file));
  // What it promises has happened once a later turn is over.
  const justSaved = save.kind === 'saved' && !unsaved && run.turns <= save.turn + 1;
  const warned = save.kind === 'failed' && save.problem.code === 'attested';
  return (
    <div className="memory-footer" role="status">
      {save.kind === 'failed' && (
        <p className={`muted-note wrap memory-note memory-bar-${warned ? 'warning' : 'danger'}`} role="alert">
          <strong>{sentences(t('Not saved.'), translated(save.problem).message)}</strong>{' '}
          {sentences(translated(save.problem).fix, t('Your text is still here.'))}
        </p>
      )}
      {overridden > 0 && (
        <p className="muted-note wrap memory-note memory-bar-warning">
          <strong>
            {t('The file changed on {count, plural, one {# line} other {# lines}} that you are editing.', {
              count: overridden,
            })}
          </strong>{' '}
          {t('Save keeps your text; Discard shows the other.')}
        </p>
      )}
      {justSaved && save.conflicts > 0 && (
        <p className="muted-note wrap memory-note memory-bar-warning">
          <strong>
            {t('Your text replaced another change on {count, plural, one {# line} other {# lines}}.', {
              count: save.conflicts,
            })}
          </strong>{' '}
          {t('Both versions are in the run’s history.')}
        </p>
      )}
      {unsaved && refused && (
        <p className="muted-note wrap memory-note memory-bar-warning">
          {t('Throughline has not stored this text. Keep this page open, or copy the text.')}
        </p>
      )}
      {unsaved && (
        <div className="memory-bar">
          <span className="grow truncate">{t('Unsaved changes')}</span>
          <Button size="small" variant="ghost" disabled={save.kind === 'saving'} onClick={onDiscard}>
            {t('Discard')}
          </Button>
          <Tooltip content={t('Save')} shortcut={keyLabel('mod+s')}>
            <Button size="small" variant="primary" busy={save.kind === 'saving'} onClick={() => onSave(warned)}>
              {warned ? t('Save anyway') : t('Save')}
            </Button>
          </Tooltip>
        </div>
      )}
      {justSaved && (
        <div className="memory-bar memory-bar-saved">
          <Check />
          <span className="grow">{sentences(t('Saved.'), whatFollows(run, file, save.turn, hook))}</span>
        </div>
      )}
    </div>
  );
}

function whatFollows(run: RunDigest, file: FileKey, savedInTurn: number, hook?: HookState): string {
  if (file !== 'plan' || run.source === PLANNING_FOLDER) return t('The agent sees it when it next reads this file.');
  if (hook === 'none')
    return t('This session has no hook, so the agent will see the edit only when it reads the file.');
  if (run.turns > savedInTurn) return '';
  return isActive(run) ? t('The next turn carries it.') : t('The next turn carries it, once the run goes on.');
}

import type { JSX } from 'react';
import { preview } from '../../../shared/base/format.ts';
import { type Actor, type MemoryRecord, type SearchMode, UNKNOWN_WORKSPACE } from '../../../shared/memory/long-term.ts';
import { isStandalone } from '../../lib/api/standalone.ts';
import { language } from '../../lib/i18n/catalog.ts';
import { rich, t } from '../../lib/i18n/t.ts';
import { showRecord } from '../../state/long-term-view.ts';
import { useRunOrNull } from '../../state/runs.ts';
import { selectRun, selectTurn } from '../../state/selection.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { formatAge } from '../../ui/run-wording.ts';

const CLOCK = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short' });

export const KIND_LABELS: Record<MemoryRecord['kind'], string> = {
  note: t('Note'),
  finding: t('Finding'),
  error: t('Error'),
  preference: t('Preference'),
  file_changed: t('File changed'),
  source_read: t('Source read'),
  profile: t('User profile'),
};

export const MODE_LABELS: Record<SearchMode, string> = {
  lexical: t('Lexical'),
  semantic: t('Semantic'),
  hybrid: t('Hybrid'),
};

export function scopeLabel(workspace: string | null): string {
  if (workspace === UNKNOWN_WORKSPACE) return t('Unknown workspace');
  return workspace === null ? t('Global') : (workspace.split(/[/\\]/).findLast(Boolean) ?? workspace);
}

export function actorLabel({ by, name }: Actor): string {
  if (by === 'external') return name ?? t('Another agent');
  if (by === 'agent') return name ? t('The agent ({name})', { name }) : t('The agent');
  return by === 'person' ? t('You') : t('The harness');
}

/** Who did something, with a link to the turn where that is known. */
export function Who({ actor }: { actor: Actor }): JSX.Element {
  const run = useRunOrNull(actor.run);
  const { turn } = actor;
  if (!run) {
    const gone = run === null && actor.run && actor.by !== 'external' && (
      <span className="faint">{t(', in a run that is not here')}</span>
    );
    return (
      <span>
        {actorLabel(actor)}
        {gone}
      </span>
    );
  }
  const go = (): void => {
    selectRun(run.id);
    if (turn !== null) selectTurn(turn);
  };
  const name = preview(run.title ?? run.goal, 36);
  const place = (
    <LinkButton title={run.id} onClick={go}>
      {turn === null ? `“${name}”` : t('turn {turn, number} of “{name}”', { turn, name })}
    </LinkButton>
  );
  return <span>{rich('{actor}, in {place}', { actor: actorLabel(actor), place })}</span>;
}

export function When({ time, short }: { time: number; short?: boolean }): JSX.Element {
  const full = CLOCK.format(time);
  return (
    <time className="faint num" title={short ? full : undefined}>
      {short ? formatAge(time, Date.now()) : full}
    </time>
  );
}

/** An exported page has no memory to open. */
export function RecordLink({ id }: { id: string }): JSX.Element {
  if (isStandalone) return <code>{id}</code>;
  return (
    <LinkButton className="mono" onClick={() => showRecord(id)}>
      {id}
    </LinkButton>
  );
}

export function RecordLinks({ ids }: { ids: string[] }): JSX.Element {
  return (
    <span className="recall-ids">
      {ids.map((id) => (
        <RecordLink key={id} id={id} />
      ))}
    </span>
  );
}

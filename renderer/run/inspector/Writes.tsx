import { Undo2 } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import type { RunEvent } from '../../../shared/events/events.ts';
import { type Author, MEMORY_FILE_NAMES } from '../../../shared/memory/memory-files.ts';
import { nameOf } from '../../../shared/run/notes/paths.ts';
import { awaitsCarrying } from '../../../shared/run/own-files.ts';
import type { RunDigest, TraceRow } from '../../../shared/run/views.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { rich, t } from '../../lib/i18n/t.ts';
import { Await } from '../../ui/Await.tsx';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { DiffView } from '../../ui/DiffView.tsx';
import { Section } from '../../ui/Section.tsx';
import { Sheet, TurnLink } from '../../ui/Sheet.tsx';
import { Callout, InlineProblem } from '../../ui/States.tsx';
import { restoreSavedText } from '../trace/OlderCopyRow.tsx';

const AUTHORS: Record<Author, string> = {
  person: t('You'),
  agent: t('The agent'),
  harness: t('The harness'),
  outside: t('Another program'),
};

/** What an event did to a file, if anything. */
export function Write({ run, event }: { run: RunDigest; event: RunEvent }): ReactNode {
  if (event.type === 'memory_conflict') return <Conflict runId={run.id} event={event} />;
  if (event.type === 'memory_version') {
    const file = MEMORY_FILE_NAMES[event.file];
    const title = event.uncertain ? t('Changed {file} (a best guess)', { file }) : t('Changed {file}', { file });
    return <VersionDiff runId={run.id} seq={event.seq} title={title} />;
  }
  if (event.type !== 'file_written') return null;
  const file = event.path;
  const title = event.after === null ? t('Removed {file}', { file }) : t('Changed {file}', { file });
  return (
    <Section title={event.before === null ? t('Created {file}', { file }) : title}>
      <DiffView before={event.before ?? ''} after={event.after ?? ''} />
    </Section>
  );
}

export function VersionDiff({ runId, seq, title }: { runId: string; seq: number; title: string }): JSX.Element {
  const diff = useApi('GET /api/runs/:id/memory-versions/:seq', { id: runId, seq });
  return (
    <Section title={title}>
      <Await fetched={diff}>{({ before, after }) => <DiffView before={before} after={after} />}</Await>
    </Section>
  );
}

interface EditViewProps {
  run: RunDigest;
  event: RunEvent<'memory_version' | 'note_edited'>;
  row: TraceRow | null;
}

export function EditView({ run, event, row }: EditViewProps): JSX.Element {
  if (event.type === 'note_edited') {
    return (
      <Sheet
        title={t('{author} edited {file}', { author: AUTHORS.person, file: nameOf(event.path) })}
        time={event.time}
      >
        {row?.kind === 'edit' && <Carried turn={row.carriedIn} />}
        <Section title={t('Change')}>
          <DiffView before={event.before} after={event.after} />
        </Section>
      </Sheet>
    );
  }
  const [author, file] = [AUTHORS[event.author], MEMORY_FILE_NAMES[event.file]];
  const title = event.initial
    ? t('{author} supplied {file}', { author, file })
    : t('{author} edited {file}', { author, file });
  const note = t('{added, plural, one {# line} other {# lines}} added, {removed} removed', {
    added: event.added,
    removed: event.removed,
  });
  return (
    <Sheet title={title} note={note} time={event.time}>
      {row?.kind === 'edit' && awaitsCarrying(run, row) && <Carried turn={row.carriedIn} />}
      {event.author === 'outside' && (
        <p className="muted">{t('The file does not say whether an agent or a person did this.')}</p>
      )}
      <VersionDiff runId={run.id} seq={event.seq} title={t('Change')} />
    </Sheet>
  );
}

function Carried({ turn }: { turn: number | null }): JSX.Element {
  if (turn === null) return <Callout title={t('No turn has carried this edit yet.')} />;
  return <p>{rich('The model first saw it in {turn}.', { turn: <TurnLink turn={turn} /> })}</p>;
}

/** Both sides of a merge that the person's text won. */
function Conflict({ runId, event }: { runId: string; event: RunEvent<'memory_conflict'> }): JSX.Element {
  const versions = useApi('GET /api/runs/:id/memory/:file/versions', { id: runId, file: event.file });
  const seq = versions.data?.reduce((last, each) => (each.seq < event.seq ? Math.max(last, each.seq) : last), 0);
  const merged = useApi('GET /api/runs/:id/memory-versions/:seq', seq ? { id: runId, seq } : null);
  return (
    <>
      <Callout
        tone="warning"
        title={t('You and the agent changed the same lines of {file}.', { file: MEMORY_FILE_NAMES[event.file] })}
      >
        {t('Your text was kept, and the agent was told.')}
      </Callout>
      <Section
        title={t('The agent’s version (−) and the file as merged (+)')}
        aside={<CopyButton text={event.proposed} label={t('Copy the agent’s version')} />}
      >
        <Await fetched={seq ? merged : { ...versions, data: undefined }}>
          {({ after }) => <DiffView before={event.proposed} after={after} />}
        </Await>
      </Section>
    </>
  );
}

export function OlderCopyView({ run, event }: { run: RunDigest; event: RunEvent<'older_copy_merged'> }): JSX.Element {
  const values = { file: MEMORY_FILE_NAMES[event.file], turn: event.baseTurn };
  return (
    <Sheet title={t('Older copy merged')} time={event.time}>
      <p className="muted">
        {t(
          '{file} was saved from a copy that dates from turn {turn}. Its changes were kept, and so was the work done since.',
          values,
        )}
      </p>
      {!run.imported && (
        <Restore label={t('Use my text exactly')} restore={() => restoreSavedText(run.id, event.seq)} />
      )}
      <Section title={t('The text as saved (−) and as merged (+)')}>
        <DiffView before={event.saved} after={event.merged} />
      </Section>
    </Sheet>
  );
}

/** A button that puts a text back, and says why where it could not. */
export function Restore({ label, restore }: { label: string; restore(): Promise<void> }): JSX.Element {
  const action = useAction();
  return (
    <div className="problem-action">
      <Button size="small" icon={Undo2} busy={action.busy} onClick={() => action.run(restore)}>
        {label}
      </Button>
      {action.problem && <InlineProblem problem={action.problem} />}
    </div>
  );
}

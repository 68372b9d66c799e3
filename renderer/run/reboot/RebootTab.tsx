import { FileX } from 'lucide-react';
import { type JSX, useMemo } from 'react';
import { rebootTest } from '../../../shared/analysis/reboot/reboot.ts';
import { type Found, QUESTIONS, type Question, type RebootAnswer } from '../../../shared/analysis/reboot/types.ts';
import { PLANNING_FOLDER } from '../../../shared/events/sources.ts';
import { forEachMemoryFile, MEMORY_FILE_NAMES, type MemoryFile } from '../../../shared/memory/memory-files.ts';
import type { MemorySnapshot, RunDigest } from '../../../shared/run/views.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { fromEngine, shown } from '../../lib/i18n/from-engine.ts';
import { rich, t } from '../../lib/i18n/t.ts';
import { Await } from '../../ui/Await.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/States.tsx';
import { revealLine } from '../memory/editor/reveal.ts';
import './RebootTab.css';

type Files = Record<MemoryFile, MemorySnapshot>;

/** Whether an agent that had lost its conversation at this turn could carry on. A null turn is now. */
export function RebootTab({ run, turn }: { run: RunDigest; turn: number | null }): JSX.Element {
  const follows = (turn === null || turn >= run.turns) && 'memory';
  const files = useApi('GET /api/runs/:id/memory', { id: run.id, turn: turn ?? undefined }, { follows });
  if (run.withoutMemory && run.source !== PLANNING_FOLDER) {
    return (
      <EmptyState icon={FileX} title={t('No memory files to test')}>
        {t('The Reboot Test asks whether an agent could carry on from its three files alone. This log shows none.')}
      </EmptyState>
    );
  }
  return <Await fetched={files}>{(data) => <Answers files={data} />}</Await>;
}

function Answers({ files }: { files: Files }): JSX.Element {
  const answers = useMemo(() => rebootTest(forEachMemoryFile((file) => files[file].text)), [files]);
  const entries = Object.entries(answers) as [Question, RebootAnswer][];
  const answered = entries.filter(([, { state }]) => state !== 'missing').length;
  const reveal = ({ file, line }: Found): void =>
    revealLine({ file, line, text: files[file].text.split('\n')[line - 1] ?? '' });

  return (
    <section className="reboot" aria-label={t('Reboot Test')}>
      <p className="muted reboot-score">
        {rich('<b>{answered} of {total} answered</b> from the three files alone, with no conversation.', {
          answered,
          total: entries.length,
          b: (score) => <strong>{score}</strong>,
        })}
      </p>
      <ol className="plain-list">
        {entries.map(([question, answer]) => (
          <li key={question}>
            <div className="section-head">
              <h3>{fromEngine(QUESTIONS[question])}</h3>
              {answer.state === 'missing' ? (
                <Badge tone="warning">{t('Missing')}</Badge>
              ) : (
                <LinkButton className="num" onClick={() => reveal(answer)}>
                  {MEMORY_FILE_NAMES[answer.file]}:{answer.line}
                </LinkButton>
              )}
            </div>
            {answer.state === 'missing' ? (
              <p className="muted">{fromEngine(answer.fix)}</p>
            ) : (
              <p className={answer.state === 'none' ? 'muted' : undefined}>
                {shown(answer.text)}
                {answer.remark && (
                  <span className="faint">
                    {/[.。]$/.test(shown(answer.text)) ? ' ' : ' · '}
                    {fromEngine(answer.remark)}
                  </span>
                )}
              </p>
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}

import { type JSX, useMemo, useState } from 'react';
import { formatTokens } from '../../../shared/base/format.ts';
import type { RemovedResult, RunEvent } from '../../../shared/events/events.ts';
import { parseFindings } from '../../../shared/memory/findings.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { Button } from '../../ui/Button.tsx';
import { Facts, Section } from '../../ui/Section.tsx';
import { Sheet, TextSection, TurnLink } from '../../ui/Sheet.tsx';
import { InlineProblem } from '../../ui/States.tsx';
import { Dropped } from '../request/Dropped.tsx';
import { TRIGGER_LABELS } from '../trace/labels.ts';
import { FoldedText } from './Setup.tsx';

const RESULTS_AT_ONCE = 100;

export function ClearingView({ run, event }: { run: RunDigest; event: RunEvent<'clearing'> }): JSX.Element {
  return (
    <Sheet title={t('Clearing')} time={event.time}>
      <Facts
        facts={[
          [t('Why'), TRIGGER_LABELS[event.trigger]],
          [
            t('Removed'),
            t(
              '{results, plural, one {# result} other {# results}} and {recitations, plural, one {# old recitation} other {# old recitations}}',
              { results: event.results.length, recitations: event.recitations },
            ),
          ],
          [
            t('Tokens'),
            t('About {removed, number} of {before, number}', {
              removed: event.tokensRemoved,
              before: event.tokensBefore,
            }),
          ],
        ]}
      />
      <Removed runId={run.id} turn={event.turn} results={event.results} />
    </Sheet>
  );
}

export function CompactionView({ run, event }: { run: RunDigest; event: RunEvent<'compaction'> }): JSX.Element {
  return (
    <Sheet
      title={t('Compaction')}
      note={t('replaced about {count, plural, one {# token} other {# tokens}}', { count: event.tokensBefore })}
      time={event.time}
    >
      <Dropped runId={run.id} seq={event.seq} />
      <TextSection title={t('Summary')} text={event.summary} prose />
      <FoldedText title={t('The exact text that the run went on from')} text={event.text} />
      <Removed runId={run.id} turn={event.turn} results={event.results} />
    </Sheet>
  );
}

/** Each result that left the context, with what findings.md then held of it. */
function Removed({
  runId,
  turn,
  results,
}: {
  runId: string;
  turn: number;
  results: RemovedResult[];
}): JSX.Element | null {
  const files = useApi('GET /api/runs/:id/memory', { id: runId, turn });
  const text = files.data?.findings.text ?? '';
  const findings = useMemo(() => new Map(parseFindings(text).map((finding) => [finding.id, finding.text])), [text]);
  const [shown, setShown] = useState(RESULTS_AT_ONCE);
  if (results.length === 0) return null;

  const covered = results.filter((result) => result.findings.length > 0).length;
  return (
    <Section
      title={t('Results removed')}
      aside={t('{covered, number} of {total, number} covered by findings.md', { covered, total: results.length })}
    >
      {files.error && <InlineProblem problem={files.error} />}
      <ul className="plain-list removed">
        {results.slice(0, shown).map((result) => (
          <li key={result.seq}>
            <div className="removed-head">
              <code>{result.name}</code>
              <span className="grow truncate muted">{result.source}</span>
              {result.source !== null && result.findings.length === 0 && (
                <span className="removed-lost num">{t('no finding')}</span>
              )}
              <span className="faint num">{t('{tokens} tokens', { tokens: formatTokens(result.tokens) })}</span>
              <TurnLink turn={result.turn} seq={result.seq} />
            </div>
            {result.findings.map((id) => (
              <p key={id} className="removed-finding">
                <strong>{id}</strong> {findings.get(id)}
              </p>
            ))}
          </li>
        ))}
      </ul>
      {shown < results.length && (
        <Button size="small" onClick={() => setShown(shown + RESULTS_AT_ONCE)}>
          {t('Show more')}
        </Button>
      )}
    </Section>
  );
}

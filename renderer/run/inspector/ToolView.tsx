import { type JSX, useMemo } from 'react';
import { formatDuration } from '../../../shared/base/format.ts';
import type { RunEvent } from '../../../shared/events/events.ts';
import { outcomeOf, waitingApproval, wasUnapproved } from '../../../shared/run/approval.ts';
import type { EventDetail, RunDigest } from '../../../shared/run/views.ts';
import { ForkActions } from '../../dialogs/branching/BranchActions.tsx';
import { ReportsNote } from '../../dialogs/citations/ReportsNote.tsx';
import { KnownFix } from '../../dialogs/known-errors/KnownFix.tsx';
import { t } from '../../lib/i18n/t.ts';
import { isActive } from '../../state/runs.ts';
import { relatedOf } from '../../state/useEventDetail.ts';
import { useRowSize } from '../../state/useRowSize.ts';
import { Badge } from '../../ui/Badge.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { DiffView } from '../../ui/DiffView.tsx';
import { Facts, Section } from '../../ui/Section.tsx';
import { Sheet, TextSection } from '../../ui/Sheet.tsx';
import { Callout } from '../../ui/States.tsx';
import { TextBlock } from '../../ui/TextBlock.tsx';
import { ApprovalRecord } from '../approval/ApprovalRecord.tsx';
import { ToolRecall } from '../recall/RecallSection.tsx';
import { OUTCOME_LABELS, OUTCOME_TONES } from '../trace/labels.ts';
import { readableArguments, replacementIn } from './arguments.ts';
import { StartedSubagents } from './FoldViews.tsx';
import { sizeNote } from './size-note.ts';
import { Write } from './Writes.tsx';

const LONGEST_INLINE = 300;

interface ToolViewProps {
  run: RunDigest;
  call: RunEvent<'tool_call'>;
  detail: EventDetail;
}

export function ToolView({ run, call, detail }: ToolViewProps): JSX.Element {
  const result = relatedOf(detail, 'tool_result');
  // Where the file itself was recorded, its own diff says more.
  const recorded = detail.related.some(({ type }) => type === 'memory_version' || type === 'file_written');
  const replacement = useMemo(() => (recorded ? null : replacementIn(call.arguments)), [recorded, call.arguments]);
  const written = detail.related.find(({ type }) => type === 'file_written');
  const size = useRowSize(run.id, call.seq, result?.tokens);
  const withheld = wasUnapproved(detail.row);
  const shown = result && outcomeOf(result);
  const note = result && (
    <>
      {withheld ? (
        <Badge tone="person">{t('not run')}</Badge>
      ) : (
        shown && shown !== 'ok' && <Badge tone={OUTCOME_TONES[shown]}>{OUTCOME_LABELS[shown]}</Badge>
      )}
      {result.durationMs !== null && `${formatDuration(result.durationMs)} · `}
      {size && sizeNote(size)}
    </>
  );
  const outcome = result && (
    <>
      {result.effect.knownFix && <KnownFix fix={result.effect.knownFix} />}
      <TextSection title={t('Result')} text={result.text} />
    </>
  );
  // Whoever selects a failed call wants its message, which long arguments would push out of sight.
  const leads = shown === 'error' && call.arguments.length > LONGEST_INLINE;
  return (
    <Sheet title={<code>{call.name}</code>} note={note} time={call.time}>
      {leads && outcome}
      <StartedSubagents run={run} call={call.seq} />
      {written?.type === 'file_written' && <ReportsNote run={run} path={written.path} />}
      {result && <ToolRecall run={run} result={result} />}
      {replacement && (
        <Section title={result?.outcome === 'ok' ? t('Change') : t('Change asked for')}>
          <DiffView {...replacement} numbered={false} />
        </Section>
      )}
      <Section title={t('Arguments')} aside={<CopyButton text={call.arguments} label={t('Copy arguments')} />}>
        <Arguments json={call.arguments} />
      </Section>
      <ApprovalRecord detail={detail} waiting={!result && Boolean(waitingApproval(run))} />
      {detail.related.map((event) => (
        <Write key={event.seq} run={run} event={event} />
      ))}
      {result ? (
        !leads && outcome
      ) : isActive(run) ? (
        <p className="faint">{waitingApproval(run) ? t('Waiting for your approval…') : t('Running…')}</p>
      ) : (
        <Callout title={t('No result was recorded')}>
          {withheld
            ? t('The run was interrupted, and this command did not run.')
            : t('The run was interrupted, and this call may or may not have run.')}
        </Callout>
      )}
      {result?.whole && <TextSection title={t('Whole result')} text={result.whole} />}
      <ForkActions run={run} turn={call.turn} result={result?.seq} />
    </Sheet>
  );
}

function Arguments({ json }: { json: string }): JSX.Element {
  const entries = readableArguments(json);
  if (!entries) return <TextBlock text={json} />;
  if (entries.length === 0) return <p className="faint">{t('None')}</p>;
  const show = (value: string): JSX.Element =>
    value.length > LONGEST_INLINE || value.includes('\n') || value === '' ? (
      <TextBlock text={value} className="sheet-argument" />
    ) : (
      <code className="sheet-value">{value}</code>
    );
  return <Facts facts={entries.map(([name, value]) => [name, show(value)])} />;
}

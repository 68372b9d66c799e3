import { ChevronDown, ChevronRight, Flag } from 'lucide-react';
import { type JSX, useMemo } from 'react';
import { formatTokens, preview } from '../../../shared/base/format.ts';
import type { Part } from '../../../shared/cost/request/outline.ts';
import { PART_NAMES } from '../../../shared/cost/request/parts.ts';
import { readableText, toolsIn } from '../../../shared/cost/request/readable.ts';
import type { PartChange } from '../../../shared/cost/request/request-diff.ts';
import type { Origin } from '../../../shared/events/request.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { originColor } from '../../lib/theme/colors.ts';
import { selectEvent } from '../../state/selection.ts';
import { Swatch } from '../../ui/Badge.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { DiffView } from '../../ui/DiffView.tsx';
import { TextBlock } from '../../ui/TextBlock.tsx';

const SIGNS = { added: '+', removed: '−', changed: '~' } as const;
const SIGN_NAMES = { added: t('added'), removed: t('removed'), changed: t('changed') };

interface PartRowProps {
  change: PartChange;
  open: boolean;
  onToggle(): void;
}

export function PartRow({ change, open, onToggle }: PartRowProps): JSX.Element {
  const { segment, hidden, breakpoint } = change.part;
  const { origin, source } = segment;
  const text = useMemo(() => readableText(segment), [segment]);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <>
      <div className={`part part-${change.kind}`}>
        <button type="button" className="part-toggle" aria-expanded={open} onClick={onToggle}>
          {change.kind === 'same' ? (
            <Chevron className="part-sign" />
          ) : (
            <span className="part-sign mono" role="img" aria-label={SIGN_NAMES[change.kind]}>
              {SIGNS[change.kind]}
            </span>
          )}
          <Swatch color={originColor(origin)} />
          <span className="part-origin">{originLabel(origin)}</span>
          <span className={`truncate ${hidden ? 'faint' : 'muted'}`}>
            {origin === 'tools' ? [...toolsIn(segment).keys()].join(', ') : preview(text, 160)}
          </span>
        </button>
        {breakpoint && change.kind !== 'removed' && <BreakpointFlag />}
        {source && <SourceLink {...source} />}
        {origin !== 'parameter' && <Size part={change.part} />}
      </div>
      {open && (
        <div className="part-body">
          {change.kind === 'changed' ? <Changed before={change.before} after={text} /> : <TextBlock text={text} />}
        </div>
      )}
    </>
  );
}

export function BreakpointFlag(): JSX.Element {
  return (
    <span className="part-flag" role="img" aria-label={t('Cache breakpoint')} title={t('Cache breakpoint')}>
      <Flag />
    </span>
  );
}

export function SourceLink({ seq, turn }: { seq: number; turn: number }): JSX.Element {
  return (
    <LinkButton className="num" onClick={() => selectEvent({ seq, turn }, 'detail')}>
      {turn === 0 ? t('start') : t('turn {turn}', { turn })}
    </LinkButton>
  );
}

function Size({ part }: { part: Part }): JSX.Element {
  const title = part.hidden
    ? t('Sent, but hidden from the model since the next user message; it costs nothing')
    : t('Estimated tokens');
  return (
    <span className="part-tokens num faint" title={title}>
      {part.hidden ? t('hidden') : formatTokens(part.tokens)}
    </span>
  );
}

function Changed({ before, after }: { before: Part; after: string }): JSX.Element {
  const text = useMemo(() => readableText(before.segment), [before]);
  return <DiffView before={text} after={after} />;
}

function originLabel(origin: Origin): string {
  const name = origin === 'system' ? t('system') : fromEngine(PART_NAMES[origin]);
  return name.charAt(0).toUpperCase() + name.slice(1);
}

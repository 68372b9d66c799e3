import { ArrowDownToLine, Bot, MessagesSquare } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import type { RunDigest } from '../../../shared/run/views.ts';
import { t } from '../../lib/i18n/t.ts';
import { commandById } from '../../state/commands.ts';
import { isActive } from '../../state/runs.ts';
import { followLive, useSelection } from '../../state/selection.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { FilterMenu } from '../playback/FilterMenu.tsx';
import { toggleKind, useFolding } from '../playback/folding.ts';
import { MessageBox } from './MessageBox.tsx';
import { TraceList } from './TraceList.tsx';
import { useShownRows } from './useShownRows.ts';
import './TracePane.css';

const FOLD_ICONS = { prompt: MessagesSquare, subagent: Bot };

/** All that happened in a run, a row each, with a box for speaking to the agent. */
export function TracePane({ run, switcher }: { run: RunDigest; switcher: ReactNode }): JSX.Element {
  const following = useSelection((state) => state.following);
  return (
    <section key={run.id} className="fill-column trace" aria-label={t('Trace')}>
      <div className="pane-bar trace-bar">
        {switcher}
        {!following && (
          <Button size="small" icon={ArrowDownToLine} onClick={followLive}>
            {isActive(run) ? t('Follow live') : t('Go to the end')}
          </Button>
        )}
        <FoldButtons run={run} />
        <FilterMenu run={run} />
        <span className="trace-columns" aria-hidden>
          <span title={t('Tokens that the row added to the context; ~ marks an estimate')}>{t('Tokens')}</span>
          <span>{t('Time')}</span>
        </span>
      </div>
      <Rows run={run} />
      <MessageBox run={run} />
    </section>
  );
}

function Rows({ run }: { run: RunDigest }): JSX.Element {
  const { source, shape } = useShownRows(run);
  // Opening one fold keeps the list where it is. Any other change gives a new list.
  return <TraceList key={`${shape.facets} ${shape.folded}`} run={run} source={source} shape={shape} />;
}

/** Each closes or opens every fold of one kind. Our own agent has no subagents. */
function FoldButtons({ run }: { run: RunDigest }): JSX.Element[] {
  const folded = useFolding((state) => state.folded);
  const kinds = run.source === 'throughline' ? (['prompt'] as const) : (['prompt', 'subagent'] as const);
  return kinds.map((kind) => {
    const { title, keys } = commandById(`fold-${kind}`);
    return (
      <IconButton
        key={kind}
        className="fold-button"
        icon={FOLD_ICONS[kind]}
        label={title}
        shortcut={keys?.[0]}
        aria-pressed={folded.includes(kind)}
        onClick={() => toggleKind(kind)}
      />
    );
  });
}

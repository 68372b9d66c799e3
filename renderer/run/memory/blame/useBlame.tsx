import { type ReactNode, useState } from 'react';
import type { MemorySource } from '../../../../shared/memory/sources.ts';
import type { RunDigest } from '../../../../shared/run/views.ts';
import { useApi } from '../../../lib/api/useApi.ts';
import { problemText } from '../../../lib/i18n/from-engine.ts';
import { t } from '../../../lib/i18n/t.ts';
import { selectEvent, selectTurn, useSelection } from '../../../state/selection.ts';
import { revealLine } from '../editor/reveal.ts';
import type { TextView } from '../editor/text-view.ts';
import { pickSource } from '../sources/sources.ts';
import { BlameGutter } from './BlameGutter.tsx';
import { LineNote } from './LineNote.tsx';
import type { TracePosition } from './Presence.tsx';
import { type BlamedLine, goToVersion, useBlameShown } from './state.ts';
import './blame.css';

interface BlameParts {
  shown: boolean;
  gutter: ReactNode;
  note: ReactNode;
}

/** A pane's blame: the gutter beside the editor `view`, which shows the version `seq`, and the note under it. */
export function useBlame(
  run: RunDigest,
  source: MemorySource,
  view: TextView | null,
  seq: number | undefined,
): BlameParts {
  const file = source.id;
  const shown = useBlameShown((state) => state[source.pane]);
  const input = shown && seq !== undefined ? { id: run.id, file, seq } : null;
  const blame = useApi('GET /api/runs/:id/memory/:file/blame', input);
  // An earlier answer fits a live file that has since grown, but not the file of another turn.
  const [answeredIn, setAnsweredIn] = useState(view);
  if (!blame.loading && answeredIn !== view) setAnsweredIn(view);
  const [picked, setPicked] = useState<BlamedLine | null>(null);

  // The question follows the selected turn, but stays put when one of the note's own links moves the selection.
  const selected = useSelection((state) => state.turn);
  const [held, setHeld] = useState<{ asked: string; whileAt: number | null } | null>(null);
  if (held && held.whileAt !== selected) setHeld(null);
  const asked = held?.asked ?? String(Math.min(Math.max(selected ?? run.turns, 1), run.turns));

  function open(line: BlamedLine): void {
    setPicked(line);
    setHeld({ asked, whileAt: line.writtenIn.turn });
    // At the turn that wrote the line, the pane might show another source.
    pickSource(source.pane, file);
    goToVersion(line.writtenIn);
    revealLine({ file, line: line.line, text: line.text });
  }

  function go({ turn, seq }: TracePosition): void {
    setHeld({ asked, whileAt: turn });
    if (seq === undefined) selectTurn(turn);
    else selectEvent({ seq, turn }, 'detail');
  }

  if (!shown) return { shown, gutter: null, note: null };
  const fits = !blame.loading || (selected === null && answeredIn === view);
  const gutter = view && (
    <BlameGutter view={view} blame={fits ? blame.data : undefined} onPick={setPicked} onOpen={open} />
  );
  if (blame.error) {
    const note = (
      <p className="muted-note blame-note" role="alert">
        {problemText(blame.error)}
      </p>
    );
    return { shown, gutter, note };
  }
  const note = picked ? (
    <LineNote
      run={run}
      source={source}
      line={picked}
      asked={asked}
      onAsk={(turn) => setHeld({ asked: turn, whileAt: selected })}
      onOpen={() => open(picked)}
      onGo={go}
      onClose={() => setPicked(null)}
    />
  ) : (
    <p className="faint-note blame-note truncate">{t('Click a line to see whether the model had it in context.')}</p>
  );
  return { shown, gutter, note };
}

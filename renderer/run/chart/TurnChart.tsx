import { type JSX, useEffect, useMemo, useRef, useState } from 'react';
import { PLANNING_FOLDER } from '../../../shared/events/sources.ts';
import type { RunDigest, TurnTotals } from '../../../shared/run/views.ts';
import { api } from '../../lib/api/client.ts';
import { type Fetched, useApi } from '../../lib/api/useApi.ts';
import { problemText } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { usePreference } from '../../state/preferences.ts';
import { needsMark, useProblemsByTurn } from '../../state/problems.ts';
import { editionOf } from '../../state/runs.ts';
import { useSelection } from '../../state/selection.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { Segmented } from '../../ui/Tabs.tsx';
import { PlaybackBar } from '../playback/PlaybackBar.tsx';
import { Plot } from './Plot.tsx';
import { Readout } from './Readout.tsx';
import type { ChartMeasure } from './series.ts';
import { agentOf, useAgents } from './useAgents.ts';
import { useMeasure } from './useMeasure.ts';
import './TurnChart.css';

const MEASURES = [
  { value: 'tokens', label: t('Tokens') },
  { value: 'dollars', label: t('Dollars') },
  { value: 'context', label: t('Context') },
  { value: 'time', label: t('Time') },
] as const;

/** Each turn's tokens, dollars, context or time, for all agents or one. */
export function TurnChart({ run }: { run: RunDigest }): JSX.Element {
  return <Chart key={run.id} run={run} />;
}

function Chart({ run }: { run: RunDigest }): JSX.Element {
  const totals = useTurnTotals(run.id);
  const turns = useProblemMarks(run, totals.data ?? null);
  const [measure, setMeasure] = usePreference<ChartMeasure>('chart-measure', 'tokens');
  const agents = useAgents(run.id, turns);
  const [chosen, setChosen] = useState('');
  const agent = agents.has(chosen) ? chosen : null;
  const mixesAgents = agent === null && agents.size > 0;
  const charted = useMemo(() => turns?.filter((each) => agent === null || agentOf(each) === agent), [turns, agent]);
  const measured = useMeasure(run, run.source === PLANNING_FOLDER ? 'tokens' : measure, mixesAgents);
  const { error: problem, reload } = totals.error ? totals : measured;
  const [hovered, setHovered] = useState<number | null>(null);
  const selected = useSelection((state) => state.turn);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new selection outranks a resting pointer.
  useEffect(() => setHovered(null), [selected]);
  const shown = charted?.find(({ turn }) => turn === (hovered ?? selected));

  if (run.source === PLANNING_FOLDER) {
    return (
      <section className="chart folder-playback" aria-label={t('Changes')}>
        <PlaybackBar run={run} turns={turns} />
      </section>
    );
  }
  return (
    <section className="chart" aria-label={t('Usage by turn')}>
      <div className="flex-row chart-head">
        <Readout run={run} turns={charted ?? []} shown={shown} measured={measured.data} agents={agents} agent={agent} />
        {agents.size > 0 && (
          <select
            className="input chart-agent"
            aria-label={t('Agent')}
            title={agents.get(chosen)}
            value={agent ?? ''}
            onChange={(event) => setChosen(event.target.value)}
          >
            <option value="">{t('All agents')}</option>
            {[...agents].map(([each, name]) => (
              <option key={each} value={each}>
                {name}
              </option>
            ))}
          </select>
        )}
        <Segmented label={t('Measure')} options={MEASURES} value={measure} onChange={setMeasure} />
      </div>
      {problem ? (
        <p className="flex-row chart-note" role="alert">
          {problemText(problem)}
          <LinkButton onClick={reload}>{t('Try again')}</LinkButton>
        </p>
      ) : charted?.length && measured.data ? (
        <Plot
          turns={charted}
          series={measured.data.series}
          mixesAgents={mixesAgents}
          selected={selected}
          hovered={hovered}
          onHover={setHovered}
        />
      ) : (
        <p className="flex-row chart-note">
          {turns && (turns.length > 0 ? t('Reading the run…') : t('Each turn will add a bar here.'))}
        </p>
      )}
      <PlaybackBar run={run} turns={turns} />
    </section>
  );
}

function useProblemMarks(run: RunDigest, turns: TurnTotals[] | null): TurnTotals[] | null {
  const found = useProblemsByTurn(run.id);
  return useMemo(() => {
    if (!turns || found.size === 0) return turns;
    return turns.map(
      (totals): TurnTotals =>
        found.get(totals.turn)?.some(needsMark) ? { ...totals, marks: [...totals.marks, 'problem'] } : totals,
    );
  }, [turns, found]);
}

/** Every turn's totals. Unless the run is amended only the last turn can change, so each refresh asks from there on. */
function useTurnTotals(id: string): Fetched<TurnTotals[]> {
  const fetched = useRef<number>(null);
  async function fetch(last: TurnTotals[] = []): Promise<TurnTotals[]> {
    const turns = fetched.current === editionOf(id) ? last : [];
    fetched.current = editionOf(id);
    // The server answers one request at a time, and all turns take longest, so the other panes ask first.
    if (turns.length === 0) await new Promise((next) => setTimeout(next));
    return turns.slice(0, -1).concat(await api('GET /api/runs/:id/turns', { id, from: turns.at(-1)?.turn ?? 0 }));
  }
  return useApi('GET /api/runs/:id/turns', { id, from: 0 }, { follows: 'events', fetch });
}

import { type JSX, type MouseEvent, useState } from 'react';
import type { Comparison, CostCurve } from '../../../shared/analysis/compare/types.ts';
import { formatCount, formatUsd } from '../../../shared/base/format.ts';
import { mayBeTooHigh } from '../../../shared/run/cost-bound.ts';
import { t } from '../../lib/i18n/t.ts';
import { Axis, LinePlot } from '../../ui/chart/parts.tsx';
import { linePath, plotScales, scaleTo } from '../../ui/chart/scales.ts';
import { formatPrice } from '../../ui/run-wording.ts';
import { Section } from '../../ui/Section.tsx';

const TITLE = t('Cost so far, by turn');
const MOST_POINTS = 400;

export function CostCurves({ comparison }: { comparison: Comparison }): JSX.Element {
  const { cost, firstDivergence } = comparison;
  const [hovered, setHovered] = useState<number | null>(null);
  const sides = [
    { side: 'A', curve: cost.a, run: comparison.a },
    { side: 'B', curve: cost.b, run: comparison.b },
  ];
  const turns = Math.max(cost.a.usd.length, cost.b.usd.length);
  const peak = Math.max(cost.a.usd.at(-1) ?? 0, cost.b.usd.at(-1) ?? 0);
  if (peak === 0) {
    return (
      <Section title={TITLE}>
        <p className="faint-note">{t('Neither run has a cost to draw.')}</p>
      </Section>
    );
  }

  const { x, y } = plotScales(turns, peak);

  /** Through the ends of the turns `from` to `to`. */
  function pathOf({ usd }: CostCurve, from: number, to: number): string {
    const count = Math.min(MOST_POINTS, to - from);
    if (count <= 0 || usd.at(-1) === null) return '';
    const points = Array.from({ length: count + 1 }, (_, index): [number, number] => {
      const turn = from + Math.round((index * (to - from)) / count);
      return [x(turn), y(usd[turn - 1] ?? 0)];
    });
    return linePath(points);
  }

  function onMouseMove({ clientX, currentTarget }: MouseEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    setHovered(Math.min(turns, Math.max(1, Math.round(scaleTo(turns, width).invert(clientX - left)))));
  }

  const rule = (turn: number): string => `M${x(turn)} 0V100`;
  const diverged = (firstDivergence?.a ?? firstDivergence?.b)?.turn;
  const spentBy = ({ usd }: CostCurve): number | null => usd[Math.min(hovered ?? turns, usd.length) - 1] ?? null;

  return (
    <Section
      title={TITLE}
      aside={<span className="num">{hovered === null ? t('in all') : t('turn {turn}', { turn: hovered })}</span>}
    >
      <p className="curves-legend num">
        {sides.map(({ side, curve, run }) => (
          <span key={side}>
            <span className="compare-letter" data-side={side}>
              {side}
            </span>
            {!run.cost.complete && spentBy(curve) !== null && (mayBeTooHigh(run) ? '~' : '≥ ')}
            {formatPrice(spentBy(curve))}
          </span>
        ))}
      </p>
      <div className="curves">
        <span className="curves-peak faint num">{formatUsd(peak)}</span>
        <LinePlot
          role="img"
          aria-label={t('Cumulative cost of both runs')}
          onMouseMove={onMouseMove}
          onMouseLeave={() => setHovered(null)}
        >
          {diverged !== undefined && <path className="curves-divergence" d={rule(diverged)} />}
          {hovered !== null && <path className="curves-hovered" d={rule(hovered)} />}
          {sides.map(({ side, curve }) => (
            <g key={side} className="curves-run" data-side={side}>
              <path className="curves-inherited" d={pathOf(curve, 0, curve.inheritedTurns)} />
              <path d={pathOf(curve, curve.inheritedTurns, curve.usd.length)} />
            </g>
          ))}
        </LinePlot>
      </div>
      <Axis>
        <span>0</span>
        {diverged !== undefined && <span className="curves-key curves-key-divergence">{t('first divergence')}</span>}
        {sides.some(({ curve }) => curve.inheritedTurns > 0) && <span className="curves-key">{t('inherited')}</span>}
        <span>{t('turn {turn}', { turn: formatCount(turns) })}</span>
      </Axis>
    </Section>
  );
}

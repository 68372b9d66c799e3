import type { JSX, ReactNode } from 'react';
import { formatTokens } from '../../../shared/base/format.ts';
import { CONTEXT_ORIGINS, type ContextOrigin, type TokensByOrigin } from '../../../shared/run/ledger/types.ts';
import { originColor } from '../../lib/theme/colors.ts';
import { Swatch } from '../../ui/Badge.tsx';
import { originLabel } from '../../ui/ledger-wording.ts';

interface ContextBarProps {
  byOrigin: TokensByOrigin;
  only: ContextOrigin | null;
  onOnly(origin: ContextOrigin | null): void;
  /** The line above the bar. */
  children?: ReactNode;
}

/** Tokens split by origin. Its legend also filters the list below. */
export function ContextBar({ byOrigin, only, onOnly, children }: ContextBarProps): JSX.Element {
  const shares = CONTEXT_ORIGINS.map((origin) => ({ origin, tokens: byOrigin[origin] ?? 0 })).filter(
    ({ tokens }) => tokens > 0,
  );
  const total = shares.reduce((sum, { tokens }) => sum + tokens, 0);
  return (
    <div className="context">
      {children}
      <div className="context-bar" aria-hidden>
        {shares.map(({ origin, tokens }) => (
          <span
            key={origin}
            title={`${originLabel(origin)}: ${Math.round((tokens / total) * 100)}%`}
            style={{ flexGrow: tokens, background: originColor(origin), opacity: only && only !== origin ? 0.25 : 1 }}
          />
        ))}
      </div>
      <div className="context-legend">
        {shares.map(({ origin, tokens }) => (
          <button
            key={origin}
            type="button"
            className="choice flex-row"
            aria-pressed={only === origin}
            onClick={() => onOnly(only === origin ? null : origin)}
          >
            <Swatch color={originColor(origin)} />
            {originLabel(origin)} <span className="num faint">{formatTokens(tokens)}</span>
          </button>
        ))}
      </div>
    </div>
  );
}

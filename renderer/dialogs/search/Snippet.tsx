import type { JSX } from 'react';
import type { SearchHit } from '../../../shared/analysis/search/hits.ts';
import './search.css';

export function Snippet({ hit: { snippet } }: { hit: SearchHit }): JSX.Element {
  return (
    <span className="two-lines search-snippet">
      {snippet.before}
      <mark>{snippet.match}</mark>
      {snippet.after}
    </span>
  );
}

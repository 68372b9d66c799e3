import { type JSX, useState } from 'react';
import type { RecorderStatus } from '../../../shared/api/recording.ts';
import { proxySnippets, type RecorderKind, RUN_HEADER, receiverSnippets } from '../../../shared/recording/recorders.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { TextField } from '../../ui/Field.tsx';
import { Segmented } from '../../ui/Tabs.tsx';

/** A recorder's address, and the lines that point each SDK at it. */
export function Connect({ kind, status }: { kind: RecorderKind; status: RecorderStatus }): JSX.Element {
  const { address, upstream } = status;
  const snippets = kind === 'proxy' ? proxySnippets(address) : receiverSnippets(address);
  const [chosen, setChosen] = useState(
    /anthropic/.test(upstream ?? '') ? 'Anthropic' : /google/.test(upstream ?? '') ? 'Gemini' : '',
  );
  const snippet = snippets.find(({ label }) => label === chosen) ?? snippets[0];
  return (
    <>
      <TextField
        label={upstream ? t('Base URL') : t('Traces endpoint')}
        hint={
          upstream
            ? t('Goes on to {upstream}. The header {header} names a run.', { upstream, header: RUN_HEADER })
            : t('Takes JSON or protobuf, gzipped or not.')
        }
        className="input mono recording-address"
        readOnly
        value={address}
        onChange={() => {}}
      >
        <CopyButton text={address}>{t('Copy')}</CopyButton>
      </TextField>
      <section className="stack recording-snippets" aria-label={t('Lines to paste')}>
        <Segmented
          label={t('SDK')}
          options={snippets.map(({ label }) => ({ value: label, label: fromEngine(label) }))}
          value={snippet?.label ?? ''}
          onChange={setChosen}
        />
        <dl>
          {snippet?.lines.map(({ where, text }) => (
            <div key={where}>
              <dt>{where}</dt>
              <dd>
                <code>{text}</code>
                <CopyButton text={text} label={t('Copy for {where}', { where })} />
              </dd>
            </div>
          ))}
        </dl>
      </section>
    </>
  );
}

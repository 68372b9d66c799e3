import { Download, Send } from 'lucide-react';
import { type JSX, useEffect, useRef, useState } from 'react';
import { UserError } from '../../../shared/base/errors.ts';
import type { Words } from '../../../shared/base/messages.ts';
import {
  describeMasking,
  EXPORT_FORMAT_IDS,
  EXPORT_FORMATS,
  type ExportFormatId,
  exportFileName,
  MASKED_HEADER,
} from '../../../shared/export/formats.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { api, send } from '../../lib/api/client.ts';
import { desktop } from '../../lib/api/desktop.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { isActive } from '../../state/runs.ts';
import { storableAddress, useDraft } from '../../state/useDraft.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { Callout, InlineProblem } from '../../ui/States.tsx';
import { NO_TARGET, OtlpFields, type OtlpTarget } from '../recording/OtlpFields.tsx';
import './export.css';

// A save dialog may stay open for long, and the browser reads the file only as it needs to.
const KEEP_MS = 10 * 60_000;

export function ExportDialog({ run }: { run: RunDigest }): JSX.Element {
  const [format, setFormat] = useState<ExportFormatId>('run');
  const [mask, setMask] = useState(true);
  const [done, setDone] = useState<{ title: string; masking: Words } | null>(null);
  // The headers are where a collector's key goes.
  const form = useDraft<OtlpTarget>(
    {
      run: run.id,
      name: 'export',
      storable: (typed) => ({ ...typed, endpoint: storableAddress(typed.endpoint), headers: '' }),
    },
    NO_TARGET,
  );
  const target = form.fields;
  const posts = format === 'otlp' && target.endpoint.trim() !== '';
  const action = useAction();
  const underWay = useRef<AbortController>(null);
  useEffect(() => () => underWay.current?.abort(), []);

  const body = useRef<HTMLDivElement>(null);
  // The outcome comes last, which may be below the fold.
  useEffect(() => {
    if (done || action.problem) body.current?.lastElementChild?.scrollIntoView({ block: 'center' });
  }, [done, action.problem]);

  function start(): void {
    if (action.busy) return;
    setDone(null);
    void action.run(async () => {
      if (posts) {
        const headers = target.headers.split('\n');
        const sent = await api('POST /api/runs/:id/otlp', { id: run.id, ...target, headers, mask });
        const title = t('Sent {count, plural, one {# span} other {# spans}} to {endpoint}', {
          count: sent.spans,
          endpoint: sent.endpoint,
        });
        return setDone({ title, masking: describeMasking(sent.masked, mask, format) });
      }
      underWay.current = new AbortController();
      const saved = await (desktop
        ? desktop.saveExport({ id: run.id, format, mask })
        : downloadExport(run.id, format, mask, underWay.current.signal));
      if (!saved) return;
      if ('problem' in saved) throw UserError.from(saved.problem);
      const { name, masked } = saved;
      setDone({ title: t('Exported {name}', { name }), masking: describeMasking(masked, mask, format) });
    });
  }

  return (
    <Dialog title={t('Export this run')} width={520}>
      <Form onSubmit={start} onChange={() => setDone(null)}>
        <div className="dialog-body" ref={body}>
          <fieldset className="export-formats">
            <legend className="visually-hidden">{t('Format')}</legend>
            {EXPORT_FORMAT_IDS.map((id) => (
              <label key={id} className="export-choice">
                <input type="radio" name="format" checked={id === format} onChange={() => setFormat(id)} />
                <span className="export-choice-name">{fromEngine(EXPORT_FORMATS[id].label)}</span>
                <span className="muted-note export-choice-extension">{EXPORT_FORMATS[id].extensions[0]}</span>
                <span className="muted-note export-choice-text">{fromEngine(EXPORT_FORMATS[id].description)}</span>
              </label>
            ))}
          </fieldset>
          {format === 'otlp' && <OtlpFields form={form} />}
          <label className="export-choice export-mask">
            <input type="checkbox" checked={mask} onChange={(event) => setMask(event.target.checked)} />
            <span className="export-choice-name">{t('Mask likely secrets')}</span>
            <span className="muted-note export-choice-text">
              {t(
                'Tokens, passwords and private keys. Your configured keys are masked either way. Paths, and all else that the agent read, stay in.',
              )}
            </span>
          </label>
          {isActive(run) && <p className="muted">{t('The run is still going, so the file holds it as it is now.')}</p>}
          {action.problem && <InlineProblem problem={action.problem} />}
          {done && (
            <Callout tone="success" title={done.title} alert>
              {fromEngine(done.masking)}
            </Callout>
          )}
        </div>
        <div className="dialog-footer">
          <Button onClick={closeDialog}>{done ? t('Done') : t('Cancel')}</Button>
          <Button type="submit" variant="primary" icon={posts ? Send : Download} busy={action.busy}>
            {posts ? t('Send') : t('Export')}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

/** The file is fetched whole first, so that a failure never leaves half of one among the downloads. */
async function downloadExport(
  id: string,
  format: ExportFormatId,
  mask: boolean,
  signal: AbortSignal,
): Promise<{ name: string; masked: number }> {
  const response = await send(`/api/runs/${encodeURIComponent(id)}/export?format=${format}&mask=${mask}`, { signal });
  const file = await response.blob().catch(() => {
    throw new UserError(
      t('The export broke off, and nothing was saved.'),
      t('Try again, or use "throughline export".'),
    );
  });
  const link = document.createElement('a');
  link.href = URL.createObjectURL(file);
  link.download = exportFileName(id, format);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MS);
  return { name: link.download, masked: Number(response.headers.get(MASKED_HEADER)) };
}

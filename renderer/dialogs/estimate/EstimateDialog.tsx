import { FileUp } from 'lucide-react';
import { type JSX, useDeferredValue, useRef } from 'react';
import { UserError } from '../../../shared/base/errors.ts';
import { decodeText, looksBinary } from '../../../shared/base/text/encoding.ts';
import { readAmount } from '../../../shared/estimate/amounts.ts';
import type { Estimate } from '../../../shared/estimate/types.ts';
import { basisOf, COLUMNS, headlineOf, obstaclesIn, rowOf } from '../../../shared/estimate/wording.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { useDraft } from '../../state/useDraft.ts';
import { Button } from '../../ui/Button.tsx';
import { ColumnHeads } from '../../ui/ColumnHeads.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { DiscardDraft } from '../../ui/DiscardDraft.tsx';
import { TextAreaField, TextField } from '../../ui/Field.tsx';
import { Form } from '../../ui/Form.tsx';
import { Facts } from '../../ui/Section.tsx';
import { InlineProblem } from '../../ui/States.tsx';
import './estimate.css';

const EXAMPLE = `name, calls, input, output
Read sources, 200, 2K, 1K
Analyse, 200, 3K, 4K
Cross-check, 150, 5K, 2K
Draft, 80, 4K, 3K
Assemble, 5, 20K, 10K`;
const LARGEST_FILE = 1_000_000;
const NUMBERS = [
  { name: 'window', label: t('Window'), placeholder: t('As listed') },
  { name: 'outputLimit', label: t('Output limit'), placeholder: t('As in a run') },
  { name: 'parallel', label: t('Calls at a time'), placeholder: '1' },
] as const;

const BLANK = { table: EXAMPLE, model: '', window: '', outputLimit: '', parallel: '' };

export function EstimateDialog(): JSX.Element {
  const draft = useDraft({ name: 'estimate' }, BLANK);
  const form = draft.fields;
  const app = useApi('GET /api/app', {}).data;
  const opening = useAction();
  const picker = useRef<HTMLInputElement>(null);
  const models = app?.providers.flatMap(({ id, models }) => (id === 'offline' ? [] : models.map((m) => `${id}:${m}`)));
  const usual = app?.defaultModel === 'offline' ? (models?.[0] ?? 'offline') : app?.defaultModel;

  const typed = useDeferredValue(form);
  const model = typed.model.trim() || usual;
  const numbers = Object.fromEntries(NUMBERS.map(({ name }) => [name, readAmount(typed[name]) || undefined]));
  const errorOf = (name: (typeof NUMBERS)[number]['name']): string | undefined =>
    typed[name].trim() && !numbers[name] ? t('Give a whole number.') : undefined;
  const isValid = NUMBERS.every(({ name }) => !errorOf(name));
  const { data, error } = useApi(
    'POST /api/estimate',
    model && isValid ? { table: typed.table, model, ...numbers } : null,
  );
  const problem = opening.problem ?? error;

  async function open(file: File): Promise<void> {
    const bytes = file.size > LARGEST_FILE ? null : new Uint8Array(await file.arrayBuffer());
    if (!bytes || looksBinary(bytes)) {
      throw new UserError(
        t('{name} is not a text file of up to 1 MB.', { name: file.name }),
        t('Save the steps as CSV or JSON.'),
      );
    }
    draft.change({ table: decodeText(bytes, file.name).text });
  }

  return (
    <Dialog title={t('Estimate cost and time')} width={760}>
      <Form>
        <div className="dialog-body">
          <TextAreaField
            label={t('Steps')}
            hint={t(
              'Type, or paste from a spreadsheet. Tokens are for one call. Add a column “shared” for input that a cache can serve.',
            )}
            className="input mono estimate-steps"
            rows={7}
            spellCheck={false}
            value={form.table}
            onChange={(text) => {
              opening.clear();
              draft.change({ table: text });
            }}
          />
          <div className="estimate-fields">
            <TextField label={t('Model')} suggestions={models ?? []} placeholder={usual} {...draft.bind('model')} />
            {NUMBERS.map(({ name, ...field }) => (
              <TextField key={name} {...field} error={errorOf(name)} {...draft.bind(name)} />
            ))}
          </div>
          <div className="estimate-result">
            {problem ? <InlineProblem problem={problem} /> : data && <EstimateResult estimate={data} />}
          </div>
        </div>
        <div className="dialog-footer">
          <input
            ref={picker}
            hidden
            type="file"
            accept=".csv,.tsv,.txt,.json"
            onChange={({ target }) => {
              const [file] = target.files ?? [];
              if (file) void opening.run(() => open(file));
              target.value = '';
            }}
          />
          <DiscardDraft draft={draft} />
          <Button icon={FileUp} onClick={() => picker.current?.click()}>
            {t('Open a table…')}
          </Button>
          <Button onClick={closeDialog}>{t('Done')}</Button>
        </div>
      </Form>
    </Dialog>
  );
}

function EstimateResult({ estimate }: { estimate: Estimate }): JSX.Element {
  const obstacles = obstaclesIn(estimate);
  return (
    <>
      <table className="figure-table estimate-table num">
        <caption>{fromEngine(headlineOf(estimate))}</caption>
        <ColumnHeads names={[null, ...COLUMNS.map(fromEngine)]} />
        <tbody>
          {estimate.approaches.map((approach) => {
            const [name, ...figures] = rowOf(approach).map(fromEngine);
            return (
              <tr key={approach.kind} className={approach.fits === false ? 'faint estimate-unfit' : undefined}>
                <th scope="row">{name}</th>
                {COLUMNS.map((column, index) => (
                  <td key={column}>{figures[index]}</td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {obstacles.length > 0 && <p className="estimate-obstacles">{obstacles.map(fromEngine).join(' ')}</p>}
      <Facts facts={basisOf(estimate).map(([name, value]) => [fromEngine(name), fromEngine(value)])} />
    </>
  );
}

import { FileUp, FolderOpen, Import } from 'lucide-react';
import { type ChangeEvent, type JSX, useRef } from 'react';
import { desktop } from '../../lib/api/desktop.ts';
import { t } from '../../lib/i18n/t.ts';
import { toastError } from '../../state/toast.ts';
import { useDraft } from '../../state/useDraft.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { TextField } from '../../ui/Field.tsx';
import { Form } from '../../ui/Form.tsx';
import { InlineProblem } from '../../ui/States.tsx';
import { picked } from './chosen.ts';
import { FormatsRead } from './FormatsRead.tsx';
import { ImportOutcome } from './ImportOutcome.tsx';
import { cancelImport, dismissImport, importChosen, useImport, type Working } from './importing.tsx';
import './import.css';

const STAGES: Record<Working['stage'], string> = {
  uploading: t('Uploading'),
  reading: t('Reading'),
  stopping: t('Stopping'),
};

export function ImportDialog(): JSX.Element {
  const { working, result, problem } = useImport();
  return (
    <Dialog title={t('Import')} width={620} onClose={dismissImport}>
      {working ? (
        <Progress working={working} />
      ) : result ? (
        <ImportOutcome result={result} />
      ) : (
        <div className="dialog-body">
          {problem && <InlineProblem problem={problem} />}
          <Pickers />
          <PathForm />
        </div>
      )}
    </Dialog>
  );
}

function Pickers(): JSX.Element {
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  const take = ({ target }: ChangeEvent<HTMLInputElement>): void =>
    void importChosen(picked([...(target.files ?? [])]));

  async function pickFolder(): Promise<void> {
    if (!desktop) return folder.current?.click();
    const path = await desktop.pickFolder();
    if (path !== null) await importChosen({ paths: [path] });
  }

  return (
    <div className="import-target">
      <Import />
      <strong>{t('Drop files or folders anywhere on the window')}</strong>
      <FormatsRead />
      <div className="import-buttons">
        <Button icon={FileUp} onClick={() => files.current?.click()}>
          {t('Choose files…')}
        </Button>
        <Button icon={FolderOpen} onClick={() => pickFolder().catch(toastError)}>
          {t('Choose a folder…')}
        </Button>
      </div>
      <input ref={files} type="file" multiple hidden onChange={take} />
      <input ref={folder} type="file" hidden onChange={take} {...{ webkitdirectory: '' }} />
    </div>
  );
}

function PathForm(): JSX.Element {
  const form = useDraft({ name: 'import' }, { path: '' });
  const { path } = form.fields;
  return (
    <Form onSubmit={() => importChosen({ paths: [path] })}>
      <TextField
        label={desktop ? t('Or a path') : t('Or a path on the machine that runs Throughline')}
        hint={t('Importing again adds only what is new. A run is a copy, and outlives its file.')}
        placeholder="~/traces"
        {...form.bind('path')}
      >
        <Button type="submit" disabled={!path.trim()}>
          {t('Import')}
        </Button>
      </TextField>
    </Form>
  );
}

function Progress({ working: { stage, path, share } }: { working: Working }): JSX.Element {
  return (
    <>
      <div className="dialog-body">
        <p className="import-step">
          <strong>{STAGES[stage]}</strong>
          <span className="truncate muted" title={path}>
            {path.split(/[/\\]/).at(-1)}
          </span>
          {share !== null && <span className="num">{Math.floor(share * 100)}%</span>}
        </p>
        <progress className="import-progress" aria-label={STAGES[stage]} value={share ?? undefined} />
      </div>
      <div className="dialog-footer">
        <Button variant="ghost" onClick={dismissImport}>
          {t('Carry on in the background')}
        </Button>
        <Button busy={stage === 'stopping'} onClick={cancelImport}>
          {t('Cancel')}
        </Button>
      </div>
    </>
  );
}

import { type JSX, useState } from 'react';
import type { FileVersion } from '../../../../shared/analysis/blame/types.ts';
import { MEMORY_FILE_NAMES, type MemoryFile } from '../../../../shared/memory/memory-files.ts';
import { isPlanningFile, type MemorySource } from '../../../../shared/memory/sources.ts';
import type { RunDigest } from '../../../../shared/run/views.ts';
import { api } from '../../../lib/api/client.ts';
import { useAction } from '../../../lib/api/useAction.ts';
import { useApi } from '../../../lib/api/useApi.ts';
import { t } from '../../../lib/i18n/t.ts';
import { closeDialog, openDialog } from '../../../state/dialogs.ts';
import { useRun } from '../../../state/runs.ts';
import { followLive, useSelection } from '../../../state/selection.ts';
import { toast } from '../../../state/toast.ts';
import { Await } from '../../../ui/Await.tsx';
import { Button, LinkButton } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { DiffView } from '../../../ui/DiffView.tsx';
import { EmptyState, ErrorState, InlineProblem, LoadingState } from '../../../ui/States.tsx';
import { originOf } from '../sources/SourceMenu.tsx';
import { nameOfSource, pickSource } from '../sources/sources.ts';
import { goToVersion } from './state.ts';
import { VersionList, type VersionPair } from './VersionList.tsx';
import './history.css';

export function openHistory(runId: string, source: MemorySource): void {
  openDialog(<HistoryDialog runId={runId} source={source} />);
}

function HistoryDialog({ runId, source }: { runId: string; source: MemorySource }): JSX.Element {
  const file = source.id;
  const run = useRun(runId);
  const versions = useApi('GET /api/runs/:id/memory/:file/versions', { id: runId, file }, { follows: 'memory' });
  return (
    <Dialog title={t('History of {file}', { file: nameOfSource(source) })} width={1040}>
      <Await fetched={versions}>
        {(list) =>
          run && list.length > 0 ? (
            <History run={run} source={source} versions={list} />
          ) : (
            <EmptyState title={t('This run has no version of the file')} />
          )
        }
      </Await>
    </Dialog>
  );
}

interface HistoryProps {
  run: RunDigest;
  source: MemorySource;
  versions: FileVersion[];
}

function History({ run, source, versions }: HistoryProps): JSX.Element {
  const of = { id: run.id, file: source.id };
  const restorable = !run.imported && isPlanningFile(source.id) ? source.id : null;
  const [pair, setPair] = useState(() => pairAt(versions, useSelection.getState().turn));
  const [from, to] = [versions[pair.from], versions[pair.to] as FileVersion];
  const before = useApi('GET /api/runs/:id/memory/:file/text', from ? { ...of, seq: from.seq } : null);
  const after = useApi('GET /api/runs/:id/memory/:file/text', { ...of, seq: to.seq });
  const problem = before.error ?? after.error;
  const text = after.loading ? undefined : after.data?.text;
  const action = useAction();

  const warned = action.problem?.code === 'attested';
  const version = pair.to + 1;

  async function restore(file: MemoryFile, restored: string): Promise<void> {
    const base = (await api('GET /api/runs/:id/memory', { id: run.id }))[file].text;
    const name = MEMORY_FILE_NAMES[file];
    if (base === restored) return toast(t('{file} already reads as version {version}.', { file: name, version }));
    await api('PUT /api/runs/:id/memory/:file', { id: run.id, file, base, text: restored, breakAttestation: warned });
    closeDialog();
    followLive();
    toast(
      t('Restored version {version} of {file}.', { version, file: name }),
      'success',
      t('The text that it replaced is in the history.'),
    );
  }

  function goThere(): void {
    closeDialog();
    pickSource(source.pane, source.id);
    goToVersion(to);
  }

  return (
    <>
      <div className="history">
        <VersionList versions={versions} pair={pair} onChange={setPair} />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
        <section className="stack history-diff" aria-label={t('Changes')} tabIndex={0}>
          <div className="section-head">
            <h3>
              {from
                ? t('Version {from} → version {to}', { from: pair.from + 1, to: version })
                : t('Version {version}', { version })}
            </h3>
            <LinkButton onClick={goThere}>
              {to.call ? t('Go to its {tool} call', { tool: to.call.name }) : t('Go to where it was written')}
            </LinkButton>
          </div>
          {action.problem && <InlineProblem problem={action.problem} />}
          {problem ? (
            <ErrorState problem={problem} />
          ) : text === undefined || before.loading ? (
            <LoadingState />
          ) : (
            <DiffView key={`${pair.from}:${pair.to}`} before={before.data?.text ?? ''} after={text} />
          )}
        </section>
      </div>
      <div className="dialog-footer">
        <p className="grow muted-note">
          {restorable
            ? t('Restoring is an edit of yours: it adds a version, and removes none.')
            : isPlanningFile(source.id)
              ? t('This run was imported, so its files cannot be changed.')
              : originOf(source)}
        </p>
        {restorable && (
          <Button
            variant="primary"
            busy={action.busy}
            disabled={text === undefined || pair.to === versions.length - 1}
            onClick={() => text !== undefined && action.run(() => restore(restorable, text))}
          >
            {warned ? t('Restore version {version} anyway', { version }) : t('Restore version {version}', { version })}
          </Button>
        )}
      </div>
    </>
  );
}

/** The version that the pane shows, beside the one before it. */
function pairAt(versions: readonly FileVersion[], turn: number | null): VersionPair {
  const to = Math.max(
    0,
    versions.findLastIndex((version) => turn === null || version.turn <= turn),
  );
  return { from: to - 1, to };
}

import { editor } from 'monaco-editor/editor';
import 'monaco-editor/features/diffEditor/register';
import { type JSX, useLayoutEffect, useRef } from 'react';
import type { Replacement } from '../../../shared/run/tool-calls/files.ts';
import { t } from '../../lib/i18n/t.ts';
import { commonOptions } from '../memory/editor/monaco.ts';

export function NetDiff({ path, before, after }: Replacement & { path: string }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const models = useRef<editor.IDiffEditorModel>(null);
  const first = useRef({ before, after });

  useLayoutEffect(() => {
    if (!host.current) return;
    const language = /\.md$/i.test(path) ? 'markdown' : 'plaintext';
    const [original, modified] = [
      editor.createModel(first.current.before, language),
      editor.createModel(first.current.after, language),
    ];
    const view = editor.createDiffEditor(host.current, {
      ...commonOptions(host.current),
      readOnly: true,
      domReadOnly: true,
      originalAriaLabel: t('{file} before the run', { file: path }),
      modifiedAriaLabel: t('{file} after the run', { file: path }),
      renderSideBySide: false,
      compactMode: first.current.before === '',
      // The counts beside the diff include a change of indentation.
      ignoreTrimWhitespace: false,
      hideUnchangedRegions: { enabled: true },
      renderMarginRevertIcon: false,
      renderGutterMenu: false,
      renderOverviewRuler: false,
      lineDecorationsWidth: 22,
    });
    // Held here, so that its work can be stopped before the texts go.
    const diff = view.createViewModel({ original, modified });
    view.setModel(diff);
    models.current = { original, modified };
    return () => {
      view.setModel(null);
      for (const part of [diff, view, original, modified]) part.dispose();
    };
  }, [path]);

  useLayoutEffect(() => {
    const { original, modified } = models.current ?? {};
    if (original && original.getValue() !== before) original.setValue(before);
    if (modified && modified.getValue() !== after) modified.setValue(after);
  }, [before, after]);

  return (
    <div className="changes-net" data-new={before === '' || undefined}>
      <div ref={host} />
    </div>
  );
}

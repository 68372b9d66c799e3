import { editor, languages } from 'monaco-editor/editor';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/placeholderText/register';
import 'monaco-editor/features/readOnlyMessage/register';
import 'monaco-editor/features/wordOperations/register';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import { conf, language } from 'monaco-editor/languages/definitions/markdown/markdown';
import { followAppTheme } from './theme.ts';
import './editor.css';

// Monaco's own list has the full stop, which splits file names.
const WRAP_AFTER = ' \t/|,;、。，；：？！）」』】';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

// Monaco's own registration fetches the grammar at first use, and never again if the server is away then.
languages.register({ id: 'markdown' });
languages.setLanguageConfiguration('markdown', conf);
languages.setMonarchTokensProvider('markdown', language);

followAppTheme();

// These chords begin with Ctrl+K, which opens the app's commands.
editor.addKeybindingRules(
  ['editor.action.trimTrailingWhitespace', 'editor.action.moveSelectionToNextFindMatch'].map((command) => ({
    keybinding: 0,
    command: `-${command}`,
  })),
);

// Monaco measures characters once, perhaps before the font has loaded.
document.fonts.addEventListener('loadingdone', () => editor.remeasureFonts());

/** What the memory editors and the diff of a changed file have in common. */
export function commonOptions(host: HTMLElement): editor.IEditorOptions {
  return {
    automaticLayout: true,
    fontFamily: getComputedStyle(host).getPropertyValue('--font-mono'),
    fontSize: 12,
    lineHeight: 19,
    wordWrap: 'on',
    // Otherwise a person who tabs through the window would write spaces into the agent's memory.
    tabFocusMode: true,
    lineNumbersMinChars: 4,
    // Linux dims the last line's number by default, to below a readable contrast.
    renderFinalNewline: 'on',
    overviewRulerLanes: 0,
    overviewRulerBorder: false,
    scrollBeyondLastLine: false,
    scrollbar: { verticalScrollbarSize: 8, horizontal: 'hidden', useShadows: false },
    renderLineHighlight: 'none',
    guides: { indentation: false },
    folding: false,
    matchBrackets: 'never',
    unusualLineTerminators: 'off',
    contextmenu: false,
    // With a real textarea, the app's single-key shortcuts can tell that the person is typing.
    editContext: false,
  };
}

export function createEditor(
  host: HTMLElement,
  options: editor.IStandaloneEditorConstructionOptions,
): editor.IStandaloneCodeEditor {
  const created = editor.create(host, {
    ...commonOptions(host),
    language: 'markdown',
    padding: { top: 8, bottom: 8 },
    wrappingIndent: 'indent',
    wordWrapBreakAfterCharacters: WRAP_AFTER,
    tabSize: 2,
    detectIndentation: false,
    trimAutoWhitespace: false,
    lineDecorationsWidth: 12,
    minimap: { enabled: false },
    renderWhitespace: 'none',
    autoClosingBrackets: 'never',
    autoClosingQuotes: 'never',
    selectionHighlight: false,
    unicodeHighlight: { ambiguousCharacters: false, nonBasicASCII: false, invisibleCharacters: false },
    fixedOverflowWidgets: true,
    find: { addExtraSpaceOnTop: false },
    // Only under this name does it reach the settings, from which Monaco resets each model's options.
    ...{ 'bracketPairColorization.enabled': false },
    ...options,
  });
  created.getModel()?.setEOL(editor.EndOfLineSequence.LF);
  return created;
}

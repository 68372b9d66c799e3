import { oneLine } from '../base/format.ts';
import { CONTROL } from '../base/terminal.ts';

// An underscore inside a word is no emphasis, and names of files and tools are full of them.
const MARKUP = /[\\`*[\]<>|&~#$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])/g;

/** Untrusted text on one line, where it can only be text. */
export function inline(text: string): string {
  return visible(oneLine(text))
    .replace(MARKUP, '\\$&')
    .replace(/^([-+=:])|^(\d+)([.)])/, '$2\\$1$3');
}

/** Untrusted prose, keeping its lines. */
export function quoted(text: string): string {
  const lines = text.trim().split(/\r\n|\r|\n/);
  return lines.map((line, at) => `> ${inline(line)}${line.trim() && lines[at + 1]?.trim() ? '  ' : ''}`).join('\n');
}

/** Untrusted text as it is, in a fence longer than any that it holds. */
export function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${visible(text.replace(/\r\n?/g, '\n')).replace(/\n$/, '')}\n${fence}`;
}

/** The cells must be safe already. */
export function tableRow(cells: readonly string[]): string {
  return `| ${cells.join(' | ')} |`;
}

function visible(text: string): string {
  return text.replace(CONTROL, (char) => `U+${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`);
}

import { sumOf } from '../../base/collections.ts';
import { type Message, msg } from '../../base/messages.ts';
import type { ChangedFile, Doubt } from './types.ts';

export const DOUBTS: Record<Doubt, Message> = {
  no_original: msg`The log does not show the whole file as it was before.`,
  lost: msg`An edit does not say what it did, or does not fit the text that the log shows.`,
  shell: msg`A command changed it, or may have, and it was not read whole afterwards.`,
  rewound: msg`A rewind may have put it back.`,
  unanswered: msg`A call that would change it has no result.`,
  unexplained: msg`Something else changed it between edits, such as a formatter, a hook or a person.`,
};

export interface ChangeTotals {
  edits: number;
  added: number;
  removed: number;
  uncertain: number;
}

export function totalsOf(files: readonly ChangedFile[]): ChangeTotals {
  return {
    edits: sumOf(files, ({ edits }) => edits),
    added: sumOf(files, ({ added }) => added),
    removed: sumOf(files, ({ removed }) => removed),
    uncertain: sumOf(files, ({ certain }) => Number(!certain)),
  };
}

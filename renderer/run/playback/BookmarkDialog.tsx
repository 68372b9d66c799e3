import { type JSX, useState } from 'react';
import { LONGEST_NOTE } from '../../../shared/analysis/playback/bookmark.ts';
import { formatCount } from '../../../shared/base/format.ts';
import { t } from '../../lib/i18n/t.ts';
import { useDraft } from '../../state/useDraft.ts';
import { TextField } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { bookmarksOf, removeBookmark, saveBookmark } from './bookmarks.ts';

/** Adds, edits or removes the bookmark of one turn. */
export function BookmarkDialog({ runId, turn }: { runId: string; turn: number }): JSX.Element {
  const [existing] = useState(() => bookmarksOf(runId).find((bookmark) => bookmark.turn === turn));
  const form = useDraft({ run: runId, name: `bookmark ${turn}` }, { note: existing?.note ?? '' });
  const { note } = form.fields;
  return (
    <FormDialog
      title={t('Bookmark turn {turn}', { turn: formatCount(turn) })}
      verb={t('Save')}
      width={460}
      draft={form}
      other={existing && { verb: t('Remove'), submit: () => removeBookmark(runId, turn) }}
      submit={() => saveBookmark(runId, { turn, note })}
    >
      <TextField label={t('Note (optional)')} maxLength={LONGEST_NOTE} {...form.bind('note')} />
    </FormDialog>
  );
}

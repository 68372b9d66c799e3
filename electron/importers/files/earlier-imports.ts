import { existsSync } from 'node:fs';
import { allowBack, staysDeleted } from '../../store/sessions/deleted-sessions.ts';
import { fileRecord, filesOfRun, filesReadBefore, forgetFilesOfRun } from '../../store/sessions/source-files.ts';
import type { Store } from '../../store/store.ts';
import { attempt } from '../formats/common/attempt.ts';
import { withTextFile } from '../formats/common/text-file.ts';
import { FORMATS } from '../formats/registry.ts';
import { continues } from './file-reading.ts';
import { splitAddress } from './session-address.ts';

/** Files that are still there, and that a reader has learnt to read better since. */
export function outdatedFiles({ db }: Store): string[] {
  const versions = new Map(FORMATS.map(({ source, version }) => [source, version]));
  return [...versions]
    .flatMap(([source, version]) => filesReadBefore(db, source, version))
    .filter((path) => existsSync(splitAddress(path).file));
}

/** Whether all that a run was read from could be read again. */
export function hasAllFiles({ db }: Store, id: string): boolean {
  return filesOfRun(db, id).every((path) => {
    const record = fileRecord(db, path);
    return attempt(() => withTextFile(path, (file) => !record || continues(file, record)));
  });
}

/** Lets a deleted run be made again. Returns the files that it came from, which will be read from their start. */
export function askBack({ db }: Store, id: string): string[] {
  if (!staysDeleted(db, id)) return [];
  db.write(() => {
    allowBack(db, id);
    forgetFilesOfRun(db, id);
  });
  return filesOfRun(db, id);
}

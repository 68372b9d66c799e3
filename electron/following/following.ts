import type { Host } from '../host/host.ts';
import { isInside, realLocation } from '../platform/paths.ts';
import { Folders } from './folders/folders.ts';
import { ImportJobs } from './imports/jobs.ts';
import { Uploads } from './imports/uploads.ts';
import { Sessions } from './sessions/sessions.ts';
import { PauseKeeper } from './steering/pause-keeper.ts';

/** The ways in which other agents' work comes in while the app is open. None does anything until it is asked. */
export class Following {
  readonly imports: ImportJobs;
  readonly uploads: Uploads;
  readonly sessions: Sessions;
  readonly folders: Folders;
  readonly pauses: PauseKeeper;
  private isClosed = false;

  constructor(private readonly host: Host) {
    this.imports = new ImportJobs(host);
    this.uploads = new Uploads(host);
    this.sessions = new Sessions(host);
    this.folders = new Folders(host);
    this.pauses = new PauseKeeper(host);
  }

  /** Carries on with all that the person asked for in earlier launches. */
  watch(): void {
    this.sessions.watch();
    this.folders.watch();
    this.pauses.watch();
    void this.readAgain();
  }

  /** Runs that an older reader made are read again from their files, but for those in folders that need consent. */
  private async readAgain(): Promise<void> {
    const { outdatedFiles } = await import('../importers/files/earlier-imports.ts');
    if (this.isClosed) return;
    const { roots, unread } = this.sessions.status();
    const isGuarded = (path: string): boolean =>
      unread.some((source) => isInside(realLocation(roots[source] as string), path));
    const paths = outdatedFiles(this.host.store).filter((path) => !isGuarded(path));
    if (paths.length > 0) this.imports.start(paths, undefined, false);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.pauses.close();
    this.folders.close();
    await Promise.all([this.imports.close(), this.uploads.close(), this.sessions.close()]);
  }
}

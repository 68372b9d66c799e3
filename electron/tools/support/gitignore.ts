import { lstat, readFile } from 'node:fs/promises';
import path from 'node:path';
import ignore from 'ignore';
import { LIMITS } from '../../../shared/base/limits.ts';
import { type Layers, storedAt } from './overlay.ts';

interface Level {
  folder: string;
  rules: ignore.Ignore;
}

const OPTIONS = { ignorecase: false, allowRelativePaths: true };

/** The .gitignore files that bear on the children of one folder. */
export class GitIgnore {
  private constructor(
    /** Deepest first, which is their rank. */
    private readonly levels: readonly Level[],
    private readonly layers: Layers,
  ) {}

  /** Null where the folder is itself ignored: whoever names it wants what is in it. */
  static async at(folder: string, layers: Layers): Promise<GitIgnore | null> {
    if (folder === layers.workspace || folder === path.dirname(folder)) return new GitIgnore([], layers).enter(folder);
    const above = await GitIgnore.at(path.dirname(folder), layers);
    return above && !above.ignores(folder, true) ? above.enter(folder) : null;
  }

  ignores(absolute: string, isFolder: boolean): boolean {
    for (const { folder, rules } of this.levels) {
      const { ignored, unignored } = rules.test(route(folder, absolute, isFolder));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** Goes into a child folder that is not ignored. */
  async enter(child: string): Promise<GitIgnore> {
    // A level that was overruled about the folder would still ignore all that is in it.
    const levels = this.levels.map(({ folder, rules }) => {
      const name = route(folder, child, true);
      if (!rules.ignores(name)) return { folder, rules };
      return { folder, rules: ignore(OPTIONS).add([rules, `!/${name.replace(/[\\*?[\]]/g, '\\$&')}`]) };
    });
    const text = await rulesIn(storedAt(path.join(child, '.gitignore'), this.layers));
    if (text) levels.unshift({ folder: child, rules: ignore(OPTIONS).add(text) });
    return new GitIgnore(levels, this.layers);
  }
}

function route(folder: string, absolute: string, isFolder: boolean): string {
  return path.relative(folder, absolute).split(path.sep).join('/') + (isFolder ? '/' : '');
}

/** Like git, this follows no link, and lets no comment in another encoding spoil the rules. */
async function rulesIn(file: string): Promise<string> {
  try {
    const stats = await lstat(file);
    return stats.isFile() && stats.size <= LIMITS.settingsBytes ? await readFile(file, 'utf8') : '';
  } catch {
    return '';
  }
}

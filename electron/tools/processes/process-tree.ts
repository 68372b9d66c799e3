import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

export interface ProcessOptions {
  cwd: string;
  env: Record<string, string>;
}

export const ON_WINDOWS = process.platform === 'win32';
const GRACE_MS = 1000;

/**
 * Leaves a watcher in the new process group, and becomes the program. The watcher waits on a pipe that only we hold,
 * and kills the group when that closes, so that even our own crash leaves nothing running.
 */
const WATCHED = `( (trap '' TERM; read -r _ <&3; kill -s KILL 0) </dev/null >/dev/null 2>&1 & ); exec "$@" 3<&-`;

/** A program together with all that it starts. */
export class ProcessTree {
  /** Settles once the program has ended and its output is read. It says how, and never rejects. */
  readonly ended: Promise<{ code: number | null; how: string }>;
  private isOver = false;

  static program(command: string, args: readonly string[], launch: ProcessOptions): ProcessTree {
    const stdio = ['pipe', 'pipe', 'pipe', 'pipe'] as const;
    const options = { ...launch, detached: true, stdio: [...stdio] };
    return new ProcessTree(spawn('/bin/sh', ['-c', WATCHED, 'sh', command, ...args], options));
  }

  static shell(line: string, launch: ProcessOptions): ProcessTree {
    if (!ON_WINDOWS) return ProcessTree.program('/bin/sh', ['-c', line], launch);
    return new ProcessTree(spawn(line, { ...launch, shell: true, windowsHide: true }));
  }

  private constructor(readonly child: ChildProcessWithoutNullStreams) {
    // Writing to a program that has ended fails, and `ended` already says so.
    child.stdin.on('error', () => {});
    const closed = new Promise((resolve) => child.once('close', resolve));
    this.ended = once(child, 'exit').then(
      async ([code, signal]) => {
        this.signal('SIGKILL');
        this.isOver = true;
        // A daemon that left the group may hold the output open for ever.
        await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
        for (const stream of child.stdio) stream?.destroy();
        return { code, how: code === null ? `was ended by ${signal}` : `exited with code ${code}` };
      },
      (error: Error) => ({ code: null, how: `could not start in its folder (${error.message})` }),
    );
  }

  /** Asks first, then insists. */
  async kill(): Promise<void> {
    this.signal('SIGTERM');
    const insisting = setTimeout(() => this.signal('SIGKILL'), GRACE_MS);
    await this.ended;
    clearTimeout(insisting);
  }

  private signal(name: NodeJS.Signals): void {
    const { pid, exitCode } = this.child;
    if (pid === undefined || this.isOver) return;
    if (ON_WINDOWS) {
      if (exitCode !== null) return;
      spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true }).on('error', () =>
        this.child.kill(),
      );
      return;
    }
    try {
      process.kill(-pid, name);
    } catch {
      // The group is empty already.
    }
  }
}

import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import type { SessionSource } from '../../shared/api/following.ts';
import { codeOf, messageOf, UserError } from '../../shared/base/errors.ts';
import { preview } from '../../shared/base/format.ts';
import { msg } from '../../shared/base/messages.ts';
import { SOURCE_NAMES } from '../../shared/events/sources.ts';
import type { Env } from '../platform/data-folder.ts';

const ANSWER_TIMEOUT_MS = 60_000;

/** `oldest` is the first version with the hook events, and the means of trust, that attaching rests on. */
export const CLIENTS: Record<SessionSource, { program: string; oldest: string; install: string; update: string }> = {
  'claude-code': {
    program: 'claude',
    oldest: '2.1.119',
    install: 'npm install -g @anthropic-ai/claude-code',
    update: 'claude update',
  },
  codex: {
    program: 'codex',
    oldest: '0.129.0',
    install: 'npm install -g @openai/codex',
    update: 'npm install -g @openai/codex@latest',
  },
};

/** A client as the person would start it. */
export interface ClientCommand {
  program: string;
  args: string[];
  cwd: string;
  env: Env;
}

/** What a launch is given to set itself up with. */
export interface LaunchMeans {
  /** The data folder. */
  home: string;
  /** A private folder, which goes when the client ends. */
  scratch: string;
  /** Starts the proxy and gives its address. Set only where the calls are to be recorded. */
  proxyTo?: (upstream: string) => Promise<string>;
}

/** The client's whole arguments, and the variables to add, with Throughline attached. */
export interface ClientLaunch {
  args: string[];
  env: Env;
}

/** For a question to a client, as against a session. */
export function startPiped(call: Omit<ClientCommand, 'cwd'> & { cwd?: string }): ChildProcessWithoutNullStreams {
  const { program, args, cwd, env } = call;
  const child = spawn(program, args, { cwd, env }) as ChildProcessWithoutNullStreams;
  // The timer behind Node's own `timeout` keeps this process alive after a program that was not found.
  setTimeout(() => child.kill(), ANSWER_TIMEOUT_MS).unref();
  return child;
}

/** Which client a program is, by what it says of itself, since it may be a wrapper under any name. */
export async function identifyClient(
  program: string,
  env: Env,
  expected = (Object.keys(CLIENTS) as SessionSource[]).find((client) => program.includes(CLIENTS[client].program)),
): Promise<{ client: SessionSource; version: string }> {
  const said = await versionText(program, env, expected);
  const client = /claude code/i.test(said) ? 'claude-code' : /codex/i.test(said) ? 'codex' : null;
  const version = /\d+\.\d+\.\d+/.exec(said)?.[0];
  if (!client || !version) {
    throw new UserError(
      msg`${program} is neither Claude Code nor Codex: asked for its version, it said "${preview(said, 200)}".`,
      msg`Give claude or codex. Any other agent can be recorded with "throughline record".`,
    );
  }
  const { oldest, update } = CLIENTS[client];
  if (version.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    throw new UserError(
      msg`${SOURCE_NAMES[client]} ${version} is too old: Throughline needs ${oldest} or later.`,
      msg`Run "${update}", then try again.`,
    );
  }
  return { client, version };
}

/** Throws where the client is missing or too old. */
export async function requireClient(client: SessionSource, env: Env): Promise<string> {
  return (await identifyClient(CLIENTS[client].program, env, client)).version;
}

async function versionText(program: string, env: Env, expected: SessionSource | undefined): Promise<string> {
  const child = startPiped({ program, args: ['--version'], env });
  let failure: unknown;
  try {
    const [[code], said, complaint] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
    if (code === 0) return said.trim();
    failure = preview(complaint || said, 300);
  } catch (error) {
    failure = error;
  }
  if (codeOf(failure) !== 'ENOENT') {
    throw new UserError(
      msg`"${program} --version" failed: ${messageOf(failure)}`,
      msg`Mend or install it again, so that it starts by itself.`,
    );
  }
  throw new UserError(
    msg`The program ${program} was not found.`,
    expected
      ? msg`Install ${SOURCE_NAMES[expected]} with "${CLIENTS[expected].install}", or put its folder on the PATH.`
      : msg`Give claude or codex. Any other agent can be recorded with "throughline record".`,
    'not_found',
  );
}

import type { z } from 'zod';
import type { Merge } from '../../shared/base/text/merge.ts';
import type { Overlay, ToolEffect, ToolIntent } from '../../shared/events/events.ts';
import type { MemoryFile } from '../../shared/memory/memory-files.ts';
import type { ExternalAccess } from './external-access.ts';
import type { LongWork } from './long-work.ts';

/** The three files as the agent reaches them. Writes are merged with whatever the person changed meanwhile. */
export interface AgentMemory {
  readonly paths: Record<MemoryFile, string>;
  /** The text on disk now. Pass `whole` where the agent is shown all of it, so that later merges start from here. */
  read(file: MemoryFile, options?: { whole: boolean }): string;
  write(file: MemoryFile, text: string): Merge;
  /** `change` returns null where it does not fit a text. The result is null where it fits no text the agent saw. */
  edit(file: MemoryFile, change: (text: string) => string | null): Merge | null;
  append(file: MemoryFile, text: string): void;
}

export interface ToolContext {
  /** An absolute path with no symlink in it. */
  workspace: string;
  overlay?: Overlay | undefined;
  /** For each file that an ancestor wrote after the fork's turn, a copy without that work; null where none is left. */
  standIns?: ReadonlyMap<string, string | null> | undefined;
  /** Absolute paths that no tool may write, such as the settings file. */
  protectedPaths: readonly string[];
  /** Absolute paths of folders that hold no source material, such as the data folder. No tool reaches them. */
  hiddenPaths: readonly string[];
  /** Patterns of the credential files that the person lets tools reach. */
  allowedCredentials?: readonly string[] | undefined;
  memory: AgentMemory;
  signal: AbortSignal;
  /** Commits a workspace write to the log. Call it before touching the file. */
  recordWrite(write: { path: string; before: Uint8Array | null; after: Uint8Array }): void;
  /** Whether the model knows what a workspace file holds. */
  acquaintance(path: string, text: string): Acquaintance;
  /** A text as the log holds it: with stars for its keys, and as long as before. */
  mask(text: string): string;
  /** The full text of a result that clearing replaced with a stub. */
  clearedResult(callId: string): string | null;
  external?: ExternalAccess;
  long?: LongWork;
}

export interface ToolOutput {
  text: string;
  /** One line on what to do now; it is sent last, after `Next: `. */
  next: string;
  effect?: ToolEffect;
  /** All of a result of which `text` is one page. The log keeps it. */
  whole?: string;
  /** The tool worked, and what it ran did not. */
  failed?: boolean;
}

export interface Tool<Args = unknown> {
  name: string;
  description: string;
  parameters: z.ZodType<Args>;
  intent(args: Args, context: ToolContext): ToolIntent;
  /** Throws a `UserError` whose message and fix are advice for the model. */
  run(args: Args, context: ToolContext): Promise<ToolOutput>;
}

/** `changed` is a file that somebody else has changed since the run last read or wrote it. */
export type Acquaintance = 'unread' | 'changed' | 'seen' | { unreadFrom: number };

import { WordedError } from '../../shared/base/errors.ts';
import { msg } from '../../shared/base/messages.ts';
import type { ModelReply, Prompt, ReplyBlock } from '../../shared/events/conversation.ts';
import type { ModelSpec } from '../../shared/events/models.ts';
import type { ModelOptions } from '../../shared/events/settings.ts';
import type { Usage } from '../../shared/events/usage.ts';
import { claimId } from './history.ts';
import type { EncodedRequest, ReplyDelta } from './model.ts';

/** All that differs between wire protocols. */
export interface Adapter {
  encode(spec: ModelSpec, options: ModelOptions, prompt: Prompt): EncodedRequest;
  keyHeaders(key: string): Record<string, string>;
  /** Loads the SDK, whose parser turns a streamed response into events. */
  loadParser(): Promise<(response: Response) => AsyncIterable<unknown>>;
  createReader(spec: ModelSpec, options: ModelOptions): ReplyReader;
  modelList: { path: string; headers: Record<string, string> };
}

/** Assembles one reply. Its methods throw `ReportedError` or `UnusableReply`. */
export interface ReplyReader {
  addEvent(event: unknown): ReplyDelta[];
  /** Whether an event that was added held any of the reply. A ping, a status or an empty piece holds none. */
  hasContent(event: unknown): boolean;
  /** For a server that ignores `stream` and answers with one JSON value. */
  addWhole(reply: unknown): ReplyDelta[];
  /** `last` once nothing more can follow; `enough` once the reply is whole, though counts may yet come. */
  progress(): 'partial' | 'enough' | 'last';
  /** What has been reported so far. */
  usage(): Usage | null;
  finish(): ModelReply;
}

/** The server sent an error object after HTTP 200. */
export class ReportedError extends Error {
  constructor(readonly body: unknown) {
    super('The server reported an error.');
  }
}

/** The reply is not one of this protocol. The message says what it lacks. */
export class UnusableReply extends WordedError {}

/** A field that holds text, or nothing. Some servers write an id as a number. */
export function textField(value: unknown): string {
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  if (!value) return '';
  throw new UnusableReply(msg`${JSON.stringify(value)} where text belongs`);
}

/** The delta for a piece of text, if there is any. */
export function textDeltas(type: 'text' | 'reasoning', value: unknown): ReplyDelta[] {
  const text = textField(value);
  return text ? [{ type, text }] : [];
}

/** Its id is not yet in `ids`, which it joins. */
export function callBlock(ids: Set<string>, id: unknown, name: unknown, args: unknown): ReplyBlock {
  const claimed = claimId(textField(id), ids);
  return { type: 'tool_call', id: claimed, name: textField(name), arguments: textField(args) || '{}' };
}

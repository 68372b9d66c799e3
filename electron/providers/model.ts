import type { ModelFailure, ModelReply, Prompt } from '../../shared/events/conversation.ts';
import type { OptionalField } from '../../shared/events/models.ts';
import type { Segment } from '../../shared/events/request.ts';

export interface EncodedRequest {
  url: string;
  /** Those that matter to the API, without the key. */
  headers: Record<string, string>;
  /** Joined, these are the exact bytes that `send` puts on the wire. */
  segments: Segment[];
  /** The fields in it that could be left out, should the server refuse one. */
  optional?: readonly OptionalField[];
}

export type ReplyDelta = { type: 'text' | 'reasoning'; text: string } | { type: 'tool_call'; name: string };

export interface SendOptions {
  signal: AbortSignal;
  onDelta(delta: ReplyDelta): void;
}

export interface Model {
  /** Pure: the same prompt gives the same bytes, and a longer history only adds to them (markers aside). */
  encode(prompt: Prompt): EncodedRequest;
  /** One attempt. Rejects with a `ModelError`, or with the signal's reason once that aborts. */
  send(request: EncodedRequest, options: SendOptions): Promise<ModelReply>;
}

export class ModelError extends Error {
  constructor(readonly failure: ModelFailure) {
    super(failure.message);
    this.name = 'ModelError';
  }
}

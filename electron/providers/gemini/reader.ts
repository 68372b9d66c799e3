import { msg, worded } from '../../../shared/base/messages.ts';
import type { ModelReply, ReplyBlock, StopReason } from '../../../shared/events/conversation.ts';
import type { ModelSpec } from '../../../shared/events/models.ts';
import type { ModelOptions } from '../../../shared/events/settings.ts';
import { UNKNOWN_USAGE, type Usage } from '../../../shared/events/usage.ts';
import { asArray, asObject } from '../../platform/json.ts';
import { callBlock, type ReplyReader, ReportedError, textDeltas, textField, UnusableReply } from '../adapter.ts';
import { billed } from '../billing.ts';
import { count, fromInclusive } from '../counts.ts';
import type { ReplyDelta } from '../model.ts';
import type { GeminiPart } from './encode.ts';

interface Chunk {
  responseId?: string;
  candidates?: {
    content?: { parts?: GeminiPart[] };
    finishReason?: string;
    groundingMetadata?: { webSearchQueries?: string[] };
  }[];
  promptFeedback?: { blockReason?: string };
  usageMetadata?: {
    promptTokensDetails?: unknown;
    candidatesTokensDetails?: unknown;
    promptTokenCount?: number;
    toolUsePromptTokenCount?: number;
    cachedContentTokenCount?: number;
    candidatesTokenCount?: number;
    thoughtsTokenCount?: number;
    serviceTier?: string;
    /** Vertex AI's name for the same. */
    trafficType?: string;
  };
}

const CUT_OFF = ['MAX_TOKENS', 'CONTINUATION'];
/** The model fumbled, and another attempt may well succeed. */
const FUMBLED = /MALFORMED|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS|^OTHER$/;

export class GeminiReader implements ReplyReader {
  private readonly parts: GeminiPart[] = [];
  private id: string | null = null;
  private finishReason: string | null = null;
  private searches: string[] = [];
  private counts: Chunk['usageMetadata'];

  constructor(
    private readonly spec: ModelSpec,
    private readonly options: ModelOptions,
  ) {}

  addEvent(value: unknown): ReplyDelta[] {
    const { responseId, candidates, promptFeedback, usageMetadata } = value as Chunk;
    this.id = textField(responseId) || this.id;
    if (usageMetadata?.promptTokenCount !== undefined) this.counts = usageMetadata;
    const deltas = (candidates?.[0]?.content?.parts ?? []).flatMap((part) => this.addPart(part));
    const queries = asArray(candidates?.[0]?.groundingMetadata?.webSearchQueries);
    // Not the list's `web_search`: Google bills by the query or by the prompt, and only past a free allowance.
    if (queries.length > 0) this.searches = queries.map(() => 'google_search');
    const blocked = promptFeedback?.blockReason && `prompt blocked: ${textField(promptFeedback.blockReason)}`;
    this.finishReason = textField(candidates?.[0]?.finishReason ?? blocked) || this.finishReason;
    return deltas;
  }

  hasContent(value: unknown): boolean {
    const parts = (value as Chunk).candidates?.[0]?.content?.parts ?? [];
    return parts.some(({ thought, ...pieces }) => Object.values(pieces).some(Boolean));
  }

  /** Without `alt=sse`, the stream is one JSON array of chunks. */
  addWhole(value: unknown): ReplyDelta[] {
    const chunks = [value].flat() as Chunk[];
    if (!chunks.some((chunk) => chunk.candidates || chunk.promptFeedback)) {
      throw new UnusableReply(msg`JSON that has no "candidates"`);
    }
    return chunks.flatMap((chunk) => this.addEvent(chunk));
  }

  progress(): 'partial' | 'enough' {
    return this.finishReason === null ? 'partial' : 'enough';
  }

  usage(): Usage | null {
    if (!this.counts) return null;
    const {
      promptTokenCount = 0,
      toolUsePromptTokenCount = 0,
      candidatesTokenCount = 0,
      thoughtsTokenCount,
    } = this.counts;
    const counts = {
      prompt: sum(promptTokenCount, toolUsePromptTokenCount),
      // Like any count of zero, it is left out.
      read: this.counts.cachedContentTokenCount ?? 0,
      output: sum(candidatesTokenCount, thoughtsTokenCount ?? 0),
      reasoning: thoughtsTokenCount,
    };
    return fromInclusive(counts, this.spec.id, this.options);
  }

  finish(): ModelReply {
    const reason = this.finishReason ?? '';
    const message = msg`the reply ended with ${reason}`;
    if (reason === 'MISSING_THOUGHT_SIGNATURE') throw new ReportedError({ code: 400, message: String(message) });
    if (FUMBLED.test(reason)) throw new ReportedError(message);
    const ids = new Set<string>();
    const blocks = this.parts.flatMap((part) => toBlocks(part, ids));
    const stop = stopReason(reason, ids.size > 0);
    const tier = textField(this.counts?.serviceTier ?? this.counts?.trafficType)
      .toLowerCase()
      .replace(/^(on_demand|traffic_type|service_tier)_/, '');
    const byModality = [this.counts?.promptTokensDetails, this.counts?.candidatesTokensDetails].flatMap(asArray);
    const audio = byModality.map(asObject).some(({ modality, tokenCount }) => modality === 'AUDIO' && tokenCount);
    return worded({
      blocks,
      native: { protocol: 'gemini', model: this.spec.id, json: JSON.stringify(this.parts) },
      stop,
      usage: this.usage() ?? UNKNOWN_USAGE,
      responseId: this.id,
      reportedUsd: null,
      providerCacheMiss: null,
      warnings: stop === 'refusal' ? [msg`Gemini withheld the reply (${reason}).`] : [],
      ...billed(this.spec, tier, this.searches, audio),
    });
  }

  /** Pieces of text are joined, but never with a signed part, whose signature must stay where it was put. */
  private addPart(given: GeminiPart): ReplyDelta[] {
    const part = given.text === undefined ? { ...given } : { ...given, text: textField(given.text) };
    const last = this.parts.at(-1);
    if (!isPlainText(part)) this.parts.push(part);
    else if (last && isPlainText(last) && last.thought === part.thought) last.text += part.text;
    else if (part.text) this.parts.push(part);
    if (part.functionCall) return [{ type: 'tool_call', name: textField(part.functionCall.name) }];
    return textDeltas(part.thought ? 'reasoning' : 'text', part.text);
  }
}

function sum(first: unknown, second: unknown): number | null {
  const [a, b] = [count(first), count(second)];
  return a === null || b === null ? null : a + b;
}

function isPlainText(part: GeminiPart): part is GeminiPart & { text: string } {
  return typeof part.text === 'string' && part.thoughtSignature === undefined;
}

function stopReason(reason: string, hasCalls: boolean): StopReason {
  if (CUT_OFF.includes(reason)) return 'length';
  if (reason !== 'STOP') return 'refusal';
  return hasCalls ? 'tool_calls' : 'end';
}

function toBlocks(part: GeminiPart, ids: Set<string>): ReplyBlock[] {
  if (part.functionCall) {
    const { id, name, args = {} } = part.functionCall;
    return [callBlock(ids, id, name, JSON.stringify(args))];
  }
  if (part.text !== undefined) return part.text ? [{ type: part.thought ? 'reasoning' : 'text', text: part.text }] : [];
  const kind = Object.keys(part).find((name) => !name.startsWith('thought'));
  return kind ? [{ type: 'other', kind, json: JSON.stringify(part) }] : [];
}

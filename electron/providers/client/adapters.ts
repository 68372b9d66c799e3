import type { Protocol } from '../../../shared/events/models.ts';
import type { Adapter } from '../adapter.ts';
import { encodeAnthropic } from '../anthropic/encode.ts';
import { AnthropicReader } from '../anthropic/reader.ts';
import { API_VERSION } from '../anthropic/rules.ts';
import { encodeChat } from '../chat/encode.ts';
import { ChatReader } from '../chat/reader.ts';
import { encodeGemini } from '../gemini/encode.ts';
import { GeminiReader } from '../gemini/reader.ts';
import { encodeResponses } from '../responses/encode.ts';
import { ResponsesReader } from '../responses/reader.ts';

/** An SDK client with no logger: its stream parser would otherwise print a malformed event to the console. */
const SILENT_CLIENT = { logLevel: 'off' } as never;

const anthropic: Adapter = {
  encode: encodeAnthropic,
  keyHeaders: (key) => ({ 'x-api-key': key }),
  async loadParser() {
    const { Stream } = await import('@anthropic-ai/sdk/core/streaming');
    return (response) => Stream.fromSSEResponse(response, new AbortController(), SILENT_CLIENT);
  },
  createReader: (spec, options) => new AnthropicReader(spec, options),
  modelList: { path: '/v1/models?limit=1000', headers: { 'anthropic-version': API_VERSION } },
};

const chat: Adapter = {
  encode: encodeChat,
  keyHeaders: (key) => ({ authorization: `Bearer ${key}` }),
  async loadParser() {
    const { Stream } = await import('openai/core/streaming');
    return (response) => Stream.fromSSEResponse(response, new AbortController(), SILENT_CLIENT);
  },
  createReader: (spec, options) => new ChatReader(spec, options),
  modelList: { path: '/models', headers: {} },
};

const gemini: Adapter = {
  encode: encodeGemini,
  keyHeaders: (key) => ({ 'x-goog-api-key': key }),
  async loadParser() {
    const { GoogleGenAI } = await import('@google/genai');
    const { models } = new GoogleGenAI({ apiKey: 'unsent', vertexai: false });
    // This SDK does not export its parser, so it makes a call whose `fetch` hands over the reply that we hold.
    return async function* (response) {
      const config = { automaticContinuation: false, httpOptions: { fetch: async () => response } };
      yield* await models.generateContentStream({ model: 'unsent', contents: 'unsent', config });
    };
  },
  createReader: (spec, options) => new GeminiReader(spec, options),
  modelList: { path: '/v1beta/models?pageSize=1000', headers: {} },
};

/** Keys, stream framing and the model list are those of Chat Completions. */
const responses: Adapter = {
  ...chat,
  encode: encodeResponses,
  createReader: (spec, options) => new ResponsesReader(spec, options),
};

export const ADAPTERS: Record<Protocol, Adapter> = { anthropic, chat, gemini, responses };

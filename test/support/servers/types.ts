import type { IncomingHttpHeaders } from 'node:http';

export interface NeutralMessage {
  /** `harness` is a mid-conversation system or developer message. */
  role: 'user' | 'assistant' | 'tool' | 'harness';
  text: string;
}

/** What the model would see of an accepted request, in no protocol's form. */
export interface NeutralRequest {
  /** How many requests reached the script before this one. */
  index: number;
  model: string;
  system: string;
  tools: string[];
  messages: NeutralMessage[];
}

export interface ScriptedReply {
  text?: string;
  reasoning?: string;
  /** Arguments given as a string are sent as they are, well-formed or not. */
  calls?: { name: string; arguments: object | string }[];
  /** Uncached input to bill beyond the prompt's own, which makes a client compact without a long task. */
  extraInput?: number;
  /** Anthropic: the reply is a refusal, with these `stop_details`. */
  refusal?: { category: string | null; explanation: string | null };
  /**
   * `truncated`: the output limit strikes in the last call. `cut`: the stream ends cleanly before its terminal
   * event. `reset`: the connection breaks there. `stall`: it goes silent there. `error`: an overload error comes
   * there. `unstreamed`: the reply is one JSON value.
   */
  fault?: 'truncated' | 'cut' | 'reset' | 'stall' | 'error' | 'unstreamed';
}

/** Any HTTP response. With no body, it is the protocol's own form of error. */
export interface ScriptedStatus {
  status: number;
  headers?: Record<string, string>;
  body?: object | string;
}

export type Script = (
  request: NeutralRequest,
) => ScriptedReply | ScriptedStatus | Promise<ScriptedReply | ScriptedStatus>;

export type ChatFlavour = 'llama' | 'ollama' | 'vllm' | 'openai' | 'deepseek' | 'openrouter';

export interface ServerOptions {
  script: Script;
  /** The key to demand, or null for none. By default `test-key`, and none for the local chat flavours. */
  key?: string | null;
  /** The ids served; the first names `server.model`. */
  models?: string[];
  /** In tokens. */
  contextWindow?: number;
  /** The cache's clock, in milliseconds. */
  now?: () => number;
  /** Whose Chat Completions to be; `llama` by default. */
  flavour?: ChatFlavour;
  /** Headers to demand besides the key, as a company's gateway does. */
  headers?: Record<string, string>;
  /** Anthropic: the key reaches several workspaces, and may use this one. */
  workspace?: string;
  /** Anthropic: a gateway to that cloud, which lacks the newest fields. It can be changed while the server runs. */
  cloud?: () => 'bedrock' | 'vertex' | undefined;
  /** Anthropic: where its calls are run, which can cost more. */
  region?: string;
  /** Responses: the organisation is not verified, and gets no reasoning summaries. */
  unverified?: boolean;
}

/** The server's own account of a request. `input` leaves out the cache, and `output` includes reasoning. */
export interface Billed {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export interface ReceivedRequest {
  path: string;
  headers: IncomingHttpHeaders;
  /** The bytes received, as text. */
  body: string;
  /** Why the server refused it by its own rules, as opposed to by script. */
  refusal: string | null;
  billed: Billed | null;
  responseId?: string;
}

export interface ProviderServer {
  baseUrl: string;
  /** As `--model` takes it. */
  model: string;
  key: string | null;
  /** Every POST, refused ones too. */
  requests: ReceivedRequest[];
  close(): Promise<void>;
}

export interface Rendered {
  /** Framed for SSE. A cut comes between `events` and `ending`. */
  events: string[];
  ending: string[];
  whole: object;
  billed: Billed;
}

/** A reply with its calls' arguments as text, already cut where it is truncated. */
export interface Said {
  /** Unique on this server, to make ids from. */
  serial: string;
  text: string;
  reasoning: string;
  calls: { name: string; arguments: string }[];
  truncated: boolean;
  extraInput: number;
  refusal?: ScriptedReply['refusal'];
}

export interface Accepted {
  request: Omit<NeutralRequest, 'index'>;
  streams: boolean;
  render(said: Said): Rendered;
}

/** One wire protocol, as the host needs it. */
export interface Api {
  provider: string;
  basePath: string;
  models: string[];
  needsKey: boolean;
  generatePath: RegExp;
  listPath: string;
  list(): object;
  /** Throws a `Refusal` for any key but the given one. */
  authorize(headers: IncomingHttpHeaders, key: string): void;
  /** Throws a `Refusal` for what the real API refuses. */
  accept(body: any, headers: IncomingHttpHeaders, path: string): Accepted;
  errorBody(status: number, message: string, details?: object): object;
  overloadEvent: string;
}

export interface Setup extends Pick<ServerOptions, 'workspace' | 'cloud' | 'unverified'> {
  models: string[] | undefined;
  contextWindow: number;
  now(): number;
  count(text: string): number;
}

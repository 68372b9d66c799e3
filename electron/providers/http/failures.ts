import type { IncomingHttpHeaders } from 'node:http';
import { codeOf, messageOf } from '../../../shared/base/errors.ts';
import { Message, msg, type Words, worded } from '../../../shared/base/messages.ts';
import type { ModelFailure } from '../../../shared/events/conversation.ts';
import type { Protocol } from '../../../shared/events/models.ts';
import { NetworkError } from '../../platform/network/network-error.ts';
import { insteadOf, refusedField } from '../optional-fields.ts';
import { accessVerdict } from './access.ts';
import { type Endpoint, type FailureVerdict, hostOf, quote } from './endpoint.ts';
import { IdleError, OversizedReply } from './exchange.ts';
import {
  isCreditHeld,
  isOverflow,
  isSpentQuota,
  readServerError,
  retryAfterMs,
  type ServerError,
  statedWindow,
} from './server-error.ts';

const WAIT = msg`Wait a little and resume the run.`;

const BASE_PATHS: Record<Protocol, Message> = {
  anthropic: msg`It ends before /v1/messages, so it has no /v1 of its own.`,
  responses: msg`It ends before /responses, usually in /v1. For a server with only Chat Completions, use chat:ID.`,
  gemini: msg`It ends before /v1beta.`,
  chat: msg`It ends before /chat/completions, usually in /v1.`,
};

const REQUEST_ADVICE: [RegExp, Message][] = [
  [
    /tool_choice/i,
    msg`This model does not let a tool be forced. Remove model_options.tool_choice, and ask for the tool in words.`,
  ],
  [
    /use \/v1\/responses/i,
    msg`This model takes tools with reasoning only through the Responses API. Name it as openai:ID.`,
  ],
  [
    /not support tools|tool.*(--jinja|auto-tool-choice)|support tool use/i,
    msg`Choose a model that can call tools, and start its server with tool calling on.`,
  ],
  [
    /(unsupported|unrecognized|unknown) (parameter|key|field|request argument)[^a-z]*(supplied[^a-z]*)?max_tokens/i,
    msg`This server does not take max_tokens. Remove model_options.max_output_tokens, or name the model as openai:ID if the server has the Responses API.`,
  ],
  [/budget_tokens/i, msg`Raise model_options.max_output_tokens, or remove model_options.reasoning_effort.`],
  [
    /max_(completion_|output_)?tokens|maxOutputTokens/i,
    msg`Set model_options.max_output_tokens within what this model allows.`,
  ],
  [
    /bound to a different conversation|signature/i,
    msg`The model refuses its earlier reasoning. Start a new run on the same memory folder.`,
  ],
  [/reasoning|thinking|effort/i, msg`Remove or change model_options.reasoning_effort.`],
  [
    /template|jinja/i,
    msg`The server's chat template refused the conversation. Serve the model with a template that supports tools.`,
  ],
];

/** An error that the server stated: with an HTTP status, or with none from inside a stream. */
export function refusal(
  to: Endpoint,
  status: number | null,
  headers: IncomingHttpHeaders,
  body: unknown,
): ModelFailure {
  const error = readServerError(body instanceof Message ? String(body) : body);
  const verdict = judge(to, status ?? error.status ?? 500, headers, error);
  const isPage = /^\s*</.test(error.message);
  const words = isPage
    ? msg`an HTML page`
    : quote(to, headers.location ?? (body instanceof Message ? body : error.message));
  const cause = status === null ? verdict.message : msg`${verdict.message} (HTTP ${status})`;
  const retryable = Boolean(verdict.retryable) && headers['x-should-retry'] !== 'false';
  return failure({
    ...verdict,
    message: words ? msg`${cause}: ${words}` : msg`${cause}.`,
    status,
    retryable,
    retryAfterMs: retryable ? retryAfterMs(headers, error) : null,
  });
}

function judge(to: Endpoint, status: number, headers: IncomingHttpHeaders, error: ServerError): FailureVerdict {
  const host = hostOf(to);
  const { id, baseUrl } = to.spec;
  if (status === 402 && isCreditHeld(headers, error)) {
    const fix = msg`Add credit, or make fewer calls at once; then resume the run.`;
    return { kind: 'rate_limit', message: msg`The credit at ${host} is held by other requests`, fix, retryable: true };
  }
  if (status === 402 || isSpentQuota(error)) {
    const fix = msg`Add credit or raise the limit with the provider, or wait for it to reset; then resume the run.`;
    return { kind: 'quota', message: msg`The account's quota at ${host} is spent`, fix };
  }
  if (status === 413 || isOverflow(error)) {
    return {
      kind: 'context_overflow',
      message: msg`The request is larger than ${id} can take`,
      fix: msg`Set model_options.context_window to its real window, or give the server a larger one.`,
      contextWindow: statedWindow(error),
    };
  }
  const denied = accessVerdict(to, status, error);
  if (denied) return denied;
  if (status === 429) {
    if (/request too large/i.test(error.message)) {
      const fix = msg`Set model_options.context_window below the account's tokens a minute, or raise that limit.`;
      return { kind: 'rate_limit', message: msg`One request is over the rate limit at ${host}`, fix };
    }
    return { kind: 'rate_limit', message: msg`${host} is limiting the rate of requests`, fix: WAIT, retryable: true };
  }
  if (isUnknownModel(status, error)) {
    const fix =
      to.spec.provider === 'ollama'
        ? msg`Check the model's id, or fetch it with "ollama pull ${id}".`
        : msg`Check the model's id.`;
    return { kind: 'not_found', message: msg`${host} has no model "${id}"`, fix };
  }
  if (status >= 300 && status < 400) {
    const fix = msg`Give the final address as the base URL. A redirect is never followed, since it would take the key along.`;
    return { kind: 'not_found', message: msg`${baseUrl} redirects elsewhere`, fix };
  }
  if ([404, 405, 501].includes(status) && !/tool/i.test(error.message)) {
    return { kind: 'not_found', message: msg`${baseUrl} does not serve this API`, fix: checkAddress(to) };
  }
  // llama.cpp and Ollama answer 500 when the template refuses a conversation, as it will every time.
  const isTemplate = /jinja|chat template|template:|roles must alternate|system message must/i.test(error.message);
  if ((status >= 500 && !isTemplate) || status === 408 || status === 409) {
    return { kind: 'server', message: msg`${host} failed or is overloaded`, fix: WAIT, retryable: true };
  }
  const refused = refusedField(to.optional ?? [], `${error.message} '${error.param}'`);
  if (refused) {
    return { kind: 'bad_request', message: msg`${host} refused an optional field`, fix: insteadOf(refused), refused };
  }
  const advice = REQUEST_ADVICE.find(([pattern]) => pattern.test(error.message))?.[1];
  const fix = advice ?? msg`Check the model id and model_options against what this server supports.`;
  return { kind: 'bad_request', message: msg`${host} refused the request`, fix };
}

function isUnknownModel(status: number, { message, all }: ServerError): boolean {
  if (/model_not_found|model not exist|not a valid model/i.test(all)) return true;
  return status === 404 && /\bmodels?\b/i.test(message) && !/^\s*<|invalid url|cannot (get|post)/i.test(message);
}

/** No reply began. */
export function unreachable(to: Endpoint, error: unknown): ModelFailure {
  if (error instanceof IdleError) return { ...brokenOff(to, error), kind: 'network' };
  const code = codeOf(error) ?? '';
  const verdict = (cause: Words, fix: Words, retryable: boolean): ModelFailure =>
    failure({
      kind: 'network',
      message: msg`Could not reach ${to.spec.baseUrl}: ${cause}.`,
      fix,
      retryable,
    });
  if (error instanceof NetworkError) return verdict(error.words, error.advice, error.isPassing);
  if (code === 'ECONNREFUSED') {
    const start = to.spec.provider === 'ollama' ? msg`Start it with "ollama serve"` : msg`Start the server`;
    return verdict(msg`nothing is listening there`, msg`${start}, or correct the base URL.`, true);
  }
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') {
    return verdict(
      msg`its host name was not found`,
      msg`Check the base URL and your network. If it needs a proxy, set HTTPS_PROXY.`,
      true,
    );
  }
  if (code === 'EPROTO' || code.startsWith('ERR_SSL') || code.startsWith('HPE_')) {
    return verdict(msg`it speaks another protocol`, msg`Check the port, and whether it takes http or https.`, false);
  }
  return verdict(
    quote(to, messageOf(error)) || code,
    msg`Check the server and your network. If it needs a proxy, set HTTPS_PROXY.`,
    true,
  );
}

/** A reply began, and ended before its last event. */
export function brokenOff(to: Endpoint, cause: Error | null): ModelFailure {
  if (cause instanceof OversizedReply) return unusable(to, cause.words);
  const idle = cause instanceof IdleError;
  return failure({
    kind: 'incomplete_stream',
    message: idle
      ? msg`${hostOf(to)} went silent: ${cause.words}.`
      : msg`The reply from ${hostOf(to)} broke off before its end, and was discarded.`,
    fix: idle
      ? msg`Check the server, or raise model_options.idle_timeout_seconds for a slow one.`
      : msg`Resume the run. If it recurs, check the server and any proxy in between.`,
    retryable: true,
  });
}

/** The server answered, but not in this protocol. */
export function unusable(to: Endpoint, what: Words): ModelFailure {
  const message = msg`${to.spec.baseUrl} answered with ${quote(to, what)}.`;
  return failure({ kind: 'bad_response', message, fix: checkAddress(to) });
}

export function failure(verdict: FailureVerdict): ModelFailure {
  return worded({ status: null, retryable: false, retryAfterMs: null, contextWindow: null, usage: null, ...verdict });
}

function checkAddress({ spec }: Endpoint): Message {
  return msg`Check the base URL. ${BASE_PATHS[spec.protocol]}`;
}

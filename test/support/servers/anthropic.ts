import { blockTokens, diagnose, type Sections, shownMessages, toSections, unitsOf } from './anthropic-prompt.ts';
import { CLAUDES, type Claude, checkCloud, checkRequest, checkWorkspace, isThinking, sign } from './anthropic-rules.ts';
import { PrefixCache } from './prefix-cache.ts';
import type { Api, NeutralMessage, Rendered, Said, Setup } from './types.ts';
import { demand, namedSse, parseObject, pieces, sum, textOf } from './wire.ts';

const LOOKBACK = 20;
const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export function anthropicApi({
  models = Object.keys(CLAUDES),
  contextWindow,
  now,
  count,
  workspace,
  cloud,
  region,
}: Setup): Api {
  const cache = new PrefixCache();
  const answered = new Map<string, Sections>();
  const errorBody = (status: number, message: string) => ({
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error'), message },
  });

  function render(body: any, claude: Claude, sections: Sections, startedAt: number, said: Said): Rendered {
    const content = contentOf(body, claude, said);
    const rules = { minimum: claude.minimum, lookback: LOOKBACK };
    const { total, read, written, writtenLong } = cache.serve(body.model, unitsOf(sections), startedAt, rules);
    const billed = {
      input: total - read - written + said.extraInput,
      cacheRead: read,
      cacheWrite: written,
      output: sum(content.map((block) => blockTokens(block, count))),
    };
    const input = {
      input_tokens: billed.input,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: written,
      inference_geo: region,
    };
    const cache_creation = { ephemeral_5m_input_tokens: written - writtenLong, ephemeral_1h_input_tokens: writtenLong };
    const thinking_tokens = sum(content.filter(isThinking).map((block) => blockTokens(block, count)));
    const output = { output_tokens: billed.output, output_tokens_details: { thinking_tokens } };

    const previous = body.diagnostics?.previous_message_id;
    const reason = previous ? diagnose(answered.get(previous), sections) : null;
    const message = {
      id: `msg_${said.serial}`,
      type: 'message',
      role: 'assistant',
      model: body.model,
      diagnostics: reason && { cache_miss_reason: reason },
    };
    answered.set(message.id, sections);
    const ordinary = said.truncated ? 'max_tokens' : said.calls.length > 0 ? 'tool_use' : 'end_turn';
    const stop = {
      stop_reason: said.refusal ? 'refusal' : ordinary,
      stop_details: said.refusal ? { type: 'refusal', ...said.refusal } : null,
    };
    const inputs = said.calls.map((call) => call.arguments);
    return {
      events: [
        {
          type: 'message_start',
          message: {
            ...message,
            content: [],
            stop_reason: null,
            usage: { ...input, cache_creation, output_tokens: 1 },
          },
        },
        { type: 'ping' },
        ...content.flatMap((block, index) =>
          blockEvents(block, index, block.type === 'tool_use' ? inputs.shift()! : ''),
        ),
        { type: 'message_delta', delta: { ...stop, stop_sequence: null }, usage: { ...input, ...output } },
      ].map(namedSse),
      ending: [namedSse({ type: 'message_stop' })],
      whole: { ...message, content, ...stop, usage: { ...input, cache_creation, ...output } },
      billed,
    };
  }

  return {
    provider: 'anthropic',
    basePath: '',
    models,
    needsKey: true,
    generatePath: /^\/v1\/messages$/,
    listPath: '/v1/models',
    list: () => ({ data: models.map((id) => ({ type: 'model', id })), has_more: false }),
    // The official SDK sends its key as a bearer token.
    authorize: (headers, key) =>
      demand(headers['x-api-key'] === key || headers.authorization === `Bearer ${key}`, 'invalid x-api-key', 401),
    errorBody,
    overloadEvent: namedSse(errorBody(529, 'Overloaded')),
    accept(body, headers) {
      if (workspace) checkWorkspace(headers, workspace);
      checkCloud(body, headers, cloud?.());
      demand(models.includes(body.model), `model: ${body.model}`, 404);
      const claude = CLAUDES[body.model] ?? CLAUDES['claude-opus-5-5']!;
      checkRequest(body, headers, claude);
      const sections = toSections(body, claude, count);
      const tokens = sum(unitsOf(sections).map((unit) => unit.tokens));
      demand(tokens <= contextWindow, `prompt is too long: ${tokens} tokens > ${contextWindow} maximum`);
      const startedAt = now();
      return {
        request: {
          model: body.model,
          system: textOf(body.system),
          tools: (body.tools ?? []).map((tool: any) => tool.name),
          messages: shownMessages(body, claude).flatMap(toNeutral),
        },
        streams: body.stream === true,
        render: (said) => render(body, claude, sections, startedAt, said),
      };
    },
  };
}

function toNeutral({ role, blocks }: { role: string; blocks: any[] }): NeutralMessage[] {
  if (role === 'assistant') return [{ role, text: textOf(blocks.filter((block) => block.type === 'text')) }];
  return blocks.map((block) =>
    block.type === 'tool_result'
      ? { role: 'tool', text: textOf(block.content) }
      : { role: role === 'system' ? 'harness' : 'user', text: block.text },
  );
}

function contentOf(body: any, claude: Claude, { serial, reasoning, text, calls }: Said): any[] {
  const thinks = body.thinking ? body.thinking.type !== 'disabled' : claude.thinksByDefault;
  return [
    ...(thinks && reasoning ? [{ type: 'thinking', thinking: reasoning, signature: sign(body, reasoning) }] : []),
    ...(text ? [{ type: 'text', text }] : []),
    ...calls.map((call, at) => ({
      type: 'tool_use',
      id: `toolu_${serial}${at}`,
      name: call.name,
      input: parseObject(call.arguments) ?? {},
    })),
  ];
}

function blockEvents(block: any, index: number, input: string): { type: string }[] {
  const forms: Record<string, [empty: object, deltas: object[]]> = {
    text: [{ text: '' }, pieces(block.text ?? '').map((text) => ({ type: 'text_delta', text }))],
    tool_use: [
      { input: {} },
      ['', ...pieces(input)].map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    ],
    thinking: [
      { thinking: '', signature: '' },
      [
        ...pieces(block.thinking ?? '').map((thinking) => ({ type: 'thinking_delta', thinking })),
        { type: 'signature_delta', signature: block.signature },
      ],
    ],
  };
  const [empty, deltas] = forms[block.type]!;
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

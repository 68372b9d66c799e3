import { singleQuoted } from '../base/text/quoting.ts';

export type RecorderKind = 'proxy' | 'receiver';

/** The receiver's is where every OTLP/HTTP exporter sends unless told otherwise. */
export const DEFAULT_PORTS: Record<RecorderKind, number> = { proxy: 4319, receiver: 4318 };

/** Calls that carry the same value in this header form one run, which takes it as its title. */
export const RUN_HEADER = 'x-throughline-run';

/** The ways to point one SDK at a recorder. */
export interface SetupSnippet {
  label: string;
  lines: { where: 'Shell' | 'Python' | 'TypeScript'; text: string }[];
}

/** OpenAI's SDKs expect the version in the base URL, and the others add it themselves. */
export function proxySnippets(address: string): SetupSnippet[] {
  const versioned = new URL(address).pathname === '/' ? `${address}/v1` : address;
  const bare = address.replace(/\/v1(beta)?$/, '');
  const sdk = (label: string, variable: string, url: string, python: string, script: string): SetupSnippet => {
    const filled = (code: string): string => code.replace('%', () => JSON.stringify(url));
    return {
      label,
      lines: [
        { where: 'Shell', text: `export ${variable}=${shellWord(url)}` },
        { where: 'Python', text: filled(python) },
        { where: 'TypeScript', text: filled(script) },
      ],
    };
  };
  return [
    sdk('OpenAI', 'OPENAI_BASE_URL', versioned, 'OpenAI(base_url=%)', 'new OpenAI({ baseURL: % })'),
    sdk('Anthropic', 'ANTHROPIC_BASE_URL', bare, 'Anthropic(base_url=%)', 'new Anthropic({ baseURL: % })'),
    sdk(
      'Gemini',
      'GOOGLE_GEMINI_BASE_URL',
      bare,
      'genai.Client(http_options={"base_url": %})',
      'new GoogleGenAI({ httpOptions: { baseUrl: % } })',
    ),
    launch('Claude Code', `ANTHROPIC_BASE_URL=${shellWord(bare)} claude`),
    launch('Codex', `codex -c openai_base_url=${shellWord(versioned)}`),
  ];
}

export function receiverSnippets(address: string): SetupSnippet[] {
  const shell = `export OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=${address}\nexport OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf`;
  const logs = address.replace(/traces$/, 'logs');
  const provider = [
    'provider = TracerProvider()',
    `exporter = OTLPSpanExporter(endpoint="${address}")`,
    'provider.add_span_processor(BatchSpanProcessor(exporter))',
    'trace.set_tracer_provider(provider)',
  ].join('\n');
  return [
    {
      label: 'OpenTelemetry SDK',
      lines: [
        { where: 'Shell', text: shell },
        { where: 'Python', text: `OTLPSpanExporter(endpoint="${address}")` },
        { where: 'TypeScript', text: `new OTLPTraceExporter({ url: "${address}" })` },
      ],
    },
    launch(
      'LangGraph',
      `pip install "langsmith[otel]"\n${shell}\nexport LANGSMITH_TRACING=true LANGSMITH_TRACING_MODE=otel`,
    ),
    {
      label: 'Agent Framework',
      lines: [{ where: 'Python', text: `${provider}\nenable_instrumentation(enable_sensitive_data=True)` }],
    },
    {
      label: 'AutoGen',
      lines: [
        { where: 'Shell', text: 'pip install openinference-instrumentation-openai' },
        { where: 'Python', text: `${provider}\nOpenAIInstrumentor().instrument()` },
      ],
    },
    launch(
      'Claude Code',
      `export OTEL_EXPORTER_OTLP_LOGS_ENDPOINT=${logs}\nexport OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf\n` +
        'CLAUDE_CODE_ENABLE_TELEMETRY=1 OTEL_LOGS_EXPORTER=otlp claude',
    ),
    launch('Codex', `codex -c 'otel.exporter={otlp-http={endpoint="${logs}",protocol="binary"}}'`),
  ];
}

function launch(label: string, text: string): SetupSnippet {
  return { label, lines: [{ where: 'Shell', text }] };
}

function shellWord(text: string): string {
  return /^[\w:/.@%-]+$/.test(text) ? text : singleQuoted(text);
}
